"""A column's type, unit and values, worked out from its text when first asked for."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.conventions import Conventions, proven_decimal_marks
from kqa_hf.tables.values import Date, Number, parse_time, read_date, read_number
from kqa_hf.tables.values.dates import MONTHS, ORDERS
from kqa_hf.tables.values.marks import is_missing
from kqa_hf.tables.values.numbers import CURRENCIES
from kqa_hf.tables.values.units import caption_unit, conversions, header_unit

Kind = Literal["text", "number", "date", "time"]

_DATE_HEADER = re.compile(
    r"날짜|일자|일시|[년연]월|기한|기간|시점|시기|[가-힣][일월]$|^월$"
    r"|(?i:dat(?:e|um|a)\b|\bdob\b|month|monat|period|fecha)"
)
_WEEKDAY = re.compile(r"\d ?\([월화수목금토일]\)")
_ONE_DECIMAL = re.compile(r"^\d\d?\.\d$", re.MULTILINE)
_DIGIT = re.compile(r"\d")
_ORDER_NAMES = {"ymd": "year first", "dmy": "day first", "mdy": "month first"}
_SAMPLE = 100


class _Reading(NamedTuple):
    kind: Kind
    values: Sequence[float | None]  # One for each distinct text.
    unit: str = ""
    ambiguity: str | None = None


class Column:
    """One column of a table.

    `values` holds numbers in the unit that the cells show, dates as `Date.ordinal` and times as
    seconds. A text column keeps the numbers among its cells, as an infobox's values need.
    """

    def __init__(self, name: str, texts: Sequence[str], conventions: Conventions, unit: str = ""):
        self.name = name
        self.texts = texts
        self._conventions = conventions
        self._caption_unit = unit

    @cached_property
    def distinct(self) -> list[str]:
        """Each text once, in order of first use."""
        return list(dict.fromkeys(self.texts))

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """For each row, the index of its text in `distinct`."""
        if len(self.distinct) == len(self.texts):
            return np.arange(len(self.texts), dtype=np.int32)
        index = dict(zip(self.distinct, range(len(self.distinct)), strict=True))
        return np.fromiter(map(index.__getitem__, self.texts), np.int32, len(self.texts))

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
        return np.array(self._reading.values, dtype=np.float64)[self.codes]

    @cached_property
    def missing(self) -> NDArray[np.bool_]:
        """True where a cell is blank or says so (`-`, `N/A`); other NaN values are unreadable."""
        return np.array(list(map(is_missing, self.distinct)), dtype=np.bool_)[self.codes]

    @property
    def unreadable_rows(self) -> list[int]:
        """The rows whose cell says something that is not a value of the column's kind."""
        if self.kind == "text":
            return []
        unread = np.flatnonzero(np.isnan(self.values)).tolist()
        return [row for row in unread if not is_missing(self.texts[row])]

    @cached_property
    def _sample(self) -> list[str]:
        spread = self.distinct[:: 1 + len(self.distinct) // _SAMPLE]
        return [text for text in spread if not is_missing(text)]

    def _share(self, read: Callable[[str], object]) -> float:
        """The share of the filled cells that `read` accepts."""
        if len(self.distinct) > _SAMPLE:
            return sum(read(text) is not None for text in self._sample) / max(len(self._sample), 1)
        counts = Counter(self.texts)
        accepted = sum(counts[text] for text in self._sample if read(text) is not None)
        return accepted / max(sum(counts[text] for text in self._sample), 1)

    @cached_property
    def _reading(self) -> _Reading:
        if self._sample and all(text.lower().rstrip(".") in MONTHS for text in self._sample):
            months = (MONTHS.get(text.lower().rstrip(".")) for text in self.distinct)
            return _Reading("date", [month and Date(None, month).ordinal for month in months])
        if not _DIGIT.search("".join(self.distinct)):
            return _Reading("text", [None] * len(self.distinct))
        numeric = self._share(lambda text: read_number(text) or read_number(text, ","))
        if (dates := self._read_dates(numeric)) is not None:
            return dates
        if numeric < 1 and self._share(parse_time) > max(numeric, 0.5):
            return _Reading("time", list(map(parse_time, self.distinct)), "s")
        if numeric == 0 and len(self.distinct) > _SAMPLE:
            return _Reading("text", [None] * len(self.distinct))
        return self._read_numbers(numeric)

    def _read_numbers(self, share: float) -> _Reading:
        decimal, ambiguity = self._decimal_mark()
        other = "," if decimal == "." else "."
        rises = "△" in "".join(self.distinct) and self._conventions.triangle_rises
        numbers = [
            read_number(text, decimal, rises) or read_number(text, other, rises)
            for text in self.distinct
        ]
        units = Counter(number.unit for number in numbers if number)
        unit, factors = conversions(units)
        # "3D프린터", "2인용 소파": names that begin with a digit share no unit.
        wordy = not factors and not unit and len(units) > max(2, units.total() * 0.6)
        if share <= 0.5 or wordy:
            return _Reading("text", _in_one_unit(numbers, {}), ambiguity=ambiguity)
        currencies = sorted({CURRENCIES[name] for name in units if name in CURRENCIES})
        if len(currencies) > 1:
            ambiguity = f"column {self.name!r} mixes currencies: {', '.join(currencies)}"
        return _Reading("number", _in_one_unit(numbers, factors), unit, ambiguity)

    def _decimal_mark(self) -> tuple[str, str | None]:
        spread = self.distinct[:: 1 + len(self.distinct) // (20 * _SAMPLE)]
        proven = proven_decimal_marks(spread)
        if len(proven) == 1:
            return proven.pop(), None
        example = next(filter(_has_two_readings, spread), None)
        if example is None:
            return ".", None
        if mark := self._conventions.decimal_mark(example):
            return mark, None
        return ".", (
            f"the decimal mark of column {self.name!r} is ambiguous: the mark in {example!r} may "
            "group thousands or begin decimals; save the numbers without thousands separators"
        )

    def _read_dates(self, numeric: float) -> _Reading | None:
        known = self._conventions.hints.dates
        if numeric == 1 and not (known or _DATE_HEADER.search(self.name)):
            return None
        sample = "\n".join(self._sample)
        expected = _DATE_HEADER.search(self.name) or _WEEKDAY.search(sample)
        terse = bool(expected) and not _ONE_DECIMAL.search(sample)

        def read(text: str, order: str, terse: bool = terse) -> Date | None:
            return known.get(text) or read_date(text, order, terse)

        def in_any_order(text: str) -> Date | None:
            return read(text, "ymd") or read(text, "dmy") or read(text, "mdy")

        def with_month(text: str) -> int | None:
            date = in_any_order(text)
            return date.month if date else None

        # Years alone stay numbers, so that their differences are years.
        if self._share(with_month) == 0 or self._share(in_any_order) <= 0.5:
            return None
        settled = [known.get(text) or read_date(text, "", terse) for text in self.distinct]
        undecided = [t for t, date in zip(self.distinct, settled, strict=True) if date is None]
        readings = {order: {text: read(text, order) for text in undecided} for order in ORDERS}
        order, ambiguity = self._date_order(readings)
        dates = [date or readings[order][t] for t, date in zip(self.distinct, settled, strict=True)]
        # Among dates with years, one without cannot be placed.
        needs_year = any(date.year for date in dates if date)
        values = [d.ordinal if d and (d.year or not needs_year) else None for d in dates]
        return _Reading("date", values, ambiguity=ambiguity)

    def _date_order(self, readings: dict[str, dict[str, Date | None]]) -> tuple[str, str | None]:
        counts = {order: sum(map(bool, dates.values())) for order, dates in readings.items()}
        orders: Sequence[str] = [o for o in ORDERS if counts[o] == max(counts.values())]

        def disputed() -> str | None:
            texts = readings[orders[0]]
            return next((t for t in texts if len({readings[o][t] for o in orders}) > 1), None)

        if example := disputed():
            orders = self._conventions.date_orders(orders, example)
        if (example := disputed()) is None:
            return orders[0], None
        return orders[-1], (
            f"the date order of column {self.name!r} is ambiguous: {example!r} may be "
            f"{' or '.join(_ORDER_NAMES[o] for o in orders)}; write the dates as YYYY-MM-DD"
        )


def _has_two_readings(text: str) -> bool:
    if "," not in text and "." not in text:
        return False
    point, comma = read_number(text, "."), read_number(text, ",")
    return point is not None and comma is not None and point != comma


def _in_one_unit(numbers: list[Number | None], factors: dict[str, float]) -> list[float | None]:
    return [number.value * factors.get(number.unit, 1) if number else None for number in numbers]
