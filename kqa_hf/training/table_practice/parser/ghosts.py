"""Columns that an invented table lacks, to be asked for in vain."""

from random import Random

from kqa_hf.tables import Table
from kqa_hf.training.table_practice.cells import invent_column
from kqa_hf.training.table_practice.parser.meanings import Meaning, all_meanings
from kqa_hf.training.table_practice.parser.plans import SCHEMAS, Plan, made_up_header
from kqa_hf.training.table_practice.parser.topics import Field, Topic, could_be_missed
from kqa_hf.training.table_practice.patterns import fill


def invent_ghosts(topic: Topic, left_out: list[Plan], random: Random) -> list[Field]:
    """Columns that the table lacks: of its own sort, of any sort, and unknown to the lexicon."""
    english = topic.table.header[0].isascii()
    plans = random.sample(left_out, min(len(left_out), 3))
    meanings = [random.choice(all_meanings())]
    for own in (field.meaning for field in random.choices(topic.fields, k=3)):
        siblings = [m for m in all_meanings() if m.name == own.name and own.apart]
        siblings += [m for m in all_meanings() if m.kind == own.kind == "person"]
        meanings += random.sample(siblings, min(len(siblings), 1))
    for meaning in meanings:
        if meaning.names(english) and meaning.values:
            plans.append(Plan(random.choice(meaning.names(english)), meaning, meaning.values))
    for name in random.sample(SCHEMAS["strangers"][english].split(), 2):
        name = (
            name.replace("_", " ")
            if random.random() < 0.7
            else made_up_header(True, random, english)
        )
        plans.append(
            Plan(name, Meaning(name, wh="무엇;뭐;얼마;몇 개;몇"), fill("#1-99;@stem", random))
        )
    return [ghost for ghost in as_ghosts(plans, random, english) if could_be_missed(topic, ghost)]


def as_ghosts(plans: list[Plan], random: Random, english: bool) -> list[Field]:
    cells = [invent_column(plan.pattern, 3, random, english) for plan in plans]
    columns = Table([plan.header for plan in plans], zip(*cells, strict=True)).columns
    return [
        Field(c, p.meaning, p.label, is_ghost=True) for c, p in zip(columns, plans, strict=True)
    ]
