"""WikiTableQuestions' rules for whether a list of items is the right answer."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from kqa_hf.tables.values import parse_number, read_date

DateParts = tuple[int | None, int | None, int | None]

_TOLERANCE = 1e-6
_PLAIN_PUNCTUATION = str.maketrans("‘’`“”‐‑‒–—−", "'''\"\"------")
# A footnote, a citation or a remark in brackets, unless it is the whole item.
_TRAILING_NOTE = re.compile(r"(?:(?<=.)\[[^\]]*\]|^\[\d+\]|[•♦†‡*#+]|(?<=.) \([^)]*\))$")
_QUOTED = re.compile(r'^"([^"]*)"$')
_BARE_NUMBER = re.compile(r"[-+]?(?:(?:\d+|\d{1,3}(?:,\d{3})+)\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_NUMERIC_DATE = re.compile(r"(\d{3,4}|xx|xxxx)-(0?[1-9]|1[0-2]|xx)-(0?[1-9]|[12]\d|3[01]|xx)")


def denotation_match(prediction: Sequence[str | None] | None, reference: Sequence[str]) -> bool:
    """Tell whether the prediction has the reference's items and no more, in any order.

    None is always wrong. Items are equal as normalised text, as numbers or as dates.
    """
    if prediction is None or None in prediction:
        return False
    predicted, expected = _distinct(map(str, prediction)), _distinct(reference)
    return len(predicted) == len(expected) and all(
        any(_item_match(item, target) for item in predicted) for target in expected
    )


def normalize_item(text: str) -> str:
    """Drop accents, trailing notes, enclosing quotes, a final full stop, case and extra spaces."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) != "Mn")
    text = " ".join("".join(letters).translate(_PLAIN_PUNCTUATION).split())
    while (shorter := _QUOTED.sub(r"\1", _TRAILING_NOTE.sub("", text).strip()).strip()) != text:
        text = shorter
    return unicodedata.normalize("NFC", text.removesuffix(".").lower().strip())


def _distinct(items: Iterable[str]) -> list[str]:
    values = {}
    for item in items:
        value = _bare_value(item)
        values[normalize_item(item) if value is None else value] = item
    return list(values.values())


def _item_match(item: str, target: str) -> bool:
    if normalize_item(item) == normalize_item(target):
        return True
    # Only the target is read freely: "5" answers "5 km", but "5 kg" does not.
    value, wanted = _bare_value(item), _target_value(target)
    if isinstance(value, float) and isinstance(wanted, float):
        return value == wanted or abs(value - wanted) < _TOLERANCE
    return value is not None and value == wanted


def _bare_value(text: str) -> float | DateParts | None:
    """Read a plain number, or a date as `yyyy-mm-dd` with `xx` for a part that is unknown."""
    text = text.strip().lower()
    if _BARE_NUMBER.fullmatch(text):
        return float(text.replace(",", ""))
    if date := _NUMERIC_DATE.fullmatch(text):
        year, month, day = (None if "x" in part else int(part) for part in date.groups())
        return _date_value(year, month, day)
    return None


def _target_value(text: str) -> float | DateParts | None:
    """Stand in for the values that the official scorer takes from CoreNLP's tags."""
    if (value := _bare_value(text)) is not None:
        return value
    if date := read_date(text, order=""):
        return _date_value(date.year, date.month, date.day)
    return parse_number(text)


def _date_value(year: int | None, month: int | None, day: int | None) -> float | DateParts | None:
    if month is None and day is None:
        return None if year is None else float(year)
    return year, month, day
