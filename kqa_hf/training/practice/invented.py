"""Invented tables, of the kinds that offices keep and Wikipedia lacks.

A pattern of cells may hold `#1-9` (a whole number), `#,1-9` (with commas), `#.1-9` (with a
decimal), `~` after a number to glue digits on, and `@name` for a date, a count or a name.
"""

import re
from datetime import date, timedelta
from random import Random

from kqa_hf.tables import Table
from kqa_hf.training.practice.lexicon import CONCEPTS, DOMAINS, Concept
from kqa_hf.training.practice.phrases import choose, fill

_NUMBER = re.compile(r"#([,.]?)(\d+)-(\d+)(?:~(?=[,0]))?")
_NAME = re.compile(r"@([a-z_]+)")
_DATES = "{y}-{m:02}-{d:02};{y}.{m:02}.{d:02};{y}년 {m}월 {d}일;{y}/{m:02}/{d:02};{y}. {m}. {d}."
_UNITS = {
    "price": "원",
    "sales": "백만원",
    "budget": "천원",
    "size": "㎡",
    "share": "%",
    "fee": "원",
    "calories": "kcal",
    "length": "km",
    "height": "m",
    "weight": "kg",
    "temperature": "℃",
    "rain": "mm",
    "duration": "분",
    "spent": "천원",
    "population": "명",
    "power": "kW",
}


def invent_list(
    random: Random, english: bool = False, most_columns: int = 8
) -> tuple[Table, list[Concept]]:
    """A table with a row for each thing, and the concept of each column."""
    first, *others = random.choice(DOMAINS["lists"]).split()
    chosen = sorted(
        random.sample(range(len(others)), min(len(others), random.randint(2, most_columns - 1)))
    )
    concepts = [CONCEPTS[name] for name in (first, *(others[index] for index in chosen))]
    concepts = [concept for concept in concepts if concept.english or not english]
    if random.random() < 0.2 and not any(concept.sequence for concept in concepts):
        concepts.append(CONCEPTS["serial"])
    leading = ("serial", "succession", "episode", "rank", "year", "code", "category")
    if random.random() < 0.7:
        concepts.sort(key=lambda concept: concept.name not in leading)

    header: list[str] = []
    for concept in concepts:
        names = (concept.english if english else concept.headers).split(";")
        name = random.choice([name for name in names if name not in header] or names)
        name, unit = name.title() if english else name, _UNITS.get(concept.name)
        if unit and (unit.isascii() or not english) and random.random() < 0.4:
            name += " " * english + f"({unit})"
        header.append(name)
    height = random.randint(4, 14)
    columns = [invent_column(concept.values, height, random, english) for concept in concepts]
    for name, cells in zip(header, columns, strict=True):
        if name.endswith(")"):  # The header gives the unit, so the cells do not.
            cells[:] = [re.sub(r"(?<=\d)[^\d,.].*", "", cell) for cell in cells]
    return Table(header, zip(*columns, strict=True)), concepts


def invent_matches(random: Random) -> tuple[Table, list[Concept]]:
    """A table with a row for each match of two teams."""
    home, away = fill("팀 1|팀 2;팀 1|팀 2;홈|원정;홈 팀|원정 팀", random).split("|")
    before, after = fill("|first_leg second_leg;date|venue;date|visitors;|date", random).split("|")
    names = [*before.split(), "team", "match_score", "team", *after.split()]
    concepts, sides = [CONCEPTS[name] for name in names], iter([home, away])
    header = [next(sides) if c.name == "team" else fill(c.headers, random) for c in concepts]
    height, teams = random.randint(4, 12), fill("@foreign;@country;@town FC", random)
    patterns = [teams if concept.name == "team" else concept.values for concept in concepts]
    columns = [invent_column(pattern, height, random, False) for pattern in patterns]
    return Table(header, zip(*columns, strict=True)), concepts


def invent_matrix(random: Random) -> Table:
    """A table of numbers whose columns are periods or groups."""
    year = random.randint(2012, 2026)
    axis = random.choice(
        [
            [f"{year - back}{suffix}" for back in range(random.randint(2, 6), -1, -1)]
            for suffix in ("", "년")
        ]
        + [[f"{month}월" for month in range(1, random.choice([7, 7, 13]))]]
        + [[f"{year + n // 4}년 {n % 4 + 1}분기" for n in range(random.randint(0, 3), 7)]]
        + [random.choice(DOMAINS["groups"]).split(";") for _ in range(4)]
    )
    if len(axis) <= 4 and not axis[0][0].isdigit() and random.random() < 0.6:
        halves = random.choice(DOMAINS["halves"]).split(";")
        axis = [f"{half} {name}" for half in halves for name in axis]
    if random.random() < 0.4:
        corner, names = (
            fill("구분;항목;;계정", random),
            random.choice(DOMAINS["measures"]).split(";"),
        )
        names = random.sample(names, random.randint(3, len(names)))
    else:
        concept = CONCEPTS[fill("branch;area_name;product;student;department;company", random)]
        corner = fill(concept.headers, random)
        names = list(
            dict.fromkeys(invent_column(concept.values, random.randint(4, 10), random, False))
        )
    pattern = fill("#,100-99000;#10-100;#.0-60", random)
    rows = [[name, *invent_column(pattern, len(axis), random, False)] for name in names]
    if random.random() < 0.3:
        sums = [sum(float(row[n + 1].replace(",", "")) for row in rows) for n in range(len(axis))]
        rows.append([fill("합계;계;총계", random), *(f"{total:,.10g}" for total in sums)])
    lines = [[corner, *axis], *rows]
    if random.random() < 0.3:
        lines = [
            ["구분", *(row[0] for row in rows)],
            *map(list, list(zip(*lines, strict=True))[1:]),
        ]
    elif random.random() < 0.4:
        group = CONCEPTS[fill("category;department;area_name;owner", random)]
        added = [
            fill(group.headers, random),
            *invent_column(group.values, len(rows), random, False),
        ]
        lines = [[line[0], cell, *line[1:]] for line, cell in zip(lines, added, strict=True)]
    return Table(lines[0], lines[1:])


def invent_column(
    patterns: str, height: int, random: Random, english: bool, step: int = 0
) -> list[str]:
    """Cells of one pattern. Dates lie about `step` days apart."""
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
        return (english and DOMAINS["english_names"].get(key)) or DOMAINS["names"][key]

    def cell(row: int) -> str:
        text = choose(pattern, random)
        while _NAME.search(text):
            text = choose(_NAME.sub(lambda found: name(found[1], row), text), random)
        text = _NUMBER.sub(number, text)
        if english and re.search("[가-힣]", text):
            digits = re.match(r"[\d,.]+", text)
            return digits[0] if digits else fill(f"{latin};{latin} {latin}", random)
        return text

    latin = DOMAINS["names"]["latin"]
    return [cell(row) for row in range(height)]
