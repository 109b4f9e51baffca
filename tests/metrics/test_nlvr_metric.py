import pytest

from kqa_hf import InputError, load_metric


def test_consistency_needs_every_line_of_a_group():
    figures = load_metric("nlvr").compute(
        predictions=[None, True, False, True],
        references=[False, True, False, True],
        identifiers=["1-0", "12-0", "12-1", "1-1"],
    )
    assert figures == {"accuracy": 75, "consistency": 50}


def test_nlvrs_own_labels_are_read_as_truth_values():
    metric = load_metric("nlvr")
    metric.add(prediction=False, reference="false")
    assert metric.compute(predictions=[True], references=["true"]) == {"accuracy": 100}


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        ({"predictions": ["yes"], "references": [True]}, "must be true or false"),
        ({"predictions": [True], "references": [True], "identifiers": []}, "0 identifiers"),
        ({"predictions": [], "references": []}, "no predictions"),
    ],
)
def test_bad_input_is_refused(inputs, message):
    with pytest.raises(InputError, match=message):
        load_metric("nlvr").compute(**inputs)
