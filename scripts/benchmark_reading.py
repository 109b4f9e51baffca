"""Part of benchmark.py: reading a long ledger, and asking about it."""

import datetime
import operator
import random
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import Line, Timings, apart, in_new_process, seconds

import kqa_hf

QUESTIONS = 40
GOODS = ["무선 마우스", "복사용지", "Laser Toner"]
REGIONS = ["서울", "부산", "대구", "인천", "광주", "대전", "제주"]


def lines() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        csv, parquet = Path(folder, "orders.csv"), Path(folder, "orders.parquet")
        in_new_process(write, csv, 10_000)
        yield Line(
            "**Long files.** Read and index 10,000 rows of CSV", apart(time_reading, csv)[""]
        )
        in_new_process(write, csv, 100_000)
        yield Line("100,000 rows of CSV", apart(time_reading, csv)[""], limit=2)
        yield Line("100,000 rows of Parquet", apart(time_reading, parquet)[""], limit=2)
        for what, figure in apart(time_asking, csv, 100_000).items():
            yield Line(what, figure, limit=None if "first" in what else 0.1)


def order(number: int) -> dict[str, Any]:
    """One row of an invented ledger; four of its eight columns hardly ever repeat."""
    chance = random.Random(number)
    return {
        "주문번호": f"A{number * 7919 % 10_000_019:08}",
        "주문일": datetime.date(2022, 1, 1) + datetime.timedelta(chance.randrange(1000)),
        "고객": "".join(chr(0xAC00 + 28 * chance.randrange(399)) for _ in range(3)),
        "지역": chance.choice(REGIONS),
        "품명": f"{chance.choice(GOODS)} {chance.randrange(300)}호",
        "중량(kg)": chance.randrange(1_000_000) / 100,
        "금액": f"{chance.randrange(10_000_000):,}원",
        "상태": chance.choice(["완료", "지연", "반송"]),
    }


def write(path: Path, rows: int) -> None:
    import pandas as pd

    frame = pd.DataFrame(map(order, range(rows)))
    frame.to_csv(path.with_suffix(".csv"), index=False, encoding="cp949")
    frame.to_parquet(path.with_suffix(".parquet"))


def time_reading(path: Path) -> Timings:
    from kqa_hf.tables import as_tables

    yield "", seconds(lambda: as_tables(path)[0].search("", 1))


def time_asking(path: Path, rows: int) -> Timings:
    ask = kqa_hf.pipeline("table-question-answering")

    def timed(cases: dict[str, Any], key: str) -> tuple[list[float], str]:
        """Each question's time, and how many were right: a fast wrong answer says nothing."""
        answers: list[Any] = []
        times = [seconds(lambda q: answers.append(ask(path, q).get(key)), q) for q in cases]
        right = sum(map(operator.eq, answers, cases.values()))
        return times, f"{right} of {len(cases)} right"

    orders = map(order, range(7, rows, rows // QUESTIONS))
    amounts = {f"{each['주문번호']}의 금액은 얼마야?": each["금액"] for each in orders}
    (first, *later), right = timed(amounts, "answer")
    yield "The pipeline's first answer about that CSV file", first
    yield f"A later lookup ({right})", statistics.median(later)
    yield "The slowest of them", max(later)

    totals: Counter[str] = Counter()
    for each in map(order, range(rows)):
        totals[f"{each['지역']} 지역의 금액 합계는?"] += int(each["금액"][:-1].replace(",", ""))
    sums, right = timed(totals, "value")
    yield f"A sum over a seventh of the rows ({right})", statistics.median(sums)
