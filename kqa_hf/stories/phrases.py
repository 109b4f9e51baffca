"""The noun phrases of a simple English sentence and their roles, found with no parser."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from kqa_hf.stories import english, text
from kqa_hf.stories.settings import GraphSettings


class Phrase(NamedTuple):
    """A pronoun, or a run of names.

    Args:
        start: The position of its first word in the sentence.
        words: In lower case.
        kind: "pronoun", "plural", one of `english.NOUNS`, or else "name" or, after a determiner,
            "noun".
        role: "subject", "object", "oblique" after a preposition, or "owner" before "'s".
        is_joined: Whether "and" joins it to the phrase before.
    """

    start: int
    words: tuple[str, ...]
    kind: str
    role: str
    is_joined: bool


@lru_cache(maxsize=2**14)
def noun_phrases(words: tuple[str, ...], settings: GraphSettings) -> tuple[Phrase, ...]:
    """The phrases of a sentence, in order."""
    phrases: list[Phrase] = []
    spans = list(_spans(words, settings))
    starts = {start for start, _ in spans}
    gap: list[str] = []
    for (_, previous_end), (start, end) in pairwise([(0, 0), *spans]):
        # In "to Mary's office", the words before the owner are those before the office too.
        if not phrases or phrases[-1].role != "owner":
            gap = [word for word in words[previous_end:start] if word not in english.DETERMINERS]
        has_determiner = start > 0 and words[start - 1] in english.DETERMINERS
        last_role = phrases[-1].role if phrases else None
        is_joined = bool(phrases) and gap == ["and"]
        if words[end : end + 1] == ("s",) and end + 1 in starts:
            role = "owner"
        elif all(phrase.role == "owner" for phrase in phrases):
            role = "subject"
        elif last_role and is_joined and (last_role == "subject" or not _goes_on(words[end:])):
            role = last_role
        elif gap and gap[-1] in english.CONJUNCTIONS:
            role, is_joined = "subject", False
        else:
            role = "oblique" if gap and gap[-1] in english.PREPOSITIONS else "object"
        kind = _kind(words[start:end], has_determiner, settings)
        # An unlisted word is someone in "gave it to Bo" and "with Bo", but not in "went to Rome".
        if kind == "name" and role != "subject" and gap not in (["to"], ["with"], ["from"]):
            kind = "place"
        phrases.append(Phrase(start, words[start:end], kind, role, is_joined))
    return tuple(phrases)


def _spans(words: Sequence[str], settings: GraphSettings) -> Iterator[tuple[int, int]]:
    is_name = [w not in settings.function_words and w not in settings.pronouns for w in words]
    for are_names, run in groupby(range(len(words)), is_name.__getitem__):
        indices = list(run)
        if are_names:
            yield indices[0], indices[-1] + 1
            continue
        for index in indices:
            is_determiner = words[index] in english.DETERMINERS and any(
                is_name[index + 1 : index + 2]
            )
            if words[index] in settings.pronouns and not is_determiner:
                yield index, index + 1


def _goes_on(rest: Sequence[str]) -> bool:
    """Whether a clause follows, as after "and John" in "and John went to the park"."""
    return len(rest) > 1 and rest[0] not in english.PREPOSITIONS | english.CONJUNCTIONS


def _kind(words: Sequence[str], has_determiner: bool, settings: GraphSettings) -> str:
    if words[0] in settings.pronouns:
        return "pronoun"
    listed = settings.noun_kinds
    # A name is told by its first word, as in "Mrs Kim", and a noun by its last, as in "old man".
    spellings = reversed(words) if has_determiner else (s for w in words for s in (w.title(), w))
    if kind := next((listed[word] for word in spellings if word in listed), None):
        return kind
    if not has_determiner:
        return "name"
    is_plural = text.singular(words[-1], settings.singulars) != words[-1]
    return "plural" if is_plural else "noun"
