"""A part of a grid that may hold one table."""

from collections.abc import Container, Iterable, Sequence
from functools import cached_property

from kqa_hf.tables.grid import Grid
from kqa_hf.tables.layout.captions import is_aside, is_note, is_sentence
from kqa_hf.tables.layout.shapes import (
    TEXT,
    is_common_name,
    is_marked_heading,
    shape,
    value_columns,
)

SAMPLED_ROWS = 12


class Block:
    """Some rows and columns of a grid, less the blank ones. Positions count within the block."""

    def __init__(self, grid: Grid, rows: Iterable[int], columns: Sequence[int]):
        self.grid = grid
        whole = len(columns) == len(grid.cells[0])
        lines = {r: grid.cells[r] if whole else [grid.cells[r][c] for c in columns] for r in rows}
        self.columns = list(columns)
        # A row that only continues the merged cells above it says nothing new.
        self.rows = [r for r, line in lines.items() if any(line) and not self._only_continues(r)]
        self.cells = [lines[row] for row in self.rows]
        self.echoes: set[int] = set()
        self._drop_echoes()

    def _drop_echoes(self) -> None:
        """Some exports repeat a heading that ran across the table in each of its cells."""
        echoes = {
            index: cells[0]
            for index, cells in enumerate(self.cells if self.width > 2 else [])
            if cells[0] == cells[1] == cells[2] and set(cells) <= {cells[0], ""}
            if shape(cells[0]) == TEXT and self.rows[index] not in self.grid.merged_rows
        }
        if not echoes:
            return
        # A row of equal answers is data. Its word is in other rows too, or nothing sets it apart.
        others = (cells for index, cells in enumerate(self.cells) if index not in echoes)
        answers = set[str]().union(*others)
        echoes = {i: text for i, text in echoes.items() if text not in answers and len(text) > 1}
        headings = {text for index, text in echoes.items() if self._is_caption(index, echoes)}
        across = {text for index, text in echoes.items() if self._crosses_kinds(index)}
        if len(across) > 1:  # One such word may be `closed`; sections have several names.
            headings |= across
        self.echoes = {index for index, text in echoes.items() if text in headings}
        for index in self.echoes:
            self.cells[index] = [echoes[index], *[""] * (self.width - 1)]

    def _is_caption(self, row: int, echoes: Container[int]) -> bool:
        """Whether a row of one text is worded as a heading or a note, or stands above a header."""
        text, below = self.cells[row][0], self.cells[row + 1 : row + 4]
        if is_marked_heading(text) or is_note(text) or is_aside(text):
            return True
        if is_sentence(text) and (self.follows_gap(row) or self._crosses_kinds(row)):
            return True
        opens = all(i in echoes or sum(map(bool, self.cells[i])) < 2 for i in range(row))
        return opens or (
            self.follows_gap(row) and any(is_common_name(cell) for line in below for cell in line)
        )

    def _crosses_kinds(self, row: int) -> bool:
        """Whether a row's text lies in a column of names and in a column of values."""
        near = self.cells[max(row - SAMPLED_ROWS, 0) : row + SAMPLED_ROWS]
        usual = value_columns([cells for cells in near if len(set(cells) - {""}) > 1])
        return len({column in usual for column in self.filled(row)}) == 2

    def _only_continues(self, row: int) -> bool:
        return row in self.grid.merged_rows and all(
            self.grid.corner(row, column)[0] < row
            for column in self.columns
            if self.grid.cells[row][column]
        )

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.columns)

    def corner(self, row: int, column: int) -> tuple[int, int]:
        """Where in the grid a cell's text is written."""
        return self.grid.corner(self.rows[row], self.columns[column])

    def continues_left(self, row: int, column: int) -> bool:
        return column > 0 and self.corner(row, column) == self.corner(row, column - 1)

    def continues_above(self, row: int, column: int) -> bool:
        return row > 0 and self.corner(row, column) == self.corner(row - 1, column)

    def is_heading(self, row: int, column: int) -> bool:
        return self.corner(row, column) in self.grid.headings

    def is_heading_row(self, row: int) -> bool:
        return all(self.is_heading(row, column) for column in self.filled(row))

    def follows_gap(self, row: int) -> bool:
        """Whether there is a blank row just above."""
        above = self.rows[row] - 1
        if row == 0 or self.rows[row - 1] == above:
            return False
        return not any(self.grid.cells[above][column] for column in self.columns)

    def filled(self, row: int) -> list[int]:
        return [column for column, text in enumerate(self.cells[row]) if text]

    def texts(self, row: int) -> list[str]:
        """A row's texts, with a merged cell's only once."""
        return [self.cells[row][c] for c in self.filled(row) if not self.continues_left(row, c)]

    @cached_property
    def counts(self) -> list[int]:
        """How many texts each row has."""
        merged, width = self.grid.merged_rows, self.width
        return [
            len(self.texts(index)) if row in merged else width - cells.count("")
            for index, (row, cells) in enumerate(zip(self.rows, self.cells, strict=True))
        ]

    def sample_below(self, row: int) -> list[list[str]]:
        """The next few rows that hold more than a heading or a note."""
        near = range(row + 1, min(row + 1 + SAMPLED_ROWS, len(self)))
        return [self.cells[index] for index in near if self.counts[index] > 1]

    def part(self, rows: slice = slice(None), columns: slice = slice(None)) -> "Block":
        return Block(self.grid, self.rows[rows], self.columns[columns])
