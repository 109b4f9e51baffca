"""A table as programs see it: columns with distinct names, and rows picked by a cell's text."""

import re
import weakref
from copy import copy
from functools import cached_property
from itertools import compress, count, repeat
from operator import eq

import numpy as np
from numpy.typing import NDArray

from kqa_hf.languages.table.folding import fold, fold_all
from kqa_hf.languages.table.quantities import Period, Quantity, read_period, read_quantity
from kqa_hf.programs import ExecutionError
from kqa_hf.tables import Column, Table
from kqa_hf.tables.conventions import Conventions, FileHints
from kqa_hf.tables.ordering import column_values
from kqa_hf.tables.values import Date, parse_number
from kqa_hf.tables.values.dates import calendar_of
from kqa_hf.tables.values.units import factor_between, multiplier_of

Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]

#: `(column "Date by month")` is a column of dates as their months.
PARTS = ("month", "year")

_FREE = frozenset(["무료", "free", "면제"])
_MONEY = re.compile(r"원|[$€£¥₩]|USD|EUR|KRW|GBP|달러")
_LEAST_DAY_NUMBER = 1_000_000  # A date written yyyymmdd is larger than this; an ordinal is not.


class Field:
    """One column, with the arrays that programs and links need, each made on first use."""

    def __init__(self, table: Table, index: int, name: str) -> None:
        self._table = table
        self.index, self.name = index, name
        self.column = table.columns[index]
        self._parts: dict[str, Field] = {}

    @property
    def kind(self) -> str:
        return self.column.kind

    @cached_property
    def folded(self) -> list[str]:
        return fold_all(self.column.distinct)

    @cached_property
    def unit(self) -> str:
        """The unit of `amounts`. Times are in minutes, unless they show seconds."""
        if self.kind == "time":
            return "s" if np.nansum(self.column.as_shown.values % 60) else "min"
        return "days" if self.kind == "date" else self.column.unit

    @cached_property
    def amounts(self) -> Floats:
        """Each row's value for arithmetic; NaN where its cell is not wholly a value."""
        return self._amounts(self.column.values)

    @cached_property
    def shown_amounts(self) -> Floats:
        """`amounts` as rounded as a workbook shows them, which is how a question names them."""
        shown = self.column.as_shown
        return self.amounts if shown is self.column else self._amounts(shown.values)

    def _amounts(self, values: Floats) -> Floats:
        if self.kind == "time":
            return values / 60 if self.unit == "min" else values
        if self.kind == "number" and np.isnan(values).any():
            is_free = np.array([text.lower() in _FREE for text in self.column.distinct])
            return np.where(is_free[self.column.codes], 0, values)
        return values

    @cached_property
    def order(self) -> Floats:
        """Each row's value for comparing. Text such as `3위 (공동)` counts by how it opens."""
        if self.kind != "text":
            values = self.amounts.copy()
            for row in np.flatnonzero(np.isnan(values) & ~self.column.missing).tolist():
                values[row] = self._opening_value(self.column.texts[row])
            return values
        values = column_values(self._table, self.index)[0]
        return values / 10_000 if (values >= _LEAST_DAY_NUMBER).any() else values

    def _opening_value(self, text: str) -> float:
        if self.kind == "date":
            period = read_period(text)
            is_placed = period and period.year and period.day <= 28
            return (
                Date(period.year, period.month, period.day).ordinal
                if period and is_placed
                else np.nan
            )
        opening = re.match(r"\W{0,2}(\d[\d,]*(?:\.\d+)?)", text) if self.kind == "number" else None
        return (opening and parse_number(opening[1])) or np.nan

    @cached_property
    def calendar(self) -> NDArray[np.int64]:
        """For a column of dates, rows of years (0 if not written), months and days; else -1."""
        return calendar_of(self.order)

    def part(self, part: str) -> "Field":
        """A column of dates as their months or their years, to group rows by."""
        if self.kind != "date":
            raise ExecutionError(f"column {self.name!r} does not hold dates")
        if part not in self._parts:
            years, months, _ = self.calendar
            keys, codes = np.unique(years * 100 + months * (part == "month"), return_inverse=True)
            has_years = part == "year" or len(set(keys[keys > 0] // 100)) > 1
            texts = [
                Period(key // 100 * has_years, key % 100).spelled(not self.name.isascii())
                if key > 0
                else ""
                for key in keys.tolist()
            ]
            field = self._parts[part] = copy(self)
            field.name = f"{self.name} by {part}"
            field.column = Column(
                field.name, np.array(texts)[codes].tolist(), Conventions([], [], FileHints())
            )
        return self._parts[part]

    def side_of(self, bound: Quantity | Period) -> Floats:
        """For each row, -1 below or before the bound, 0 at or within it, 1 beyond it, or NaN."""
        if isinstance(bound, Quantity) and self.kind == "date":
            whole = int(bound.value)
            parts = {"일": Period(day=whole), "th": Period(day=whole), "월": Period(month=whole)}
            period = parts.get(bound.unit) or read_period(f"{whole}년")
            if period is None:
                raise ExecutionError(f"column {self.name!r} holds dates, and {whole} is not one")
            bound = period
        if isinstance(bound, Quantity):
            is_dated_text = self.kind == "text" and 1000 <= bound.value <= 2100
            return np.sign(
                (np.floor(self.order) if is_dated_text else self.order) - self.in_unit(bound)
            )
        if self.kind != "date":
            if self.kind == "text" and bound.year:
                return np.sign(self.order - (bound.year + bound.month / 100 + bound.day / 10_000))
            if self.unit != "월" or not bound.month:
                raise ExecutionError(f"column {self.name!r} does not hold dates")
            return _side(self.order, bound.month, bound.month + bound.months - 1)
        years, months, days = self.calendar
        has_year = bool(bound.year) and (years.max() > 0 or not bound.month)
        keys = years * has_year * 10_000 + months * bool(bound.month) * 100 + days * bool(bound.day)
        first = bound.year * has_year * 10_000 + bound.month * 100 + bound.day
        return _side(np.where(months < 0, np.nan, keys), first, first + (bound.months - 1) * 100)

    def clashes_with(self, quantity: Quantity) -> bool:
        """Whether one of the two is money, and the other is plainly something else."""
        if not (quantity.unit and self.column.unit) or quantity.unit == "k":
            return False
        return is_money(quantity.unit) != is_money(self.column.unit)

    def in_unit(self, quantity: Quantity) -> float:
        """A quantity in this column's unit: `30만 원` is 300 among thousands of won."""
        value, unit, seconds, is_scaled = quantity
        if self.kind == "time":
            return value if seconds is None else seconds / (60 if self.unit == "min" else 1)
        if unit == "k" and self.unit.lower() != "k":
            value, unit, is_scaled = value * 1000, "", True
        if (size := multiplier_of(self.unit)[0]) > 1:
            # A bare 500 is said in the column's own unit, unless the column is far smaller.
            is_too_large = abs(value) > 100 * np.nanmax(np.abs(self.order), initial=0)
            return value / size if is_scaled or is_too_large else value
        same = {"minute": "min", "minutes": "min", "h": "hour"}
        return value * factor_between(*(same.get(each, each) for each in (unit, self.unit)))

    def having(self, codes: list[int]) -> Mask:
        """The rows that hold any of these distinct texts."""
        chosen = np.zeros(len(self.column.distinct), dtype=np.bool_)
        chosen[codes] = True
        return chosen[self.column.codes]

    def containing(self, text: str) -> Mask:
        needle = fold(text)
        return self.having([code for code, each in enumerate(self.folded) if needle in each])

    def equal_to(self, text: str) -> Mask:
        """The rows whose cell is this text, this number, or a date in this period."""
        distinct = self.column.distinct
        if self.kind == "text":
            plain = _plain(text)
            alike = compress(count(), map(eq, self.folded, repeat(fold(text))))
            return self.having([code for code in alike if _plain(distinct[code]) == plain])
        if text in distinct:
            rows = self.having([distinct.index(text)])
            shown = self.column.as_shown.values
            value = shown[rows.argmax()]
            if self.kind != "date" or np.isnan(value):
                return rows | (shown == value)
            if self.column.ambiguity or not re.search(r"[^\W\d]|^\d{4}$", text):
                return shown == value
        is_dated = self.kind == "date" or self.unit == "월"
        bound = read_period(text) if is_dated else read_quantity(text)
        if not bound:
            return self.having([])
        rows = self.side_of(bound) == 0
        if isinstance(bound, Quantity) and self.column.as_shown is not self.column:
            rows |= self.shown_amounts == self.in_unit(bound)
        return rows


class Fields:
    """All the columns of a table. It does not keep the table alive."""

    _known: "weakref.WeakKeyDictionary[Table, Fields]" = weakref.WeakKeyDictionary()

    def __init__(self, table: Table) -> None:
        self.table: Table = weakref.proxy(table)
        self.by_name: dict[str, Field] = {}
        for index, header in enumerate(table.header):
            name = " ".join(header.replace("|", "/").split())
            while not name or name in self.by_name:
                name = f"{name} #{index + 1}".strip()
            self.by_name[name] = Field(self.table, index, name)
        self.all = list(self.by_name.values())
        self.body = np.ones(len(table), dtype=np.bool_)
        self.body[table.total_rows] = False
        self._matches: dict[str, tuple[Field, Mask]] = {}

    @classmethod
    def of(cls, table: Table) -> "Fields":
        if table not in cls._known:
            cls._known[table] = cls(table)
        return cls._known[table]

    @cached_property
    def key(self) -> Field:
        """The column that names the rows: the first of text with few repeats."""
        worded = [field for field in self.all if field.kind == "text"] or self.all
        varied = [field for field in worded if len(field.column.distinct) > 0.7 * len(self.body)]
        return (varied or worded)[0]

    def named(self, name: str) -> Field:
        source, _, part = name.rpartition(" by ")
        if name not in self.by_name and source in self.by_name and part in PARTS:
            return self.by_name[source].part(part)
        if name not in self.by_name:
            raise ExecutionError(f"the table has no column {name!r}")
        return self.by_name[name]

    def split_match(self, text: str) -> tuple[Field, str, str]:
        """The column, the sign and the value of `column=value` or `column~words`."""
        cuts = [m.start() for m in re.finditer("[=~]", text) if text[: m.start()] in self.by_name]
        if not cuts:
            raise ExecutionError(f"{text!r} does not open with a column of the table, and = or ~")
        return self.by_name[text[: cuts[-1]]], text[cuts[-1]], text[cuts[-1] + 1 :]

    def match(self, text: str) -> tuple[Field, Mask]:
        if (found := self._matches.get(text)) is None:
            field, sign, value = self.split_match(text)
            found = field, field.equal_to(value) if sign == "=" else field.containing(value)
            if len(self._matches) > 64:
                self._matches.clear()
            self._matches[text] = found
        return found


def is_money(unit: str) -> bool:
    return _MONEY.search(unit) is not None


def _plain(text: str) -> str:
    return "".join(text.lower().split())


def _side(values: Floats, first: float, last: float) -> Floats:
    return np.sign(values - np.clip(values, first, last))
