"""Which of many texts repeat which stretches of a question.

Texts are compared without spaces, punctuation, case or accents, and a stretch may end anywhere in
a Korean word, so particles and dropped spaces need no word list.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_END, _GAP, _DIGIT, _LETTER, _SYLLABLE = range(5)
_LONGEST_QUESTION = 500
_SHORTEST_STEM = 4  # "visitor" finds "visitors", but "the" does not find "theatre".


class Fit(IntEnum):
    """How much of a text a stretch of the question is."""

    PART = 0
    WORD = 1
    WHOLE = 2


class Mention(NamedTuple):
    """The characters `start` to `stop` of the question, and the texts that repeat them."""

    start: int
    stop: int
    fit: Fit
    texts: NDArray[np.int32]


@lru_cache(maxsize=2**16)
def _fold(code: int) -> tuple[int, int]:
    """A character's plain form, and its class."""
    character = chr(code)
    if code < 0x1100 or 0x1E00 <= code < 0x1F00 or 0xFF00 <= code < 0xFF5F:
        character = unicodedata.normalize("NFKD", character.lower())[0]
    if not character.isalnum():
        return 0, _GAP if code else _END
    kind = _DIGIT if character.isdigit() else _LETTER if ord(character) < 0x1100 else _SYLLABLE
    return ord(character), kind


class _Folded:
    """Texts as one array of plain characters, each text followed by a zero."""

    def __init__(self, texts: Sequence[str]):
        joined = "".join(text.replace("\0", " ") + "\0" for text in texts)
        raw = np.frombuffer(joined.encode("utf-32-le", "replace"), dtype=np.uint32)
        present = np.zeros(int(raw.max(initial=0)) + 1, dtype=np.bool_)
        present[raw] = True
        plain, classes = np.zeros(len(present), np.uint32), np.zeros(len(present), np.uint8)
        for code in np.flatnonzero(present).tolist():
            plain[code], classes[code] = _fold(code)
        kinds = classes[raw]
        self.kept = kinds != _GAP
        self.codes = plain[raw[self.kept]]
        self.kinds = kinds[self.kept]
        self.opens_word = (kinds != np.roll(kinds, 1))[self.kept] | (self.kinds == _END)


class PhraseIndex:
    """Sorted pairs of characters find where a match may begin; arrays then extend them all."""

    def __init__(self, texts: Sequence[str]):
        folded = _Folded(texts)
        self._codes, self._opens_word = folded.codes, folded.opens_word
        self._ends = np.flatnonzero(folded.codes == 0)
        begins = np.flatnonzero(
            (folded.opens_word | (folded.kinds == _SYLLABLE)) & (folded.codes > 0)
        )
        self._keys = _key(self._codes[begins], self._codes[begins + 1]) | begins.astype(np.uint64)
        self._keys.sort()

    def mentions(self, question: str) -> Iterator[Mention]:
        asked = _Folded([question[:_LONGEST_QUESTION]])
        offsets = np.flatnonzero(asked.kept).tolist()
        for start in range(len(offsets) - 1):
            if asked.opens_word[start] or asked.kinds[start] == _SYLLABLE:
                for stop, fit, places in self._matches(asked, start):
                    texts = np.searchsorted(self._ends, places).astype(np.int32)
                    yield Mention(offsets[start], offsets[stop - 1] + 1, fit, texts)

    def _places(self, first: int, second: int) -> NDArray[np.int64]:
        key = _key(np.array([first], np.uint32), np.array([second], np.uint32))[0]
        low, high = np.searchsorted(self._keys, [key, key | np.uint64(0xFFFFFFFF)])
        places = (self._keys[low:high] & np.uint64(0xFFFFFFFF)).astype(np.int64)
        return places[(self._codes[places] == first) & (self._codes[places + 1] == second)]

    def _matches(self, asked: _Folded, start: int) -> Iterator[tuple[int, Fit, NDArray[np.int64]]]:
        codes, first = self._codes, int(asked.codes[start])
        if asked.opens_word[start] and _may_end(asked, start, start + 1):
            places = self._places(first, 0)
            if len(places := places[codes[places - 1] == 0]):
                alone = (
                    asked.opens_word[start + 1]
                    or asked.opens_word[min(start + 2, len(asked.codes) - 1)]
                )
                yield start + 1, Fit.WHOLE if alone else Fit.PART, places
        stop = start + 2
        places = self._places(first, int(asked.codes[start + 1]))
        if not asked.opens_word[start]:  # The rest were found from the syllable before.
            places = places[codes[places - 1] != asked.codes[start - 1]]
        while len(places) and stop < len(asked.codes):
            after = places + (stop - start)
            goes_on = (codes[after] == asked.codes[stop]) & (codes[after] > 0)
            if _may_end(asked, start, stop):
                words = self._opens_word[places] & self._opens_word[after]
                wholes = (codes[places - 1] == 0) & (codes[after] == 0)
                kind = asked.kinds[stop - 1]
                in_part = kind == _SYLLABLE or (kind == _LETTER and stop - start >= _SHORTEST_STEM)
                if wholes.any():
                    yield stop, Fit.WHOLE, places[wholes]
                if (words & ~wholes).any():
                    yield stop, Fit.WORD, places[words]
                if in_part and (~goes_on & ~words).any():
                    yield stop, Fit.PART, places
            places, stop = places[goes_on], stop + 1


def _may_end(asked: _Folded, start: int, stop: int) -> bool:
    """Never inside a number, and inside a Latin word only after its stem."""
    if asked.opens_word[stop] or asked.kinds[stop - 1] == _SYLLABLE:
        return True
    stem = asked.opens_word[max(stop - _SHORTEST_STEM + 1, 0) : stop]
    return bool(
        asked.kinds[stop - 1] == _LETTER and stop - start >= _SHORTEST_STEM and not stem.any()
    )


def _key(first: NDArray[np.uint32], second: NDArray[np.uint32]) -> NDArray[np.uint64]:
    """A pair of characters in the upper half of a word, whose lower half is left for its place."""
    return ((first << np.uint32(16)) ^ second).astype(np.uint64) << np.uint64(32)


def covered_weight(
    spans: Sequence[tuple[int, int]], weights: Sequence[NDArray[np.float32]], size: int
) -> NDArray[np.float32]:
    """For each of `size` candidates, the sum over the question's characters of the best weight
    among the spans that cover the character, so that no word counts twice."""
    total = np.zeros(size, dtype=np.float32)
    edges = sorted({edge for span in spans for edge in span})
    for left, right in zip(edges, edges[1:], strict=False):
        best = np.zeros(size, dtype=np.float32)
        for (start, stop), weight in zip(spans, weights, strict=True):
            if start <= left < stop:
                np.maximum(best, weight, out=best)
        total += best * (right - left)
    return total
