"""Practice questions for the table reader, made from patterns of our own (model-written).

A few thousand questions by people cannot teach "latest" from "first", or that 얼마 asks for a
단가. These can, and they are mixed with people's questions so that the wording stays natural.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from random import Random
from typing import Any

from kqa_hf.tables import Table
from kqa_hf.training.table_practice.patterns import fill, finish
from kqa_hf.training.table_practice.reader.invented import invent_list
from kqa_hf.training.table_practice.reader.layouts import (
    Asked,
    ask_in_english,
    ask_infobox,
    ask_match,
    ask_matrix,
)
from kqa_hf.training.table_practice.reader.questions import ask
from kqa_hf.training.table_practice.reader.unanswerable import ask_for_calculation, without_answer
from kqa_hf.training.table_practice.reader.variation import Example, vary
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

    def on_korean_table() -> Asked:
        words = random.choice(korean_tables)
        question = ask(words)
        if question and random.random() < 0.6:
            question = (f"{_topic(words.table.title, random)} {question[0]}", *question[1:])
        return question and (words.table, question)

    def on_invented_table() -> Asked:
        table, concepts = invent_list(random, english=random.random() < 0.08)
        question = ask(Wording(table, random, concepts))
        if question and random.random() < 0.15:
            title = random.choice(korean_tables).table.title
            question = (f"{_topic(title, random)} {question[0]}", *question[1:])
        return question and (table, question)

    def on_english_table() -> Asked:
        if english_tables and random.random() < 0.4:
            words = random.choice(english_tables)
        else:
            table, concepts = invent_list(random, english=True)
            words = Wording(table, random, concepts)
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
    answerable = (
        "people",
        "people",
        "korean",
        "invented",
        "invented",
        "infobox",
        "matrix",
        "english",
    )

    def unanswerable() -> Iterator[Example]:
        while True:
            if random.random() < 0.25:
                example = ask_for_calculation(random)
            else:
                name = random.choice(answerable)
                example = without_answer(next(sources[name]), random)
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

    def on_invented_table() -> Asked:
        table, concepts = invent_list(random, english=False)
        question = ask(Wording(table, random, concepts))
        return question and (table, question)

    written = islice(_written(on_invented_table, random), max(count // 4, 20))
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


def _topic(title: str, random: Random) -> str:
    """People name the page's subject, which the table itself does not."""
    words = [word for word in title.split() if "(" not in word and ")" not in word]
    topic = " ".join(words[: random.randint(1, 5)])
    return fill("{t}[의|에서||<이>| 중| 중에서]", random, t=topic) if topic else ""


def _written(write: Callable[[], Asked], random: Random) -> Iterator[Example]:
    while True:
        if (asked := write()) and any(map(str.isalnum, re.sub("<.>", "", asked[1][0]))):
            table, (text, row, column) = asked
            yield {
                "question": finish(text, random) + random.choice(["?", "?", "?", ""]),
                "title": table.title,
                "header": table.header,
                "rows": table.rows,
                "answers": [table.rows[row][column]],
                "coordinates": [[row, column]],
            }
