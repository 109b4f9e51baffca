"""Invented tables of figures whose columns are periods or groups."""

import calendar
from itertools import combinations
from random import Random
from typing import NamedTuple

from kqa_hf.tables import Table
from kqa_hf.tables.lexicon import key_of, words_for
from kqa_hf.training.table_practice.cells import invent_column, total_of
from kqa_hf.training.table_practice.parser.ghosts import invent_ghosts
from kqa_hf.training.table_practice.parser.meanings import Meaning, finite
from kqa_hf.training.table_practice.parser.plans import (
    SCHEMAS,
    WHOLE,
    Plan,
    dress,
    invent_cells,
    invent_title,
    plan_column,
    total_row,
)
from kqa_hf.training.table_practice.parser.topics import Field, Topic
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


class _Step(NamedTuple):
    """One column of an axis: its header, and the ways to say it."""

    header: str
    labels: str


class _Axis(NamedTuple):
    steps: list[_Step]
    beyond: list[_Step]
    runs: dict[tuple[int, ...], str]  # columns that are added up, and the ways to say them
    series: list[tuple[int, ...]]


def invent_matrix(random: Random, english: bool) -> Topic:
    """Things by period or group. Only the title, if that, says what the figures are."""
    measure, keys, axes = random.choice(SCHEMAS["matrices"]).split("|")
    what = plan_column(measure, random, english) or plan_column("매출", random, english)
    key = plan_column(random.choice(keys.split()), random, english)
    key = key or plan_column("지점", random, english)
    assert what and key
    names, spare = invent_cells(key, random.randint(4, 10), random, english, is_key=True)
    subject = f"{what.header} by {key.header}" if english else f"{key.header}별 {what.header}"
    if random.random() < 0.15 and not english:
        key = key._replace(header="구분")
    return _matrix(random, english, random.choice(axes.split()), key, names, spare, what, subject)


def invent_statement(random: Random, english: bool) -> Topic:
    """Measures by period, as in accounts."""
    titles, english_titles, rows, english_rows = random.choice(SCHEMAS["statements"]).split("|")
    names = english_rows.split(",") if english else rows.split()
    names = [name.replace("_", " ") for name in random.sample(names, len(names))]
    count = random.randint(3, len(names) - 1)
    header = fill("Item;Metric" if english else "구분;항목;계정;과목", random)
    key = Plan(header, Meaning("measures", nouns="항목;것"), "")
    what = Plan("", Meaning("figure", kind="amount", wh="얼마", adds=True), "#,100-99000;#.0-60")
    axis, subjects = (
        fill("years;years;months;quarters", random),
        english_titles if english else titles,
    )
    topic = _matrix(random, english, axis, key, names[:count], names[count:], what, subjects)
    topic.layout = "STATEMENT"
    return topic


def invent_timetable(random: Random, english: bool) -> Topic:
    """Words by day and time, as in a week's menus."""
    titles, english_titles, cells, keys, axis = random.choice(SCHEMAS["timetables"]).split("|")
    what, key = (plan_column(spec, random, english) for spec in (cells, fill(keys, random)))
    assert what and key
    names, spare = invent_cells(key, random.randint(4, 6), random, english, is_key=True)
    subjects = english_titles if english else titles
    topic = _matrix(random, english, axis, key, names, spare, what, subjects)
    topic.layout, topic.spans = "TIMETABLE", []
    return topic


def _matrix(
    random: Random,
    english: bool,
    axis_name: str,
    key: Plan,
    names: list[str],
    spare: list[str],
    what: Plan,
    subjects: str,
) -> Topic:
    title, subject, year = invent_title(subjects, random, english)
    axis = _axis(axis_name, random, english)
    pattern, height = random.choice(what.pattern.split(";")), len(names)
    figures = [invent_column(pattern, height, random, english) for _ in axis.steps]
    headers = [step.header for step in axis.steps]
    if what.header and what.meaning.is_measure and random.random() < 0.2:
        unit = dress(what, [], random, english).removeprefix(what.header)
        headers = [f"{header} {what.header}{unit}" for header in headers]
    plans, cells = [key], [names]
    if what.header and key.meaning.kind != "time" and random.random() < 0.25:
        group = plan_column(fill("분류;지역;부서;담당자", random), random, english)
        if group and group.meaning.name != key.meaning.name:
            plans.append(group)
            cells.append(invent_cells(group, height, random, english, repeats=True)[0])
    start = len(plans)
    plans += [what._replace(header=header) for header in headers]
    cells += figures
    has_total = what.meaning.adds and len(axis.series) == 1 and axis_name != "plans"
    if has_total and random.random() < 0.4:
        plans.append(what._replace(header="Total" if english else fill("합계;계;총계", random)))
        cells.append(list(map(total_of, zip(*figures, strict=True))))
    rows = list(map(list, zip(*cells, strict=True)))
    if what.header and what.meaning.adds and random.random() < 0.3:
        rows.append(total_row(rows, [n >= start for n in range(len(plans))], random, english))
    unit = "" if english or what.meaning.kind != "money" else fill(";원;천원;백만원", random)
    table = Table([plan.header for plan in plans], rows, title, unit=unit)

    fields = [Field(c, plan.meaning) for c, plan in zip(table.columns, plans, strict=True)]
    fields[0].spare, steps = spare, fields[start : start + len(headers)]
    for field, step in zip(steps, axis.steps, strict=True):
        field.labels = step.labels
    for field in fields[start + len(headers) :]:
        field.labels = WHOLE[english] + (";total" if english else ";합계")
    topic = Topic(table, "MATRIX", english, fields, fields[0], subject=subject)
    topic.year = year * ("year" not in axis_name and fields[0].sort not in ("date", "year"))
    topic.series = [[steps[n] for n in series] for series in axis.series]
    topic.spans = [
        Field(steps[run[0]].column, what.meaning, labels, [steps[n] for n in run])
        for run, labels in axis.runs.items()
        if not axis_name.endswith("plans")
    ]
    topic.axis = _NOUNS.get(axis_name.rpartition("_")[2], ("항목;쪽;것", "category;one"))[english]
    topic.axis_name = axis_name
    topic.is_timeline = axis_name in _PERIODS or axis_name in ("year_halves", "year_quarters")
    beyond = Table([step.header for step in axis.beyond], [rows[0][start:][:1] * len(axis.beyond)])
    topic.ghosts = [
        Field(column, what.meaning, step.labels, is_ghost=True)
        for column, step in zip(beyond.columns, axis.beyond, strict=True)
    ]
    if what.header and (title or what.header in headers[0]):
        others = [
            g for g in invent_ghosts(topic, [], random) if g.meaning.kind != what.meaning.kind
        ]
        topic.ghosts += others
    return topic


def _axis(name: str, random: Random, english: bool) -> _Axis:
    runs: dict[tuple[int, ...], str] = {}
    if name in _TWO_LEVELS:
        return _two_levels(*(_axis(part, random, english).steps for part in _TWO_LEVELS[name]))
    steps, count = _steps(name, random, english)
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
    return _Axis(steps[:count], steps[count:], runs, [everything])


def _two_levels(outer: list[_Step], inner: list[_Step]) -> _Axis:
    """Headers of two rows, as the readers join them: 2024년 1분기."""
    steps = [
        _Step(f"{a.header} {b.header}", f"[{_either(a)}] [{_either(b)}]")
        for a in outer[:3]
        for b in inner
    ]
    size = len(inner)
    runs = {tuple(range(n * size, (n + 1) * size)): outer[n].labels for n in range(2)}
    alike = [(n, n + size) for n in range(size)]
    return _Axis(steps[: 2 * size], steps[2 * size :], runs, [*alike, *runs])


def _steps(name: str, random: Random, english: bool) -> tuple[list[_Step], int]:
    """An axis, and how many of its first columns the table has."""
    if name == "years":
        count, start = random.randint(2, 6), random.randint(2012, 2022)
        years = [*range(start, start + count + 2), start - 1, start - 3]
        suffix, said = (
            ("", "{y}") if english else (fill(";년", random), "{y}년;{y}년;{y}년도;{y};{s}년")
        )
        return [_Step(f"{y}{suffix}", said.format(y=y, s=short_year(y))) for y in years], count
    if name == "months":
        full, short = (
            calendar.month_name,
            random.choice([calendar.month_abbr, calendar.month_name]),
        )
        steps = [
            _Step(short[n], f"{full[n]};{full[n]};{short[n]}")
            if english
            else _Step(f"{n}월", f"{n}월;{n}월;{n}월;{n}월달")
            for n in range(1, 13)
        ]
        return steps, random.choice([3, 4, 6, 6, 6, 9, 12, 12])
    if name == "quarters":
        return [_step(f"{n}분기", english) for n in range(1, 5)], random.choice([3, 4, 4, 4])
    words = SCHEMAS["axes"][name][english].split(";")
    if words[0].startswith("@"):
        words = list(dict.fromkeys(invent_column(words[0], 12, random, english)))[:6]
    return [_step(word, english) for word in words], random.randint(min(3, len(words)), len(words))


def _step(word: str, english: bool) -> _Step:
    words = [w for w in words_for(key_of(word)) if w.isascii() == english and not finite(w)]
    words = [word, word] * (word.isascii() == english) + [w for w in words if len(w) > 1]
    said = [w for w in words if len(w) > 1] if word in "월화수목금" else words
    return _Step(words[0], ";".join(said))


def _either(step: _Step) -> str:
    return step.labels.replace(";", "|")
