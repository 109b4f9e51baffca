"""Invented cells.

A pattern of cells may hold `#1-9` (a whole number), `#,1-9` (with commas), `#.1-9` (with a
decimal), `~` after a number to glue digits on, and `@name` for a date, a count or a name of
cells.toml.
"""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from pathlib import Path
from random import Random

from kqa_hf.tables.lexicon import read_toml
from kqa_hf.tables.values.numbers import parse_number
from kqa_hf.training.table_practice.patterns import choose, fill

_NAMES = read_toml(Path(__file__).with_name("cells.toml"))
_NUMBER = re.compile(r"#([,.]?)(\d+)-(\d+)(?:~(?=[,0]))?")
_NAME = re.compile(r"@([a-z_]+)")
_DATES = "{y}-{m:02}-{d:02};{y}.{m:02}.{d:02};{y}년 {m}월 {d}일;{y}/{m:02}/{d:02};{y}. {m}. {d}."


def invent_column(
    patterns: str, height: int, random: Random, english: bool = False, step: int = 0
) -> list[str]:
    """Cells of one of these patterns. Dates lie about `step` days apart."""
    pattern = random.choice(patterns.split(";"))
    spelling = random.choice(_DATES.split(";")[: 2 if english else None])
    step = step or random.choice([1, 3, 40, 900])
    start = date(random.randint(1950 if step > 40 else 2005, 2024), random.randint(1, 12), 1)
    days, years = [], []
    if "@date" in pattern or "@year" in pattern:
        days = [start + timedelta(day) for day in random.sample(range(step * height), height)]
        if random.random() < 0.6 or "@years" in pattern or "@dates" in pattern:
            days.sort(reverse=random.random() < 0.2)
        years = sorted(random.sample(range(start.year - max(20, height), start.year + 5), height))

    def spell(day: date) -> str:
        return spelling.format(y=day.year, m=day.month, d=day.day)

    def number(found: re.Match[str]) -> str:
        value = random.randint(int(found[2]), int(found[3]))
        return {",": f"{value:,}", ".": f"{value}.{random.randint(0, 9)}", "": str(value)}[found[1]]

    def name(key: str, row: int) -> str:
        match key:
            case "count":
                return str(row + 1)
            case "year":
                return str(years[row])
            case "years":
                return f"{years[row]}년 ~ {years[row] + random.randint(1, 4)}년"
            case "date":
                return spell(days[row])
            case "dates":
                return f"{spell(days[row])} ~ {spell(days[row] + timedelta(step))}"
        return (english and _NAMES["english_names"].get(key)) or _NAMES["names"][key]

    def cell(row: int) -> str:
        text = choose(pattern, random)
        while _NAME.search(text):
            text = choose(_NAME.sub(lambda found: name(found[1], row), text), random)
        text = _NUMBER.sub(number, text)
        if english and re.search("[가-힣]", text):
            digits = re.match(r"[\d,.]+", text)
            return digits[0] if digits else fill(f"{latin};{latin} {latin}", random)
        return text

    latin = _NAMES["names"]["latin"]
    return [cell(row) for row in range(height)]


def total_of(cells: Iterable[str]) -> str:
    return f"{sum(parse_number(cell) or 0 for cell in cells):,.12g}"
