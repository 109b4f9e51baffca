"""Columns that a table lacks, to be asked for in vain."""

from random import Random

from kqa_hf.tables import Table
from kqa_hf.tables.lexicon import Closeness, key_of
from kqa_hf.training.table_practice.cells import invent_column
from kqa_hf.training.table_practice.concepts import without_unit
from kqa_hf.training.table_practice.parser.meanings import Meaning, all_meanings
from kqa_hf.training.table_practice.parser.plans import SCHEMAS, Plan, made_up_header
from kqa_hf.training.table_practice.parser.topics import Field, Topic, closeness
from kqa_hf.training.table_practice.patterns import fill

_GENERAL = {"amount", "fee", "quantity", "cases", "headcount", "date", "year", "person", "owner"}
_GENERAL |= {"address", "area_name", "venue", "facility", "company"}
_MARKS = ";총점;평균"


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
        is_word = random.random() < 0.7
        header = name.replace("_", " ") if is_word else made_up_header(True, random, english)
        meaning = Meaning(header, wh="무엇;뭐;얼마;몇 개;몇")
        plans.append(Plan(header, meaning, fill("#1-99;@stem", random)))
    return [ghost for ghost in as_ghosts(plans, random, english) if could_be_missed(topic, ghost)]


def as_ghosts(plans: list[Plan], random: Random, english: bool) -> list[Field]:
    cells = [invent_column(plan.pattern, 3, random, english) for plan in plans]
    columns = Table([plan.header for plan in plans], zip(*cells, strict=True)).columns
    return [
        Field(c, p.meaning, p.label, is_ghost=True) for c, p in zip(columns, plans, strict=True)
    ]


def could_be_missed(topic: Topic, ghost: Field) -> bool:
    """Whether no column of the table could be taken for this one."""
    name, meaning = without_unit(ghost.header).strip(), ghost.meaning
    derived = ";".join(idiom.words for idiom in topic.idioms) + _MARKS * bool(topic.subjects)
    if closeness(derived, name) == Closeness.SYNONYM:
        return False
    for other in topic.fields:
        theirs = other.meaning
        if key_of(without_unit(other.header)) in key_of(name) and not other.labels:
            return False
        is_synonym = theirs.headers == meaning.headers != ""
        if is_synonym or closeness(name, other.header) >= Closeness.BROADER:
            return False
        if meaning.kind == theirs.kind == "person" and not meaning.is_general:
            if theirs.name == meaning.name == "customer":
                return False
        elif theirs.name == meaning.name:
            if theirs.is_general or meaning.is_general or not meaning.apart:
                return False
        elif meaning.kind and theirs.kind == meaning.kind and _are_confused(meaning, theirs):
            return False
    return topic.lacks(name)


def _are_confused(one: Meaning, other: Meaning) -> bool:
    """Whether one of two columns of a kind is so general that it may stand for the other."""
    return any(meaning.is_general and meaning.name in _GENERAL for meaning in (one, other))
