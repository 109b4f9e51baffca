"""The people and things of a generated story, and what a pronoun could stand for in it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kqa_hf.stories import text
from kqa_hf.training.story_practice.words import PEOPLE

#: How many sentences back a generated pronoun may reach.
PRONOUN_REACH = 3

#: An answer, and the sentences that support it.
Fact = tuple[str | None, list[int]]
UNKNOWN: Fact = (None, [])


@dataclass(eq=False)
class Thing:
    name: str
    place: Fact = UNKNOWN
    #: For each place that it came to, where from; the latest is last.
    came_from: dict[str, Fact] = field(default_factory=dict)
    #: What it was put in or on, if anything.
    spot: str | None = None
    #: The latest sentence that names it, or none.
    latest: list[int] = field(default_factory=list)


@dataclass(eq=False)
class Person:
    name: str
    #: None for someone like "the dog".
    pronoun: str | None
    place: Fact = UNKNOWN
    came_from: dict[str, Fact] = field(default_factory=dict)
    #: Whether the story has since said only where they are not.
    is_denied: bool = False
    handlings: list[int] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)
    #: What "it" would mean in a sentence about them.
    last_object: Thing | None = None

    def __str__(self) -> str:
        return self.name if self.pronoun else f"the {self.name}"


class Antecedent(NamedTuple):
    people: list[Person]
    named_in: int
    last_meant_in: int


class Antecedents(dict[str, Antecedent]):
    """What "he", "she" and "they" stand for, where a reader would have no doubt."""

    def within_reach(self, now: int) -> dict[str, Antecedent]:
        return {word: a for word, a in self.items() if now - a.last_meant_in <= PRONOUN_REACH}

    def note(
        self, sentence: str, now: int, subjects: Sequence[Person], objects: Sequence[Person]
    ) -> None:
        """An invented name may be a woman's or a man's, and as an object it may be a place."""
        people = [person for person in dict.fromkeys([*subjects, *objects]) if person.pronoun]
        for pronoun in ("he", "she"):
            fitting = [p for p in people if p.pronoun == pronoun or p.name not in PEOPLE]
            if not fitting:
                continue
            earlier, (person, *rivals) = self.pop(pronoun, None), fitting
            is_plainly_someone = person.name in PEOPLE or person in subjects
            if rivals or person.pronoun != pronoun or not is_plainly_someone:
                continue
            if person.name.lower() in text.words(sentence):
                self[pronoun] = Antecedent([person], now, now)
            elif earlier and earlier.people == [person]:
                self[pronoun] = earlier._replace(last_meant_in=now)
