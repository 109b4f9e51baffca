"""Invented tables of figures whose columns are periods or groups."""

from random import Random

from kqa_hf.tables import Table
from kqa_hf.training.table_practice.cells import invent_column, total_of
from kqa_hf.training.table_practice.parser.axes import axis_noun, invent_axis, is_timeline
from kqa_hf.training.table_practice.parser.ghosts import invent_ghosts
from kqa_hf.training.table_practice.parser.meanings import Meaning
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
    axis = fill("years;years;months;quarters", random)
    subjects = english_titles if english else titles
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
    """A row for each of `names` under `key`, and a column of `what` for each step of the axis."""
    title, subject, year = invent_title(subjects, random, english)
    axis = invent_axis(axis_name, random, english)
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
    topic.axis = axis_noun(axis_name, english)
    topic.axis_name = axis_name
    topic.is_timeline = is_timeline(axis_name)
    beyond = Table([step.header for step in axis.beyond], [rows[0][start:][:1] * len(axis.beyond)])
    topic.ghosts = [
        Field(column, what.meaning, step.labels, is_ghost=True)
        for column, step in zip(beyond.columns, axis.beyond, strict=True)
    ]
    if what.header and (title or what.header in headers[0]):
        others = invent_ghosts(topic, [], random)
        topic.ghosts += [ghost for ghost in others if ghost.meaning.kind != what.meaning.kind]
    return topic
