"""Rows that sum up other rows, and so must stay out of sums and extremes."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.columns import Column
from kqa_hf.tables.values.marks import is_missing

_KOREAN = "총 ?합 ?계|합 ?계|총 ?계|소 ?계|중 ?계|누 ?계|총 ?합|合 ?計|總 ?計|小 ?計"
_EUROPEAN = (
    "(?:grand |sub[- ]?|sous-)?total(?:s|e|es)?|sum|summe|(?:gesamt|zwischen|end)summe|gesamt"
    "|insgesamt|gesamtergebnis|total général|totaal|subtotaal|totalt|summa|razem|celkem"
)
_AVERAGE = "평 ?균|average|mean|avg\\.?|durchschnitt|mittelwert|moyenne|promedio"
_REMARK = r"(?: ?\([^()]*\))?"
# These words name a total wherever they stand.
_CERTAIN = re.compile(
    rf"\W*(?:{_KOREAN}|{_EUROPEAN}|계|計|\S.* (?:{_KOREAN}|계|sub-?total)|.+소계){_REMARK}\W*", re.I
)
# These may also be a name or a category ("Total Recall", "전체" as an age rating).
_POSSIBLE = re.compile(
    rf"\W*(?:전 ?체.*|전 ?국|총.*|.*계|.+ (?:전체|요약|ergebnis)|all(?: .+)?|overall|world|연간"
    rf"|(?:{_KOREAN}).+|(?:{_EUROPEAN})\b.+|.+\b(?:{_EUROPEAN})|(?:.+ )?(?:{_AVERAGE})){_REMARK}\W*",
    re.I,
)
_AVERAGED = re.compile(_AVERAGE, re.I)
_HINT = re.compile(
    r"[계計총합체국균약간]|tot|sum|gesamt|ergebnis|all|world|razem|celkem|av|me|mit|moy|dur", re.I
)
_LONGEST_LABEL = 40
_MOST_DOUBTFUL_ROWS = 500


def is_total_label(text: str) -> bool:
    """Whether a label or a header is a word for a total."""
    return len(text) <= _LONGEST_LABEL and _CERTAIN.fullmatch(text) is not None


def find_total_rows(columns: Sequence[Column]) -> list[int]:
    """Rows labelled as totals, and rows with a likely label whose figures do add up."""
    figures = [column.values for column in columns if column.kind in ("number", "time")]
    if not figures or len(figures[0]) < 2:
        return []
    numbers = np.stack(figures, axis=1)
    has_figure = ~np.isnan(numbers).all(axis=1)
    certain, possible = _labelled_rows(columns)
    totals = certain & has_figure
    if all(is_missing(column.texts[-1]) for column in columns if column.kind in ("text", "date")):
        possible[-1] |= not columns[0].texts[-1].strip()
    doubtful = np.flatnonzero(possible & has_figure & ~totals).tolist()
    # So many likely labels are a category; of those only the outermost may still be totals.
    if len(doubtful) * len(numbers) > _MOST_DOUBTFUL_ROWS * 10_000:
        doubtful = [doubtful[0], doubtful[-1]]
    for row in doubtful * 2:  # A grand total adds up only once its subtotals are known.
        if not totals[row]:
            totals[row] = _adds_up(numbers, row, totals) or _is_summary(columns, row, totals)
    return np.flatnonzero(totals).tolist()


def _labelled_rows(columns: Sequence[Column]) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    certain = np.zeros(len(columns[0].texts), dtype=np.bool_)
    possible = certain.copy()
    for column in columns:
        hinted = [i for i, text in enumerate(column.distinct) if _HINT.search(text)]
        hinted = [i for i in hinted if len(column.distinct[i]) <= _LONGEST_LABEL]
        for rows, pattern in [(certain, _CERTAIN), (possible, _POSSIBLE)]:
            if codes := [i for i in hinted if pattern.fullmatch(column.distinct[i])]:
                rows |= np.isin(column.codes, codes)
        if column is not columns[0] and column.kind == "number" and not header_like(column):
            break  # Labels stand left of the figures; further right, "합계" is a remark.
    return certain, possible


def header_like(column: Column) -> bool:
    return bool(np.isnan(column.values).any())


def _adds_up(numbers: NDArray[np.float64], row: int, totals: NDArray[np.bool_]) -> bool:
    """Whether most of the row's figures are sums of all other rows, or of the run beside it."""
    others = ~totals
    others[row] = False
    marks = np.flatnonzero(totals)
    start, stop = (
        marks[marks < row].max(initial=-1) + 1,
        marks[marks > row].min(initial=len(totals)),
    )
    stated = ~np.isnan(numbers[row]) & (numbers[row] != 0)
    for parts in (numbers[others], numbers[start:row], numbers[row + 1 : stop]):
        several = (np.nan_to_num(parts) != 0).sum(axis=0) >= 2
        agree = several & np.isclose(np.nansum(parts, axis=0), numbers[row], rtol=2e-3, atol=0)
        if agree.any() and 3 * agree.sum() >= stated.sum():
            return True
    return False


def _is_summary(columns: Sequence[Column], row: int, totals: NDArray[np.bool_]) -> bool:
    """Whether the row is an average, or the whole, with no name of its own and at an edge."""
    labels = {
        c.texts[row] for c in columns if np.isnan(c.values[row]) and not is_missing(c.texts[row])
    }
    if len(labels) != 1:
        return False
    label = labels.pop().replace(" ", "")
    at_edge = row == 0 or totals[row + 1 :].all() or totals[row - 1]
    once = all(
        column.texts.count(column.texts[row]) == 1
        for column in columns
        if column.texts[row].replace(" ", "") == label
    )
    return bool(_AVERAGED.search(label) or label in ("전체", "전국")) and bool(at_edge) and once
