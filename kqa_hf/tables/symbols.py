"""Text as the symbols that `linking` compares: a syllable, a number, or a piece of a Latin word.

Spaces and punctuation vanish, so particles, dropped spaces and another spelling of a date cost
nothing. Saved models were trained on these symbols, so a change needs a new format version.
"""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.values.dates import MONTHS

ORDINALS = ["첫", "두", "세", "네", "다섯", "여섯", "일곱", "여덟", "아홉", "열"]
# A letter's key is its code point; words and numbers are numbered above them.
_WORDS, NUMBERS = 1 << 32, 1 << 40

_NOT_A_SYLLABLE = re.compile(
    rf"(?=[^\W_가-힣]|[{''.join(word[0] for word in ORDINALS)}])(?:"  # Only saves time.
    # A decimal is one symbol, or 2.9 would match 2월 9일. Dates such as 2019.7.1 stay in parts.
    r"(?<![\d.,])(?P<decimal>\d{1,3}\.\d*[1-9])0*(?!\.?\d)"
    r"|(?P<number>\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:년도|[년월일]|\.0+(?!\d))?"
    rf"|(?P<counted>{'|'.join(ORDINALS)})(?= ?번째)"
    r"|(?P<latin>[A-Za-zÀ-ÖØ-öø-ɏＡ-Ｚａ-ｚ]+)"
    r"|(?P<letter>[^\W_가-힣]))"
)
_FIRST_SYLLABLE, _LAST_SYLLABLE = ord("가"), ord("힣")
# Sounds that spellings of a foreign name confuse: 캘리 and 켈리, 아틀랜타 and 애틀랜타.
_ALIKE_INITIALS = np.array([0, 0, 2, 3, 3, 5, 6, 7, 7, 9, 9, 11, 12, 12, 12, 0, 3, 7, 18])
_ALIKE_VOWELS = np.array([0, 0, 2, 2, 0, 0, 2, 2, 8, 9, 9, 9, 8, 13, 9, 9, 20, 13, 13, 20, 20])
_ALIKE = _FIRST_SYLLABLE + 28 * (21 * _ALIKE_INITIALS[:, None] + _ALIKE_VOWELS).repeat(28)


class Symbols(NamedTuple):
    """The symbols of several texts, in order, as one array for each trait."""

    texts: NDArray[np.int64]  # which text it is in
    starts: NDArray[np.int64]  # where, in the texts as `code_points` joins them
    exact: NDArray[np.int64]
    loose: NDArray[np.int64]  # the same for two that may stand for each other: 24년 and 2024년
    opens_word: NDArray[np.bool_]
    closes_word: NDArray[np.bool_]


def code_points(texts: Sequence[str]) -> tuple[NDArray[np.uint32], list[int]]:
    """The characters of the texts, with a zero after each text, and where each text starts."""
    joined = "\0".join([*texts, ""]).encode("utf-32-le", "surrogatepass")
    starts = accumulate([len(text) + 1 for text in texts[:-1]], initial=0)
    return np.frombuffer(joined, "<u4"), list(starts)


def is_syllable(codes: NDArray[np.integer]) -> NDArray[np.bool_]:
    return (codes >= _FIRST_SYLLABLE) & (codes <= _LAST_SYLLABLE)


def symbols_of(texts: Sequence[str]) -> Symbols:
    codes, text_starts = code_points(texts)
    # A column for each character, with the traits of the symbol that starts there, if any.
    traits = np.empty((4, len(codes)), np.int64)
    traits[0] = codes * is_syllable(codes)
    traits[1] = _ALIKE.take(traits[0] - _FIRST_SYLLABLE, mode="clip")
    is_gap = ~np.strings.isalnum(codes.view("<U1"))
    traits[2, 0], traits[2, 1:], traits[3, :-1] = True, is_gap[:-1], is_gap[1:]

    others, within = _other_symbols("\0".join(texts))
    traits[0, within] = 0
    traits[:, others[0]] = others[1:]
    (starts,) = traits[0].nonzero()
    exact, loose, opens, closes = traits[:, starts]
    owners = np.array(text_starts).searchsorted(starts, side="right") - 1
    return Symbols(owners, starts, exact, loose, opens > 0, closes > 0)


def _other_symbols(text: str) -> tuple[NDArray[np.int64], list[int]]:
    """The start and traits of all but lone syllables, and the characters that these take up."""
    symbols: list[int] = []
    within: list[int] = []
    for found in _NOT_A_SYLLABLE.finditer(text):
        start, end = found.span()
        kind = found.lastgroup or ""
        exact, loose, ending = _keys(kind, found[kind])
        if kind == "latin" and exact < NUMBERS:
            symbols += (start, exact, loose, True, not ending)
            symbols += (min(start + 4, end - 1), ending, ending, False, True) if ending else ()
        else:
            opens, closes = not text[start - 1 : start].isalnum(), not text[end : end + 1].isalnum()
            symbols += (start, exact, loose, opens, closes)
            within += range(max(start, end - 2), end)
    return np.array(symbols, np.int64).reshape(-1, 5).T, within


@lru_cache(maxsize=1 << 14)
def _keys(kind: str, text: str) -> tuple[int, int, int]:
    """The exact and the loose key, and that of a Latin word's ending or else 0."""
    if kind in ("number", "counted"):
        number = ORDINALS.index(text) + 1 if kind == "counted" else int(text.replace(",", "")[-17:])
        return NUMBERS + number, NUMBERS + (number % 100 if 1900 <= number < 2100 else number), 0
    ending = ""
    if kind == "decimal":
        key = NUMBERS + _word_key(text)
    elif kind == "letter":
        key = ord(unicodedata.normalize("NFKC", text).casefold()[0])
    elif month := MONTHS.get(text.lower()):
        key = NUMBERS + month
    else:
        word = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text).casefold()))
        # A stem and an ending, so that "attend" still meets "attendance".
        key, ending = _word_key(word[:4]), word[4:].removesuffix("s")
    return key, key, _word_key(f"-{ending}") if ending else 0


def _word_key(text: str) -> int:
    return _WORDS + zlib.crc32(text.encode())
