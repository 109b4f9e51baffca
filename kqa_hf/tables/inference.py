"""Whether a column holds numbers, dates or times, and how it spells them."""

import re
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from kqa_hf.tables.conventions import Conventions, proven_decimal_marks
from kqa_hf.tables.values import Date, parse_time, read_date, read_number
from kqa_hf.tables.values.dates import MONTHS, ORDERS, read_any_date, split_clock
from kqa_hf.tables.values.marks import is_missing
from kqa_hf.tables.values.numbers import CURRENCIES, read_any_number
from kqa_hf.tables.values.units import conversions

Kind = Literal["text", "number", "date", "time"]

# 전일, 당월, `Year to date` and `Jobs created` head figures, not dates. So may `Registered`.
_DATE_HEADER = re.compile(
    r"날짜|일자|일시|[년연]월|기한|기간|시점|시기|(?![전금당익명])[가-힣][일월]$|^월$"
    r"|(?i:(?<!\bto[ -])dat(?:e|um)\b|\bdob\b|^month$|^monat$|^period$|fecha"
    r"|^(?:(?:last|first|date)[ _-]?)?(?:joined|hired|created|updated|modified|edited|expires)$"
    r"|^last[ _-]?(?:login|seen)$|^date[ _-]of|^\w+(?:ed[ _-]?(?:at|on)|[ _](?:since|until))$"
    r"|^(?:\w+[ _-])?(?:deadline|birthday|expiry|expiration|timestamp)$)"
)
_WEEKDAY = re.compile(r"\d ?\([월화수목금토일]\)")
_ONE_DECIMAL = re.compile(r"\d\d?\.\d")
# A spreadsheet's dates from 1968 to 2064, once they have lost their format.
_SERIAL = re.compile(r"(?:2[5-9]|[345]\d)\d{3}(?:\.\d+)?")
_SERIAL_ZERO = Date(1899, 12, 30).ordinal
_DIGIT = re.compile(r"\d")
_ORDER_NAMES = {"ymd": "year first", "dmy": "day first", "mdy": "month first"}
_SAMPLED_CELLS = 200
_SEARCHED_CELLS = 2000  # For proof of the decimal mark.


class Reading(NamedTuple):
    kind: Kind
    values: Sequence[float | None]  # One for each distinct text.
    unit: str = ""
    ambiguity: str | None = None
    factors: Sequence[float] = ()  # From each distinct text's unit to `unit`, if units are mixed.


class _Sample(Counter[str]):
    """Filled cells from all along a column."""

    def share(self, read: Callable[[str], object]) -> float:
        return sum([count for text, count in self.items() if read(text) is not None]) / self.total()

    def exceeds(self, read: Callable[[str], object], share: float) -> bool:
        """Whether more than this share can be read. It stops as soon as too many have failed."""
        left = self.total()
        needed = share * left
        for text, count in self.items():
            if read(text) is None and (left := left - count) <= needed:
                return False
        return True


def read_column(
    name: str, texts: Sequence[str], distinct: list[str], conventions: Conventions
) -> Reading:
    """A column is of the kind that more than half of its filled cells are."""
    filled = [text for text in _spread(texts, _SEARCHED_CELLS) if not is_missing(text)]
    # In a long column that is nearly all blank, the spread may miss every filled cell.
    sample = _Sample(_spread(filled or [text for text in distinct if not is_missing(text)]))
    if sample and all(map(_month, sample)):
        return Reading("date", list(map(_month, distinct)))
    if not _DIGIT.search("".join(sample)):
        return Reading("text", [None] * len(distinct))
    dated = bool(_DATE_HEADER.search(name))
    if dated and all(map(_serial, sample)):
        return Reading("date", list(map(_serial, distinct)))
    numeric = sample.share(read_any_number)
    # 20240302, 2024.03 and 3/2 are dates only where dates are expected.
    terse = dated or any(map(_WEEKDAY.search, sample))
    terse = terse and not any(map(_ONE_DECIMAL.fullmatch, sample))
    known = conventions.hints.dates

    def date_of(text: str) -> Date | None:
        return known.get(text) or read_any_date(text, terse)

    are_dates = (numeric < 1 or terse or known) and sample.exceeds(date_of, 0.5)
    # Years alone stay numbers, so that their differences are years.
    if are_dates and any(date.month for date in map(date_of, sample) if date):
        return _read_dates(name, distinct, terse, conventions)
    if numeric < 1 and sample.exceeds(parse_time, max(numeric, 0.5)):
        return Reading("time", list(map(parse_time, distinct)), "s")
    if numeric == 0:
        return Reading("text", [None] * len(distinct))
    return _read_numbers(name, distinct, numeric, conventions)


def _spread(texts: Sequence[str], size: int = _SAMPLED_CELLS) -> Sequence[str]:
    return texts[:: 1 + len(texts) // size]


def _month(text: str) -> float | None:
    month = MONTHS.get(text.lower().rstrip("."))
    return Date(None, month).ordinal if month else None


def _serial(text: str) -> float | None:
    return float(text) + _SERIAL_ZERO if _SERIAL.fullmatch(text) else None


def _read_numbers(name: str, texts: list[str], share: float, conventions: Conventions) -> Reading:
    decimal, ambiguity = _decimal_mark(name, _spread(texts, _SEARCHED_CELLS), conventions)
    other = "," if decimal == "." else "."
    if any(text.startswith("(") for text in texts) and not conventions.brackets_negate:
        texts = [text[1:].removesuffix(")") if text.startswith("(") else text for text in texts]
    rises = "△" in "".join(texts) and conventions.triangle_rises
    values: list[float | None] = []
    spelled: list[str | None] = []
    for text in texts:  # Not a list of `Number`s: the garbage collector would keep rescanning it.
        number = read_number(text, decimal, rises) or read_number(text, other, rises)
        values.append(number.value if number else None)
        spelled.append(sys.intern(number.unit) if number else None)
    units = Counter(unit for unit in spelled if unit is not None)
    unit, factors = conversions(units)
    # "3D프린터", "2인용 소파": names that begin with a digit share no unit.
    wordy = not factors and not unit and len(units) > max(2, units.total() * 0.6)
    if share <= 0.5 or wordy:
        return Reading("text", values, ambiguity=ambiguity)
    currencies = sorted({CURRENCIES[sign] for sign in units if sign in CURRENCIES})
    if len(currencies) > 1:
        ambiguity = f"column {name!r} mixes currencies: {', '.join(currencies)}"
    if not factors:
        return Reading("number", values, unit, ambiguity)
    scales = [factors.get(own or "", 1) for own in spelled]
    values = [value and value * scale for value, scale in zip(values, scales, strict=True)]
    return Reading("number", values, unit, ambiguity, scales)


def _decimal_mark(
    name: str, texts: Sequence[str], conventions: Conventions
) -> tuple[str, str | None]:
    """The column's decimal mark, and the message to give if that is only a guess."""
    proven = proven_decimal_marks(texts)
    if len(proven) == 1:
        return proven.pop(), None
    example = next(filter(_has_two_readings, texts), None)
    if mark := "." if example is None else conventions.decimal_mark(example):
        return mark, None
    return ".", (
        f"the decimal mark of column {name!r} is ambiguous: the mark in {example!r} may "
        "group thousands or begin decimals; save the numbers without thousands separators"
    )


def _has_two_readings(text: str) -> bool:
    if "," not in text and "." not in text:
        return False
    point, comma = read_number(text, "."), read_number(text, ",")
    return point is not None and comma is not None and point != comma


def _read_dates(name: str, texts: list[str], terse: bool, conventions: Conventions) -> Reading:
    known = conventions.hints.dates
    # A log has far fewer days than moments, so each day is read once.
    moments = [(text, 0.0) if text in known else split_clock(text) for text in texts]
    days = {day: known.get(day) or read_date(day, "", terse) for day in dict(moments)}
    undecided = [day for day, date in days.items() if date is None]
    readings = {order: {day: read_date(day, order, terse) for day in undecided} for order in ORDERS}
    order, ambiguity = _date_order(name, readings, conventions)
    dates = {day: date for day, date in (days | readings[order]).items() if date}
    # Among dates with years, one without cannot be placed.
    needs_year = any(date.year for date in dates.values())
    starts = {day: date.ordinal for day, date in dates.items() if date.year or not needs_year}
    values = [starts[day] + seconds / 86400 if day in starts else None for day, seconds in moments]
    return Reading("date", values, ambiguity=ambiguity)


def _date_order(
    name: str, readings: dict[str, dict[str, Date | None]], conventions: Conventions
) -> tuple[str, str | None]:
    """The order that reads most cells, and the message to give if another reads as many."""
    counts = {order: sum(map(bool, dates.values())) for order, dates in readings.items()}
    orders: Sequence[str] = [order for order in ORDERS if counts[order] == max(counts.values())]

    def disputed() -> str | None:
        texts = readings[orders[0]]
        return next((t for t in texts if len({readings[o][t] for o in orders}) > 1), None)

    if example := disputed():
        orders = conventions.date_orders(orders, example)
    if (example := disputed()) is None:
        return orders[0], None
    return orders[-1], (
        f"the date order of column {name!r} is ambiguous: {example!r} may be "
        f"{' or '.join(_ORDER_NAMES[order] for order in orders)}; write the dates as YYYY-MM-DD"
    )
