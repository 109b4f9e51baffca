"""Invented tables, of the kinds that offices keep and Wikipedia lacks."""

import re
from pathlib import Path
from random import Random

from kqa_hf.tables import Table
from kqa_hf.tables.lexicon import read_toml
from kqa_hf.training.table_practice.cells import invent_column, total_of
from kqa_hf.training.table_practice.concepts import CONCEPTS
from kqa_hf.training.table_practice.patterns import fill
from kqa_hf.training.table_practice.reader.wording import Wording

_DOMAINS = read_toml(Path(__file__).with_name("domains.toml"))
_LEADING = ("serial", "succession", "episode", "rank", "year", "code", "category")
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


def invent_list(random: Random, english: bool = False, most_columns: int = 8) -> Wording:
    """A table with a row for each thing."""
    first, *others = random.choice(_DOMAINS["lists"]).split()
    chosen = sorted(
        random.sample(range(len(others)), min(len(others), random.randint(2, most_columns - 1)))
    )
    concepts = [CONCEPTS[name] for name in (first, *(others[index] for index in chosen))]
    concepts = [concept for concept in concepts if concept.english or not english]
    if random.random() < 0.2 and not any(concept.sequence for concept in concepts):
        concepts.append(CONCEPTS["serial"])
    if random.random() < 0.7:
        concepts.sort(key=lambda concept: concept.name not in _LEADING)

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
    return Wording(Table(header, zip(*columns, strict=True)), random, concepts)


def invent_matches(random: Random) -> Wording:
    """A table with a row for each match of two teams."""
    home, away = fill("팀 1|팀 2;팀 1|팀 2;홈|원정;홈 팀|원정 팀", random).split("|")
    before, after = fill("|first_leg second_leg;date|venue;date|visitors;|date", random).split("|")
    names = [*before.split(), "team", "match_score", "team", *after.split()]
    concepts, sides = [CONCEPTS[name] for name in names], iter([home, away])
    header = [next(sides) if c.name == "team" else fill(c.headers, random) for c in concepts]
    height, teams = random.randint(4, 12), fill("@foreign;@country;@town FC", random)
    patterns = [teams if concept.name == "team" else concept.values for concept in concepts]
    columns = [invent_column(pattern, height, random) for pattern in patterns]
    return Wording(Table(header, zip(*columns, strict=True)), random, concepts)


def invent_matrix(random: Random) -> Table:
    """A table of numbers whose columns are periods or groups."""
    axis = _axis(random)
    if random.random() < 0.4:
        corner = fill("구분;항목;;계정", random)
        names = random.choice(_DOMAINS["measures"]).split(";")
        names = random.sample(names, random.randint(3, len(names)))
    else:
        concept = CONCEPTS[fill("branch;area_name;product;student;department;company", random)]
        corner = fill(concept.headers, random)
        names = list(dict.fromkeys(invent_column(concept.values, random.randint(4, 10), random)))
    pattern = fill("#,100-99000;#10-100;#.0-60", random)
    rows = [[name, *invent_column(pattern, len(axis), random)] for name in names]
    if random.random() < 0.3:
        _, *figures = zip(*rows, strict=True)
        rows.append([fill("합계;계;총계", random), *map(total_of, figures)])
    lines = [[corner, *axis], *rows]
    if random.random() < 0.3:
        lines = list(map(list, zip(*lines, strict=True)))
        lines[0][0] = "구분"
    elif random.random() < 0.4:
        group = CONCEPTS[fill("category;department;area_name;owner", random)]
        added = [fill(group.headers, random), *invent_column(group.values, len(rows), random)]
        lines = [[line[0], cell, *line[1:]] for line, cell in zip(lines, added, strict=True)]
    return Table(lines[0], lines[1:])


def _axis(random: Random) -> list[str]:
    """The headers of a matrix: years, months, quarters or groups."""
    year = random.randint(2012, 2026)
    axes = [
        [f"{year - back}{suffix}" for back in range(random.randint(2, 6), -1, -1)]
        for suffix in ("", "년")
    ]
    axes.append([f"{month}월" for month in range(1, random.choice([7, 7, 13]))])
    axes.append([f"{year + n // 4}년 {n % 4 + 1}분기" for n in range(random.randint(0, 3), 7)])
    axes += [random.choice(_DOMAINS["groups"]).split(";") for _ in range(4)]
    axis = random.choice(axes)
    if len(axis) <= 4 and not axis[0][0].isdigit() and random.random() < 0.6:
        halves = random.choice(_DOMAINS["halves"]).split(";")
        return [f"{half} {name}" for half in halves for name in axis]
    return axis
