import io
import tarfile

import pytest

import kqa_hf
from kqa_hf import InputError

TEXT = (
    "1 Ana went to the café.\n2 Where is Ana? \tcafé\t1\n3 Ana took the key.\n"
    "4 Where is the key?\tcafé\t3 1\n1 Bo went to the shed.\n2 Where is Bo?\tshed\n"
)
FIRST = ["Ana went to the café.", "Ana took the key."]
ROWS = [
    {"story": FIRST[:1], "question": "Where is Ana?", "answer": "café", "supporting": [0]},
    {"story": FIRST, "question": "Where is the key?", "answer": "café", "supporting": [1, 0]},
    {
        "story": ["Bo went to the shed."],
        "question": "Where is Bo?",
        "answer": "shed",
        "supporting": [],
    },
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\n\n"])
def test_a_users_file(tmp_path, encoding, line_end):
    (path := tmp_path / "mine.txt").write_bytes(TEXT.replace("\n", line_end).encode(encoding))
    assert kqa_hf.load_dataset(path)["train"].to_list() == [row | {"task": 0} for row in ROWS]


def test_a_folder_gives_splits_and_tasks_by_name(tmp_path):
    for name in ("qa7_train.txt", "more.txt", "qa7_valid.txt"):
        (tmp_path / name).write_text(TEXT, "utf-8")
    data = kqa_hf.load_dataset("babi", files=tmp_path)
    assert data.num_rows == {"train": 6, "validation": 3}
    assert set(data["validation"]["task"]) == {7}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Bo left.", "expected a number"),
        ("5 Bo left.", "expected the number 3"),
        ("3 Where is Bo?", "needs a tab"),
        ("3 Where is Bo? shed 1", "needs a tab"),
        ("3 Where is Bo?\t\t1", "no answer"),
        ("3 Where is Bo?\tshed\t2", "supporting fact '2'"),
        ("1 Where is Bo?\tshed", "before any sentence"),
    ],
)
def test_a_malformed_line_is_named(tmp_path, line, cause):
    (path := tmp_path / "mine.txt").write_text(f"{TEXT}{line}\n", "utf-8")
    with pytest.raises(InputError, match=f"mine.txt, line 7: .*{cause}"):
        kqa_hf.load_dataset(path)


@pytest.fixture
def archive(tmp_path):
    names = [f"en-valid/qa1_{split}" for split in ("train", "valid", "test")]
    names += ["en-valid-10k/qa1_valid", "en-valid-10k/qa1_test", "hn/qa1_a_train", "hn/qa1_a_test"]
    with tarfile.open(tmp_path / "tasks_1-20_v1-2.tar.gz", "w:gz") as tar:
        for name in names:
            entry, data = tarfile.TarInfo(f"tasks_1-20_v1-2/{name}.txt"), (TEXT * 7).encode()
            entry.size = len(data)
            tar.addfile(entry, io.BytesIO(data))
    return tmp_path


def test_validation_is_held_out_between_stories(archive):
    data = kqa_hf.load_dataset("babi", archive, task=1, size="1k", language="hn")
    assert data.num_rows == {"train": 20, "validation": 1, "test": 21}


def test_a_missing_training_file_is_reported(archive):
    with pytest.warns(UserWarning, match="no 10k training file of task 1"):
        assert kqa_hf.load_dataset("babi", archive, task=1)["train"].num_rows == 21


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"task": 21}, "1 to 20"), ({"size": "5k"}, "1k and 10k"), ({"task": 2}, "has no task 2")],
)
def test_a_bad_choice_is_refused(archive, options, cause):
    with pytest.raises(InputError, match=cause):
        kqa_hf.load_dataset("babi", archive, **options)


@pytest.mark.parametrize("language", ["en", "hn", "shuffled"])
def test_the_corpus(data_folder, language):
    data = kqa_hf.load_dataset("babi", data_folder, task=[2, 15], size="1k", language=language)
    assert len(data["test"]) == len(data["train"]) + len(data["validation"]) == 2000
    assert {len(facts) for facts in data["train"]["supporting"]} == {2}
