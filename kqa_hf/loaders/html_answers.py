"""From an answer's offsets in a page's HTML to its table and cells.

Each run of the answer's text is wrapped in private-use characters before the table is laid out,
so the answer is followed through spans and nesting, and never confused with an equal cell.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from kqa_hf.errors import InputError
from kqa_hf.loaders.schema import Skipped, clean, header_and_rows
from kqa_hf.tables import html_grids

Range = tuple[int, int]

# Plane 15, because Korean pages write old Hangul with the private characters of the first plane.
_FIRST_MARK, _MARK_COUNT = 0xF0000, 0xFFFE
_MARK = re.compile("[\U000f0000-\U000ffffd]")
_TABLE_TAG = re.compile(r"<(/?)table\b[^>]*>", re.IGNORECASE)
# A caption is part of a whole-table answer, but of no cell.
_MARKUP_OR_TEXT = re.compile(
    r"<caption\b.*?</caption>|<!--.*?-->|<[^>]*>|(?P<text>[^<\s](?:[^<]*[^<\s])?)",
    re.IGNORECASE | re.DOTALL,
)


@dataclass(frozen=True)
class CellAnswer:
    """A table and an answer in it, named as in the shared schema."""

    header: list[str]
    rows: list[list[str]]
    answers: list[str]
    coordinates: list[list[int]]
    answer_start: int


class Page:
    """A page's HTML, with its tables found once for all its questions."""

    def __init__(self, html: str):
        self._html = _MARK.sub("\ufffd", html)
        self._tables = list(_outermost_tables(self._html))

    def locate(self, start: int, end: int) -> CellAnswer | Skipped:
        """Find `html[start:end]` in the innermost table that holds all its text."""
        pieces = _MARKUP_OR_TEXT.finditer(self._html, start, end)
        runs = [piece.span() for piece in pieces if piece["text"]]
        if not runs:
            return Skipped("blank answer")
        first, last = runs[0][0], runs[-1][1]
        touched = [(left, right) for left, right in self._tables if left < last and first < right]
        if not touched:
            return Skipped("answer outside the tables")
        left, right = touched[0]
        if first < left or right < last:
            return Skipped("answer reaches outside its table")
        if len(runs) > _MARK_COUNT:
            return Skipped("table too large")
        try:
            grids = html_grids(self._marked(left, right, runs))
        except InputError:
            return Skipped("table too large")
        holders = [grid for grid in grids if _count_runs(grid) == len(runs)]
        if not holders:
            return Skipped("answer in a table but not in its cells")
        grid = next((grid for grid in reversed(holders) if len(grid) > 1), None)
        return _read_answer(grid) if grid else Skipped("table without body rows")

    def _marked(self, left: int, right: int, runs: list[Range]) -> str:
        """Return a table's HTML with each run between two copies of a mark of its own."""
        pieces = []
        for number, (start, end) in enumerate(runs):
            mark = chr(_FIRST_MARK + number)
            pieces += [self._html[left:start], mark, self._html[start:end], mark]
            left = end
        return "".join([*pieces, self._html[left:right]])


def _outermost_tables(html: str) -> Iterator[Range]:
    depth = start = 0
    for tag in _TABLE_TAG.finditer(html):
        if not tag[1]:
            start = start if depth else tag.start()
            depth += 1
        elif depth:
            depth -= 1
            if not depth:
                yield start, tag.end()
    if depth:
        yield start, len(html)


def _count_runs(grid: list[list[str]]) -> int:
    return len({mark for row in grid for mark in _MARK.findall("".join(row))})


def _read_answer(grid: list[list[str]]) -> CellAnswer | Skipped:
    # A merged cell repeats its marks, so it is listed once, at its top left.
    places: dict[str, list[int]] = {}
    for row, cells in enumerate(grid, start=-1):
        for column, cell in enumerate(cells):
            if _MARK.search(cell) and _split(cell)[1]:
                places.setdefault(cell, [row, column])
    if not places:
        return Skipped("blank answer")
    header, rows = header_and_rows([[_MARK.sub("", cell) for cell in row] for row in grid])
    first = next(iter(places))
    before, answer = _split(first)
    return CellAnswer(
        header,
        rows,
        answers=[_split(cell)[1] for cell in places],
        coordinates=list(places.values()),
        answer_start=clean(_MARK.sub("", first)).find(answer, len(before)),
    )


def _split(marked_cell: str) -> tuple[str, str]:
    """Return the text before the first mark, and the text from there to the last."""
    before, *inside, _ = _MARK.split(marked_cell)
    return clean(before), clean("".join(inside))
