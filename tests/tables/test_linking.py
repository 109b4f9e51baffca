import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf.tables import Table
from kqa_hf.tables.linking import LINK_FEATURES, link
from kqa_hf.tables.ordering import order_rows


def coverage(question, cell):
    return link(question, ["머리", cell], 1).coverage[1]


@pytest.mark.parametrize(
    ("question", "cell"),
    [
        ("해운대점은 어디야?", "해운대점"),
        ("한빛리버뷰 가격", "한빛 리버뷰"),
        ("2024년 2월 6일 날씨", "2024-02-06"),
        ("10783명인 곳", "10,783명"),
        ("where is blue widget", "Blue Widgets"),
        ("다섯 번째 경기", "5"),
        ("12.5%인 곳", "12.50"),
        ("2019년 7월 1일", "2019.07.01."),
        ("on June 17, 2024", "2024-06-17"),
        ("zurich", "Zürich"),
    ],
)
def test_another_spelling_covers_the_whole_cell(question, cell):
    assert coverage(question, cell) == 1


@pytest.mark.parametrize(
    ("question", "cell"),
    [("2014년", "14014"), ("123번", "12"), ("서울", "부산"), ("2월 9일", "-2.9")],
)
def test_other_words_and_numbers_do_not_match(question, cell):
    assert coverage(question, cell) == 0


@pytest.mark.parametrize(("question", "cell"), [("캘리포니아", "켈리포니아"), ("93년에", "1993년")])
def test_a_near_spelling_counts_for_less(question, cell):
    assert coverage(question, cell) > 0.6
    assert coverage(question, cell) < coverage(cell, cell)


def test_a_year_links_to_the_range_that_holds_it():
    links = link("1995년의 시장", ["임기", "1990년 ~ 1993년", "1993년 ~ 1998년"], 1)
    assert links.cells.tolist() == [2]


@given(st.text(max_size=30), st.lists(st.text(max_size=12), min_size=4, max_size=4))
def test_links_point_into_the_question_and_the_cells(question, cells):
    links = link(question, cells, 2)
    assert links.features.shape == (len(links.cells), LINK_FEATURES)
    assert np.isfinite(links.features).all()
    assert all(0 <= character < len(question) for character in links.characters)
    assert all(cells[cell] for cell in links.cells)


def places(cells):
    return order_rows(Table(["값"], [[cell] for cell in cells])).places[:, 0].tolist()


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1억 2천만 원", "9,500만 원", "3억 원"], [2, 1, 3]),
        (["△1,234", "5만원", "300"], [1, 3, 2]),
        (["제10화", "제2화", "최종화"], [2, 1, 0]),
        (["1993년 2월 ~ 1996년", "1988년 ~ 1993년", "1993년 12월 ~ 현재"], [2, 1, 3]),
        (["2014년 12월 26일", "2015년 1월 2일", "1월 9일"], [1, 2, 3]),
        (["2011", "2012", "2012"], [1, 2, 3]),
        (["2012", "2012", "2011"], [3, 2, 1]),
        (["서울", "부산", "대구"], [0, 0, 0]),
    ],
)
def test_columns_order_rows_by_value(cells, expected):
    assert places(cells) == expected


def test_a_total_row_has_no_rank():
    table = Table(["지점", "매출"], [["가", "10"], ["나", "30"], ["합계", "40"]])
    assert order_rows(table).ranks[:, 1].tolist() == [1, 2, 0]
