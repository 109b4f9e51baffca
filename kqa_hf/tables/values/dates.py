"""Dates in their usual spellings: `2024. 3. 2.`, `3월 2일(토)`, `2-Mar-24`, `2024년 1분기`."""

import datetime
import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.values.marks import bare_value
from kqa_hf.tables.values.times import CLOCK, clock_seconds

NO_YEAR = 4  # Stands in for a year that is not written; a leap year, so that 2월 29일 exists.
ORDERS = ("ymd", "dmy", "mdy")


class Date(NamedTuple):
    """A date, with None for each part that is not written."""

    year: int | None
    month: int | None = None
    day: int | None = None
    seconds: float = 0.0

    @property
    def ordinal(self) -> float:
        """Days as `datetime.date.toordinal` counts them, at the start of the period named."""
        start = datetime.date(self.year or NO_YEAR, self.month or 1, self.day or 1)
        return start.toordinal() + self.seconds / 86400


# English, German, French, Spanish, Italian and Dutch. Any unambiguous beginning also counts.
_MONTH_NAMES = [
    "january januar jänner janvier enero gennaio januari",
    "february februar février febrero febbraio februari",
    "march märz mrz mars marzo maart mrt",
    "april avril abril aprile",
    "may mai mayo maggio mei",
    "june juni juin junio giugno",
    "july juli juillet julio luglio",
    "august août agosto augustus",
    "september septembre septiembre settembre",
    "october oktober octobre octubre ottobre",
    "november novembre noviembre",
    "december dezember décembre diciembre dicembre",
]
MONTHS = {
    name[:length]: month
    for month, names in enumerate(_MONTH_NAMES, start=1)
    for name in names.split()
    for length in (3, 4, len(name))
    if name[:length] != "jui"
}
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_YEAR = r"(?P<y>\d{4}|'?\d\d)"
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th|er|\.)?"
_SPELLINGS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in [
        r"(?P<y>\d{4}) ?[-./] ?(?P<m>\d\d?) ?[-./] ?(?P<d>\d\d?)\.?",
        r"(?:(?P<y>\d{2,4}) ?[년年] ?)?(?P<m>\d\d?) ?[월月] ?(?P<d>\d\d?) ?[일日]",
        r"(?P<y>\d{2,4}) ?[년年.] ?(?P<m>\d\d?) ?[월月]",
        r"(?P<y>[12]\d{3}) ?(?:[-/]|\. |\.(?=\d\d?\.)) ?(?P<m>\d\d?)\.?",
        r"(?P<m>\d\d?)[-/](?P<y>[12]\d{3})",
        r"(?P<y>\d{3,4}) ?년도?",
        rf"{_DAY}[ /-]?(?:of |de )?{_NAME}(?:,?[ /-]?(?:de )?{_YEAR})?",
        rf"{_NAME} {_DAY}(?:(?:, ?| ){_YEAR})?",
        rf"{_NAME},?[ /-]{_YEAR}",
        rf"(?P<y>\d{{4}})[ /-]{_NAME}(?:[ /-]{_DAY})?",
        rf"{_YEAR}(?:년도?)?[ .-]{{0,2}}(?:q(?=\d$)|(?=\d(?:/4)? ?(?:분기|q)))"
        r"(?P<q>[1-4])(?:/4)? ?(?:분기|q)?",
        rf"(?:q(?=\d[ /'-])|(?=\dq))(?P<q>[1-4])q?[ /-]?{_YEAR}",
        rf"{_YEAR}(?:년도?)?[ .]{{0,2}}(?P<half>[상하])반기",
    ]
]
_DIGIT = re.compile(r"\d")
_THREE_PARTS = re.compile(r"(\d\d?) ?([-./]) ?(\d\d?) ?\2 ?(\d{4}|\d\d?)\.?")
# Spellings that are numbers or scores, unless the column is known to hold dates.
_TERSE = [
    re.compile(r"(?P<y>(?:19|20)\d\d)(?:(?P<m>\d\d)(?P<d>\d\d)?)?"),
    re.compile(r"(?P<y>(?:19|20)\d\d)\.(?P<m>\d\d?)"),
    re.compile(r"(?P<m>\d\d)\.(?P<y>(?:19|20)\d\d)"),
]
_TWO_PARTS = re.compile(r"(\d\d?) ?[-./] ?(\d\d?)\.?")
_TIME_OF_DAY = re.compile(rf"(?:T|,? ){CLOCK}(?: ?(?:Z|UTC|KST|[-+]\d\d:?\d\d))?$")
_WEEKDAY = re.compile(
    r" ?(?:\([^()]{1,9}\)|[월화수목금토일]요일)| [월화수목금토일]$"
    r"|^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|mo|di|mi|do|fr|sa|so|[a-z]+tag|mittwoch)\.?,? ",
    re.IGNORECASE,
)


def parse_date(text: str) -> float | None:
    """One whole cell as `Date.ordinal`, or None. `01/02/2024` is None: it has two readings."""
    readings = {date for order in ORDERS if (date := read_date(text, order))}
    if len(readings) > 1 and "." in text:
        readings = {date for order in ("ymd", "dmy") if (date := read_date(text, order))}
    return readings.pop().ordinal if len(readings) == 1 else None


def read_date(text: str, order: str = "ymd", terse: bool = False) -> Date | None:
    """The parts of one whole cell, with `order` (one of `ORDERS`) settling `01/02/03`.

    With no order such a cell is None. `terse` also admits `20240302`, `2024.03`, `2024` and `3/2`.
    """
    return _first_reading(text, [order] if order else [], terse)


def read_any_date(text: str, terse: bool = False) -> Date | None:
    """A cell under the first order that makes it a date."""
    return _first_reading(text, ORDERS, terse)


def _first_reading(text: str, orders: Sequence[str], terse: bool) -> Date | None:
    text, seconds = split_clock(text)
    text = bare_value(text)
    if not _DIGIT.search(text):
        return None
    if not _SPELLINGS[0].fullmatch(text):
        text = _WEEKDAY.sub("", text)
    for spelling in _SPELLINGS + _TERSE if terse else _SPELLINGS:
        if (match := spelling.fullmatch(text)) and (date := _date(match.groupdict(), seconds)):
            return date
    if match := _THREE_PARTS.fullmatch(text):
        readings = [dict(zip(order, match.group(1, 3, 4), strict=True)) for order in orders]
        readings = [parts for parts in readings if len(parts["y"]) > 1]
    elif terse and (match := _TWO_PARTS.fullmatch(text)):
        readings = [dict(zip(o.replace("y", ""), match.groups(), strict=True)) for o in orders]
    else:
        return None
    return next(filter(None, (_date(parts, seconds) for parts in readings)), None)


def calendar_of(ordinals: NDArray[np.float64]) -> NDArray[np.int64]:
    """Rows of years (0 if not written), months and days; all -1 where an ordinal is NaN."""
    days = (np.nan_to_num(ordinals).astype(np.int64) - int(Date(1970).ordinal)).astype("M8[D]")
    months = days.astype("M8[M]")
    years, month = np.divmod(months.astype(np.int64) + 12 * 1970, 12)
    parts = [years * (years != NO_YEAR), month + 1, (days - months).astype(np.int64) + 1]
    return np.where(np.isnan(ordinals), -1, parts)


def split_clock(text: str) -> tuple[str, float]:
    """A date's text less its time of day, and that time in seconds."""
    if (":" in text or "시" in text) and (clock := _TIME_OF_DAY.search(text)):
        return text[: clock.start()], clock_seconds(clock)
    return text, 0.0


def _date(parts: dict[str, str], seconds: float) -> Date | None:
    year, month, day = (int(parts[key].lstrip("'")) if parts.get(key) else None for key in "ymd")
    if year is not None and year < 100:
        year += 2000 if year < 50 else 1900
    if "name" in parts:
        month = MONTHS.get(parts["name"].lower(), 0)
    elif "q" in parts:
        month = 3 * int(parts["q"]) - 2
    elif "half" in parts:
        month = 1 if parts["half"] == "상" else 7
    try:
        datetime.date(year or NO_YEAR, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    return Date(year, month, day, seconds)
