"""The number that a workbook stores behind a cell's rounded text, in the unit of that text."""

import math
from decimal import Decimal

from kqa_hf.tables.cells import tidy
from kqa_hf.tables.readers.number_formats import format_number
from kqa_hf.tables.values import parse_time, read_number
from kqa_hf.tables.values.marks import is_missing

_DIGITS = 15  # As many as a spreadsheet keeps.


def stored_number(value: float, code: str, text: str) -> float | None:
    """0.12345 shown as `12.3%` is 12.345. None if the format makes something else of the number."""
    shown = read_number(text, triangle_rises=True)
    if shown is None and not is_missing(text):
        return None
    if shown is None or not shown.value:
        return _scaled(value, _power_of_small(value, code))
    if not value:
        return None
    number = _scaled(abs(value), _power(value, shown.value))
    last_place = int(Decimal(repr(shown.value)).normalize().as_tuple().exponent)
    if abs(number - abs(shown.value)) > 10**last_place:
        return None  # The format has digits of its own, as `"20"00` has.
    # A format may write `▼` before any number. Its brackets are only ornament.
    return -number if value < 0 or (shown.value < 0 and "(" not in text) else number


def stored_seconds(days: float, text: str) -> float | None:
    """A time with the seconds that `h:mm` hides. None if the text reads as no such time."""
    if read_number(text) or (shown := parse_time(text)) is None:
        return None
    hidden = math.remainder(days * 86400 - shown, 86400)
    return round(shown + hidden, 3) if abs(hidden) < 60 else None


def _scaled(value: float, power: int) -> float:
    return float(Decimal(f"{value:.{_DIGITS}g}").scaleb(power))


def _power(value: float, shown: float) -> int:
    """By which power of ten a format scales. Rounding at most doubles, so it cannot mislead."""
    return round(math.log10(abs(shown)) - math.log10(abs(value)))


def _power_of_small(value: float, code: str) -> int:
    """A number that shows as zero is scaled as the nearest larger one that does not."""
    for power in range(1, 2 * _DIGITS) if 0 < abs(value) < 10**_DIGITS else ():
        larger = value * 10**power
        if (shown := read_number(tidy(format_number(larger, code)))) and shown.value:
            return _power(larger, shown.value)
    return 0
