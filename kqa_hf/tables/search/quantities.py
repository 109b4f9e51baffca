"""The numbers and dates that a question names, however it spells them.

A search keeps every reading, in any spelling that a cell may have. A program needs one reading of
what people say, which `languages.table.quantities` gives.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kqa_hf.tables.values import Date, parse_number, read_date
from kqa_hf.tables.values.dates import MONTHS, ORDERS
from kqa_hf.tables.values.numbers import AMOUNT

_AMOUNT = re.compile(rf"(?<![A-Za-z\d])(?:{AMOUNT})")
_DATE_TOKEN = re.compile(r"\d+|[A-Za-zÀ-ÿ]+|[년월일]|분기|[상하]반기")
_MOST_DATE_TOKENS = 6
_MONTH = re.compile(r"(1[0-2]|0?[1-9]) ?월")
_YEAR = re.compile(r"((?:19|20)\d\d) ?년?")


class Amount(NamedTuple):
    start: int
    stop: int
    value: float


class Period(NamedTuple):
    """A day, or `months` months. `dates` has each reading, as `3/4` has two."""

    start: int
    stop: int
    dates: frozenset[Date]
    months: int


def amounts(question: str) -> Iterator[Amount]:
    for match in _AMOUNT.finditer(question):
        text = match[0].rstrip()
        if (value := parse_number(text)) is not None:
            yield Amount(match.start(), match.start() + len(text), value)


def periods(question: str) -> Iterator[Period]:
    """The longest date that begins at each place."""
    tokens = list(_DATE_TOKEN.finditer(question))
    reached = 0
    for index, first in enumerate(tokens):
        opens = first[0].isdigit() or first[0].lower() in MONTHS or first[0] in "Qq"
        if first.start() < reached or not opens:
            continue
        for last in reversed(tokens[index : index + _MOST_DATE_TOKENS]):
            text = question[first.start() : last.end()]
            if dates := _readings(text):
                months = 6 if "반기" in text else 3 if re.search(r"분기|[Qq]", text) else 1
                yield Period(first.start(), last.end(), dates, months)
                reached = last.end()
                break


def _readings(text: str) -> frozenset[Date]:
    if match := _MONTH.fullmatch(text):
        return frozenset([Date(None, int(match[1]))])
    if match := _YEAR.fullmatch(text):
        return frozenset([Date(int(match[1]))])
    if text.lower() in MONTHS:  # In lower case, "may" and "march" are verbs.
        return frozenset([Date(None, MONTHS[text.lower()])] if text[0].isupper() else [])
    terse = not re.fullmatch(r"\d\d?\.\d\d?", text)
    return frozenset(filter(None, (read_date(text, order, terse) for order in ORDERS)))
