"""What each pronoun of a story stands for. A finder reads every sentence once, in order."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kqa_hf.stories.phrases import Phrase, noun_phrases
from kqa_hf.stories.settings import GraphSettings

_MOST_NEARBY = 8
_GENDER = {"he": "he", "him": "he", "she": "she", "her": "she"}
_SOMEONE = ("he", "she", "person", "name")
_SOMETHING = ("thing", "noun")


class Referent(NamedTuple):
    """Someone or something that the story has named, from the word at `start`."""

    start: int
    words: tuple[str, ...]


class Link(NamedTuple):
    """The pronoun at this word stands for `referents`. If it is unclear, `rivals` may be meant."""

    word: int
    referents: Sequence[Referent]
    rivals: Sequence[Referent] = ()


@dataclass
class NearbyNames:
    """For any language: every name nearby, for the network to choose from.

    After "Mary left. She took the apple.", the next "she" still needs the first sentence, so the
    last one with no pronoun counts as nearby too.
    """

    settings: GraphSettings
    _last: list[Referent] = field(default_factory=list)
    _last_without_pronoun: list[Referent] = field(default_factory=list)

    def read(self, words: tuple[str, ...], start: int) -> list[Link]:
        names: list[Referent] = []
        links = []
        for index, word in enumerate(words, start):
            if word in self.settings.pronouns:
                nearby = [*self._last_without_pronoun, *self._last, *names][-_MOST_NEARBY:]
                links.append(Link(index, list({name.words: name for name in nearby}.values())))
            elif word not in self.settings.function_words:
                names.append(Referent(index, (word,)))
        self._last = names
        if not links:
            self._last_without_pronoun = names
        return links


class _Candidate(NamedTuple):
    """The likelier of two candidates sorts later."""

    sentence: int
    is_subject: bool
    referent: Referent
    kind: str


@dataclass
class AgreeingNames:
    """For English: the latest phrase that agrees with the pronoun, however far back it is."""

    settings: GraphSettings
    _sentence: int = 0
    #: The two latest of each kind, since "him" is never the subject of its own clause.
    _latest: dict[str, list[_Candidate]] = field(default_factory=dict)
    _subjects: list[_Candidate] = field(default_factory=list)
    _joined: dict[str, list[_Candidate]] = field(default_factory=dict)
    _last_object_of: dict[tuple[str, ...], _Candidate] = field(default_factory=dict)

    def read(self, words: tuple[str, ...], start: int) -> list[Link]:
        self._sentence += 1
        links = []
        run: list[_Candidate] = []
        for phrase in noun_phrases(words, self.settings):
            if phrase.kind == "pronoun":
                chosen, rivals = self._resolve(phrase)
                links.append(Link(start + phrase.start, _referents(chosen), _referents(rivals)))
                meant = [(each.referent, each.kind) for each in chosen]
            else:
                meant = [(Referent(start + phrase.start, phrase.words), phrase.kind)]
            named = [_Candidate(self._sentence, phrase.role == "subject", *each) for each in meant]
            run = [*run, *named][-_MOST_NEARBY:] if phrase.is_joined else named
            self._remember(phrase, named, run)
        return links

    def _remember(self, phrase: Phrase, named: list[_Candidate], run: list[_Candidate]) -> None:
        for each in named:
            # "It" is seldom where someone went, or what a thing was put in.
            if each.kind in _SOMEONE or phrase.role in ("subject", "object"):
                earlier = self._latest.get(each.kind, ())
                others = [old for old in earlier if old.referent.words != each.referent.words]
                self._latest[each.kind] = [*others[-1:], each]
            if phrase.role == "object" and each.kind in (*_SOMETHING, "plural"):
                self._last_object_of |= {doer.referent.words: each for doer in self._subjects}
        if phrase.role == "subject":
            self._subjects = run
        if len(run) > 1 or phrase.kind == "plural":
            self._joined[phrase.role] = run

    def _resolve(self, pronoun: Phrase) -> tuple[list[_Candidate], list[_Candidate]]:
        """What the pronoun most likely stands for, and what else it may."""
        [word], is_subject = pronoun.words, pronoun.role == "subject"
        if word in _GENDER:
            return self._someone(_GENDER[word], is_subject)
        if word == "it":
            return self._something(is_subject)
        return self._several(is_subject)

    def _someone(self, gender: str, is_subject: bool) -> tuple[list[_Candidate], list[_Candidate]]:
        fitting = self._likeliest((gender, "person", "name"), is_subject)
        if not fitting:
            # The story knows better than a list of names does.
            fitting = self._likeliest((*_SOMEONE, *_SOMETHING), is_subject)
            return fitting[:1], [c for c in fitting[:2] if c != fitting[0] or c.kind in _GENDER]
        best = fitting[0]
        if best.kind == gender:
            rivals = [c for c in fitting if (c.kind, c.sentence) == (gender, best.sentence)]
        else:
            rivals = [c for c in fitting if c.kind == gender or c.sentence == best.sentence]
        rivals += [c for c in self._likeliest(("noun",), is_subject) if c.is_subject and c > best]
        return [best], [each for each in rivals if each != best]

    def _something(self, is_subject: bool) -> tuple[list[_Candidate], list[_Candidate]]:
        things = self._likeliest(_SOMETHING, is_subject)
        doers = () if is_subject else self._subjects
        own = [thing for c in doers if (thing := self._last_object_of.get(c.referent.words))]
        if not (chosen := own[:1] or things[:1]):
            return [], []
        since = chosen[0].sentence
        return chosen, [
            each
            for each in things
            if each.referent.words != chosen[0].referent.words
            and (each.sentence == since or (each.sentence > since and not each.is_subject))
        ]

    def _several(self, is_subject: bool) -> tuple[list[_Candidate], list[_Candidate]]:
        roles = ("subject", "object") if is_subject else ("object", "subject")
        if group := next((self._joined[role] for role in roles if role in self._joined), None):
            return group, []
        # "They" may be the last two people, or one person, or things that were named one by one.
        singles = self._likeliest(_SOMEONE if is_subject else _SOMETHING, is_subject)
        return singles[:2], singles

    def _likeliest(self, kinds: Sequence[str], is_subject: bool) -> list[_Candidate]:
        doers = () if is_subject else [each.referent.words for each in self._subjects]
        found = (each for kind in kinds for each in self._latest.get(kind, ()))
        return sorted((each for each in found if each.referent.words not in doers), reverse=True)


def _referents(candidates: Sequence[_Candidate]) -> list[Referent]:
    return [each.referent for each in candidates]
