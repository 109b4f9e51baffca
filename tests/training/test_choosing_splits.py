import json

import pytest

from kqa_hf import InputError
from kqa_hf.training import evaluate

STORY = "1 Mary went to the garden.\n2 Where is Mary?\tgarden\t1"
QUESTION = {"table": {"도시": ["서울"], "인구": [9]}, "question": "서울의 인구는?", "answer": 9}
LINE = {"identifier": "1-0", "sentence": "a box", "structured_rep": [[], [], []], "label": True}


@pytest.mark.parametrize(
    ("task", "suffix", "text"),
    [
        ("story-question-answering", ".txt", STORY),
        ("table-question-answering", ".jsonl", json.dumps(QUESTION)),
        ("semantic-parsing", ".json", json.dumps(LINE)),
    ],
    ids=["stories", "tables", "scenes"],
)
def test_of_several_splits_the_training_one_is_never_scored_by_default(
    tmp_path, task, suffix, text
):
    for split in ("train", "test"):
        (tmp_path / f"{split}{suffix}").write_text(text, "utf-8")
    dataset = "nlvr" if task == "semantic-parsing" else "."
    with pytest.raises(InputError, match="no validation examples; its splits: train, test"):
        evaluate(dataset, data_dir=tmp_path, task=task)
    (tmp_path / f"train{suffix}").unlink()
    assert evaluate(dataset, data_dir=tmp_path, task=task)["split"] == "test"
