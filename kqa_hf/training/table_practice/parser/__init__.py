"""Questions with their programs, to train the table parser on. The wording is model-written.

Abstract examples (the files in `phrases/`) are filled in over invented office tables and real
ones. A question that the table cannot answer gets the program that it would have if the table had
the column, cell or period that it names.

- `meanings` knows what a header means, and `topics` joins a table to the meanings of its columns.
- `offices` and `matrices` invent topics, from `plans` of columns and from `axes`. `real` makes one
  of a corpus's table. `ghosts` adds columns to ask for in vain.
- `drafts` fills one abstract example in: `casting` chooses its columns and cells, and `roles/`
  gives the words for them.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from kqa_hf.tables import Table
from kqa_hf.training.table_practice.parser.drafts import Draft, phrasebook
from kqa_hf.training.table_practice.parser.matrices import (
    invent_matrix,
    invent_statement,
    invent_timetable,
)
from kqa_hf.training.table_practice.parser.offices import (
    invent_infobox,
    invent_office_table,
    invent_panel,
)
from kqa_hf.training.table_practice.parser.real import real_topic
from kqa_hf.training.table_practice.parser.roles import Unfit
from kqa_hf.training.table_practice.parser.topics import Topic
from kqa_hf.training.table_practice.patterns import finish

Corpus = Sequence[Mapping[str, Any]]

_ENGLISH, _IN_VAIN = 0.3, 0.17
_REAL = (0.1, 0.35)  # of the Korean tables, and of the English
_INVENTED: dict[Callable[[Random, bool], Topic], float] = {
    partial(invent_office_table, is_ledger=False): 42,
    partial(invent_office_table, is_ledger=True): 21,
    invent_matrix: 17,
    invent_statement: 5,
    invent_panel: 4,
    invent_timetable: 4,
    invent_infobox: 9,
}
# Particles that meet where a word went unsaid.
_DANGLING = re.compile(r"의 +(?=<[은이을]>|의 )|(?<=[에서이>]) +<[은이]>")
_ALWAYS_IN_VAIN = {"RELATIVE", "HALF_ABSENT"}
_OFTEN_IN_VAIN = {"LOOKUP", "CROSSING", "ITEM", "PAIRED", "SUM", "AVERAGE", "COUNT", "LIST"}
_QUESTIONS_A_TABLE, _TRIES = 20, 3


class Example(NamedTuple):
    table: Table
    question: str
    program: str
    kind: str = ""  # of abstract example, for reading errors
    is_answerable: bool = True


def table_examples(korean: Corpus, english: Corpus, count: int, seed: int = 0) -> Iterator[Example]:
    """Yield `count` examples, several in a row for each table. Only the corpora's tables count."""
    random = Random(seed)
    corpora = [_distinct_tables(corpus) for corpus in (korean, english)]

    def examples() -> Iterator[Example]:
        while True:
            is_english = random.random() < _ENGLISH
            if topic := _topic(corpora[is_english], random, is_english):
                yield from _questions(topic, random)

    return islice(examples(), count)


def _distinct_tables(corpus: Corpus) -> list[Table]:
    distinct = {str([example["header"], example["rows"][:3]]): example for example in corpus}
    return [Table(e["header"], e["rows"], e["title"] or "") for e in distinct.values()]


def _topic(real: Sequence[Table], random: Random, english: bool) -> Topic | None:
    if real and random.random() < _REAL[english]:
        table = random.choice(real)
        return real_topic(table, english, hidden=random.randint(1, len(table.header) + 1))
    if not english and random.random() < 0.03:
        topic = invent_office_table(random, english=True, is_ledger=random.random() < 0.3)
        return replace(topic, english=False, nouns="", subject="")
    [invent] = random.choices(list(_INVENTED), list(_INVENTED.values()))
    return invent(random, english)


def _questions(topic: Topic, random: Random) -> Iterator[Example]:
    count = _QUESTIONS_A_TABLE // (2 if topic.layout in ("INFOBOX", "TIMETABLE") else 1)
    kinds = [phrasebook(topic.english).sample(topic.layout, random).words for _ in range(count)]
    if topic.layout != "INFOBOX":
        kinds += _rare_kinds(topic)
    for kind in kinds:
        in_vain = random.random() < _IN_VAIN * (1.3 if kind in _OFTEN_IN_VAIN else 0.7)
        in_vain = in_vain or kind in _ALWAYS_IN_VAIN
        for _ in range(_TRIES + in_vain):
            try:
                words, program = Draft(topic, random, in_vain).write(kind)
            except Unfit:
                continue
            question = _typed(words, topic, random)
            yield Example(topic.table, question, " ".join(program.split()), kind, not in_vain)
            break


def _rare_kinds(topic: Topic) -> list[str]:
    """More questions for a table that has what few tables have."""
    meanings = [field.meaning for field in topic.fields]
    families = {meaning.name for meaning in meanings}
    counts = {
        "IDIOM": 5 * bool(topic.idioms),
        "MARKS": 10 * bool(topic.subjects),
        "ELAPSED": 2 * any(meaning.elapsed for meaning in meanings),
        "AGE": 6 * ("born" in families),
        "AGE_IN_YEARS": 5 * ("age" in families),
        "FLAGGED": 6 * ("flag" in families),
        "DEAREST": 8 * ({"price", "amount"} <= families),
        "COST_OF_SEVERAL": ("price" in families),
        "EXTREME_CLOCK": 6 * any(meaning.name == "clock" and meaning.high for meaning in meanings),
    }
    return list(Counter(counts).elements())


def _typed(words: str, topic: Topic, random: Random) -> str:
    """A question with an opening and an ending, and with the haste of a search box."""
    try:
        opening, closing = Draft(topic, random, False).write("FRAME").words.split("§")
    except Unfit:
        opening = closing = ""
    words = _DANGLING.sub("", words.strip())
    text = finish(f"{opening} {words}{closing}", random)
    chance = random.random()
    if topic.english:
        return text.lower() if chance < 0.4 else text[0].upper() + text[1:]
    if chance < 0.2:
        # Two numbers keep their distance, or they would be a third.
        rate = 1 if chance < 0.04 else 0.35
        return re.sub(r"(?<=[가-힣]) | (?=[가-힣])", lambda _: " " * (random.random() > rate), text)
    return text
