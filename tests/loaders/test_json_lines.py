import json
import unicodedata

import openpyxl
import pytest

from kqa_hf import InputError, load_dataset

HEADER, ROWS = ["도시", "최저기온"], [["서울", "8.9"], ["인천", "9.1"]]
ASKED = {"question": "인천의 최저기온은?", "answer": "9.1"}
LINE = {**ASKED, "header": HEADER, "rows": ROWS}


def lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def load(tmp_path, content):
    path = tmp_path / "mine.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_dataset(path)["train"]


@pytest.mark.parametrize(
    "record",
    [
        LINE,
        {"query": ASKED["question"], "answers": [9.1], "table": [HEADER, *ROWS]},
        {**LINE, "answers": None, "query": None, "table": None},
        {**ASKED, "table": {"header": HEADER, "rows": ROWS}},
        {**ASKED, "table": {"도시": ["서울", "인천"], "최저기온": [8.9, 9.1]}},
        {**ASKED, "table": [dict(zip(HEADER, row, strict=True)) for row in ROWS]},
        {**ASKED, "table": "tables/기온.csv"},
    ],
)
def test_each_way_of_writing_a_line_gives_the_same_row(tmp_path, record):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables/기온.csv").write_bytes("도시,최저기온\n서울,8.9\n인천,9.1\n".encode())
    assert load(tmp_path, lines(record))[0] == {
        "id": "mine-1",
        "question": "인천의 최저기온은?",
        "title": "",
        "header": HEADER,
        "rows": ROWS,
        "answers": ["9.1"],
        "coordinates": [],
        "answer_start": -1,
        "level": "",
    }


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp949"),
        lambda text: text.replace("\n", "\r\n") + "\r\n \r\n",
        lambda text: text.strip(),
        lambda text: unicodedata.normalize("NFD", text),
        lambda text: text.replace("인천의 ", "인천의\u2028"),
    ],
)
def test_a_file_as_editors_save_it(tmp_path, save):
    text = lines(LINE, LINE)
    assert load(tmp_path, save(text))[:] == load(tmp_path, text)[:]


def test_numbers_blanks_and_short_rows(tmp_path):
    record = {"question": "몇?", "answer": 0, "table": [["해", "해", None], [2020.0, 0]]}
    row = load(tmp_path, lines(record))[0]
    assert (row["header"], row["rows"]) == (["해", "해", ""], [["2020", "0", ""]])
    assert row["answers"] == ["0"]


def test_a_saved_dataset_loads_back_whole(tmp_path):
    known = {"id": 7, "title": "기후", "level": 2, "coordinates": [[1, 1]], "answer_start": 2}
    data = load(tmp_path, lines({**LINE, **known, "answer": "1"}, LINE))
    assert {key: data[0][key] for key in known} == {**known, "id": "7", "level": "2"}
    data.to_json(tmp_path / "again.jsonl")
    assert load_dataset("again.jsonl", data_dir=tmp_path)["train"][:] == data[:]


def test_a_line_without_an_answer_is_counted(tmp_path):
    data = load(tmp_path, lines(LINE, {**LINE, "answer": None}, {**LINE, "answer": " "}))
    assert data.info.description == "mine.jsonl: kept 1, skipped 2 (no answer given: 2)"


def test_an_edited_table_file_gives_its_new_rows(tmp_path):
    for value in "9.1", "9.2":
        (tmp_path / "t.csv").write_bytes(f"도시,기온\n서울,8.9\n인천,{value}\n".encode())
        assert load(tmp_path, lines({**ASKED, "table": "t.csv"}))[0]["rows"][1][1] == value


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"question": "인천', "not a JSON object"),
        ("[1]", "one JSON object a line, got a list"),
        (lines({"q": "?", "answer": 1}), r"no 'question' or 'query' among the keys \['q', "),
        (lines({**LINE, "question": " "}), "question must be text that is not empty"),
        (lines({"question": "?", "table": [HEADER, *ROWS]}), "no 'answers' or 'answer'"),
        (lines({**LINE, "answer": {"text": ["9.1"]}}), "an answer is text"),
        (lines(ASKED), "no table"),
        (lines({**LINE, "rows": []}), "empty"),
        (lines({**ASKED, "table": "gone.csv"}), "gone.csv"),
        (lines({**LINE, "table_index": 1}), "'table_index' must choose among 1"),
        (lines({**LINE, "coordinates": [[2, 0]]}), r"2 rows and 2 columns; got \[2, 0\]"),
        (lines({**LINE, "coordinates": [1, 1]}), "pairs"),
        (json.dumps({**LINE, "answer": "\ud83d"}), "half of a character"),
    ],
)
def test_an_error_names_its_line(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"mine.jsonl, line 3: .*{cause}"):
        load(tmp_path, lines(LINE) + "\n" + line)


@pytest.mark.parametrize("content", [b"", b"\n\n", bytes(range(256)) * 4])
def test_an_empty_or_binary_file_is_named(tmp_path, content):
    with pytest.raises(InputError, match="mine.jsonl(: a binary file| holds no question)"):
        load(tmp_path, content)


def test_a_folder_gives_its_splits(tmp_path):
    with pytest.raises(InputError, match="holds no train.jsonl"):
        load_dataset(tmp_path)
    (tmp_path / "train.jsonl").write_bytes(lines(LINE, LINE).encode())
    (tmp_path / "dev.jsonl").write_bytes(lines(LINE).encode())
    assert load_dataset(str(tmp_path)).num_rows == {"train": 2, "validation": 1}
    (tmp_path / "validation.jsonl").touch()
    with pytest.raises(InputError, match="could be the validation split"):
        load_dataset(tmp_path)


def test_a_file_of_several_tables_needs_a_choice(tmp_path):
    table = "<table><tr><th>도시<th>기온<tr><td>서울<td>8.9<tr><td>{}<td>9.1</table>"
    (tmp_path / "t.html").write_bytes((table.format("부산") + table.format("인천")).encode())
    record = {**ASKED, "table": "t.html"}
    with pytest.raises(InputError, match="'table_index' must choose among 2 tables"):
        load(tmp_path, lines(record))
    assert load(tmp_path, lines({**record, "table_index": 1}))[0]["rows"] == ROWS


def test_a_workbooks_sheet_is_chosen_by_name(tmp_path):
    book = openpyxl.Workbook()
    for name, rows in {"작년": ROWS[::-1], "올해": ROWS}.items():
        sheet = book.create_sheet(name)
        for row in [HEADER, *rows]:
            sheet.append(row)
    book.save(tmp_path / "t.xlsx")
    assert load(tmp_path, lines({**ASKED, "table": "t.xlsx", "sheet": "올해"}))[0]["rows"] == ROWS
