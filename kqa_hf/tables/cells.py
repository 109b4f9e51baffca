"""A Python value as the text of a cell."""

import datetime
import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any

import numpy as np

_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff]")


def cell_text(value: object) -> str:
    """Any value as a person would type it: `2020.0` is `2020`, and a missing value is blank."""
    if isinstance(value, str):
        return unicodedata.normalize("NFC", str(value))
    if isinstance(value, float | np.floating):
        if isinstance(value, float) and not value.is_integer():
            text = f"{value:.15g}"  # As spreadsheets do, so 0.1 + 0.2 shows as 0.3.
            if "e" not in text:
                return "" if text == "nan" else text
        return "" if value != value else np.format_float_positional(value + 0, trim="-")
    if isinstance(value, Decimal):
        return "" if value.is_nan() else f"{value:f}"
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[us]").item()
    # pandas' missing values, told by name so that pandas need not be imported.
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=None).isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, bytes):
        return cell_text(value.decode(errors="backslashreplace"))
    if isinstance(value, list | tuple | np.ndarray):
        return ", ".join(map(cell_text, value))
    if isinstance(value, Mapping):
        return cell_text(json.dumps(dict(value), ensure_ascii=False, default=cell_text))
    return cell_text(str(value))


def row_texts(row: Iterable[object]) -> list[str]:
    """`cell_text` of each cell, quickly where all are text already."""
    cells: list[Any] = list(row)
    if set(map(type, cells)) == {str} and unicodedata.is_normalized("NFC", "".join(cells)):
        return cells
    return list(map(cell_text, cells))


def tidy(text: str) -> str:
    """Text from a file as it reads: composed Hangul, single spaces, nothing invisible."""
    if not text.isprintable() or "  " in text:
        text = " ".join(_INVISIBLE.sub("", text).split())
    return unicodedata.normalize("NFC", text.strip())
