"""Where a table's cells lie in their file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


class Location(NamedTuple):
    """A cell of the source, counted from 1 as a spreadsheet does. In memory, `file` is blank."""

    file: str
    sheet: str
    row: int
    column: int

    def __str__(self) -> str:
        return ", ".join(
            filter(None, [self.file, self.sheet, f"row {self.row}", f"column {self.column}"])
        )


@dataclass(frozen=True)
class Origin:
    """The source row and column of each table row and column. By default, a header and its rows."""

    file: str = ""
    sheet: str = ""
    header_row: int = 1
    rows: Sequence[int] | None = None
    columns: Sequence[int] | None = None
    # Cells whose text is written elsewhere: in a merged cell's corner, or a folded infobox.
    moved: Mapping[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    part: str = ""  # Which table of several on its sheet or page.

    @property
    def place(self) -> str:
        """The sheet and the table on it, for a person."""
        return ", ".join(filter(None, [self.sheet, self.part]))

    def source_row(self, row: int) -> int:
        return self.header_row + 1 + row if self.rows is None or row < 0 else self.rows[row]

    def locate(self, row: int, column: int) -> Location:
        if (row, column) in self.moved:
            return Location(self.file, self.sheet or self.part, *self.moved[row, column])
        source_column = column + 1 if self.columns is None else self.columns[column]
        return Location(self.file, self.sheet or self.part, self.source_row(row), source_column)
