"""A sheet's stored values beside the text that its user sees, whatever the workbook's format."""

import datetime
import math

from kqa_hf.tables import limits
from kqa_hf.tables.cells import cell_text, tidy
from kqa_hf.tables.conventions import FileHints
from kqa_hf.tables.grid import Grid, Span, sparse_rows
from kqa_hf.tables.readers.number_formats import format_date, format_number, shows_date
from kqa_hf.tables.readers.stored_numbers import stored_number, stored_seconds
from kqa_hf.tables.values import Date, read_date

# Built-in formats whose code depends on the reader's locale, and so is not in the file. These are
# Korean Excel's; other libraries show such a date as its serial number.
LOCAL_FORMATS = {
    **dict.fromkeys([14, 34, 35, 52, 53, 55, 56], "yyyy-mm-dd"),
    **dict.fromkeys([27, 31, 36, 50, 57], 'yyyy"년" mm"월" dd"일"'),
    **dict.fromkeys([28, 29, 51, 54, 58], "mm-dd"),
    22: "yyyy-mm-dd h:mm",
    30: "mm-dd-yy",
    32: 'h"시" mm"분"',
    33: 'h"시" mm"분" ss"초"',
}
_LAST_DAY = 2_957_003  # The end of the year 9999, on either calendar.


class Sheet:
    """Collects one sheet's cells."""

    def __init__(self, name: str, hidden: bool, counts_from_1904: bool):
        self._name, self._hidden = name, hidden
        self._counts_from_1904 = counts_from_1904
        self._texts: dict[tuple[int, int], str] = {}
        self._numbers: dict[tuple[int, int], float] = {}
        self._shown: dict[tuple[float, str], tuple[str, float | None]] = {}
        self._dates: dict[str, Date] = {}

    def add(self, row: int, column: int, value: object, code: str) -> None:
        """Add a cell, counted from 0, with its format code."""
        cell = row, column
        if isinstance(value, bool):
            text = str(value).upper()
        elif isinstance(value, int | float) and math.isfinite(value):
            if (value, code) not in self._shown:
                self._shown[value, code] = self._format(value, code)
            text, number = self._shown[value, code]
            if number is not None:
                self._numbers[cell] = number
                limits.check(len(self._numbers), limits.CELLS, "cells")
        else:
            text = tidy(cell_text(value))
        if text:
            self._texts[cell] = text
            limits.check(len(self._texts), limits.CELLS, "cells")

    def grid(self, spans: list[Span]) -> Grid:
        return Grid(
            sparse_rows(self._texts),
            sheet=tidy(self._name),
            spans=spans,
            numbers=self._numbers,
            free_form=True,
            hidden=self._hidden,
            hints=FileHints(decimal=".", dates=self._dates),
        )

    def _format(self, value: float, code: str) -> tuple[str, float | None]:
        """A cell's text, and the number behind it."""
        if not shows_date(code):
            text = tidy(format_number(value, code))
            return text, stored_number(value, code, text)
        if not 0 <= value <= _LAST_DAY:
            return cell_text(value), None
        # Excel counts a 29 February 1900 that never was.
        start = (1904, 1, 1) if self._counts_from_1904 else (1899, 12, 31 if value < 60 else 30)
        moment = datetime.datetime(*start) + datetime.timedelta(milliseconds=round(value * 864e5))
        text = tidy(format_date(moment, value, code))
        # The text "03/04/24" does not say its order, but the workbook does.
        if not read_date(text, "") and ("d" in code.lower() or "y" in code.lower()) and value >= 1:
            seconds = round(value % 1 * 86400) if "h" in code.lower() else 0
            self._dates[text] = Date(moment.year, moment.month, moment.day, seconds)
        return text, stored_seconds(value, text)
