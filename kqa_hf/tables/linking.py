"""Where a question's symbols recur in a table's cells.

Saved models were trained on these links, so a change here needs a new format version.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.symbols import NUMBERS, Symbols, is_syllable, symbols_of

Integers = NDArray[np.int64]

LINK_FEATURES = 18
COVERAGE = 4  # the feature that holds the share of the cell that the question repeats

_YEAR_RANGE = re.compile(r"(?<!\d)(\d{4})(?!\d).{0,12}?[~\-–—∼～]\s*(\d{4})(?!\d)")
_NEAR = 4


@dataclass(frozen=True)
class Links:
    """One link for each symbol of the question and each cell that repeats it."""

    cells: Integers  # positions in the cells that were given
    characters: Integers  # where the symbol starts in the question
    features: NDArray[np.float32]  # (links, LINK_FEATURES): how long, whole and rare the match is
    coverage: NDArray[np.float32]  # for each cell, the share of it that the question repeats
    strength: NDArray[np.float32]  # for each link, an untrained guess at how much it says


def link(question: str, cells: Sequence[str], width: int) -> Links:
    """Link a question to a grid's cells, given row by row from the header."""
    symbols = symbols_of([question, *cells])
    lengths = np.bincount(symbols.texts, minlength=len(cells) + 1)
    asked, lengths = int(lengths[0]), lengths[1:]
    in_cell, in_question, size, first, is_loose = _matches(symbols, asked, width)

    covered = np.zeros(len(symbols.texts))
    covered[in_cell] = 0.7
    covered[in_cell[is_loose == 0]] = 1
    coverage = np.bincount(symbols.texts, covered, len(cells) + 1)[1:] / np.maximum(lengths, 1)

    # Keep the best run through each pair of a cell and a symbol of the question.
    cell, quality = symbols.texts[in_cell] - 1, size - 0.5 * is_loose
    pair = cell * asked + in_question
    order = np.lexsort((-quality, pair))
    best = order[_changes(pair[order])]
    in_cell, in_question, size, first = in_cell[best], in_question[best], size[best], first[best]
    cell, first_asked = cell[best], in_question - (in_cell - first)
    after_asked, share = first_asked + size, size / lengths[cell]
    quality = quality[best] + 0.25 * (share == 1)
    rivals, greatest = _rivals(in_question, cell, quality, len(cells) // width, width)

    # A value belongs to the header that is named beside it: "결선에서 6표", "11일에 퇴임한".
    in_header = cell < width
    named = np.zeros((asked + 2 * _NEAR, width))
    naming = np.minimum(size, 2) / rivals / 2
    named[in_question[in_header] + _NEAR, cell[in_header]] = naming[in_header]
    beside = np.array([first_asked, after_asked + _NEAR]) + np.arange(_NEAR)[:, None, None]
    before, after = named[beside, cell % width].max(axis=0)

    range_cells, range_years = _years_in_ranges(symbols.exact[:asked], cells)
    features = np.zeros((LINK_FEATURES, len(cell) + len(range_cells)), np.float32)
    features[-1, len(cell) :] = 1
    features[:-1, : len(cell)] = [
        np.log(size),
        size > 1,
        share,
        share == 1,
        coverage[cell],
        is_loose[best],
        symbols.opens_word[first_asked],
        symbols.closes_word[after_asked - 1],
        symbols.opens_word[first],
        symbols.closes_word[first + size - 1],
        symbols.exact[in_question] >= NUMBERS,
        1 / rivals,
        quality / greatest,
        in_header,
        before,
        after,
        5 / (5 + asked - after_asked),
    ]
    strength = np.ones(features.shape[1], np.float32)
    strength[: len(cell)] = (0.3 + coverage[cell]) * np.minimum(size, 3) / rivals
    return Links(
        cells=np.concatenate([cell, range_cells]),
        characters=symbols.starts[np.concatenate([in_question, range_years])],
        features=features.T,
        coverage=coverage.astype(np.float32),
        strength=strength,
    )


def _matches(symbols: Symbols, asked: int, width: int) -> Integers:
    """A column for each pair of like symbols, exact pairs first.

    Its rows: the cell's symbol, the question's, the size of their common run, the cell's symbol
    that opens that run, and whether the run is loose.
    """
    in_cell, in_question = (symbols.loose[asked:, None] == symbols.loose[:asked]).nonzero()
    order = (in_cell - in_question).argsort(kind="stable")
    in_cell, in_question = in_cell[order] + asked, in_question[order]
    is_exact = symbols.exact[in_cell] == symbols.exact[in_question]
    is_loose = np.array([0, 1]).repeat([int(np.count_nonzero(is_exact)), len(order)])
    in_cell = np.concatenate([in_cell[is_exact], in_cell])
    in_question = np.concatenate([in_question[is_exact], in_question])

    steps, text = np.arange(len(in_cell)), symbols.texts[in_cell]
    opens = (
        _changes(in_cell - steps) | _changes(in_question - steps) | _changes(2 * text + is_loose)
    )
    run = opens.cumsum() - 1
    size = np.bincount(run)[run]
    # One syllable in common is chance, unless a word opens with it or a header holds it.
    is_telling = symbols.opens_word[in_cell] & symbols.opens_word[in_question] | (text <= width)
    least = np.where(is_loose, 3, 2 - is_telling) * is_syllable(symbols.exact[in_cell])
    return np.array([in_cell, in_question, size, in_cell[opens][run], is_loose])[:, size >= least]


def _changes(values: Integers) -> NDArray[np.bool_]:
    """True at the first value, and at each that differs from the one before."""
    changes = np.empty(len(values), bool)
    changes[:1], changes[1:] = True, values[1:] != values[:-1]
    return changes


def _rivals(
    symbol: Integers, cell: Integers, quality: NDArray[np.float64], height: int, width: int
) -> tuple[Integers, NDArray[np.float64]]:
    """How many rows, or for a header how many headers, match as well; and the best match."""
    in_header = cell < width
    # The places that compete: each header, then each row of the body.
    best = np.zeros((symbol.max(initial=0) + 1, width + height - 1))
    np.maximum.at(best, (symbol, np.where(in_header, cell, width - 1 + cell // width)), quality)
    best = best[symbol]
    competes = (np.arange(best.shape[1]) < width) == in_header[:, None]
    return ((best >= quality[:, None]) & competes).sum(axis=1), best.max(axis=1)


def _years_in_ranges(keys: Integers, cells: Sequence[str]) -> Integers:
    """Cells such as "1993 ~ 1996", and the question's symbols that are years inside them."""
    years = [(at, year) for at, year in enumerate((keys - NUMBERS).tolist()) if 1000 <= year < 2200]
    pairs = [
        (cell, at)
        for cell, found in enumerate(map(_YEAR_RANGE.search, cells if years else ()))
        if found
        for at, year in years
        if int(found[1]) < year < int(found[2])
    ]
    return np.array(pairs, np.int64).reshape(-1, 2).T
