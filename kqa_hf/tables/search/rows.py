"""The rows of one table that a question names."""

import math
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.columns import Column
from kqa_hf.tables.search.phrases import Fit, Mention, PhraseIndex, covered_weight
from kqa_hf.tables.search.quantities import Period, amounts, periods
from kqa_hf.tables.values.dates import calendar_of

_FIT_WEIGHTS = {Fit.PART: 0.35, Fit.WORD: 0.7, Fit.WHOLE: 1.0}
# Added to a term's rarity, so that two common conditions outweigh one stray rare word.
_CONDITION_WEIGHT = 4.0
_PARTICLE = re.compile(r"(?:에서|으로|까지|부터|[은는이가을를의에와과로도만]){0,2}(?!\w)")


class _Condition(NamedTuple):
    start: int
    stop: int
    rows: NDArray[np.bool_]
    weight: float
    firm: bool  # The question surely means it, so it narrows the rows that tie.


class RowIndex:
    """Cells are found by their text, and numbers and dates by their value."""

    def __init__(self, columns: Sequence[Column]):
        self._size = len(columns[0].texts) if columns else 0
        self._header = "\n".join(column.name.replace(" ", "").lower() for column in columns)
        texts = [_indexed_texts(column) for column in columns]
        self._firsts = np.cumsum([0, *map(len, texts)])
        self._phrases = PhraseIndex([text for listed in texts for text in listed])
        self._codes = [column.codes for column in columns]
        self._numbers = [
            (column.unit, np.abs(column.values))
            for column in columns
            if column.kind in ("number", "text") and not np.isnan(column.values).all()
        ]
        self._calendars = [calendar_of(each.values) for each in columns if each.kind == "date"]

    def search(self, question: str, limit: int) -> list[int]:
        conditions = self._conditions(question)
        weights = [condition.rows * np.float32(self._weight(condition)) for condition in conditions]
        scores = covered_weight([c[:2] for c in conditions], weights, self._size)
        matched = np.flatnonzero(scores)
        return matched[np.argsort(-scores[matched], kind="stable")[: max(limit, 0)]].tolist()

    def best_rows(self, question: str) -> list[int]:
        firm = [condition for condition in self._conditions(question) if condition.firm]
        weights = [condition.rows.astype(np.float32) for condition in firm]
        covered = covered_weight([condition[:2] for condition in firm], weights, self._size)
        return np.flatnonzero(covered == covered.max(initial=0)).tolist()

    def _weight(self, condition: _Condition) -> float:
        """A character's share of the condition's weight, which grows slowly with its length."""
        rarity = math.log(self._size / np.count_nonzero(condition.rows))
        length = condition.stop - condition.start
        return condition.weight * (_CONDITION_WEIGHT + rarity) / math.sqrt(length)

    def _conditions(self, question: str) -> list[_Condition]:
        found = [self._worded_condition(question, m) for m in self._phrases.mentions(question)]
        found += self._dated_conditions(question)
        found = [condition for condition in found if condition.rows.any()]
        # The 1 of 솔내1동 and the 7 of 7월 3일 are no quantities.
        taken = [(c.start, c.stop) for c in found if c.firm]
        for condition in self._counted_conditions(question):
            span = condition[:2]
            if not any(a <= span[0] and span[1] <= b and (a, b) != span for a, b in taken):
                found.append(condition)
        return found

    def _worded_condition(self, question: str, mention: Mention) -> _Condition:
        start, stop, fit, texts = mention
        rows = np.zeros(self._size, dtype=np.bool_)
        mentioned = np.zeros(self._firsts[-1], dtype=np.bool_)
        mentioned[texts] = True
        for codes, column in zip(self._codes, np.split(mentioned, self._firsts[1:-1]), strict=True):
            if column.any():
                rows |= column[codes]
        names_column = question[start:stop].replace(" ", "").lower() in self._header
        opens_word = not question[start - 1 : start].isalnum()
        own_word = opens_word and _PARTICLE.match(question, stop) is not None
        if fit is Fit.WHOLE:
            firm = own_word or stop - start > 1
        else:
            firm = not names_column and (own_word or (fit is Fit.WORD and opens_word))
        return _Condition(start, stop, rows, _FIT_WEIGHTS[fit] * (1 if firm else 0.5), firm)

    def _dated_conditions(self, question: str) -> Iterator[_Condition]:
        for period in periods(question) if self._calendars else ():
            rows = np.logical_or.reduce([_within(days, period) for days in self._calendars])
            yield _Condition(period.start, period.stop, rows, 1.0, firm=True)

    def _counted_conditions(self, question: str) -> Iterator[_Condition]:
        for start, stop, value in amounts(question):
            rows = np.zeros(self._size, dtype=np.bool_)
            for unit, values in self._numbers:
                equal = values == value
                rows |= equal
                if unit and question[stop:].lstrip().startswith(unit) and equal.any():
                    yield _Condition(
                        start, question.index(unit, stop) + len(unit), equal, 1.0, True
                    )
            if rows.any():
                # The 1 of "1월 매출" may only name a column.
                in_header = re.match(r"[\d,.]*[^\W\d]?", question[start:])
                firm = in_header is None or in_header[0].lower() not in self._header
                yield _Condition(start, stop, rows, 0.8 if firm else 0.3, firm)


def _indexed_texts(column: Column) -> list[str]:
    """A column's distinct texts, with those that are better found by value left blank."""
    if column.kind in ("text", "time"):
        return column.distinct
    unread = {column.texts[row] for row in column.unreadable_rows}
    return [text if text in unread else "" for text in column.distinct] if unread else []


def _within(calendar: NDArray[np.int64], period: Period) -> NDArray[np.bool_]:
    years, months, days = calendar
    found = np.zeros(len(years), dtype=np.bool_)
    for year, month, day, _ in period.dates:
        rows = np.ones_like(found)
        if year:
            rows &= (years == year) | ((years == 0) & bool(month))
        if month:
            rows &= (months >= month) & (months < month + period.months)
        if day:
            rows &= days == day
        found |= rows
    return found
