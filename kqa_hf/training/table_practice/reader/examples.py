"""A question that a cell answers, and the same as an example in the loaders' schema."""

from collections.abc import Mapping
from random import Random
from typing import Any, NamedTuple

from kqa_hf.tables import Table

Example = dict[str, Any]


class Lookup(NamedTuple):
    table: Table
    text: str  # still to be given its particles and endings
    row: int
    column: int


def as_example(table: Table, question: str, random: Random, *cells: tuple[int, int]) -> Example:
    return {
        "question": question + random.choice(["?", "?", "?", ""]),
        "title": table.title,
        "header": table.header,
        "rows": table.rows,
        "answers": [table.rows[row][column] for row, column in cells],
        "coordinates": list(map(list, cells)),
    }


def answer_place(example: Mapping[str, Any]) -> tuple[int, int] | None:
    """The answer's row and column, if only one row has it."""
    answer, rows = example["answers"][0], example["rows"]
    places = [(index, row.index(answer)) for index, row in enumerate(rows) if answer in row]
    return places[0] if len(places) == 1 else None
