"""The dict that the table pipeline gives for an answer, or for none."""

import math
from typing import Any

from kqa_hf.languages.table import Outcome
from kqa_hf.languages.table.folding import is_korean
from kqa_hf.languages.table.values import Coordinate, Number
from kqa_hf.models.tapas_prompt.decoding import Reading
from kqa_hf.pipelines.table_choice import Option
from kqa_hf.tables import Table

Answer = dict[str, Any]


def no_answer(table: Table, score: float, reason: str) -> Answer:
    return _answer(table, [], [], [], score) | {"answer": None, "reason": reason}


def answer_of(table: Table, option: Option, question: str) -> Answer:
    """The reader's words where it agrees, since it may give part of a cell; else the program's."""
    outcome, reading = option.outcome, option.reading
    if outcome is None or (reading and outcome.cell and [reading.text] != outcome.items()):
        assert reading is not None  # Every option came from one of the two.
        return _answer(table, [reading.text], reading.coordinates, reading.evidence, option.score)
    items = outcome.items(korean=is_korean(question))
    answer = _answer(table, items, outcome.coordinates, outcome.evidence, option.score, outcome)
    answer |= {
        "aggregator": outcome.aggregator,
        "program": str(outcome.program),
        "explanation": outcome.explanation,
    }
    if (value := _value(table, outcome)) is not None:
        answer["value"] = value
    if skipped := outcome.skipped:
        answer["skipped"] = _with_texts(table, skipped)
    return answer


def objection(table: Table, option: Option) -> str | None:
    """Why even a likely answer is not to be given."""
    if option.outcome is not None:
        return next(iter(option.outcome.trace.doubts), None)
    return _reader_objection(table, option.reading) if option.reading else None


def _reader_objection(table: Table, reading: Reading) -> str | None:
    if reading.ordered_by is not None and (doubt := table.columns[reading.ordered_by].ambiguity):
        return doubt
    if not reading.text:
        return f"the cell asked for is blank ({table.locate(*reading.coordinates[0])})"
    return None


def _answer(
    table: Table,
    items: list[str],
    coordinates: list[Coordinate],
    evidence: list[Coordinate],
    score: float,
    outcome: Outcome | None = None,
) -> Answer:
    answer = {
        "answer": ", ".join(items),
        "items": items,
        "coordinates": coordinates,
        "cells": _texts(table, coordinates),
        "aggregator": "NONE",
        "score": score,
        "evidence": _with_texts(table, evidence),
        "table": table.name,
    }
    if not items:
        return answer
    answer |= {"header": list(table.header), "unit": ""}
    if outcome is None or outcome.cell is not None:
        row, column = coordinates[0]
        return answer | {
            "unit": table.unit_of(row, column) if row >= 0 else "",
            "source": table.locate(row, column)._asdict(),
            "row": list(table.line(row)),
        }
    return answer | ({"unit": outcome.result.unit} if isinstance(outcome.result, Number) else {})


def _value(table: Table, outcome: Outcome) -> float | bool | None:
    if outcome.value is not None or outcome.cell is None or outcome.cell[0] < 0:
        return outcome.value
    row, column = outcome.cell[0], table.columns[outcome.cell[1]]
    if column.kind != "number" or column.ambiguity or math.isnan(value := column.values[row]):
        return None
    return int(value) if value.is_integer() else float(value)


def _texts(table: Table, cells: list[Coordinate]) -> list[str]:
    texts = [column.texts for column in table.columns]
    return [texts[column][row] if row >= 0 else table.header[column] for row, column in cells]


def _with_texts(table: Table, cells: list[Coordinate]) -> list[dict[str, Any]]:
    pairs = zip(cells, _texts(table, cells), strict=True)
    return [{"coordinates": cell, "cell": text} for cell, text in pairs]
