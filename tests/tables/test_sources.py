import datetime
import decimal
import io
import json
import unicodedata
import zipfile

import numpy as np
import pandas as pd
import pytest

from kqa_hf.errors import InputError
from kqa_hf.tables import as_tables, limits

CSV = "지점,매출\n강남,120\n"


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def paragraph(text="", extra=""):
    return f"<hp:p><hp:run><hp:t>{text}</hp:t>{extra}</hp:run></hp:p>"


def hwpx_cell(row, column, text, rows=1, columns=1, extra=""):
    return (
        f'<hp:tc header="0"><hp:subList>{paragraph(text, extra)}</hp:subList>'
        f'<hp:cellAddr colAddr="{column}" rowAddr="{row}"/>'
        f'<hp:cellSpan colSpan="{columns}" rowSpan="{rows}"/></hp:tc>'
    )


def hwpx(manifest=""):
    note = f"<hp:subList>{paragraph('추정')}</hp:subList>"
    footnote = f"<hp:ctrl><hp:footNote>{note}</hp:footNote></hp:ctrl>"
    rows = [
        hwpx_cell(0, 0, "부 서", rows=2) + hwpx_cell(0, 1, "인원", columns=2),
        hwpx_cell(1, 1, "남") + hwpx_cell(1, 2, "여"),
        hwpx_cell(2, 0, "경영<hp:lineBreak/>지원")
        + hwpx_cell(2, 1, 3, extra=footnote)
        + hwpx_cell(2, 2, 4),
    ]
    table = "<hp:tbl>" + "".join(f"<hp:tr>{row}</hp:tr>" for row in rows) + "</hp:tbl>"
    section = (
        '<hs:sec xmlns:hs="http://www.hancom.co.kr/hwpml/2011/section" '
        'xmlns:hp="http://www.hancom.co.kr/hwpml/2011/paragraph">'
        f"{paragraph('□ 부서별 인원')}{paragraph('(단위: 명)')}{paragraph(extra=table)}</hs:sec>"
    )
    return zipped({"Contents/section0.xml": section, "META-INF/manifest.xml": manifest})


def test_hwpx(read):
    (table,) = read(hwpx(), "a.hwpx")
    assert (table.title, table.unit) == ("부서별 인원", "명")
    assert table.header == ["부서", "인원 남", "인원 여"]
    assert table.rows == [["경영 지원", "3", "4"]]


def test_parquet(read):
    frame = pd.DataFrame(
        {
            "지점": pd.Categorical(["강남", None]),
            "연도": [2020, None],
            "비율": np.float32([0.1, 1.25]),
            "금액": [decimal.Decimal("1.250"), None],
            "날짜": [datetime.date(2024, 3, 2), None],
            "시각": pd.to_datetime(["2024-03-02 09:30", None]),
            "태그": [["a", "b"], None],
            "빈칸": [None, None],
        },
        index=[7, 3],
    )
    (table,) = read(frame.to_parquet(index=True), "a.parquet")
    assert table.header == list(frame.columns)
    assert table.rows == [
        ["강남", "2020", "0.1", "1.250", "2024-03-02", "2024-03-02 09:30:00", "a, b", ""],
        ["", "", "1.25", "", "", "", "", ""],
    ]
    with pytest.raises(InputError, match="Parquet file is corrupt"):
        read(frame.to_parquet()[:-20], "a.parquet")


@pytest.mark.parametrize(
    ("frame", "lines"),
    [
        (pd.DataFrame({"월": pd.period_range("2024-03", periods=1, freq="M")}), ["월", "2024-03"]),
        (pd.DataFrame({"수": [5]}, pd.RangeIndex(2020, 2021, name="해")), ["수|해", "5|2020"]),
        (pd.DataFrame({("인구", "남"): [1], ("인구", "여"): [2]}), ["인구 남|인구 여", "1|2"]),
        (pd.DataFrame({"비율": np.float16([0.1])}), ["비율", "0.1"]),
        (pd.DataFrame({"잔액": [decimal.Decimal("0E-8")]}), ["잔액", "0.00000000"]),
    ],
)
def test_parquet_reads_as_its_frame_shows(read, frame, lines):
    (table,) = read(frame.to_parquet(), "a.parquet")
    assert ["|".join(line) for line in [table.header, *table.rows]] == lines


def test_parquet_without_rows_is_not_called_corrupt(read):
    with pytest.raises(InputError, match="no table found"):
        read(pd.DataFrame(columns=["지점", "매출"]).to_parquet(), "a.parquet")


@pytest.mark.parametrize("data", [CSV.encode("cp949"), "|지점|매출|\n|-|-|\n|강남|120|".encode()])
def test_standard_input(monkeypatch, data):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    (table,) = as_tables("-")
    assert (table.name, table.rows) == ("standard input", [["강남", "120"]])


def test_a_folder_gives_every_table_and_reports_what_it_skips(tmp_path, caplog):
    (tmp_path / "2024").mkdir()
    for name in [
        unicodedata.normalize("NFD", "매출.CSV"),
        "2024/b.csv",
        ".hidden.csv",
        "~$open.xlsx",
        "c.png",
    ]:
        (tmp_path / name).write_text(CSV, encoding="utf-8")
    (tmp_path / "broken.json").write_text("[{")
    (tmp_path / "calc.ods").write_bytes(zipped({"content.xml": "<a/>"}))
    assert [table.name for table in as_tables(tmp_path)] == ["매출.CSV", "b.csv"]
    broken, unread = caplog.messages
    assert "broken.json" in broken and "calc.ods" in unread
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no table found"):
        as_tables(tmp_path / "empty")
    with pytest.raises(InputError, match="missing.csv: No such file"):
        as_tables(tmp_path / "missing.csv")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (
            b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504) + b"HWP Document File",
            "save it as HWPX",
        ),
        (b"HWP Document File V3.00 \x1a\x01", "save it as HWPX"),
        (hwpx("<odf:encryption-data/>"), "password-protected"),
        (zipped({"Contents/section0.xml": "<a>"}), "HWPX document is corrupt"),
        (zipped({"word/document.xml": "<a/>"}), "neither XLSX nor HWPX"),
        (b"%PDF-1.7", "PDF is not read"),
    ],
    ids=range(6),
)
def test_files_that_cannot_be_read_say_why(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data, "a.hwp")


@pytest.mark.parametrize(
    ("limit", "data", "what"),
    [
        ("FILE_BYTES", CSV, "bytes"),
        ("CELLS", CSV, "cells"),
        ("CELLS", pd.DataFrame({"a": range(9)}).to_parquet(), "cells"),
        ("UNPACKED_BYTES", hwpx(), "bytes when unpacked"),
    ],
    ids=range(4),
)
def test_limits(read, monkeypatch, limit, data, what):
    monkeypatch.setattr(limits, limit, 3)
    with pytest.raises(InputError, match=f"too large: [0-9,]+ {what}, and the limit is 3"):
        read(data)


def test_every_office_answer_is_a_cell_as_read(data_folder):
    office = data_folder / "office"
    for line in (office / "questions.jsonl").read_text(encoding="utf-8").splitlines():
        question = json.loads(line)
        if question["kind"] == "lookup":
            tables = as_tables(office / "files" / question["file"])
            assert any(question["answer"] in row for table in tables for row in table.rows)
