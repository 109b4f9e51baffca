"""Finding a training answer in a table, from its text alone if need be.

A window's `labels` has a row for each place that holds the answer: its cell, its first and last
token, and its `Kind`. `prepare` adds the window's own number, as `Trainer` may reorder them.
-100 marks what the window cannot teach.
"""

import unicodedata
from collections.abc import Mapping
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from kqa_hf.models.tapas_prompt.windows import Array, Role, Window
from kqa_hf.tables import Table

UNKNOWN = -100


class Kind(IntEnum):
    """How much of a cell an answer is."""

    WHOLE = 0
    PART = 1
    ABSENT = 2


class Place(NamedTuple):
    """Characters `start` to `stop` of an answer that runs from cell `first` to cell `last`."""

    first: tuple[int, int]
    last: tuple[int, int]
    start: int
    stop: int
    is_part: bool


def find_answer(table: Table, example: Mapping[str, Any]) -> list[Place]:
    """Return every place that holds the answer: those given, else whole cells, else parts."""
    answers = [unicodedata.normalize("NFC", answer).strip() for answer in example["answers"]]
    given = [(int(row), int(column)) for row, column in example.get("coordinates") or []]

    def text_at(cell: tuple[int, int]) -> str:
        return table.line(cell[0])[cell[1]]

    if not any(answers):
        return []
    if len(answers) > 1 or (len(given) > 1 and _fold(answers[0]) not in _fold(text_at(given[0]))):
        width = len(table.header)
        numbers = [row * width + column for row, column in given]
        if len(given) < 2 or set(np.diff(numbers)) != {1}:
            return []
        return [Place(given[0], given[-1], 0, len(text_at(given[-1])), False)]

    answer = answers[0]
    cells = given or [(r, c) for r in range(-1, len(table)) for c in range(len(table.header))]
    texts = {cell: text_at(cell) for cell in cells}
    folded = _fold(answer)
    if whole := [cell for cell, text in texts.items() if _fold(text) == folded]:
        return [Place(cell, cell, 0, len(texts[cell]), False) for cell in whole]
    hint = max(example.get("answer_start") or 0, 0)
    places = []
    for cell, text in texts.items():
        start = hint if text.startswith(answer, hint) else text.find(answer)
        if start >= 0:
            places.append(Place(cell, cell, start, start + len(answer), True))
    return places


def label(window: Window, places: list[Place], is_absent: bool) -> Array:
    """Return the window's labels, at least one row. `is_absent`: the table has no answer."""
    numbers = {
        (row, column): cell for cell, (row, column) in enumerate(window.coordinates.tolist())
    }
    selects_cells = "cell_places" in window.inputs
    rows = []
    for place in places:
        if place.first not in numbers or place.last not in numbers:
            continue
        first, last = numbers[place.first], numbers[place.last]
        bounds = _token_bounds(window, first, last, place)
        if not selects_cells:
            rows += [(UNKNOWN, *bounds, UNKNOWN)] * (bounds[0] >= 0)
        elif first == last:
            # A second reading was told its cell, so it must not teach the choice of one.
            kind = Kind.PART if place.is_part else Kind.WHOLE
            cell, taught = (first, kind) if window.focus < 0 else (UNKNOWN, UNKNOWN)
            rows.append((cell, *(bounds if place.is_part else (UNKNOWN, UNKNOWN)), taught))
    if is_absent and selects_cells:
        rows.append((UNKNOWN, UNKNOWN, UNKNOWN, Kind.ABSENT))
    if places and not rows and window.inputs["token_roles"][0] == Role.ELSEWHERE:
        rows.append((UNKNOWN, 0, 0, UNKNOWN))
    return np.array(rows or [(UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN)], np.int32)


def has_answer(labels: Array) -> bool:
    """Whether labels teach more than "look in another window"."""
    return bool((labels[:, 1] > 0).any() or (labels[:, 3] >= 0).any())


def _token_bounds(window: Window, first: int, last: int, place: Place) -> tuple[int, int]:
    cells, (starts, stops) = window.inputs["token_cells"], window.offsets.T
    opening = np.flatnonzero((cells == first) & (stops > place.start))
    closing = np.flatnonzero((cells == last) & (starts < place.stop))
    if not len(opening) or not len(closing):
        return UNKNOWN, UNKNOWN
    if starts[opening[0]] > place.start or stops[closing[-1]] < place.stop:
        return UNKNOWN, UNKNOWN
    return int(opening[0]), int(closing[-1])


def _fold(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())
