import random
import unicodedata

import pytest

from kqa_hf.errors import InputError
from kqa_hf.tables import Table, TableCollection

ORDERS = Table(
    ["번호", "주문일", "지점", "품명", "금액"],
    [
        ["D-1017", "2024/07/01", "강남점", "무선 마우스", "17,800원"],
        ["D-1071", "2024/07/15", "서면점", "무선 마우스", "35,600원"],
        ["D-1107", "2024/08/01", "강남점", "Laser Toner", "1억 2천만 원"],
        ["D-1170", "2024/08/15", "서면점", "Café Table", "89,000원"],
        ["D-1701", "2023/08/15", "둔산점", "책", "9,000원"],
    ],
)


@pytest.mark.parametrize(
    ("question", "row"),
    [
        ("D-1071의 금액은?", 1),
        ("d1107 어디 거야", 2),
        ("서면점에서무선마우스는얼마", 1),
        ("강남에서 산 마우스", 0),
        ("who bought laser toners?", 2),
        ("CAFE table", 3),
        ("2024년 8월 15일 주문", 3),
        ("7월 15일에 뭐 샀어", 1),
        ("what was ordered on August 1, 2024?", 2),
        ("8/1 주문", 2),
        ("2023년 주문", 4),
        ("35600원짜리", 1),
        ("120,000,000원인 건", 2),
        ("8만 9천 원", 3),
        ("책은 얼마야", 4),
        (unicodedata.normalize("NFD", "둔산점"), 4),
    ],
)
def test_the_named_row_comes_first_and_alone(question, row):
    assert ORDERS.search(question, 3)[0] == row
    assert ORDERS.best_rows(question) == [row]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("강남점에서 가장 비싼 주문", [0, 2]),
        ("7월 주문 중 가장 큰 금액", [0, 1]),
        ("2024년 3분기 서면점", [1, 3]),
        ("가장 비싼 것은?", [0, 1, 2, 3, 4]),
    ],
)
def test_rows_that_meet_the_same_conditions_tie(question, rows):
    assert ORDERS.best_rows(question) == rows


def test_a_question_that_names_nothing_finds_nothing():
    assert ORDERS.search("날씨 어때?", 5) == []
    assert ORDERS.search("", 5) == []
    assert len(ORDERS.search("강남점 서면점", 3)) == 3


def test_any_row_of_a_long_table_is_found_by_its_key_or_its_conditions():
    chance = random.Random(0)
    places = [first + second + "동" for first in "가나다라마바사아" for second in "산강들숲"]
    rows = [
        [f"K{number * 7919 % 100_000}", place, f"{day}", f"{chance.randrange(500)}"]
        for number, (place, day) in enumerate(
            (place, f"2024-{month:02}-{day:02}")
            for place in places
            for month in range(1, 13)
            for day in range(1, 20)
        )
    ]
    table = Table(["코드", "동", "날짜", "방문"], rows)
    for row in chance.sample(range(len(rows)), 30):
        key, place, day, _ = rows[row]
        assert table.search(f"{key.lower()}의 방문은?", 1) == [row]
        assert table.search(f"{int(day[5:7])}월 {int(day[8:])}일 {place}은?", 1) == [row]


def test_the_right_table_is_chosen_by_title_header_or_cell():
    staff = Table(["이름", "내선"], [["한가람", "201"]], "본사 직원")
    branch = Table(["이름", "내선"], [["윤새별", "305"]], "공장 직원")
    tables = TableCollection([staff, branch, ORDERS])
    assert tables.best("공장에는 누가 있어?") is branch
    assert tables.best("윤새별의 내선") is branch
    assert tables.best("제일 큰 금액") is ORDERS
    (first, high), (second, low) = tables.rank("한가람 내선", 2)
    assert (first, second) == (staff, branch)
    assert high > low > 0
    assert tables.rank("날씨", 1) == [(staff, 0)]
    with pytest.raises(InputError, match="no tables"):
        TableCollection([])
