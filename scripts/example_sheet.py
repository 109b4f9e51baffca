"""Write an invented plant's logs and a sheet of questions on them, to try `kqa train` with.

    python scripts/example_sheet.py plant
    kqa train plant/questions.csv --output plant-model

The headers are codes that the questions never spell, as in an export from a control system.
"""

import argparse
import csv
import random
from collections.abc import Iterable, Sequence
from pathlib import Path

# A header, its range, and what people call it.
MEASURES = {
    "NTU": (0.02, 0.5, ["탁도", "물의 흐린 정도"]),
    "RCL": (0.1, 1.5, ["잔류염소", "남은 염소 농도"]),
    "QIN": (800, 4000, ["유입량", "들어온 물의 양"]),
    "QOUT": (800, 4000, ["송수량", "내보낸 물의 양"]),
    "LVL": (1, 6, ["수위", "물 높이"]),
    "PACL": (8, 40, ["응집제 투입량", "약품 주입률"]),
    "KWH": (300, 2500, ["전력 사용량", "쓴 전기"]),
    "ALK": (20, 90, ["알칼리도"]),
}
PLACES = "가람 누리 다온 라온 마루 바름 새솔 아라 여울 온새 이든 자람 하늬 해밀 한울 미리내".split()  # noqa: SIM905
LOOKUPS = ["{} {} 알려줘", "{}의 {} 값은?", "{}에서 {} 얼마였어?", "{1} 기준으로 {0} 수치는?"]
EXTREMES = ["{} 값이 가장 {} 정수장은?", "{} 수치가 제일 {} 곳이 어디야?"]


def write(path: Path, rows: Iterable[Sequence[str]]) -> None:
    with path.open("x", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def log_and_questions(rng: random.Random) -> tuple[list[list[str]], list[tuple[str, str]]]:
    codes = rng.sample(list(MEASURES), 6)
    rows = [
        [f"{place}정수장", *(f"{rng.uniform(*MEASURES[code][:2]):.3f}" for code in codes)]
        for place in rng.sample(PLACES, 7)
    ]
    questions = []
    for column, code in enumerate(codes, 1):
        row, name = rng.choice(rows), rng.choice(MEASURES[code][2])
        questions.append((rng.choice(LOOKUPS).format(row[0], name), row[column]))
        if column <= 4:
            ranked = sorted(rows, key=lambda row: float(row[column]))
            word, row = rng.choice([("낮은", ranked[0]), ("높은", ranked[-1])])
            questions.append((rng.choice(EXTREMES).format(name, word), row[0]))
    return [["SITE", *codes], *rows], questions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--logs", type=int, default=40, help="each brings ten questions")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    args.folder.mkdir(parents=True)
    rng = random.Random(args.seed)
    sheet = [("file", "question", "answer")]
    for number in range(1, args.logs + 1):
        log, questions = log_and_questions(rng)
        write(args.folder / f"log-{number}.csv", log)
        sheet += [(f"log-{number}.csv", *pair) for pair in questions]
    write(args.folder / "questions.csv", sheet)


if __name__ == "__main__":
    main()
