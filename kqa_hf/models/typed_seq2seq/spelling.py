"""Mend a mistyped word, when one slip of the keys separates it from known words."""

from collections.abc import Iterator, Mapping

_LONGEST_WORD = 24
# A short word is one slip from too many others, unless the slip is a dropped letter.
_SHORTEST_WITH_ANY_SLIP = 5


class Speller:
    def __init__(self, vocabulary: Mapping[str, int]) -> None:
        self._ids = {word: index for word, index in vocabulary.items() if word.isalpha()}
        self._by_dropped_letter: dict[str, list[int]] = {}
        self._by_gap: dict[tuple[str, str], list[int]] = {}
        for word, index in self._ids.items():
            for before, after in _gaps(word):
                self._by_dropped_letter.setdefault(before + after, []).append(index)
                self._by_gap.setdefault((before, after), []).append(index)

    def mend(self, word: str) -> list[int]:
        """The ids of what was probably meant: one word, two that ran together, or none.

        Of several candidates the lowest id wins, as a vocabulary lists common words first.
        """
        if not word.isalpha() or not 2 <= len(word) <= _LONGEST_WORD:
            return []
        if near := list(self._one_slip_away(word)):
            return [min(near)]
        halves = [(word[:cut], word[cut:]) for cut in range(1, len(word))]
        pairs = [[self._ids[a], self._ids[b]] for a, b in halves if {a, b} <= self._ids.keys()]
        return min(pairs, key=max, default=[])

    def _one_slip_away(self, word: str) -> Iterator[int]:
        yield from self._by_dropped_letter.get(word, ())
        for before, after in _gaps(word):
            slips = [before + after[:1] + word[len(before)] + after[1:]]
            if len(word) >= _SHORTEST_WITH_ANY_SLIP:
                slips.append(before + after)
                yield from self._by_gap.get((before, after), ())
            yield from (self._ids[slip] for slip in slips if slip in self._ids)


def _gaps(word: str) -> Iterator[tuple[str, str]]:
    """What is left on each side when one letter is taken out."""
    return ((word[:index], word[index + 1 :]) for index in range(len(word)))
