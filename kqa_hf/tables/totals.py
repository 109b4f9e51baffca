"""Rows that sum up other rows, and so must stay out of sums and extremes."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.columns import Column
from kqa_hf.tables.values.marks import is_missing

_KOREAN = "총 ?합 ?계|합 ?계|총 ?계|누 ?계|총 ?합|合 ?計|總 ?計"
_EUROPEAN = (
    "(?:grand )?total(?:s|e|es|t| général)?|sum|summ[ae]|(?:gesamt|end)(?:summe|ergebnis)?"
    "|insgesamt|totaal|razem|celkem"
)
_SUBTOTAL = "소 ?계|小 ?計|(?:sub[- ]?|sous-)totaa?l|zwischensumme"
_AVERAGE = r"평 ?균|average|mean|avg\.?|durchschnitt|mittelwert|moyenne|promedio"


def _label(words: str) -> re.Pattern[str]:
    return re.compile(rf"\W*(?:{words})(?: ?\([^()]*\))?\W*", re.IGNORECASE)


_GRAND = _label(f"{_KOREAN}|{_EUROPEAN}")
# These name a total wherever they stand.
_CERTAIN = _label(
    rf"{_KOREAN}|계|計|grand total|.*합계|.+ (?:{_KOREAN}|계)"
    rf"|(?:.*\W)?(?:{_SUBTOTAL})|(?:{_SUBTOTAL}) .+"
)
# These do at a table's edge; elsewhere Total may be the company, and 전체 an age rating.
_AT_EDGE = _label(
    rf"{_EUROPEAN}|전 ?체|전 ?국|overall|(?:\S+ |전체|총|반)?(?:{_AVERAGE})|(?:{_KOREAN}) ?\S*"
)
# These do when the figures add up; the second kind also begins and ends many other words.
_LIKELY = _label(
    rf"전 ?[체국]|.+ (?:전체|요약|ergebnis)|.*[총소중월일] ?계|(?:{_KOREAN}).+"
    rf"|(?:{_EUROPEAN})\b.*|.+\b(?:{_EUROPEAN})"
)
_POSSIBLE = _label(r"전 ?[체국].*|총(?![무장괄회학]).*|.*계|all(?: .+)?|world|연간")
# These do when they repeat other rows' extremes; Max is also a name.
_HIGHEST = _label(r"최[고대][점값치]?|max(?:imum|\.)?|highest")
_LOWEST = _label(r"최[저소][점값치]?|min(?:imum|\.)?|lowest")
# A part of every word above, to pass over most text quickly.
_HINT = re.compile(
    "[계計총체국균약간최]|tot|sum|gesamt|erg|end|all|world|razem|celkem|av|mean|mit|moy|dur|prom"
    "|max|min|est"
)
_LONGEST_LABEL = 40
_CHECKED_CELLS = 20_000_000


def is_grand_total_label(text: str) -> bool:
    return _matches(text, _GRAND)


def is_total_label(text: str) -> bool:
    """Whether a row's label or a header is a word for a total."""
    return _matches(text, _GRAND, _CERTAIN)


def may_be_total_label(text: str) -> bool:
    return _matches(text, _CERTAIN, _AT_EDGE, _LIKELY, _POSSIBLE, _HIGHEST, _LOWEST)


def _matches(text: str, *patterns: re.Pattern[str]) -> bool:
    if len(text) > _LONGEST_LABEL or not _HINT.search(text.lower()):
        return False
    return any(pattern.fullmatch(text) for pattern in patterns)


def find_total_rows(columns: Sequence[Column]) -> list[int]:
    """Rows labelled as totals, and rows with a likely label or none whose figures add up."""
    figures = [column.values for column in columns if column.kind in ("number", "time")]
    if not columns or len(columns[0].texts) < 2:
        return []
    if not figures:
        return [row for row, text in enumerate(columns[0].texts) if _matches(text, _CERTAIN)]
    labels = _likely_labels(columns)
    if not labels and columns[0].texts[-1]:
        return []
    numbers = np.stack(figures, axis=1)
    totals = np.zeros(len(numbers), dtype=np.bool_)
    totals[[row for row, label in labels.items() if _CERTAIN.fullmatch(label)]] = True
    if not columns[0].texts[-1]:
        labels.setdefault(len(numbers) - 1, "")
    doubtful = [
        row for row in sorted(labels) if not totals[row] and _is_unnamed(columns, row, labels[row])
    ]
    if len(doubtful) * numbers.size > _CHECKED_CELLS:  # So many are a category, not totals.
        doubtful = [doubtful[0], doubtful[-1]]
    uses = Counter(labels.values())
    # Twice, since a grand total adds up only once its subtotals are known.
    for row in doubtful + doubtful[::-1]:
        label = labels[row]
        at_edge = totals[:row].all() or totals[row + 1 :].all()
        if at_edge and uses[label] == 1 and _AT_EDGE.fullmatch(label):
            totals[row] = True
        elif _matches(label, _HIGHEST, _LOWEST):
            totals[row] = at_edge and _repeats_extremes(numbers, row, _matches(label, _HIGHEST))
        elif not totals[row]:
            totals[row] = _adds_up(numbers, row, totals, likely=bool(_LIKELY.fullmatch(label)))
    return [] if totals.all() else np.flatnonzero(totals).tolist()


def _likely_labels(columns: Sequence[Column]) -> dict[int, str]:
    """The rows that have a word for a total to the left of the last figures, with that word."""
    last = max(index for index, column in enumerate(columns) if column.kind in ("number", "time"))
    labels: dict[int, str] = {}
    for column in columns[: last + 1] if columns[0].kind == "text" else columns:
        texts = column.distinct
        if column.kind != "text":
            texts = [column.texts[row] for row in column.unreadable_rows]
        if not _HINT.search("\n".join(texts).lower()):
            continue
        if likely := set(filter(may_be_total_label, texts)):
            for row, text in enumerate(column.texts):
                if text in likely and (row not in labels or _CERTAIN.fullmatch(text)):
                    labels[row] = text
    return labels


def _is_unnamed(columns: Sequence[Column], row: int, label: str) -> bool:
    """Whether a row lacks the words that would make it one more item.

    A total may have its group's name before its label, and a remark after the figures.
    """
    texts = [column.texts[row] for column in columns]
    first = texts.index(label)
    if is_grand_total_label(label) and first == 0 and row == len(columns[0].texts) - 1:
        return True
    worded = [i for i, column in enumerate(columns) if column.kind in ("text", "date")]
    named = [i for i in worded if not is_missing(texts[i]) and not may_be_total_label(texts[i])]
    remarks = [i for i in named if i == len(columns) - 1 and columns[i].missing.any()]
    return all(
        index in remarks or (index < first and len(columns[index].distinct) < len(columns[0].texts))
        for index in named
    )


def _repeats_extremes(numbers: NDArray[np.float64], row: int, highest: bool) -> bool:
    stated = ~np.isnan(numbers[row])
    if row < 2 or not stated.any():
        return False
    extremes = (np.fmax if highest else np.fmin).reduce(numbers[:row, stated])
    return bool((extremes == numbers[row, stated]).all())


def _adds_up(
    numbers: NDArray[np.float64], row: int, totals: NDArray[np.bool_], likely: bool
) -> bool:
    """Whether the row's figures are sums of all other rows, or of a run of rows next to it."""
    figures = np.nan_to_num(numbers)
    stated = figures[row] != 0
    others = ~totals
    others[row] = False
    marks = np.flatnonzero(totals)
    start = marks[marks < row].max(initial=-1) + 1
    stop = marks[marks > row].min(initial=len(totals))
    runs = figures[start:row][::-1], figures[row + 1 : stop]
    for parts in (figures[others], *runs):
        terms = np.count_nonzero(parts, axis=0)
        # Published figures are rounded, and rates beside them do not add up.
        equal = stated & (terms > 1) & np.isclose(parts.sum(axis=0), figures[row], rtol=1e-3)
        if 3 * equal.sum() >= stated.sum() and terms[equal].sum() >= (2 if likely else 3):
            return True
    # Part of a run could match one figure by chance, but hardly all of several.
    return stated.sum() > 1 and any(
        (np.isclose(run.cumsum(axis=0), figures[row], rtol=1e-9) | ~stated)[1:].all(axis=1).any()
        for run in runs
    )
