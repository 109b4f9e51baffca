"""A table: its text as shown, with types, totals and an index worked out when first needed."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePath

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.cells import cell_text, row_texts, tidy
from kqa_hf.tables.columns import Column
from kqa_hf.tables.conventions import Conventions, FileHints
from kqa_hf.tables.origin import Location, Origin
from kqa_hf.tables.search.rows import RowIndex
from kqa_hf.tables.totals import find_total_rows
from kqa_hf.tables.values.numbers import read_any_number
from kqa_hf.tables.values.units import caption_unit, header_unit, row_unit


class Table:
    """A header and body rows, taken exactly as given. Treat it as read-only.

    Short rows are padded and long ones widen the header. Cells of any type become NFC text.

    >>> table = Table(["도시", "인구"], [["서울", "938만 명"], ["부산", "329만 명"]])
    >>> table.columns[1].values.tolist(), table.columns[1].unit
    ([9380000.0, 3290000.0], '명')
    """

    def __init__(
        self,
        header: Iterable[object],
        rows: Iterable[Iterable[object]],
        title: str = "",
        *,
        unit: str = "",
        notes: Sequence[str] = (),
        origin: Origin | None = None,
        hints: FileHints | None = None,
        stored: NDArray[np.float64] | None = None,
    ):
        self.header = row_texts(header)
        lines = list(map(tuple, map(row_texts, rows)))
        width = max(len(self.header), max(map(len, lines), default=0))
        self.header += [""] * (width - len(self.header))
        # The garbage collector stops tracking a tuple of text. As many lists would bring on a
        # full pass, which takes 0.2 s over torch's objects alone.
        self._lines = [line + ("",) * (width - len(line)) for line in lines]
        self.title = cell_text(title)
        self.unit = unit
        self.notes = list(notes)
        self.origin = origin or Origin()
        self._hints = hints or FileHints()
        self._stored = stored  # For each column, the numbers behind a workbook's text.

    def __len__(self) -> int:
        return len(self._lines)

    def __repr__(self) -> str:
        return f"<Table {self.name!r}: {len(self)} rows, header {self.header}>"

    @property
    def name(self) -> str:
        """The file and sheet, for a person; the title of a table made in memory."""
        file, sheet = PurePath(self.origin.file).name, self.origin.place
        return cell_text(f"{file} [{sheet}]" if file and sheet else file or self.title)

    @cached_property
    def rows(self) -> list[list[str]]:
        """Every body row. `line` gives one without building them all."""
        return list(map(list, self._lines))

    @cached_property
    def columns(self) -> list[Column]:
        conventions = Conventions(self.header, self._lines, self._hints)
        stored = [None] * len(self.header) if self._stored is None else self._stored
        return [
            Column(name, [row[index] for row in self._lines], conventions, self.unit, stored[index])
            for index, name in enumerate(self.header)
        ]

    @cached_property
    def total_rows(self) -> list[int]:
        """The body rows that are totals, subtotals or averages of other rows."""
        rows = find_total_rows(self.columns)
        if self._stored is None or (shown := self._shown_columns) == self.columns:
            return rows
        # A formula adds the stored numbers, and a person those shown.
        return sorted({*rows, *find_total_rows(shown)})

    def search(self, question: str, limit: int = 24) -> list[int]:
        """The rows that share words, numbers or dates with the question, best first."""
        return self._index.search(tidy(question), limit)

    def best_rows(self, question: str) -> list[int]:
        """Every row that meets as much of the question as any does; all, if it names no row."""
        return self._index.best_rows(tidy(question))

    @cached_property
    def _index(self) -> RowIndex:
        return RowIndex(self._shown_columns)

    @property
    def _shown_columns(self) -> list[Column]:
        return self.columns if self._stored is None else [c.as_shown for c in self.columns]

    def line(self, row: int) -> list[str]:
        """The texts of a row. Row -1 is the header."""
        return self.header if row < 0 else list(self._lines[row])

    def unit_of(self, row: int, column: int) -> str:
        """The unit of one cell: its own, else its row's, its header's or the table's."""
        number = read_any_number(self._lines[row][column])
        if row < 0 or number is None or self.columns[column].kind == "date":
            return ""
        cells = list(zip(self.header, self._lines[row], strict=True))
        label = self._lines[row][0] if self.columns[column].kind == "text" else ""
        return (
            number.unit
            or header_unit(self.header[column])
            or row_unit(cells, column)
            or (caption_unit(self.unit, label) if label else self.columns[column].unit)
        )

    def locate(self, row: int, column: int) -> Location:
        """Where a cell is written in the source. Row -1 is the header."""
        if not (-1 <= row < len(self) and 0 <= column < len(self.header)):
            raise IndexError(f"no cell ({row}, {column}) in {self!r}")
        return self.origin.locate(row, column)
