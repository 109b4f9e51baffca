"""Text folded into symbols: syllables, numbers and Latin words, with no spaces, case or accents.

A folded text is its symbols joined, numbers and words each between spaces. So one folded text is
inside another exactly when its symbols are, and particles and dropped spaces cost nothing.
"""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

_LATIN = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿＡ-Ｚａ-ｚ"
_NUMBER = r"\d{1,3}(?:,\d{3})+(?!\d)|\d+"
SYMBOL = re.compile(rf"{_NUMBER}|[{_LATIN}]+|[^\W_]|[+%]")
_WORD = re.compile(rf"({_NUMBER}|[a-z]+)")
_ACCENT = re.compile("[\u0300-\u036f]")
_IGNORED = re.compile(r"[^\w\x00\x01+%]|_")
_PLURAL = re.compile("(?<=[a-z]{2}[a-rt-z])s\1")
_LEADING_ZEROS = re.compile("\1" + r"0+(?=\d)")
_BRACKETED = re.compile(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]")
_PARTICLES = re.compile(
    r"(?:에서|에게|한테|으로|까지|부터|보다|이랑|하고|이나|이고|이면서|[은는이가을를의에와과로도만랑나인중들님씨별]"
    r"){0,3}(?![가-힣])"
)


class Symbol(NamedTuple):
    folded: str
    start: int
    stop: int


def fold_all(texts: list[str]) -> list[str]:
    """`fold` of each text, in a few passes over all of them together."""
    joined = "\0".join(text.replace("\0", " ") for text in texts).replace("\1", " ").lower()
    if not joined.isascii():
        joined = _ACCENT.sub("", unicodedata.normalize("NFKD", joined))
        joined = unicodedata.normalize("NFC", joined).lower()
    joined = _IGNORED.sub("", "\1".join(_WORD.split(joined)))
    joined = _LEADING_ZEROS.sub("\1", _PLURAL.sub("\1", joined.replace("ies\1", "y\1")))
    return joined.replace("\1", " ").split("\0") if texts else []


@lru_cache(maxsize=1 << 15)
def fold(text: str) -> str:
    return fold_all([text])[0]


def symbols(text: str) -> list[Symbol]:
    found = (Symbol(fold(match[0]), *match.span()) for match in SYMBOL.finditer(text))
    return [symbol for symbol in found if symbol.folded]


def size(folded: str) -> int:
    """How many symbols a folded text has."""
    pieces = folded.split(" ")
    return len(pieces) // 2 + sum(map(len, pieces[::2]))


def without_brackets(text: str) -> str:
    """A name less its unit or remark: `매출(만원)` is `매출`."""
    return _BRACKETED.sub("", text)


def opens_word(text: str, start: int) -> bool:
    return not (start and _is_syllable(text[start - 1]) and _is_syllable(text[start]))


def closes_word(text: str, stop: int) -> bool:
    """Whether only particles lie between `stop` and the end of the word."""
    return not _is_syllable(text[stop - 1]) or _PARTICLES.match(text, stop) is not None


def is_korean(text: str) -> bool:
    return any(map(_is_syllable, text))


def _is_syllable(character: str) -> bool:
    return "가" <= character <= "힣"
