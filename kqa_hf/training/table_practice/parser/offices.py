"""Invented registers, ledgers, panels and infoboxes."""

from itertools import product
from random import Random

from kqa_hf.tables import Table
from kqa_hf.training.table_practice.cells import invent_column
from kqa_hf.training.table_practice.parser.ghosts import as_ghosts, invent_ghosts
from kqa_hf.training.table_practice.parser.plans import (
    SCHEMAS,
    contrast,
    dress,
    invent_cells,
    invent_title,
    plan_column,
    plan_columns,
    total_row,
)
from kqa_hf.training.table_practice.parser.topics import Field, Layout, Topic
from kqa_hf.training.table_practice.patterns import fill


def invent_office_table(random: Random, english: bool, is_ledger: bool) -> Topic:
    schemas = SCHEMAS["ledgers"] if is_ledger else SCHEMAS["registers"] + SCHEMAS["series"]
    schema = random.choice(schemas)
    titles, nouns, counters, english_titles, english_nouns, columns = schema.split("|")
    plans, left_out = plan_columns(columns.split(), random, english, random.randint(3, 7))
    unsaid = contrast(plans, random, english) if random.random() < 0.35 else []
    height = random.randint(12, 30) if is_ledger else random.randint(6, 14)
    first = plans[0].meaning.name
    height = min(height, {"month": 12, "weekday": 5}.get(first, height))
    has_key = not is_ledger or first == "code"

    step = random.choice([2, 6, 12, 30] if is_ledger else [6, 40, 200])
    cells, spare = [], []
    for plan in plans:
        is_key = has_key and plan is plans[0]
        is_worded = not plan.meaning.is_measure and plan.meaning.kind != "time"
        is_free = plan.meaning.name in ("code", "phone", "email", "remark")
        repeats = plan.meaning.repeats or is_worded and not is_free and random.random() < 0.3
        repeats = not is_key and (repeats or (is_ledger and is_worded and not is_free))
        made = invent_cells(plan, height, random, english, is_key, repeats, step)
        height = len(made[0]) if is_key else height
        cells.append(made[0])
        spare.append(made[1])

    caption = fill("원;천원;백만원", random) if not english and random.random() < 0.1 else ""
    header = [dress(p, c, random, english, caption) for p, c in zip(plans, cells, strict=True)]
    order = list(range(len(plans)))
    groups = [n for n, plan in enumerate(plans) if plan.meaning.repeats] or order[:2]
    if random.random() < 0.4:
        order.insert(0, order.pop(random.choice(random.choice([groups, order[:2]]))))
    if plans[-1].meaning.name == "serial":
        order.insert(0, order.pop(order.index(len(plans) - 1)))
    rows = [[cells[c][r] for c in order] for r in range(height)]
    if random.random() < 0.2:
        rows.append(total_row(rows, [plans[c].meaning.adds for c in order], random, english))
    title, subject, year = invent_title(english_titles if english else titles, random, english)
    table = Table([header[c] for c in order], rows, title, unit=caption)
    fields = [
        Field(column, plans[c].meaning, plans[c].label, spare=spare[c])
        for c, column in zip(order, table.columns, strict=True)
    ]
    key = fields[order.index(0)] if has_key else None
    is_series = first in ("year", "month", "date")
    layout: Layout = "LEDGER" if is_ledger else "SERIES" if is_series else "REGISTER"
    topic = Topic(
        table, layout, english, fields, key, english_nouns if english else nouns, counters
    )
    topic.subject = subject
    topic.year = 0 if any(field.sort in ("date", "year") for field in fields) else year
    topic.ghosts = invent_ghosts(topic, left_out, random) + 2 * as_ghosts(unsaid, random, english)
    return topic


def invent_panel(random: Random, english: bool) -> Topic:
    """A row for each pair of two groups, as a database would export a matrix."""
    titles, english_titles, columns = random.choice(SCHEMAS["panels"]).split("|")
    plans = [plan for spec in columns.split() if (plan := plan_column(spec, random, english))]
    plans = plans[: random.randint(3, len(plans) + 1)]
    groups = [invent_cells(p, random.randint(3, 4), random, english, True) for p in plans[:2]]
    pairs = list(product(groups[0][0], groups[1][0]))
    cells = [list(column) for column in zip(*pairs, strict=True)]
    cells += [invent_column(plan.pattern, len(pairs), random, english) for plan in plans[2:]]
    header = [dress(p, c, random, english) for p, c in zip(plans, cells, strict=True)]
    title, subject, _ = invent_title(english_titles if english else titles, random, english)
    table = Table(header, zip(*cells, strict=True), title)
    fields = [Field(c, plan.meaning) for c, plan in zip(table.columns, plans, strict=True)]
    for field, (_, spare) in zip(fields, groups, strict=False):
        field.spare = spare
    topic = Topic(table, "PANEL", english, fields, None, subject=subject)
    topic.ghosts = invent_ghosts(topic, [], random)
    return topic


def invent_infobox(random: Random, english: bool) -> Topic:
    """One thing, with a row for each of its properties. Each row is a field of one cell."""
    columns = random.choice(SCHEMAS["registers"]).rpartition("|")[2].split()
    plans, left_out = plan_columns(columns, random, english, random.randint(6, 12))
    cells = [invent_column(plan.pattern, 1, random, english) for plan in plans]
    labels = [dress(p, c, random, english) for p, c in zip(plans, cells, strict=True)]
    rows = [[label, cell or "-"] for label, [cell] in zip(labels, cells, strict=True)]
    headers = "Field|Value;Item|Details" if english else "항목|내용;항목|내용;구분|내용;항목|값"
    name = rows[0][1]
    table = Table(fill(headers, random).split("|"), rows, name * (random.random() < 0.7))
    items = Table(labels, [[cell for _, cell in rows]]).columns
    fields = [Field(item, plan.meaning) for item, plan in zip(items, plans, strict=True)]
    topic = Topic(table, "INFOBOX", english, fields, fields[0], subject=name)
    topic.ghosts = invent_ghosts(topic, left_out, random)
    return topic
