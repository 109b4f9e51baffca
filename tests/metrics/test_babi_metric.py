import pytest

import kqa_hf
from kqa_hf.metrics.babi import evidence_f1


def test_a_list_is_a_set_and_a_path_is_ordered():
    figures = kqa_hf.load_metric("babi").compute(
        predictions=[None, "BILL", "milk, apple", "milk", "e,n", "n,n"],
        references=["garden", "Bill", "apple,milk", "apple,milk", "n,e", "n,n"],
        tasks=[1, 5, 8, 8, 19, 19],
    )
    assert figures == {
        "accuracy": 50,
        "mean_error": 50,
        "failed_tasks": 3,
        "error_by_task": {1: 100, 5: 0, 8: 50, 19: 50},
    }


@pytest.mark.parametrize(("given", "right", "accuracy"), [("e,n", "n,e", 0), ("b,a", "a,b", 100)])
def test_with_no_tasks_only_a_path_is_ordered(given, right, accuracy):
    metric = kqa_hf.load_metric("babi")
    assert metric.compute(predictions=[given], references=[right]) == {"accuracy": accuracy}


def test_evidence_f1_counts_sentences():
    assert evidence_f1([[0, 1], []], [[1, 2], [4]]) == 40
