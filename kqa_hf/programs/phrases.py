"""Abstract examples: a sentence and its programs, with slots that phrases fill on both sides.

A phrasebook lists what each kind of slot can become, as words and as code::

    COLOR:
        blue => blue
        3* (dark|black) => black
    THING:
        [small] {COLOR} (item|block) => {COLOR} all_items

`{COLOR}` is a slot, and `{COLOR_1}` and `{COLOR_2}` are two slots that get different phrases.
Among the words, `(a|b)` is a choice and `[a]` is optional. `3*` makes a phrase three times as
likely. A phrase with no `=>` has the code of its slots, in order.
"""

from __future__ import annotations

import functools
import itertools
import random
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from kqa_hf.programs.errors import LanguageError

_SLOT = re.compile(r"\{([A-Z][A-Z0-9_]*)\}")
_CHOICE = re.compile(r"\(([^()\[\]]*)\)|\[([^()\[\]]*)\]")
_LINE = re.compile(r"(?:(\d+(?:\.\d+)?)\*)?(.*?)(?:=>(.*))?")
_MAX_DEPTH = 40
_TRIES_TO_DIFFER = 8


class Phrase(NamedTuple):
    words: str
    code: str


class Phrasebook:
    """Fills the slots of abstract examples with phrases, which may have slots of their own."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._phrases: dict[str, list[Phrase]] = {}
        weights: dict[str, list[float]] = {}
        kind = None
        for number, line in enumerate(map(str.strip, text.splitlines()), 1):
            if not line or line.startswith("#"):
                continue
            if re.fullmatch(r"[A-Z][A-Z0-9_]*:", line):
                kind = line[:-1]
                continue
            if kind is None:
                raise LanguageError(f"line {number} of the phrasebook needs a 'KIND:' line above")
            weight, phrase = _read_line(line, number)
            self._phrases.setdefault(kind, []).append(phrase)
            weights.setdefault(kind, []).append(weight)
        self._totals = {kind: list(itertools.accumulate(each)) for kind, each in weights.items()}
        for phrase in itertools.chain(*self._phrases.values()):
            for slot in _SLOT.findall(phrase.words + phrase.code):
                self._kind(slot)

    def examples(self, kind: str, count: int) -> list[dict[str, Any]]:
        """Rows for `processor.prepare`: `count` abstract examples, each a slot of this kind."""
        slot = f"{{{self._kind(kind)}}}"
        return [{"sentence": slot, "programs": [slot], "phrases": self.text}] * count

    def sample(self, kind: str, rng: random.Random) -> Phrase:
        """One concrete sentence of this kind, with its program."""
        return self.fill(f"{{{kind}}}", [f"{{{kind}}}"], rng)

    def fill(self, sentence: str, programs: Sequence[str], rng: random.Random) -> Phrase:
        """A concrete example from an abstract sentence and any one of its programs."""
        words, code = self._fill(Phrase(sentence, rng.choice(programs)), rng, 0)
        return Phrase(" ".join(words.split()), " ".join(code.split()))

    def _fill(self, phrase: Phrase, rng: random.Random, depth: int) -> Phrase:
        if depth > _MAX_DEPTH:
            raise LanguageError(f"the phrase {phrase.words!r} keeps expanding into itself")
        words, code = phrase
        while "(" in words or "[" in words:
            words, replaced = _CHOICE.subn(lambda choice: _choose(choice, rng), words)
            if not replaced:
                raise LanguageError(f"unbalanced brackets in the phrase {phrase.words!r}")

        taken: list[tuple[str, str]] = []
        for slot in dict.fromkeys(_SLOT.findall(words + code)):
            kind = self._kind(slot)
            for _ in range(_TRIES_TO_DIFFER):
                [chosen] = rng.choices(self._phrases[kind], cum_weights=self._totals[kind])
                filler = self._fill(chosen, rng, depth + 1)
                if not filler.code or (kind, filler.code) not in taken:
                    break
            taken.append((kind, filler.code))
            words = words.replace(f"{{{slot}}}", filler.words)
            code = code.replace(f"{{{slot}}}", filler.code)
        return Phrase(words, code)

    def _kind(self, slot: str) -> str:
        kind = slot if slot in self._phrases else slot.rstrip("0123456789").removesuffix("_")
        if kind not in self._phrases:
            raise LanguageError(f"the phrasebook has no phrases for the slot {{{slot}}}")
        return kind


@functools.lru_cache(maxsize=32)
def phrasebook_for(text: str) -> Phrasebook:
    """The shared phrasebook for a row's `phrases` column."""
    return Phrasebook(text)


def _read_line(line: str, number: int) -> tuple[float, Phrase]:
    match = _LINE.fullmatch(line)
    assert match is not None  # Every part of the pattern is optional.
    weight, words, code = match.groups()
    slots = dict.fromkeys(_SLOT.findall(words))
    if code is None:
        code = " ".join(f"{{{slot}}}" for slot in slots)
    if unspoken := set(_SLOT.findall(code)) - set(slots):
        raise LanguageError(
            f"line {number} of the phrasebook has {{{min(unspoken)}}} in its code but not its words"
        )
    return float(weight or 1), Phrase(words.strip(), code.strip())


def _choose(choice: re.Match[str], rng: random.Random) -> str:
    required, optional = choice.groups()
    if required is None and rng.random() < 0.5:
        return ""
    return rng.choice((optional if required is None else required).split("|"))
