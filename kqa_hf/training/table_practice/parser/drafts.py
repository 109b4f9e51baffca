"""Filling an abstract example in over one table.

The phrase files are `Phrasebook`s with two additions. `<a/b>` is one of two opposite ends, the same
throughout a question. A slot such as `{m.high}` names a role and a way to speak of it, and is
settled once for a question, so that its words and its code agree wherever they stand:

- `{m.high}` calls a method of the role `m` (see casting.py and roles/), and `{m}` is `{m.name}`.
- `{m.MOST}` is any phrase of the kind MOST that the table can fill, with `it` standing for `m`.
- `{.ROWS}` and `{.noun}` are about the table as a whole.
"""

import re
from functools import cache
from pathlib import Path
from random import Random

from kqa_hf.programs.errors import LanguageError
from kqa_hf.programs.phrases import Phrase, Phrasebook
from kqa_hf.training.table_practice.parser.casting import Cast
from kqa_hf.training.table_practice.parser.roles import (
    TimeRole,
    Unfit,
    need,
)
from kqa_hf.training.table_practice.parser.topics import Topic

_SLOT = re.compile(r"\{([a-z]*\d?)(?:\.(\w+))?\}")
_ENDS = re.compile(r"<([^<>/]*(?:<.>[^<>/]*)*)/([^<>/]*(?:<.>[^<>/]*)*)>")
_TRIES = 4


@cache
def phrasebook(english: bool) -> Phrasebook:
    folder = Path(__file__).with_name("phrases")
    files = [folder / "programs.txt", *sorted(folder.glob(f"{'en' if english else 'ko'}_*.txt"))]
    return Phrasebook("\n".join(file.read_text("utf-8") for file in files))


class Draft:
    """One question in the making.

    With `in_vain`, one column, cell or period of the question is not in the table.
    """

    def __init__(self, topic: Topic, random: Random, in_vain: bool) -> None:
        self._random, self._in_vain = random, in_vain
        self._phrasebook = phrasebook(topic.english)
        self._cast = Cast(topic, random, in_vain)
        self._end = random.randint(1, 2)
        self._settled: dict[tuple[str, str], Phrase] = {}

    def write(self, kind: str) -> Phrase:
        """A question of this kind with its program. Raises `Unfit` if the table allows none."""
        phrase = self._expand(self._phrasebook.sample(kind, self._random), "")
        if self._in_vain:
            need(self._cast.absent and not phrase.code.startswith(("exists", "unsupported")))
            role = self._cast.role(self._cast.absent)
            code = role.code
            if isinstance(role, TimeRole) and role.is_absent:
                code = f'(match "{role.field.header}='
            need(code in phrase.code and f"where_not {code}" not in phrase.code)
        return phrase

    def _expand(self, phrase: Phrase, it: str) -> Phrase:
        def spoken(slot: re.Match[str]) -> str:
            return self._slot(it if slot[1] == "it" else slot[1], slot[2] or "name").words

        def coded(slot: re.Match[str]) -> str:
            name = it if slot[1] == "it" else slot[1]
            if not slot[2]:
                return self._cast.role(name).code
            if slot[2].isupper() and (name, slot[2]) not in self._settled:
                raise LanguageError(f"{phrase} has {slot[0]} in its code but not its words")
            return self._slot(name, slot[2]).code

        words, code = (_ENDS.sub(lambda ends: ends[self._end], text) for text in phrase)
        words = _SLOT.sub(spoken, words)
        return Phrase(words, _SLOT.sub(coded, code))

    def _slot(self, name: str, way: str) -> Phrase:
        if (name, way) not in self._settled:
            role = self._cast.role(name)
            made = self._any(way, name) if way.isupper() else getattr(role, way)()
            if isinstance(made, str):
                made = self._expand(Phrase(made, ""), name) if "{" in made else Phrase(made, "")
            self._settled[name, way] = Phrase(made.words, made.code or role.code)
        return self._settled[name, way]

    def _any(self, kind: str, it: str) -> Phrase:
        for _ in range(_TRIES):
            before = dict(self._cast.roles), self._cast.absent, dict(self._settled)
            try:
                return self._expand(self._phrasebook.sample(kind, self._random), it)
            except Unfit:
                self._cast.roles, self._cast.absent, self._settled = before
        raise Unfit
