import datetime

import pytest

from kqa_hf import Table
from kqa_hf.languages.table.relative_dates import resolve_dates

TODAY = datetime.date(2024, 1, 31)  # a Wednesday
LEDGER = Table(["날짜", "금액"], [["2023-12-05", 10], ["2024-01-30", 20]])
CLASSES = Table(["강좌", "요일"], [["요가", "월"], ["서예", "수"], ["조리", "목"]])


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("지난달 합계", "2023년 12월 합계"),
        ("이번 달에 몇 건?", "2024년 1월에 몇 건?"),
        ("다음 달까지", "2024년 2월까지"),
        ("지난 분기 평균", "2023년 4분기 평균"),
        ("작년 8월과 올해 1월", "2023년 8월과 2024년 1월"),
        ("재작년보다", "2022년보다"),
        ("어제부터 내일까지", "2024년 1월 30일부터 2024년 2월 1일까지"),
        ("Last month's total", "December 2023's total"),
        ("how many this year?", "how many 2024?"),
    ],
)
def test_a_word_becomes_its_date(said, meant):
    assert resolve_dates(said, LEDGER, TODAY) == meant


@pytest.mark.parametrize(
    "question",
    [
        "what was the last year with a sale?",
        "his next year",
        "2023년 12월 다음 달의 금액",
        "그 다음 해",
        "2015년 올해의 선수는?",
        "오늘식당의 금액",
        "이달희의 금액",
        "다음 해외 출장",
    ],
)
def test_other_uses_of_the_words_stay(question):
    assert resolve_dates(question, LEDGER, TODAY) == question


def test_a_timetable_gets_the_weekday():
    assert resolve_dates("내일 강좌는?", CLASSES, TODAY) == "목요일 강좌는?"
    assert resolve_dates("올해 강좌는?", CLASSES, TODAY) == "올해 강좌는?"


def test_a_word_of_the_table_stays():
    table = Table(["날짜", "작년 금액"], LEDGER.rows)
    assert resolve_dates("어제의 작년 금액", table, TODAY) == "2024년 1월 30일의 작년 금액"
