"""Where a question's words recur in a table's cells.

Text is compared as symbols: a syllable, a number, or a piece of a Latin word. Spaces and
punctuation vanish, so particles, dropped spaces and another spelling of a date cost nothing.
Saved models were trained on these links, so a change here needs a new format version.
"""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.values.dates import MONTHS

LINK_FEATURES = 18
COVERAGE = 4  # the feature that holds the share of the cell that the question repeats

ORDINALS = ["첫", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열"]
_SYMBOL = re.compile(
    # A decimal is one symbol, or 2.9 would match 2월 9일. Dates such as 2019.7.1 stay in parts.
    r"(?<![\d.,])(?P<decimal>\d{1,3}\.\d*[1-9])0*(?!\.?\d)"
    r"|(?P<number>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:년도|[년월일]|\.0+(?!\d))?"
    rf"|(?P<counted>{'|'.join(ORDINALS)})(?= ?번째)"
    r"|(?P<latin>[A-Za-zÀ-ÖØ-öø-ɏＡ-Ｚａ-ｚ]+)"
    r"|[^\W_]"
)
_YEAR_RANGE = re.compile(r"(?<!\d)(\d{4})(?!\d).{0,12}?[~\-–—∼～]\s*(\d{4})(?!\d)")
_FIRST_SYLLABLE, _LAST_SYLLABLE = ord("가"), ord("힣")
# Symbols are code points; words and numbers are numbered above them.
_WORDS, _NUMBERS = 1 << 32, 1 << 40
# Sounds that spellings of a foreign name confuse: 캘리 and 켈리, 아틀랜타 and 애틀랜타.
_ALIKE_INITIALS = [0, 0, 2, 3, 3, 5, 6, 7, 7, 9, 9, 11, 12, 12, 12, 0, 3, 7, 18]
_ALIKE_VOWELS = [0, 0, 2, 2, 0, 0, 2, 2, 8, 9, 9, 9, 8, 13, 9, 9, 20, 13, 13, 20, 20]
_NEAR = 4
_EXACT, _LOOSE, _START, _END, _OPENS_WORD, _CLOSES_WORD = range(6)


@dataclass(frozen=True)
class Links:
    """One link for each symbol of the question and each cell that repeats it."""

    cells: NDArray[np.int64]  # positions in the cells that were given
    characters: NDArray[np.int64]  # where the symbol starts in the question
    features: NDArray[np.float32]  # (links, LINK_FEATURES): how long, whole and rare the match is
    coverage: NDArray[np.float32]  # for each cell, the share of it that the question repeats
    strength: NDArray[np.float32]  # for each link, an untrained guess at how much it says


def link(question: str, cells: Sequence[str], width: int) -> Links:
    """Link a question to a grid's cells, given row by row from the header."""
    rows, columns = np.divmod(np.arange(len(cells)), width)
    asked = _symbols(question)
    pieces = [_symbols(cell) for cell in cells]
    lengths = np.array([len(piece) for piece in pieces])
    told = np.concatenate(pieces)
    cell_of = np.repeat(np.arange(len(cells)), lengths)

    exact, loose = (_runs(asked, told, cell_of, key) for key in (_EXACT, _LOOSE))
    is_syllable = (told[:, _EXACT] >= _FIRST_SYLLABLE) & (told[:, _EXACT] <= _LAST_SYLLABLE)
    in_cell, in_question, size, first = exact
    # One syllable in common is chance, unless a word opens with it or a header holds it.
    exact = exact[
        :,
        (size > 1)
        | ~is_syllable[in_cell]
        | (asked[in_question, _OPENS_WORD] & told[in_cell, _OPENS_WORD]).astype(bool)
        | (rows[cell_of[in_cell]] == 0),
    ]
    loose = loose[:, loose[2] >= np.where(is_syllable[loose[0]], 3, 1)]
    runs = np.concatenate([exact, loose], axis=1)
    is_loose = np.arange(runs.shape[1]) >= exact.shape[1]

    covered = np.zeros(len(told))
    covered[loose[0]] = 0.7
    covered[exact[0]] = 1
    coverage = np.bincount(cell_of, covered, len(cells)) / np.maximum(lengths, 1)

    # Keep the best run through each pair of a cell and a symbol of the question.
    quality = runs[2] - 0.5 * is_loose
    pair = cell_of[runs[0]] * len(asked) + runs[1]
    order = np.lexsort((-quality, pair))
    best = order[np.unique(pair[order], return_index=True)[1]]
    (in_cell, in_question, size, first), is_loose = runs[:, best], is_loose[best]
    cell, quality = cell_of[in_cell], quality[best]
    first_asked = in_question - (in_cell - first)
    whole = size == lengths[cell]

    # A match says most when no other row has as good a one.
    quality = quality + 0.25 * whole
    by_row = np.zeros((len(asked), int(rows.max()) + 1))
    np.maximum.at(by_row, (in_question, rows[cell]), quality)
    in_header = rows[cell] == 0
    by_header = np.zeros((len(asked), width))
    by_header[in_question[in_header], cell[in_header]] = quality[in_header]
    rivals = np.where(
        in_header,
        (by_header[in_question] >= quality[:, None]).sum(axis=1),
        (by_row[in_question, 1:] >= quality[:, None]).sum(axis=1),
    )

    # A value belongs to the header that is named beside it: "결선에서 6표", "11일에 퇴임한".
    named = np.zeros((len(asked) + 2 * _NEAR, width))
    named[in_question[in_header] + _NEAR, cell[in_header]] = (np.minimum(size, 2) / rivals)[
        in_header
    ]
    before, after = (
        named[start[:, None] + np.arange(_NEAR), columns[cell, None]].max(axis=1) / 2
        for start in (first_asked, first_asked + size + _NEAR)
    )
    features = np.stack(
        [
            np.log(size),
            size > 1,
            size / lengths[cell],
            whole,
            coverage[cell],
            is_loose,
            asked[first_asked, _OPENS_WORD],
            asked[first_asked + size - 1, _CLOSES_WORD],
            told[first, _OPENS_WORD],
            told[first + size - 1, _CLOSES_WORD],
            asked[in_question, _EXACT] >= _NUMBERS,
            1 / rivals,
            quality / by_row[in_question].max(axis=1),
            in_header,
            before,
            after,
            5 / (5 + len(asked) - first_asked - size),
            np.zeros(len(cell)),
        ],
        axis=1,
    )
    strength = (0.3 + coverage[cell]) * np.minimum(size, 3) / rivals

    inside = _years_in_ranges(asked, cells)
    range_features = np.zeros((len(inside), LINK_FEATURES))
    range_features[:, -1] = 1
    return Links(
        cells=np.concatenate([cell, inside[:, 0]]),
        characters=asked[np.concatenate([in_question, inside[:, 1]]), _START],
        features=np.concatenate([features, range_features]).astype(np.float32),
        coverage=coverage.astype(np.float32),
        strength=np.concatenate([strength, np.ones(len(inside))]).astype(np.float32),
    )


def _runs(
    asked: NDArray[np.int64], told: NDArray[np.int64], cell_of: NDArray[np.int64], key: int
) -> NDArray[np.int64]:
    """For each pair of equal symbols: both places, and the size and start of their common run."""
    in_cell, in_question = np.nonzero(told[:, key, None] == asked[:, key])
    order = np.lexsort((in_cell, in_cell - in_question))
    in_cell, in_question = in_cell[order], in_question[order]
    opens = np.ones(len(order), bool)
    opens[1:] = (np.diff(in_cell) != 1) | (np.diff(in_question) != 1)
    opens[1:] |= np.diff(cell_of[in_cell]) != 0
    run = np.cumsum(opens) - 1
    return np.stack([in_cell, in_question, np.bincount(run)[run], in_cell[opens][run]])


def _years_in_ranges(asked: NDArray[np.int64], cells: Sequence[str]) -> NDArray[np.int64]:
    """Pairs of a cell such as "1993 ~ 1996" and a year of the question that lies inside it."""
    numbers = asked[:, _EXACT] - _NUMBERS
    years = np.flatnonzero((numbers >= 1000) & (numbers < 2200))
    ranges = [_YEAR_RANGE.search(cell) for cell in cells] if len(years) else []
    pairs = [
        (cell, year)
        for cell, found in enumerate(ranges)
        for year in years
        if found and int(found[1]) < numbers[year] < int(found[2])
    ]
    return np.array(pairs, np.int64).reshape(-1, 2)


@lru_cache(maxsize=1 << 14)
def _symbols(text: str) -> NDArray[np.int64]:
    """Return a row for each symbol: its exact and loose keys, its place, and its word bounds."""
    symbols: list[tuple[int, int, int, int, bool, bool]] = []
    for found in _SYMBOL.finditer(text):
        start, end = found.span()
        opens, closes = not text[start - 1 : start].isalnum(), not text[end : end + 1].isalnum()
        if found["decimal"]:
            key = _NUMBERS + _WORDS + zlib.crc32(found["decimal"].encode())
            symbols.append((key, key, start, end, opens, closes))
        elif found["number"] or found["counted"]:
            digits = found["number"] or str(ORDINALS.index(found["counted"]) + 1)
            number = int(digits.replace(",", "")[-17:])
            short = number % 100 if 1900 <= number < 2100 else number  # 24년 is 2024년
            symbols.append((_NUMBERS + number, _NUMBERS + short, start, end, opens, closes))
        elif month := MONTHS.get(found[0].lower()):
            symbols.append((_NUMBERS + month, _NUMBERS + month, start, end, opens, closes))
        elif found["latin"]:
            letters = unicodedata.normalize("NFKD", found["latin"]).casefold()
            word = "".join(letter for letter in letters if letter.isalpha())
            # A stem and an ending, so that "attend" still meets "attendance".
            stem, ending = word[:4], word[4:].removesuffix("s")
            key = _WORDS + zlib.crc32(stem.encode())
            symbols.append((key, key, start, end, True, not ending))
            if ending:
                key = _WORDS + zlib.crc32(b"-" + ending.encode())
                symbols.append((key, key, min(start + 4, end - 1), end, False, True))
        else:
            key = ord(unicodedata.normalize("NFKC", found[0]).casefold()[0])
            symbols.append((key, _alike(key), start, end, opens, closes))
    return np.array(symbols, np.int64).reshape(-1, 6)


def _alike(code: int) -> int:
    if not _FIRST_SYLLABLE <= code <= _LAST_SYLLABLE:
        return code
    initial, vowel = divmod((code - _FIRST_SYLLABLE) // 28, 21)
    return _FIRST_SYLLABLE + (_ALIKE_INITIALS[initial] * 21 + _ALIKE_VOWELS[vowel]) * 28
