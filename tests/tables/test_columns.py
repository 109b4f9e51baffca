import datetime
import math

import numpy as np
import pytest

from kqa_hf.tables import Table


def column(name, *cells):
    return Table([name], [[cell] for cell in cells]).columns[0]


def days(*dates):
    return [datetime.date(*date).toordinal() for date in dates]


@pytest.mark.parametrize(
    ("cells", "unit", "values"),
    [
        (["8,500만 원", "1억 2천만 원"], "원", [85e6, 120e6]),
        (["1.249", "48,50"], "", [1249, 48.5]),
        (["1,249", "48.50"], "", [1249, 48.5]),
        (["1.249", "1.200.000"], "", [1249, 1_200_000]),
        (["△5", "12"], "", [-5, 12]),
        (["△5", "▽12"], "", [5, -12]),
        (["(400)", "900"], "", [-400, 900]),
        (["(3.2)", "(△8.3)"], "", [3.2, -8.3]),
        (["500g", "1.2kg", "2kg"], "kg", [0.5, 1.2, 2]),
        (["850K", "1.2M"], "", [850e3, 1.2e6]),
        (["$120", "95", "70"], "$", [120, 95, 70]),
        (["2019년", "2021년"], "년", [2019, 2021]),
        (["3,500원", "4,000원", "무료"], "원", [3500, 4000, math.nan]),
    ],
)
def test_number_columns(cells, unit, values):
    found = column("값", *cells)
    assert (found.kind, found.unit, found.ambiguity) == ("number", unit, None)
    np.testing.assert_allclose(found.values, values)


@pytest.mark.parametrize(
    "cells",
    [["3D 프린터", "2인용 소파", "4K모니터"], ["010-1234-5678"], ["3-1", "0-2"], ["A4", "B5"]],
)
def test_text_with_digits_stays_text(cells):
    assert column("품명", *cells).kind == "text"


def test_missing_is_not_unreadable():
    found = column("점수", "90", "-", "", "재시험", "70", "N/A")
    assert found.missing.tolist() == [False, True, True, False, False, True]
    assert found.unreadable_rows == [3]


@pytest.mark.parametrize(
    ("name", "cells", "dates"),
    [
        ("Due", ["01/02/2024", "25/02/2024"], [(2024, 2, 1), (2024, 2, 25)]),
        ("Due", ["01/02/2024", "02/25/2024"], [(2024, 1, 2), (2024, 2, 25)]),
        ("Lieferung", ["01.02.2024", "03.04.2024"], [(2024, 2, 1), (2024, 4, 3)]),
        ("Lieferung", ["01.02.24", "13.04.24"], [(2024, 2, 1), (2024, 4, 13)]),
        ("접수", ["24.01.02", "23.12.11"], [(2024, 1, 2), (2023, 12, 11)]),
        ("접수일", ["20240102", "20231211"], [(2024, 1, 2), (2023, 12, 11)]),
        ("기준연월", ["2024.09", "2024.10"], [(2024, 9, 1), (2024, 10, 1)]),
        ("입고일", ["45353", "45397"], [(2024, 3, 2), (2024, 4, 15)]),
        *(
            (name, ["45353", "45397"], [(2024, 3, 2), (2024, 4, 15)])
            for name in ["joined", "Hired", "Created", "deadline", "Last updated", "createdAt"]
            + ["shipped_on", "date_joined", "Date of birth", "Member since", "Entry deadline"]
        ),
        ("joined", ["20240102", "20231211"], [(2024, 1, 2), (2023, 12, 11)]),
        ("Month", ["Jan", "Feb"], [(4, 1, 1), (4, 2, 1)]),
        ("날짜", ["3/2", "3/15"], [(4, 3, 2), (4, 3, 15)]),
        ("일정", ["3/2(토)", "4/1(월)"], [(4, 3, 2), (4, 4, 1)]),
    ],
)
def test_date_columns(name, cells, dates):
    found = column(name, *cells)
    assert (found.kind, found.ambiguity) == ("date", None)
    assert found.values.tolist() == days(*dates)


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        *((name, ["45353"]) for name in ["전월", "Jobs created", "Registered", "Year to date"]),
        ("Hired", ["12", "45353", "7"]),
        ("Joined", ["2019", "2021"]),
        ("납기일", ["12.5", "3.2"]),
        ("금액", ["20240102"]),
        ("1월", ["2010", "201005", "1950"]),
    ],
)
def test_numbers_that_could_be_dates_stay_numbers(name, cells):
    assert column(name, *cells).kind == "number"


def test_an_ambiguous_date_order_names_its_cause():
    found = column("Due", "01/02/2024", "03/01/2024")
    assert "'Due'" in found.ambiguity
    assert "'01/02/2024' may be day first or month first" in found.ambiguity


def test_one_column_settles_the_order_of_another():
    table = Table(["Start", "End"], [["01/02/2024", "25/02/2024"]])
    assert table.columns[0].ambiguity is None
    assert table.columns[0].values.tolist() == days((2024, 2, 1))


def test_the_decimal_mark_comes_from_the_file_or_is_called_ambiguous(read):
    (settled,) = read("Item;Stock;Price\nDesk;1.250;89,90\nLamp;980;42,30")
    assert settled.columns[1].values.tolist() == [1250, 980]
    (unsettled,) = read("Item;Stock\nDesk;1.250\nLamp;980")
    assert unsettled.rows[0] == ["Desk", "1.250"]
    assert "decimal mark of column 'Stock'" in unsettled.columns[1].ambiguity


def test_mixed_currencies_cannot_be_ordered():
    assert "EUR, USD" in column("Price", "$5", "€4").ambiguity


def test_units_come_from_the_cell_its_row_its_header_or_the_caption():
    years = Table(
        ["구분", "2023", "2024"],
        [["매출", "120", "150"], ["직원(명)", "12", "15"], ["부채비율", "88%", "84%"]],
        unit="백만원",
    )
    assert [years.unit_of(row, 2) for row in range(3)] == ["백만원", "명", "%"]
    assert years.unit_of(0, 0) == ""
    orders = Table(
        ["번호", "수량", "금액", "무게（kg）", "할인율"], [[1, 2, 3, 4, 5]], unit="원, %"
    )
    assert [found.unit for found in orders.columns] == ["", "", "원", "kg", "%"]


def rows(text):
    return [line.split(",") for line in text.split(" / ")]


@pytest.mark.parametrize(
    ("body", "totals"),
    [
        ("강남,10 / 서면,20 / 합 계,30", [2]),
        ("계,31 / 강남,10 / 서면,20", [0]),
        ("강남,10 / 서면,20 / [총계],30 / 평균,15", [2, 3]),
        ("전국,99.5 / 서울,98.1 / 부산,97.0", [0]),
        ("North,10 / South,20 / Total (2 regions),30", [2]),
        ("Nord,10 / Süd,20 / Gesamt,30", [2]),
        ("강남,10 / 서면,20 / 둔산,5 / ,35", [3]),
        ("A,1 / B,2 / East Total,3 / C,4 / D,5 / West Total,9 / Grand Total,12", [2, 5, 6]),
        ("현금,10 / 재고,20 / 자산총계,30 / 차입금,5 / 미지급금,7 / 부채총계,12", [2, 5]),
        ("동부,솔내,10 / 동부,달빛,20 / 동부,소계,30 / 서부,여울,7 / 합계,,37", [2, 4]),
        ("서울,전체,30 / 서울,남,10 / 서울,여,20 / 부산,전체,9 / 부산,남,4 / 부산,여,5", [0, 3]),
        ("가람,90 / 새별,70 / 평균,80 / 최고점,90 / 최저점,70", [2, 3, 4]),
        ("Ada,90 / Bob,70 / Max,95", []),
        ("한가람,영업팀 / 윤새별,개발팀 / 합계,2명", [2]),
        ("Shell,10 / Total,20 / BP,15", []),
        ("Heat,10 / Up,20 / Total Recall,25", []),
        ("영업팀,4 / 개발팀,6 / 총무팀,10", []),
        ("전기,4 / 화학,6 / 기계,10", []),
        ("뉴스,4 / 연예가중계,6 / 드라마,9", []),
        ("겨울 숲,전체,30 / 밤길,15세,10 / 항구,12세,20", []),
    ],
)
def test_total_rows(body, totals):
    assert Table([""], rows(body)).total_rows == totals
