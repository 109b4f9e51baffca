import shutil

import pytest

from kqa_hf import InputError, load_dataset

WTQ_HEADER = "id\tutterance\tcontext\ttargetValue\n"
WTQ = {
    "data/random-split-1-train.tsv": WTQ_HEADER
    + 'nt-0\t"which" ferries sail?\tcsv/200-csv/1.csv\tGull\\pTern|C:\\\\new\n',
    "data/random-split-1-dev.tsv": WTQ_HEADER + "nt-1\thow many?\tcsv/200-csv/2.csv\t1\n",
    "csv/200-csv/1.tsv": 'Ferry\tSeats\\n(max)\nGull\\pTern\t"40\nC:\\\\new\t\n',
    "csv/200-csv/2.tsv": "Pier\nNorth\n",
    "misc/table-metadata.tsv": "contextId\ttitle\ncsv/200-csv/1.csv\tHarbour ferries\n",
}
SQA = {
    "random-split-1-train.tsv": (
        "id\tannotator\tposition\tquestion\ttable_file\tanswer_coordinates\tanswer_text\r\n"
        "nt-0\t0\t0\twhich ferries?\ttable_csv/200_1.csv\t['(0, 0)', '(1, 0)']\t[]\r\n"
        "nt-0\t0\t1\twhich seats 40?\ttable_csv/200_1.csv\t['(0, 0)']\t[]\r\n"
        "nt-0\t1\t0\twhich is third?\ttable_csv/200_1.csv\t['(2, 0)']\t[]\r\n"
        "nt-1\t0\t0\twhich pier?\ttable_csv/200_2.csv\t['(0, 0)']\t[]\r\n"
    ),
    "table_csv/200_1.csv": 'Ferry,Seats\n"Gull,\nthe old",40\nTern,60\n',
    "table_csv/200_2.csv": "Pier\nNorth\n",
}


def unpacked(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text.encode())
    return folder


def packed_wtq(tmp_path, name, files=WTQ):
    source = unpacked(tmp_path / "source/WikiTableQuestions", files)
    kind = "zip" if name.endswith(".zip") else "gztar"
    made = shutil.make_archive(tmp_path / "made", kind, source.parent, source.name)
    shutil.move(made, tmp_path / name)
    return tmp_path / name


ARCHIVES = ["WikiTableQuestions-1.0.2-compact.zip", "WikiTableQuestions.tar.gz"]


@pytest.mark.parametrize("name", ARCHIVES)
def test_wtq_escapes_lists_and_titles(tmp_path, name):
    packed_wtq(tmp_path, name)
    data = load_dataset("wtq", tmp_path)
    assert list(data) == ["train", "validation"]
    row = data["train"][0]
    assert (row["question"], row["title"]) == ('"which" ferries sail?', "Harbour ferries")
    assert row["header"] == ["Ferry", "Seats (max)"]
    assert row["rows"] == [["Gull|Tern", '"40'], ["C:\\new", ""]]
    assert row["answers"] == ["Gull|Tern", "C:\\new"]
    assert load_dataset("wtq", tmp_path / "source")["train"][0] == row


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_cut_archive_is_an_error(tmp_path, name):
    path = packed_wtq(tmp_path, name)
    whole = path.read_bytes()
    for length in 0, 10, len(whole) // 2, len(whole) - 3:
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=f"{name} is cut, corrupt"):
            load_dataset("wtq", tmp_path)


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_changed_byte_gives_an_error_or_no_other_rows(tmp_path, name):
    path = packed_wtq(tmp_path, name)
    whole = path.read_bytes()
    expected = {split: rows[:] for split, rows in load_dataset("wtq", tmp_path).items()}
    errors = 0
    for at in range(0, len(whole), 5):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x21]) + whole[at + 1 :])
        try:
            data = load_dataset("wtq", tmp_path)
        except InputError:
            errors += 1
        else:
            assert {split: rows[:] for split, rows in data.items()} == expected
    assert errors


def test_a_missing_table_is_named(tmp_path):
    files = {name: text for name, text in WTQ.items() if name != "csv/200-csv/2.tsv"}
    unpacked(tmp_path / "WikiTableQuestions", files)
    with pytest.raises(InputError, match="lacks 'csv/200-csv/2.tsv'"):
        load_dataset("wtq", tmp_path)


def test_sqa_keeps_the_questions_that_stand_alone(tmp_path):
    unpacked(tmp_path / "SQA", SQA)
    data = load_dataset("sqa", tmp_path)["train"]
    assert list(data["id"]) == ["nt-0-0-0", "nt-1-0-0"]
    assert data[0]["answers"] == ["Gull, the old", "Tern"]
    assert data[0]["coordinates"] == [[0, 0], [1, 0]]
    assert "another question: 1; answer outside its table: 1" in data.info.description


def test_an_sqa_follow_up_carries_its_own_history(tmp_path):
    unpacked(tmp_path / "SQA", SQA)
    questions = load_dataset("sqa", tmp_path, follow_ups=True)["train"]["question"]
    assert list(questions) == ["which ferries?", "which ferries? which seats 40?", "which pier?"]


def test_sqa_can_leave_out_the_tables_of_wtq_dev(tmp_path):
    unpacked(tmp_path / "sqa/SQA", SQA)
    unpacked(tmp_path / "wtq/WikiTableQuestions", WTQ)
    assert list(load_dataset("sqa", tmp_path, drop_wtq_dev=True)["train"]["id"]) == ["nt-0-0-0"]


def test_the_real_corpora_have_their_published_sizes(data_folder):
    wtq = load_dataset("wtq", data_folder)
    assert len(wtq["train"]) + len(wtq["validation"]) == 14152
    assert len(load_dataset("sqa", data_folder, follow_ups=True)["validation"]) == 2265
