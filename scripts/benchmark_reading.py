"""Time reading, indexing and searching long tables, each file in a process of its own.

python scripts/benchmark_reading.py [--rows 10000 100000]
"""

import argparse
import datetime
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any

QUESTIONS = 40
GOODS = ["무선 마우스", "복사용지", "Laser Toner"]


def order(number: int) -> dict[str, Any]:
    """One row of an invented ledger; four of its eight columns hardly ever repeat."""
    chance = random.Random(number)
    return {
        "주문번호": f"A{number * 7919 % 10_000_019:08}",
        "주문일": datetime.date(2022, 1, 1) + datetime.timedelta(chance.randrange(1000)),
        "고객": "".join(chr(0xAC00 + 28 * chance.randrange(399)) for _ in range(3)),
        "지역": chance.choice(["서울", "부산", "대구", "인천", "광주", "대전", "제주"]),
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


def measure(path: Path, rows: int) -> str:
    start = time.perf_counter()
    from kqa_hf.tables import as_tables

    (table,) = as_tables(path)
    read = time.perf_counter() - start
    table.search("", 1)
    assert len(table) == rows and not table.total_rows
    indexed = time.perf_counter() - start

    times, found = [], 0
    for row in random.Random(0).sample(range(rows), QUESTIONS):
        wanted = order(row)
        day = wanted["주문일"]
        by_key = f"{wanted['주문번호']}의 금액은 얼마야?"
        by_conditions = (
            f"{day.year}년 {day.month}월 {day.day}일에 "
            f"{wanted['고객']}이 {wanted['지역']}에서 뭘 샀어?"
        )
        for question in (by_key, by_conditions):
            start = time.perf_counter()
            found += table.search(question, 24)[0] == row
            table.best_rows(question)
            times.append(1000 * (time.perf_counter() - start))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"| {path.suffix[1:]} | {rows:,} | {read:.2f} | {indexed:.2f} | "
        f"{statistics.median(times):.0f} | {max(times):.0f} | "
        f"{found}/{len(times)} | {megabytes:.0f} |"
    )


def in_new_process(work: Callable[[Path, int], str | None], path: Path, rows: int) -> str | None:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, path, rows).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10_000, 100_000])
    print("| format | rows | read, s | and indexed, s | question, ms | slowest, ms | found | MB |")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "orders")
        for rows in parser.parse_args().rows:
            in_new_process(write, path, rows)
            for suffix in (".csv", ".parquet"):
                print(in_new_process(measure, path.with_suffix(suffix), rows), flush=True)


if __name__ == "__main__":
    main()
