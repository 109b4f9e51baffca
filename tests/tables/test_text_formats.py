import csv
import io
import json
import unicodedata

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf.errors import InputError
from kqa_hf.tables.readers import read_grids

HEADER = ["품명", "단가", "비고"]
ROWS = [["복사용지", "24,500", "A4, 흰색"], ["똠방 볼펜", "5,400", ""]]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]


def delimited(rows, delimiter=",", **options):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **options).writerows(rows)
    return text.getvalue()


def content(tables):
    (table,) = tables
    return [table.header, *table.rows]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.xls"])
def test_encodings_and_delimiters(read, encoding, delimiter, name):
    text = "비품, 2024년\n" + delimited([HEADER, *ROWS], delimiter)
    assert content(read(text.encode(encoding), name)) == [HEADER, *ROWS]


@pytest.mark.parametrize(
    "text",
    [
        unicodedata.normalize("NFD", delimited([HEADER, *ROWS])),
        delimited([HEADER, *ROWS], lineterminator="\r"),
        delimited([HEADER, *ROWS], quoting=csv.QUOTE_ALL),
        "sep=;\n" + delimited([HEADER, *ROWS], ";"),
        '품명, 단가, 비고\n복사용지 , "24,500" , "A4, 흰색"\n똠방\u00a0볼펜\u200b,"5,400"\n\x1a',
        '품명,단가,비고\n"=""복사용지""","24,500","A4,\n흰색"\n똠방 볼펜,"5,400",,,\n',
    ],
)
def test_csv_as_people_save_and_type_it(read, text):
    assert content(read(text)) == [HEADER, *ROWS]


def test_western_european_text(read):
    text = "Ort;Fläche;Preis\nKöln;405,02;3 €\nMünchen;310,7;4 €\n"
    (table,) = read(text.encode("cp1252"))
    assert table.rows[1] == ["München", "310,7", "4 €"]
    assert table.columns[1].values.tolist() == [405.02, 310.7]


def test_the_delimiter_is_not_one_that_cells_hold(read):
    assert read("id,tags\n1,a;b;c\n2,d;e;f\n")[0].header == ["id", "tags"]
    assert read("금액\n1,200\n3,400\n")[0].rows == [["1,200"], ["3,400"]]


def test_a_stray_quote_swallows_no_row(read):
    (table,) = read('item\tsize\n"Big pipe\t5\nvalve\t3"\t\n"Nut" M4\t2\n'.replace('3"\t', "3"))
    assert table.rows == [['"Big pipe', "5"], ["valve", "3"], ['"Nut" M4', "2"]]


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("품명,단가,수량\n사과,1,200,3\n배,900,5\n", 2),
        ("품명,단가,수량\n사과,1,200.50,3\n감,2,300,4\n", 2),
        ("비품, 2024년\n품명,단가,수량\n배,900,5\n사과,1,200,3\n", 4),
        ("품명,단가,수량\n사과,1,200,3\n배,900,5\n감,800,5,특가\n", 2),
        ("name,city,amount\nAnn,Lyon,5\nSmith, John,Paris,7\n", 3),
    ],
)
def test_a_row_that_a_comma_has_shifted_is_refused(read, text, row):
    with pytest.raises(InputError, match=f"row {row} has 4 cells under a header of 3"):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "품명,단가,수량,비고\n배,900,5,\n사과,1,200,3,\n감,800,5,특가\n",
        "품명,수량,단가,비고\n배,5,900,특가\n사과,3,1,200,\n감,5,2,300,\n",
        "품명,단가,수량,비고,확인\n배,900,5,,\n사과,1,200,3,,\n",
        "name,city,amount,note\nAnn,Lyon,5,\nSmith, John,Paris,7,\n",
    ],
)
def test_a_row_shifted_into_a_blank_last_column_is_refused(read, text):
    with pytest.raises(InputError, match=r"row 3 has \d cells under a header of"):
        read(text)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("품명,수량,단가\n배,5,900\n감,12,300,\n", [["배", "5", "900"], ["감", "12", "300"]]),
        ("현황,,\n품명,수량,단가\n사과,12,300,\n", [["사과", "12", "300"]]),
        ("품명,2024,단가\n사과,12,300,\n", [["사과", "12", "300"]]),
        ("이름,점수\n가람,90,재시험\n새별,80\n", [["가람", "90", "재시험"], ["새별", "80", ""]]),
        ("품명,수량,단가\n사과,12,300,\n배,5,900,\n", [["사과", "12", "300"], ["배", "5", "900"]]),
        ("이름,점수\n가람,90\n새별,80\n\n품명,수량,단가\n사과,12,300\n", [["사과", "12", "300"]]),
    ],
)
def test_a_longer_row_need_not_be_shifted(read, text, rows):
    assert read(text)[-1].rows == rows


_CELLS = st.text('ab가 ,;"\n1', max_size=6)


@given(
    st.lists(st.lists(_CELLS, min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_cells_survive_csv(rows, delimiter):
    (grid,) = read_grids(delimited([HEADER, *rows], delimiter).encode(), ".csv")
    assert grid.cells == [HEADER, *([" ".join(cell.split()) for cell in row] for row in rows)]


MARKDOWN = """# 비품

| 품명 | 단가 | 비고 |
|:--|--:|---|
| **복사용지** | 24,500 | A4,<br>흰색 |
| [똠방 볼펜](pens.md) | `5,400` |
"""


@pytest.mark.parametrize(
    "text",
    [
        MARKDOWN,
        MARKDOWN + "※ 부가세 별도\n",
        MARKDOWN.replace("\n|", "\n    |"),
        MARKDOWN.replace("|:--|--:|---|\n", ""),
        MARKDOWN.replace("|---|", "|"),
    ],
)
def test_markdown(read, text):
    tables = read(text, "a.md")
    assert content(tables) == [HEADER, *ROWS]
    assert tables[0].title == "비품"


def test_markdown_runs_no_numbers_together(read):
    (table,) = read("|규격|값|\n|-|-|\n|10*20*30|~~90~~80|\n|`2*3`|*70*|", "a.md")
    assert table.rows == [["10*20*30", "80"], ["2*3", "70"]]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(RECORDS),
        "\n".join(map(json.dumps, RECORDS)),
        json.dumps({"response": {"header": {"code": "00"}, "body": {"items": RECORDS}}}),
        json.dumps({"ok": True, "items": [RECORDS[0], None, RECORDS[1]]}),
        json.dumps([HEADER, *ROWS]),
        *(pd.DataFrame(RECORDS).to_json(orient=orient) for orient in ("columns", "split")),
        json.dumps(pd.DataFrame(RECORDS).to_dict("list")),
    ],
)
@pytest.mark.parametrize("name", ["a.json", "download"])
def test_json(read, text, name):
    assert content(read(text, name)) == [HEADER, *ROWS]


def test_json_keeps_the_labels_of_its_rows(read):
    frame = pd.DataFrame({"인구": [9, 3]}, index=["서울", "부산"])
    assert read(frame.to_json(orient="split"), "a.json")[0].rows == [["9", "서울"], ["3", "부산"]]
    keyed = json.dumps({"서울": {"인구": 9, "면적": 605}, "부산": {"인구": 3}})
    assert read(keyed, "a.json")[0].rows == [["서울", "9", "605"], ["부산", "3", ""]]


def test_json_values_and_nested_objects(read):
    (table,) = read('[{"a": 2020.0, "b": {"c": null, "d": [1, 2]}}, {"e": 1.250}]', "a.json")
    assert content([table]) == [
        ["a", "b c", "b d", "e"],
        ["2020", "", "1, 2", ""],
        ["", "", "", "1.25"],
    ]


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ('a,b\n"x,1,2\ny,2\n', "a.csv", "line 2 opens a quote"),
        ("| a | b |\n|--|--|\n| x | y | z |\n", "a.md", "row of .x. has 3 cells"),
        ('[{"a": 1},\n{"a": ]', "a.json", "not valid JSON at line 2"),
        ("[" * 100_000, "a.json", "nested too deeply"),
        ("# Notes\n\nNothing, really, here.\n", "a.md", "no table"),
        ("회의는 내일입니다.\n늦지 마세요.\n", "a.txt", "no table"),
        ("Dear all, we meet tomorrow.\nPlease, do not be late.\n", "a.txt", "no table"),
        ("품명,단가\n", "a.csv", "no table"),
        (" \n", "a.csv", "empty"),
        (bytes(range(256)) * 4, "a.csv", "binary"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_text_names_its_cause(read, text, name, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read(text, name)
