import datetime
import gc
import subprocess
import sys
import unicodedata

import numpy as np
import pandas as pd
import pytest

from kqa_hf.errors import InputError
from kqa_hf.tables import Table, as_tables

HEADER, ROWS = ["도시", "연도"], [["서울", "2020"], ["부산", ""]]


@pytest.mark.parametrize(
    "source",
    [
        pd.DataFrame({"도시": ["서울", "부산"], "연도": [2020, None]}),
        pd.DataFrame(
            {"도시": ["서울", "부산"], "연도": [2020, None]}, index=[7, 3]
        ).convert_dtypes(),
        pd.DataFrame(
            {"도시": pd.Categorical(["서울", "부산"]), "연도": np.float32([2020, np.nan])}
        ),
        {"도시": ["서울", "부산"], "연도": [2020.0, float("nan")]},
        {"도시": {0: "서울", 1: "부산"}, "연도": {0: 2020}},
        [{"도시": "서울", "연도": 2020}, {"도시": "부산"}],
        [HEADER, ("서울", np.int64(2020)), ["부산"]],
        np.array([HEADER, *ROWS]),
        Table(HEADER, [[unicodedata.normalize("NFD", "서울"), 2020], ["부산", None]]),
    ],
)
def test_every_form_gives_the_same_table(source):
    (table,) = as_tables(source)
    assert (table.header, table.rows) == (HEADER, ROWS)


def test_cells_read_as_a_person_would_type_them():
    frame = pd.DataFrame(
        {
            "day": pd.to_datetime(["2024-03-02 00:00", "2024-03-02 09:30", None]),
            "small": np.float32([0.1, 1e-5, 2]),
            "sum": [0.1 + 0.2, 1e16, -0.0],
            "other": [datetime.date(2024, 3, 2), True, ["a", 1]],
        }
    )
    assert as_tables(frame)[0].rows == [
        ["2024-03-02", "0.1", "0.3", "2024-03-02"],
        ["2024-03-02 09:30:00", "0.00001", "10000000000000000", "True"],
        ["", "2", "0", "a, 1"],
    ]


def test_an_index_of_labels_is_kept_without_moving_any_column():
    frame = pd.DataFrame({"도시": ["서울", "서울", "부산"], "인구": [1, 2, 4]})
    (table,) = as_tables(frame.groupby("도시").agg(["sum", "max"]))
    assert table.header == ["인구 sum", "인구 max", "도시"]
    assert table.rows == [["4", "4", "부산"], ["3", "2", "서울"]]


def test_a_grid_is_taken_as_given():
    table = Table(["a", "a", ""], [[], ["※ note"], ["1", "2", "3", "4"]])
    assert table.header == ["a", "a", "", ""]
    assert table.rows == [[""] * 4, ["※ note", "", "", ""], ["1", "2", "3", "4"]]
    assert (table.locate(-1, 0).row, table.locate(2, 3)[2:]) == (1, (4, 4))
    with pytest.raises(IndexError):
        table.locate(3, 0)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([], "empty"),
        ({}, "empty"),
        ([HEADER], "empty"),
        (pd.DataFrame(columns=HEADER), "empty"),
        (None, "got NoneType"),
        (["a", "b"], "item 0 of the list is a str"),
        ({"a": 1}, "must be a list"),
        ({"a": [1], "b": [1, 2]}, "differ in length"),
        ("a,b\n1,2", "path"),
    ],
)
def test_bad_tables(source, cause):
    with pytest.raises(InputError, match=cause):
        as_tables(source)


def test_reading_csv_imports_nothing_heavy(tmp_path):
    (tmp_path / "a.csv").write_text("a,b\nx,1\n")
    code = (
        "import sys; from kqa_hf.tables import as_tables; as_tables(sys.argv[1])[0].search('x');"
        "heavy = {'torch', 'transformers', 'pandas', 'pyarrow', 'openpyxl', 'lxml'};"
        "print(sorted(heavy & set(sys.modules)))"
    )
    command = [sys.executable, "-c", code, tmp_path / "a.csv"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "[]\n"


def test_a_long_table_leaves_the_garbage_collector_no_rows_to_walk():
    gc.collect()
    before = len(gc.get_objects())
    (table,) = as_tables([HEADER, *([f"도시{n}", n] for n in range(20_000))])
    assert table.line(table.search("도시19999의 연도", 1)[0]) == ["도시19999", "19999"]
    gc.collect()
    assert len(gc.get_objects()) - before < 2_000
