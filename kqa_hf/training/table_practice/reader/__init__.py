"""Practice questions for the table reader, made from patterns of our own (model-written).

A few thousand questions by people cannot teach "latest" from "first", or that 얼마 asks for a
단가. These can, and they are mixed with people's questions so that the wording stays natural.

- `invented` makes tables, and `wording` knows how to speak of one.
- `questions` asks in Korean about a list of things; `layouts` about other tables, and in English.
- `variation` changes a person's question, and `unanswerable` takes a question's answer away.
- This module mixes them.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

from kqa_hf.tables import Table
from kqa_hf.training.table_practice.patterns import fill, finish
from kqa_hf.training.table_practice.reader.examples import Example, Lookup, as_example
from kqa_hf.training.table_practice.reader.invented import invent_list
from kqa_hf.training.table_practice.reader.layouts import (
    ask_in_english,
    ask_infobox,
    ask_match,
    ask_matrix,
)
from kqa_hf.training.table_practice.reader.questions import ask
from kqa_hf.training.table_practice.reader.unanswerable import ask_for_calculation, without_answer
from kqa_hf.training.table_practice.reader.variation import vary
from kqa_hf.training.table_practice.reader.wording import Wording

Examples = Sequence[Mapping[str, Any]]

# Of the questions that are not people's own Korean ones.
_SHARES = {
    "korean": 0.31,
    "invented": 0.35,
    "infobox": 0.06,
    "matrix": 0.06,
    "match": 0.02,
    "english people": 0.02,
    "english": 0.08,
    "unanswerable": 0.1,
}
# Whose questions lose their answers. One named twice is twice as likely.
_SPOILED = ("people", "people", "korean", "invented", "invented", "infobox", "matrix", "english")


def practice_questions(
    korean: Examples,
    english: Examples,
    count: int,
    seed: int = 0,
    people: float = 0.3,
) -> list[Example]:
    """Return about `count` examples, drawn from these corpora's questions and tables.

    `people` is the share that are `korean`'s own questions.
    """
    random = Random(seed)
    korean_tables, english_tables = (_wordings(corpus, random) for corpus in (korean, english))

    def on_korean_table() -> Lookup | None:
        lookup = ask(random.choice(korean_tables))
        if lookup and random.random() < 0.6:
            return _with_topic(lookup, lookup.table.title, random)
        return lookup

    def on_invented_table() -> Lookup | None:
        lookup = ask(invent_list(random, english=random.random() < 0.08))
        if lookup and random.random() < 0.15:
            return _with_topic(lookup, random.choice(korean_tables).table.title, random)
        return lookup

    def on_english_table() -> Lookup | None:
        is_real = english_tables and random.random() < 0.4
        words = random.choice(english_tables) if is_real else invent_list(random, english=True)
        return ask_in_english(words)

    sources = {
        "people": (vary(example, random) for example in _rounds(korean, random)),
        "korean": _written(on_korean_table, random),
        "invented": _written(on_invented_table, random),
        "infobox": _written(lambda: ask_infobox(random), random),
        "matrix": _written(lambda: ask_matrix(random), random),
        "match": _written(lambda: ask_match(random), random),
        "english people": map(dict, _rounds(english, random)),
        "english": _written(on_english_table, random),
    }

    def unanswerable() -> Iterator[Example]:
        while True:
            if random.random() < 0.25:
                example = ask_for_calculation(random)
            else:
                example = without_answer(next(sources[random.choice(_SPOILED)]), random)
            if example:
                yield example | {"question": finish(example["question"], random)}

    sources["unanswerable"] = unanswerable()
    shares = {"people": people} | {name: share * (1 - people) for name, share in _SHARES.items()}
    examples = [
        example | {"title": example["title"] if random.random() < 0.25 else ""}
        for name, share in shares.items()
        for example in islice(sources[name], round(share * count))
    ]
    random.shuffle(examples)
    return examples


def invented_questions(count: int, seed: int = 0) -> list[Example]:
    """Practice of every kind that needs no corpus: invented tables stand in for its tables."""
    random = Random(seed)
    written = islice(_written(lambda: ask(invent_list(random)), random), max(count // 4, 20))
    corpus = [example | {"level": "5"} for example in written]  # Their answers may rest on order.
    return practice_questions(corpus, [], count, seed, people=0.1)


def english_lookups(corpus: Iterable[Mapping[str, Any]]) -> list[Example]:
    """The questions of WTQ that a cell of a small table answers, and not by coincidence."""

    def is_lookup(example: Mapping[str, Any]) -> bool:
        rows, (answer, *others) = example["rows"], example["answers"]
        columns = {row.index(answer) for row in rows if answer in row}
        may_be_counted = answer.isdecimal() and len(answer) < 4
        is_small = len(rows) <= 20 and len(example["header"]) <= 8
        return is_small and len(columns) == 1 and not others and not may_be_counted

    return [dict(example) for example in corpus if is_lookup(example)]


def _wordings(corpus: Examples, random: Random) -> list[Wording]:
    tables = {str(example["rows"]): example for example in corpus}.values()
    return [Wording(Table(e["header"], e["rows"], e["title"]), random) for e in tables]


def _rounds(corpus: Examples, random: Random) -> Iterator[Mapping[str, Any]]:
    while corpus:
        yield from random.sample(corpus, len(corpus))


def _with_topic(lookup: Lookup, title: str, random: Random) -> Lookup:
    """People name the page's subject, which the table itself does not."""
    words = [word for word in title.split() if "(" not in word and ")" not in word]
    if topic := " ".join(words[: random.randint(1, 5)]):
        topic = fill("{t}[의|에서||<이>| 중| 중에서]", random, t=topic)
    return lookup._replace(text=f"{topic} {lookup.text}")


def _written(write: Callable[[], Lookup | None], random: Random) -> Iterator[Example]:
    while True:
        if (lookup := write()) and any(map(str.isalnum, re.sub("<.>", "", lookup.text))):
            table, text, row, column = lookup
            yield as_example(table, finish(text, random), random, (row, column))
