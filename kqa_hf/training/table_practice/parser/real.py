"""A corpus's table as a topic. What its columns mean is guessed from their headers."""

import re

from kqa_hf.tables import Column, Table
from kqa_hf.tables.lexicon import key_of
from kqa_hf.training.table_practice.parser.ghosts import could_be_missed
from kqa_hf.training.table_practice.parser.meanings import Meaning, meanings_of
from kqa_hf.training.table_practice.parser.topics import Field, Topic, is_speakable


def real_topic(table: Table, english: bool, hidden: int) -> Topic | None:
    """A real table less one column and its last rows, which can then be asked for in vain."""
    names = table.header
    if len(set(map(key_of, names))) < len(names) or len(table) < 5:
        return None
    kept = [i for i, name in enumerate(names) if is_speakable(name) and i != hidden]
    if len(kept) < 2:
        return None
    rows = [[row[i] for i in kept] for row in table.rows[:40]]
    shown = Table([names[i] for i in kept], rows[:-2], table.title)
    fields = list(map(_field_of, shown.columns))
    for index, known in enumerate(fields):
        known.spare = [row[index] for row in rows[-2:]]

    def names_rows(candidate: Field) -> float:
        variety = len(candidate.column.distinct) / len(shown)
        return variety * (candidate.sort == "text") + 0.3 * bool(candidate.meaning.nouns)

    key = max(fields, key=lambda candidate: round(names_rows(candidate), 1))
    topic = Topic(shown, "WIKI", english, fields, key if names_rows(key) > 0.8 else None)
    topic.subject = " ".join(re.sub(r"\(.*?\)", "", table.title).split()[:3])
    if hidden < len(names) and is_speakable(names[hidden]):
        ghost = _field_of(table.columns[hidden])
        ghost.is_ghost = True
        topic.ghosts = [ghost] * could_be_missed(topic, ghost)
    return topic


def _field_of(column: Column) -> Field:
    """A column of a real table, with the meaning that its header and its cells agree on."""
    for meaning in meanings_of(column.name):
        is_counted = meaning.is_measure or meaning.sequence or meaning.name == "rank"
        if meaning.kind == "time" or is_counted == (column.kind == "number"):
            return Field(column, meaning)
    wh = {"number": "얼마;몇", "text": "무엇;뭐"}.get(column.kind, "언제")
    return Field(column, Meaning(column.name, wh=wh, adds=True))
