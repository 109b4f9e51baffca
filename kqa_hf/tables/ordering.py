"""The order that each column puts a table's rows in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.table import Table

_DATE = re.compile(
    r"(?<![\d,])(\d{4})(?![\d,])(?:\s*[년./-]\s*(\d\d?)(?!\d)(?:\s*[월./-]\s*(\d\d?))?)?"
)
_DAY = re.compile(r"(\d\d?)월\s*(\d\d?)")
_DATE_OR_DAY = re.compile(f"{_DATE.pattern}|{_DAY.pattern}")
_NUMBER = re.compile(r"\D{0,4}?(-?\d[\d,]*(?:\.\d+)?)")
_SAMPLE = 24


@dataclass(frozen=True)
class Ordering:
    """Arrays of (rows, columns). Totals and cells with no value have rank 0 and place 0."""

    ranks: NDArray[np.int32]  # from 1 for the least; equal values share a rank
    places: NDArray[np.int32]  # ranks with ties broken the way the column runs
    trends: NDArray[np.float32]  # for each column, from -1 (always falls) to 1 (always rises)
    dated: NDArray[np.bool_]  # for each column, whether it holds dates or years


def order_rows(table: Table) -> Ordering:
    """Rank every row by every column that holds numbers or dates."""
    shape = (len(table), len(table.header))
    ranks, places = np.zeros(shape, np.int32), np.zeros(shape, np.int32)
    trends, dated = np.zeros(shape[1], np.float32), np.zeros(shape[1], bool)
    is_item = np.ones(shape[0], bool)
    is_item[table.total_rows] = False
    for index in range(shape[1]):
        values, dated[index] = column_values(table, index)
        (known,) = (is_item & ~np.isnan(values)).nonzero()
        if not len(known):
            continue
        values = values[known]
        rises = int(np.count_nonzero(values[1:] > values[:-1]))
        falls = int(np.count_nonzero(values[1:] < values[:-1]))
        trends[index] = (rises - falls) / max(rises + falls, 1)
        # Of two films of one year, in a list that runs forward in time, the lower is the later.
        order = np.lexsort((known if rises >= falls else -known, values))
        rows, values = known[order], values[order]
        places[rows, index] = np.arange(1, len(rows) + 1)
        ranks[rows[0], index] = 1
        ranks[rows[1:], index] = 1 + (values[1:] != values[:-1]).cumsum()
    return Ordering(ranks, places, trends, dated)


def column_values(table: Table, index: int) -> tuple[NDArray[np.float64], bool]:
    """A column's values; of text such as "1993년 2월 ~ 현재" or "제3화", those it opens with."""
    column = table.columns[index]
    sample = list(filter(None, column.texts[:_SAMPLE]))

    def mostly(pattern: re.Pattern[str]) -> bool:
        return sum(map(bool, map(pattern.match, sample))) > len(sample) / 2

    dated = mostly(_DATE_OR_DAY)
    if column.kind == "number" or (column.kind == "date" and not np.isnan(column.values).any()):
        return column.values, dated or column.kind == "date"
    if not dated and not mostly(_NUMBER):
        return column.values, column.kind == "date"
    texts = column.texts
    return np.array(_opening_dates(texts) if dated else _opening_numbers(texts), float), dated


def _opening_numbers(texts: Sequence[str]) -> list[float]:
    found = map(_NUMBER.match, texts)
    return [float(number[1].replace(",", "")) if number else np.nan for number in found]


def _opening_dates(texts: Sequence[str]) -> list[float]:
    dates: list[float] = []
    year = 0
    for text in texts:
        if day := _DAY.match(text):  # Lists of episodes give the year once.
            dates.append(year * 10000 + int(day[1]) * 100 + int(day[2]))
        elif date := _DATE.search(text):
            year = int(date[1])
            dates.append(year * 10000 + int(date[2] or 0) * 100 + int(date[3] or 0))
        else:
            dates.append(np.nan)
    return dates
