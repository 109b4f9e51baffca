"""A column's type, unit and values, worked out from its text when first asked for."""

from collections.abc import Sequence
from copy import copy
from functools import cached_property
from itertools import count

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.conventions import Conventions
from kqa_hf.tables.inference import Kind, Reading, read_column
from kqa_hf.tables.values.marks import is_missing
from kqa_hf.tables.values.numbers import read_number
from kqa_hf.tables.values.units import caption_unit, header_unit


class Column:
    """One column of a table.

    `values` holds numbers in the unit that the cells show, dates as `Date.ordinal` and times as
    seconds. A text column keeps the numbers among its cells, as an infobox's values need. Where a
    workbook shows a number rounded, `values` holds the one that it stores.
    """

    def __init__(
        self,
        name: str,
        texts: Sequence[str],
        conventions: Conventions,
        unit: str = "",
        stored: NDArray[np.float64] | None = None,
    ):
        self.name = name
        self.texts = texts
        self._conventions = conventions
        self._caption_unit = unit
        self._stored = stored

    @cached_property
    def distinct(self) -> list[str]:
        """Each text once, in order of first use."""
        return list(dict.fromkeys(self.texts))

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """For each row, the index of its text in `distinct`."""
        if len(self.distinct) == len(self.texts):
            return np.arange(len(self.texts), dtype=np.int32)
        code_of = dict(zip(self.distinct, count())).__getitem__
        return np.fromiter(map(code_of, self.texts), np.int32, len(self.texts))

    @property
    def kind(self) -> Kind:
        return self._reading.kind

    @property
    def unit(self) -> str:
        """The unit that the cells show, else the header's, else the table's."""
        if self.kind != "number":
            return self._reading.unit or header_unit(self.name)
        return (
            self._reading.unit
            or header_unit(self.name)
            or caption_unit(self._caption_unit, self.name)
        )

    @property
    def ambiguity(self) -> str | None:
        """Why `values` is only a guess, as a message for the user; None when it is certain."""
        return self._reading.ambiguity

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """One value a row; NaN where the cell is missing or unreadable."""
        shown = np.array(self._reading.values, dtype=np.float64)[self.codes]
        return shown if self._stored is None else self._unrounded(shown, self._stored)

    @property
    def as_shown(self) -> "Column":
        """The column with the values that its text spells. Itself, unless a workbook hides some."""
        return self if self._stored is None else self._rounded or self

    @cached_property
    def missing(self) -> NDArray[np.bool_]:
        """True where a cell is blank or says so (`-`, `N/A`); other NaN values are unreadable."""
        return np.array(list(map(is_missing, self.distinct)), dtype=np.bool_)[self.codes]

    @property
    def unreadable_rows(self) -> list[int]:
        """The rows whose cell says something that is not a value of the column's kind."""
        if self.kind == "text":
            return []
        unread = np.isnan(self.values).nonzero()[0].tolist()
        return [row for row in unread if not is_missing(self.texts[row])]

    def _unrounded(
        self, shown: NDArray[np.float64], stored: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        if self.kind == "date" or np.isnan(stored).all():
            return shown
        usable = ~np.isnan(shown)
        if self.kind == "number" and not usable.all():
            usable |= self.missing  # Accounts show a zero as a dash.
        if self.kind == "time":  # What is stored behind `30분` is not seconds.
            usable &= np.array([not read_number(text) for text in self.distinct])[self.codes]
        if self._reading.factors:
            stored = stored * np.array(self._reading.factors)[self.codes]
        return np.where(usable & ~np.isnan(stored), stored, shown)

    @cached_property
    def _rounded(self) -> "Column | None":
        values, rounded = self.values, copy(self)
        rounded._stored = None
        del rounded.values
        return None if np.array_equal(rounded.values, values, equal_nan=True) else rounded

    @cached_property
    def _reading(self) -> Reading:
        return read_column(self.name, self.texts, self.distinct, self._conventions)
