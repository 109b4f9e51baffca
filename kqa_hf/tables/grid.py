"""What every reader makes of a file: rectangles of text, before any guess at their layout."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from kqa_hf.tables import limits
from kqa_hf.tables.conventions import FileHints


class Span(NamedTuple):
    """A merged cell: rows `top` up to `bottom`, and columns `left` up to `right`."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass
class Grid:
    """A sheet, or one table of a document. A merged cell's text is in every cell that it covers."""

    cells: list[list[str]]
    sheet: str = ""
    title: str = ""  # Headings and a caption written outside the cells.
    lead_in: list[str] = field(default_factory=list)  # The lines of text just before.
    spans: list[Span] = field(default_factory=list)
    # What a workbook stores behind the text of a cell, unrounded.
    numbers: Mapping[tuple[int, int], float] = field(default_factory=dict)
    headings: set[tuple[int, int]] = field(default_factory=set)  # Cells marked as headers.
    free_form: bool = False  # A sheet or text file, which may hold several tables.
    named_columns: bool = False  # The format itself makes the first row the header.
    hidden: bool = False
    hints: FileHints = field(default_factory=FileHints)

    def __post_init__(self) -> None:
        width = max(map(len, self.cells), default=0)
        limits.check(width * len(self.cells), limits.CELLS, "cells")
        for row in self.cells:
            if len(row) < width:
                row.extend([""] * (width - len(row)))
        self.spans = [
            Span(top, left, min(bottom, len(self.cells)), min(right, width))
            for top, left, bottom, right in self.spans
            if top < len(self.cells) and left < width
        ]
        limits.check(_area(self.spans), limits.SPANNED_CELLS, "cells under merged cells")
        self._corners: dict[tuple[int, int], tuple[int, int]] = {}
        for top, left, bottom, right in self.spans:
            covered = product(range(top, bottom), range(left, right))
            self._corners.update(dict.fromkeys(covered, (top, left)))
            for row in self.cells[top:bottom]:
                row[left:right] = [self.cells[top][left]] * (right - left)
        self.merged_rows = {row for row, _ in self._corners}

    def corner(self, row: int, column: int) -> tuple[int, int]:
        """Where a cell's text is written: itself, or the top left of its merged cell."""
        return self._corners.get((row, column), (row, column))


def sparse_rows(texts: Mapping[tuple[int, int], str]) -> list[list[str]]:
    """Rows from texts given by row and column."""
    height = max((row for row, _ in texts), default=-1) + 1
    width = max((column for _, column in texts), default=-1) + 1
    limits.check(height * width, limits.CELLS, "cells")
    rows = [[""] * width for _ in range(height)]
    for (row, column), text in texts.items():
        rows[row][column] = text
    return rows


class SpanningCell(NamedTuple):
    """A cell as documents list them: in reading order, each with the room that it takes."""

    text: str
    rows: int = 1
    columns: int = 1
    heading: bool = False


def place_cells(rows: Sequence[Sequence[SpanningCell]]) -> Grid:
    """Lay cells out as a browser does: each goes in the next place that no earlier one covers."""
    cells: list[list[str]] = []
    spans, headings, spanned = [], set(), 0
    covered_until: dict[int, int] = {}
    for top, listed in enumerate(rows):
        row: list[str] = []
        for cell in listed:
            while covered_until.get(len(row), 0) > top:
                row.append("")
            span = Span(top, len(row), min(top + cell.rows, len(rows)), len(row) + cell.columns)
            if cell.rows > 1 or cell.columns > 1:
                spanned += _area([span])
                limits.check(spanned, limits.SPANNED_CELLS, "cells under merged cells")
                spans.append(span)
                covered_until.update(dict.fromkeys(range(span.left, span.right), span.bottom))
            if cell.heading:
                headings.add((top, span.left))
            row.extend([cell.text] * cell.columns)
        cells.append(row)
    return Grid(cells, spans=spans, headings=headings)


def _area(spans: Iterable[Span]) -> int:
    return sum((span.bottom - span.top) * (span.right - span.left) for span in spans)
