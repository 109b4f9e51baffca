import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf.tables.values import parse_date, parse_number, parse_time, read_number

NUMBERS = {
    "1억 2천만 원": 120_000_000,
    "3억 1,500만 원": 315_000_000,
    "1조2345억": 1_234_500_000_000,
    "38만 4천 명": 384_000,
    "2천5백만": 25_000_000,
    "1만 2,345": 12_345,
    "1.1억": 110_000_000,
    "3억 5천": 350_000_000,
    "1,200백만원": 1_200_000_000,
    "약 30만여 명": 300_000,
    "△1,234": -1234,
    "▲ 3.5": 3.5,
    "▼2.1%p": -2.1,
    "(1,234)": -1234,
    "($12.50)": -12.5,
    "−7": -7,
    "1.234,50-": -1234.5,
    "영하 3.2℃": -3.2,
    "72.5%": 72.5,
    "₩12,000": 12_000,
    "\\12,000": 12_000,
    "-$5": -5,
    "1.249,00 €": 1249,
    "1 249,5": 1249.5,
    "1\u202f249": 1249,
    "CHF 1'250.–": 1250,
    "25,- €": 25,
    "$3.5m": 3_500_000,
    "2,4 Mio. €": 2_400_000,
    "5 m": 5,
    "18,450㎡": 18_450,
    "84m²": 84,
    "１２３": 123,
    "1,234[2]": 1234,
    "1,234 (12%)": 1234,
    "2024p)": 2024,
    "1.5E+03": 1500,
    "3rd": 3,
}


@pytest.mark.parametrize(("text", "value"), NUMBERS.items())
def test_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-",
        "만원",
        "A4",
        "010-1234-5678",
        "2024-03-02",
        "1~3",
        "3-way",
        "1,2,3",
        "nan",
        "2024년 3월",
    ],
)
def test_not_numbers(text):
    assert parse_number(text) is None


def test_a_triangle_may_mark_a_rise():
    assert read_number("△3", triangle_rises=True).value == 3


@given(st.integers(1, 10**15))
def test_any_amount_in_korean_units(value):
    groups = [value // 10**power % 10**4 for power in (12, 8, 4, 0)]
    parts = [
        f"{group:,}{name}"
        for group, name in zip(groups, ["조", "억", "만", ""], strict=True)
        if group
    ]
    assert parse_number(" ".join(parts) + " 원") == value


@given(st.integers(-(10**11), 10**11))
def test_any_amount_under_either_decimal_mark(cents):
    english = f"{cents / 100:,.2f}"
    assert parse_number(english) == cents / 100
    assert parse_number(english.translate(str.maketrans(",.", ".,"))) == cents / 100


@given(st.dates(datetime.date(1950, 1, 1), datetime.date(2049, 12, 31)))
def test_any_date_in_any_spelling(day):
    spellings = [
        day.isoformat(),
        f"{day.year}. {day.month}. {day.day}.",
        f"{day:%Y/%m/%d}(토)",
        f"{day.year}년 {day.month}월 {day.day}일 토요일",
        f"'{day:%y}년{day.month}월{day.day}일",
        f"{day:%d.%m.%Y}",
        f"{day.day}-{day:%b-%y}",
        f"{day:%A, %B} {day.day}, {day.year}",
        f"{day.day} {day:%B %Y}",
        f"{day}T00:00:00Z",
    ]
    assert list(map(parse_date, spellings)) == [day.toordinal()] * len(spellings)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("2024년 3월", (2024, 3, 1)),
        ("2024-03", (2024, 3, 1)),
        ("Mar 2024", (2024, 3, 1)),
        ("4. März 2024", (2024, 3, 4)),
        ("2024년 3분기", (2024, 7, 1)),
        ("2024 3/4분기", (2024, 7, 1)),
        ("Q2 2024", (2024, 4, 1)),
        ("2024-Q2", (2024, 4, 1)),
        ("2024년 하반기", (2024, 7, 1)),
        ("25/12/2024", (2024, 12, 25)),
        ("12/25/2024", (2024, 12, 25)),
    ],
)
def test_periods_and_foreign_dates(text, start):
    assert parse_date(text) == datetime.date(*start).toordinal()


@pytest.mark.parametrize(
    "text", ["01/02/2024", "2023-02-29", "3.5", "Marketing 5", "1,234", "0000-00-00"]
)
def test_no_single_date(text):
    assert parse_date(text) is None


def test_times():
    assert parse_date("2024-03-02 오후 6:00") % 1 == 0.75
    times = ["09:30", "오전 12:05", "2:15 PM", "1:02:03", "1:02.5", "1시간 30분", "3 apples"]
    assert list(map(parse_time, times)) == [34200, 300, 51300, 3723, 62.5, 5400, None]


def test_a_part_of_the_day_places_its_hour():
    hours = {"새벽 2시": 2, "아침 8시": 8, "낮 11시": 11, "낮 12시": 12, "낮 2시": 14}
    hours |= {"저녁 7시 30분": 19.5, "저녁 19시": 19, "밤 10시": 22, "밤 12시": 24, "밤 1시": 1}
    assert {text: parse_time(text) / 3600 for text in hours} == hours


@given(st.text("0123456789.,-/: 년월일만억천△()%eQ²٣", max_size=14))
def test_no_text_breaks_a_parser(text):
    for parse in (parse_number, parse_date, parse_time):
        assert isinstance(parse(text), float | None)
