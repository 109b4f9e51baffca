"""The columns of a matrix: periods or groups, and the ways to say each and a run of them."""

import calendar
from itertools import combinations
from random import Random
from typing import NamedTuple

from kqa_hf.tables.lexicon import key_of, words_for
from kqa_hf.training.table_practice.cells import invent_column
from kqa_hf.training.table_practice.parser.meanings import finite
from kqa_hf.training.table_practice.parser.plans import SCHEMAS
from kqa_hf.training.table_practice.patterns import fill
from kqa_hf.training.table_practice.spelling import short_year

# Of a column on each axis, in Korean and in English.
_NOUNS = {
    "months": ("달;월;때", "month"),
    "years": ("해;연도;때", "year"),
    "quarters": ("분기;때", "quarter"),
    "weekdays": ("요일;날", "day"),
    "subjects": ("과목", "subject"),
    "ages": ("연령대;나이대", "age group"),
    "grades": ("학년", "group"),
    "cities": ("도시;지역;곳", "city"),
    "shops": ("지점;매장;곳", "store"),
    "goods": ("품목;분류;상품", "category"),
    "countries": ("나라;국가", "country"),
    "rounds": ("회차;시험", "test"),
}
_PERIODS = ("months", "years", "quarters", "halves")
_TWO_LEVELS = {
    "year_halves": ("years", "halves"),
    "year_quarters": ("years", "quarters"),
    "year_sexes": ("years", "sexes"),
    "year_plans": ("years", "plans"),
    "half_plans": ("halves", "plans"),
    "day_visitors": ("days", "visitors"),
}


class Step(NamedTuple):
    """One column of an axis: its header, and the ways to say it."""

    header: str
    labels: str


class Axis(NamedTuple):
    steps: list[Step]
    beyond: list[Step]  # that the table lacks
    runs: dict[tuple[int, ...], str]  # columns that are added up, and the ways to say them
    series: list[tuple[int, ...]]  # columns that can be compared


def invent_axis(name: str, random: Random, english: bool) -> Axis:
    if name in _TWO_LEVELS:
        outer, inner = (invent_axis(part, random, english).steps for part in _TWO_LEVELS[name])
        return _two_levels(outer, inner)
    steps, count = _steps(name, random, english)
    runs: dict[tuple[int, ...], str] = {}
    everything = tuple(range(count))
    pairs = list(combinations(everything, 2))
    for first, last in random.sample(pairs, min(len(pairs), 3)):
        a, b = (f"[{_either(steps[n])}]" for n in (first, last))
        runs[first, last] = f"{a} and {b}" if english else f"{a}[<와>|<와>|,] {b}"
        if name in _PERIODS and last > first + 1:
            spoken = f"{a} [to|through] {b}" if english else f"{a}[부터|에서] {b}까지[|의];{a}~{b}"
            runs[everything[first : last + 1]] = spoken
    whole = ""
    if name in ("months", "quarters"):
        size = 3 if name == "months" else 1
        named = [(f"{n + 1}분기", n * size, size) for n in range(4) if size > 1]
        named += [("상반기", 0, 2 * size), ("하반기", 2 * size, 2 * size)]
        for word, first, length in named:
            if first + length <= count:
                runs[everything[first : first + length]] = _step(word, english).labels
        if count == 4 * size:
            whole = ";annual;yearly;full-year" if english else ";연간;연간;1년;한 해;1년 동안;연"
    if name in _PERIODS[:2]:
        unit = "개월" if name == "months" else "[년|개년]"
        whole += f";{count}-{name[:-1]}" if english else f";{count}{unit}[|간| 동안]"
    if name == "subjects" and not english:
        whole = ";전 과목;모든 과목;과목"
    runs[everything] = f"{runs.get(everything, '')};{whole}"
    return Axis(steps[:count], steps[count:], runs, [everything])


def axis_noun(name: str, english: bool) -> str:
    """What one column of this axis is."""
    return _NOUNS.get(name.rpartition("_")[2], ("항목;쪽;것", "category;one"))[english]


def is_timeline(name: str) -> bool:
    return name in (*_PERIODS, "year_halves", "year_quarters")


def _two_levels(outer: list[Step], inner: list[Step]) -> Axis:
    """Headers of two rows, as the readers join them: 2024년 1분기."""
    steps = [
        Step(f"{a.header} {b.header}", f"[{_either(a)}] [{_either(b)}]")
        for a in outer[:3]
        for b in inner
    ]
    size = len(inner)
    runs = {tuple(range(n * size, (n + 1) * size)): outer[n].labels for n in range(2)}
    alike = [(n, n + size) for n in range(size)]
    return Axis(steps[: 2 * size], steps[2 * size :], runs, [*alike, *runs])


def _steps(name: str, random: Random, english: bool) -> tuple[list[Step], int]:
    """An axis, and how many of its first columns the table has."""
    if name == "years":
        count, start = random.randint(2, 6), random.randint(2012, 2022)
        years = [*range(start, start + count + 2), start - 1, start - 3]
        suffix = "" if english else fill(";년", random)
        said = "{y}" if english else "{y}년;{y}년;{y}년도;{y};{s}년"
        return [Step(f"{y}{suffix}", said.format(y=y, s=short_year(y))) for y in years], count
    if name == "months":
        full = calendar.month_name
        short = random.choice([calendar.month_abbr, full])
        steps = [
            Step(short[n], f"{full[n]};{full[n]};{short[n]}")
            if english
            else Step(f"{n}월", f"{n}월;{n}월;{n}월;{n}월달")
            for n in range(1, 13)
        ]
        return steps, random.choice([3, 4, 6, 6, 6, 9, 12, 12])
    if name == "quarters":
        return [_step(f"{n}분기", english) for n in range(1, 5)], random.choice([3, 4, 4, 4])
    words = SCHEMAS["axes"][name][english].split(";")
    if words[0].startswith("@"):
        words = list(dict.fromkeys(invent_column(words[0], 12, random, english)))[:6]
    return [_step(word, english) for word in words], random.randint(min(3, len(words)), len(words))


def _step(word: str, english: bool) -> Step:
    words = [w for w in words_for(key_of(word)) if w.isascii() == english and not finite(w)]
    words = [word, word] * (word.isascii() == english) + [w for w in words if len(w) > 1]
    said = [w for w in words if len(w) > 1] if word in "월화수목금" else words
    return Step(words[0], ";".join(said))


def _either(step: Step) -> str:
    return step.labels.replace(";", "|")
