import datetime
import io
import zipfile

import numpy as np
import openpyxl
import pytest
import xlwt
from openpyxl.utils.datetime import MAC_EPOCH

from kqa_hf.errors import InputError
from kqa_hf.languages.table import run
from kqa_hf.languages.table.linking import link
from kqa_hf.tables.readers.number_formats import format_date, format_number

# Row, column, value and format; then merged cells as top, left, bottom, right. All from 1.
CELLS = [
    (1, 2, "인구 현황 (단위: 명)", "General"),
    *((3, column, name, "General") for column, name in [(2, "구"), (3, "인구"), (5, "조사일")]),
    (4, 3, "계", "General"),
    (4, 4, "비율", "General"),
    (5, 2, "동부", "General"),
    (5, 3, 6230, "#,##0"),
    (5, 4, 0.725, "0.0%"),
    (5, 5, datetime.datetime(2024, 3, 4), "dd/mm/yy"),
    (6, 3, -1234.5, "#,##0;△#,##0"),
    (6, 4, 0.275, "0.0%"),
    (6, 5, datetime.datetime(2024, 4, 3), "dd/mm/yy"),
]
MERGED = [(1, 2, 1, 5), (3, 2, 4, 2), (3, 3, 3, 4), (3, 5, 4, 5), (5, 2, 6, 2)]


def saved(book):
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()


def xlsx(epoch=None):
    book = openpyxl.Workbook()
    book.epoch = epoch or book.epoch
    book.active.title = "인구"
    for row, column, value, code in CELLS:
        book.active.cell(row, column, value).number_format = code
    for top, left, bottom, right in MERGED:
        book.active.merge_cells(None, top, left, bottom, right)
    return saved(book)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("인구", cell_overwrite_ok=True)
    for top, left, bottom, right in MERGED:
        sheet.merge(top - 1, bottom - 1, left - 1, right - 1)
    for row, column, value, code in CELLS:
        sheet.write(row - 1, column - 1, value, xlwt.easyxf(num_format_str=code))
    return saved(book)


def rewritten(data, member, old, new):
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(copy, "w") as target:
        assert old in source.read(member)
        for name in source.namelist():
            part = source.read(name)
            target.writestr(name, part.replace(old, new) if name == member else part)
    return copy.getvalue()


@pytest.mark.parametrize("data", [xlsx(), xlsx(MAC_EPOCH), xls()], ids=["xlsx", "1904", "xls"])
def test_a_sheet_reads_as_its_user_sees_it(read, data):
    (table,) = read(data, "a.xlsx")
    assert (table.name, table.title, table.unit) == ("a.xlsx [인구]", "인구 현황", "명")
    assert table.header == ["구", "인구 계", "인구 비율", "조사일"]
    assert table.rows == [
        ["동부", "6,230", "72.5%", "04/03/24"],
        ["동부", "△1,235", "27.5%", "03/04/24"],
    ]
    assert table.columns[1].values.tolist() == [6230, -1234.5]
    assert table.columns[2].values.tolist() == [72.5, 27.5]
    assert table.columns[3].ambiguity is None
    assert table.columns[3].values[0] == datetime.date(2024, 3, 4).toordinal()
    assert table.locate(1, 1)[1:] == ("인구", 6, 3)
    assert table.locate(1, 0)[1:] == ("인구", 5, 2)


def sheet_of(read, rows, code, merged=None):
    """A table whose numbers all have one format, unless they come as (number, format)."""
    book = openpyxl.Workbook()
    for row, values in enumerate(rows, 1):
        for column, value in enumerate(values, 1):
            value, own = value if isinstance(value, tuple) else (value, code)
            book.active.cell(row, column, value).number_format = own
    if merged:
        book.active.merge_cells(merged)
    (table,) = read(saved(book), "a.xlsx")
    return table


def rates(read, values, code, names=("North", "South", "East", "West")):
    return sheet_of(read, [("Site", "Rate"), *zip(names, values, strict=False)], code)


@pytest.mark.parametrize(
    ("code", "stored", "values"),
    [
        ("0", [1.4, 0.4, -0.004], [1.4, 0.4, -0.004]),
        ("0.0%", [0.12345, 0.00004, 0], [12.345, 0.004, 0]),
        ("#,##0,", [1234567, 400], [1234.567, 0.4]),
        ('#,##0,"천원"', [1234567, 400], [1234567, 400]),
        ('0\\.0,"만"', [12345, 67891], [12345, 67891]),
        ('[>=1000]0.0,"K";0', [2549, 25.4], [2549, 25.4]),
        ('0"kg"', [1.4, 2.4, (500.4, '0"g"')], [1.4, 2.4, 0.5004]),
        ("0.00E+00", [12345, 0.00012345], [12345, 0.00012345]),
        ('#,##0;(#,##0);"-"', [5.5, -1.4, 0], [5.5, -1.4, 0]),
        ("#,###", [5.5, 0.4, 7], [5.5, 0.4, 7]),
        ("(0%)", [0.124, 0.5], [12.4, 50]),
        ('"▼"0', [1.4, 2.4], [-1.4, -2.4]),
        ('"20"00', [23, 24], [2023, 2024]),
        ("0", [1.4, "7", "n/a", 2.4], [1.4, 7, np.nan, 2.4]),
        ("[h]:mm", [90 / 86400, 1.5 + 20 / 86400], [90, 129620]),
        ("h:mm", [45353.5, 0.25, (1.2, '0"분"')], [43200, 21600, 60]),
    ],
)
def test_values_are_the_stored_numbers_in_the_unit_shown(read, code, stored, values):
    found = rates(read, stored, code).columns[1].values
    np.testing.assert_allclose(found, values, rtol=1e-15)


def test_arithmetic_is_the_spreadsheets(read):
    table = rates(read, [1.4, 1.4, 1.4], "0")
    assert table.columns[1].texts == ["1", "1", "1"]
    assert run('(sum (column "Rate") all)', table).value == 4.2


def test_values_that_round_alike_do_not_tie_but_are_named_alike(read):
    table = rates(read, [0.12345, 0.12349, 0.1231], "0.0%")

    def sites(rows):
        return run(f'(list (column "Site") {rows})', table).items()

    assert sites('(most (column "Rate") all)') == ["South"]
    for named in ("12.3%", "12.30"):
        assert sites(f'(where (match "Rate={named}") all)') == ["North", "South", "East"]
    assert "Rate=12.3%" in [found.text for found in link("Whose rate is 12.3%?", table)]
    assert rates(read, [0.5, 0.12345], "0.0%").best_rows("Whose rate is 12.3%?") == [1]


@pytest.mark.parametrize("total", [4.2, 3], ids=["by formula", "by hand"])
def test_a_total_of_stored_or_of_shown_numbers_is_known(read, total):
    table = rates(read, [1.4, 1.4, 1.4, total], "0", ["North", "South", "East", None])
    assert table.total_rows == [3]


@pytest.mark.parametrize(
    ("rows", "merged", "values"),
    [
        ([("동", "값"), ("솔내", 1.4), ("달빛", None), ("여울", 2.4)], "B2:B3", [1.4, 1.4, 2.4]),
        ([("동", "값"), ("솔내", 1.4), ("달빛", "〃"), ("여울", 2.4)], None, [1.4, 1.4, 2.4]),
        ([("동", "값") * 2, ("솔내", 1.1, "여울", 1.3), ("달빛", 1.2)], None, [1.1, 1.2, 1.3]),
        ([("현황",), (), (None, "동", None, "값"), (None, "솔내", None, 1.4)], None, [1.4]),
        ([("면적:", 1.4, "높이:", 2.4), ("폭:", 3.4, "깊이:", 4.4)], None, [1.4, 2.4, 3.4, 4.4]),
    ],
    ids=["merged", "ditto", "folded", "margins", "form"],
)
def test_stored_numbers_follow_their_cells(read, rows, merged, values):
    assert sheet_of(read, rows, "0", merged).columns[1].values.tolist() == values


def test_korean_excels_built_in_date_format(read):
    data = rewritten(xlsx(), "xl/styles.xml", b'<xf numFmtId="166"', b'<xf numFmtId="31"')
    assert read(data, "a.xlsx")[0].rows[0][3] == "2024년 03월 04일"


def test_sheets(read):
    book = openpyxl.Workbook()
    book.active.append(["이 파일은 매월 갱신합니다."])
    book.active.append(["문의는 기획과로 하십시오."])
    for name in ("2023", "2024", "Draft"):
        sheet = book.create_sheet(name)
        sheet.append(["지점", "매출"])
        sheet.append(["강남", "=1+1"])
    sheet.sheet_state = "hidden"
    sheet["XFD1048576"].number_format = "0"  # Formatting alone does not enlarge a sheet.
    data = saved(book)

    def names(**options):
        return [table.origin.sheet for table in read(data, "a.xlsx", **options)]

    assert names() == ["2023", "2024"]
    assert names(sheet="2024") == names(sheet="2") == ["2024"]
    assert names(sheet="draft") == ["Draft"]
    assert read(data, "a.xlsx")[0].rows == [["강남", "=1+1 (never calculated)"]]
    with pytest.raises(InputError, match="no sheet or table '2025'; it has '2023', '2024'"):
        names(sheet="2025")


def test_header_row_is_for_the_named_sheet_alone(read):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["A3"] = "표지", "2024년"
    sheet = book.create_sheet("매출")
    for row in (["현황"], ["지점", "매출"], ["강남", 120]):
        sheet.append(row)
    assert read(saved(book), "a.xlsx", sheet="매출", header_row=2)[0].rows == [["강남", "120"]]
    with pytest.raises(InputError, match="row 2 of sheet 'Sheet' is blank"):
        read(saved(book), "a.xlsx", header_row=2)


def test_excel_2003_xml(read):
    namespace = "urn:schemas-microsoft-com:office:spreadsheet"
    text = (
        '<?xml version="1.0" encoding="EUC-KR"?>'
        f'<Workbook xmlns="{namespace}" xmlns:ss="{namespace}">'
        '<Styles><Style ss:ID="p"><NumberFormat ss:Format="Percent"/></Style></Styles>'
        '<Worksheet ss:Name="통계"><Table>'
        '<Row><Cell ss:MergeAcross="1"><Data>현황</Data></Cell></Row>'
        '<Row ss:Index="3"><Cell><Data>지역</Data></Cell><Cell><Data>비율</Data></Cell></Row><Row>'
        "<Cell><Data>동부</Data></Cell>"
        '<Cell ss:StyleID="p"><Data ss:Type="Number">0.500049</Data></Cell>'
        "</Row></Table></Worksheet>"
        '<Worksheet ss:Name="초안"><Table><Row><Cell><Data>확정</Data></Cell></Row>'
        '<Row><Cell><Data ss:Type="Boolean">0</Data></Cell></Row></Table>'
        '<WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel">'
        "<Visible>SheetHidden</Visible></WorksheetOptions></Worksheet></Workbook>"
    )
    (table,) = read(text.encode("cp949"), "a.xls")
    assert (table.title, table.header, table.rows) == (
        "현황",
        ["지역", "비율"],
        [["동부", "50.00%"]],
    )
    assert table.columns[1].values.tolist() == [50.0049]
    assert table.locate(0, 1)[1:] == ("통계", 4, 2)
    assert read(text, "a.xls", sheet="초안")[0].rows == [["FALSE"]]


@pytest.mark.parametrize(
    ("value", "code", "shown"),
    [
        (2020.0, "General", "2020"),
        (-0.1 - 0.2, "G/표준", "-0.3"),
        (2.675, "0.00", "2.68"),
        (0, "#,##0", "0"),
        (-0.004, "0.00", "0.00"),
        (1234567, '#,##0,"천원"', "1,235천원"),
        (1234567, '0.0,,"M"', "1.2M"),
        (-1234, "#,##0_);(#,##0)", "(1,234)"),
        (-1234, "#,##0;[Red]#,##0", "-1,234"),
        (-1234, '_-"₩"* #,##0_-;\\-"₩"* #,##0_-;_-"₩"* "-"_-;_-@_-', "-₩1,234"),
        (0, '_-* #,##0_-;\\-* #,##0_-;_-* "-"_-;_-@_-', "-"),
        (1249, "#,##0.00\\ [$€-407]", "1,249.00 €"),
        (-0.031, "▲0.0%;▼0.0%", "▼3.1%"),
        (1012345678, "000\\-0000\\-0000", "010-1234-5678"),
        (7, "00000", "00007"),
        (0.5, "#.##", ".5"),
        (12, 'General"명"', "12명"),
        (12, "0명", "12명"),
        (12, "@", "12"),
        (12345, "0.00E+00", "1.23E+04"),
        (1.5, "# ?/?", "1.5"),
        (2500, '[>=1000]0.0,"K";0', "2.5K"),
        (-25, '[>=1000]0.0,"K";0', "-25"),
    ],
)
def test_number_formats(value, code, shown):
    assert format_number(value, code) == shown


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ('yyyy"년" m"월" d"일"(aaa)', "2024년 3월 4일(월)"),
        ("YYYY-MM-DD hh:mm:ss", "2024-03-04 14:05:09"),
        ("d-mmm-yy;@", "4-Mar-24"),
        ("[$-409]dddd, mmmm d", "Monday, March 4"),
        ("[$-412]AM/PM h:mm", "오후 2:05"),
        ("mm:ss.00", "05:09.25"),
        ("[h]:mm", "38:05"),
    ],
)
def test_date_formats(code, shown):
    moment = datetime.datetime(2024, 3, 4, 14, 5, 9, 250_000)
    assert format_date(moment, (38 * 3600 + 309) / 86400, code) == shown


_OLE = xls()[:512]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (xlsx()[:2000], "corrupt"),
        (xls()[:1500], "corrupt"),
        (rewritten(xlsx(), "xl/worksheets/sheet1.xml", b"</sheetData>", b""), "corrupt"),
        (bytes(range(256)), "corrupt, or locked by DRM"),
        (_OLE + "EncryptedPackage".encode("utf-16-le"), "password-protected"),
        # The record that follows the first becomes FILEPASS.
        (
            xls().replace(b"\xe1\x00\x02\x00\xb0\x04", b"\x2f\x00\x02\x00\x00\x00", 1),
            "password-protected",
        ),
        (
            rewritten(xlsx(), "xl/worksheets/sheet1.xml", b'r="E6"', b'r="XFD999999"'),
            "cells, and the limit",
        ),
    ],
    ids=range(7),
)
def test_bad_workbooks(read, data, cause):
    with pytest.raises(InputError, match=cause):
        read(data, "a.xlsx")
