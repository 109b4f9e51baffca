"""A simulation in which people move about and handle things, told one sentence at a time.

Its stories stand in for task 3's missing training file, and mix what bAbI's tasks keep apart, such
as a pronoun that picks up a thing. They are only training data: no answer passes through here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

PEOPLE = ("Mary", "Sandra", "Julie", "John", "Daniel", "Bill", "Fred", "Jeff")
PLACES = (
    *("bathroom", "bedroom", "cinema", "garden", "hallway"),
    *("kitchen", "office", "park", "school"),
)
THINGS = ("apple", "football", "milk")

_MOVES = ("went to", "went back to", "moved to", "journeyed to", "travelled to")
_OTHER_MOVES = ("walked to", "ran to", "returned to", "went into", "came to", "entered")
_TAKES = ("took", "got", "grabbed", "picked up")
_DROPS = ("dropped", "discarded", "left", "put down")
_GIVES = ("gave", "handed", "passed")
_OPENINGS = ("Then ", "After that ", "Afterwards ", "Following that ", "", "", "")

#: An answer, and the sentences that support it.
Fact = tuple[str | None, list[int]]
UNKNOWN: Fact = (None, [])


def invent_word(random: Random) -> str:
    """A word that no vocabulary has. Some end in "s", as "James" and "scissors" do."""
    syllables = (random.choice("bdfgklmnprtvz") + random.choice("aeiou") for _ in range(4))
    return "".join(syllables) + ("s" if random.random() < 0.15 else "")


@dataclass
class Thing:
    name: str
    place: Fact = UNKNOWN
    #: The latest sentence that names it, or none.
    latest: list[int] = field(default_factory=list)
    #: For each place that it was carried to, where from; the latest is last.
    came_from: dict[str, Fact] = field(default_factory=dict)


@dataclass
class Person:
    name: str
    pronoun: str
    place: Fact = UNKNOWN
    #: Whether the story has since said only where they are not.
    is_denied: bool = False
    handlings: list[int] = field(default_factory=list)
    things: list[Thing] = field(default_factory=list)


class World:
    """A story being told. If `is_plain`, it keeps to the sentences of bAbI's tasks 2 and 3.

    With `more_things` beyond bAbI's three, people mostly collect them.
    """

    def __init__(self, random: Random, is_plain: bool, more_things: int = 0) -> None:
        self.random, self.is_plain = random, is_plain
        self.story: list[str] = []
        names = random.sample(PEOPLE, 4 if is_plain else 2 if more_things else random.randint(2, 4))
        self.people = [
            Person(self._maybe_new(name).title(), "she" if name in PEOPLE[:3] else "he")
            for name in names
        ]
        self.places = self._some_new(random.sample(PLACES, random.randint(4, 6)))
        others = [invent_word(random) for _ in range(more_things)]
        self.things = [Thing(name) for name in self._some_new(THINGS) + others]
        self._handling_share = 0.85 if more_things else 0.45
        self._subjects: list[Person] = []
        self._subject_sentence = 0

    def tell(self, sentences: int) -> None:
        """Go on until the story has this many sentences."""
        while len(self.story) < sentences:
            if self._now_and_then(0.12):
                self.story.append(self._remark())
                self._subjects = []
            else:
                self.story.append(self._event())

    def _now_and_then(self, chance: float) -> bool:
        return not self.is_plain and self.random.random() < chance

    def _maybe_new(self, name: str) -> str:
        return invent_word(self.random) if self.random.random() < 0.1 else name

    def _some_new(self, names: Sequence[str]) -> list[str]:
        """Some stories have names of two words with one in common, like "red ball", "blue ball"."""
        if not self._now_and_then(0.15):
            return list(map(self._maybe_new, names))
        noun = invent_word(self.random)
        return [self.random.choice((name, f"{invent_word(self.random)} {noun}")) for name in names]

    def _event(self) -> str:
        if self._subjects and self._now_and_then(0.3):
            people, antecedent = self._subjects, [self._subject_sentence]
            pronoun = people[0].pronoun if len(people) == 1 else "they"
            subject = (self.random.choice(_OPENINGS) + pronoun).capitalize()
        else:
            people, antecedent = self.random.sample(self.people, 1 + self._now_and_then(0.1)), []
            subject = " and ".join(person.name for person in people)
            self._subject_sentence = len(self.story)
        action = self._handle(people[0]) if len(people) == 1 else None
        action = action or self._move(people, antecedent)
        # After "gave it to John", a pronoun could mean either.
        self._subjects = [] if action.startswith(_GIVES) else people
        return f"{subject} {action}."

    def _remark(self) -> str:
        """A sentence that places a thing, loses track of a person, or changes nothing."""
        random, now = self.random, len(self.story)
        person, thing = random.choice(self.people), random.choice(self.things)
        here = person.place[0]
        one, other = random.sample([place for place in self.places if place != here], 2)
        kind = random.choice(("placed", "lost", "denied", "idle", "idle"))
        if kind == "placed" and not thing.latest:
            thing.place, thing.latest = (one, [now]), [now]
            return f"The {thing.name} is in the {one}."
        if kind == "lost" and here:
            person.place = UNKNOWN
            for held in person.things:
                held.place = UNKNOWN
            gone = (f"is no longer in the {here}", f"is not in the {here}", f"left the {here}")
            return (
                f"{person.name} {random.choice((*gone, f'is either in the {one} or the {other}'))}."
            )
        if kind == "denied":
            person.is_denied = True
            return f"{person.name} {random.choice(('is not in', 'did not go to'))} the {one}."
        verb, noun, third = (invent_word(random) for _ in range(3))
        idle = (
            f"{verb} the {one}",
            f"{verb} a {noun}",
            verb,
            f"is {verb}",
            f"{verb} {noun} {third}",
        )
        return f"{random.choice((person.name, person.name, 'The ' + third))} {random.choice(idle)}."

    def _move(self, people: list[Person], antecedent: list[int]) -> str:
        elsewhere = [p for p in self.places if all(p != person.place[0] for person in people)]
        place = self.random.choice(elsewhere)
        for person in people:
            before, earlier_facts = person.place
            person.place, person.is_denied = (place, [*antecedent, len(self.story)]), False
            for thing in person.things:
                thing.place = person.place
                thing.came_from.pop(place, None)
                thing.came_from[place] = before, [*earlier_facts, *person.place[1]]
        is_in = "is in" if len(people) == 1 else "are in"
        unusual = (*_OTHER_MOVES, is_in, f"{invent_word(self.random)}ed to")
        return f"{self.random.choice(unusual if self._now_and_then(0.25) else _MOVES)} the {place}"

    def _handle(self, person: Person) -> str | None:
        """Take, drop or give something, or else do nothing."""
        here, now = person.place[0], len(self.story)
        held = [thing for each in self.people for thing in each.things]
        near = [t for t in self.things if not t.latest or (here and t.place[0] == here)]
        lying = [thing for thing in near if thing not in held]
        choices = lying * (len(self.things) - 2) + person.things
        if self.random.random() > self._handling_share or not choices:
            return None
        thing, ending = self.random.choice(choices), self.random.choice(("", " there"))
        is_new, was_just_named = not thing.latest, thing.latest == [now - 1]
        person.handlings, thing.latest = [*person.handlings, now], [now]
        if thing in lying:
            person.things.append(thing)
            thing.place = person.place
            article = "an" if thing.name[0] in "aeiou" else "a"
            article = article if is_new and self._now_and_then(0.3) else "the"
            return f"{self.random.choice(_TAKES)} {article} {thing.name}{ending}"
        person.things.remove(thing)
        others = [p for p in self.people if p is not person and here and p.place[0] == here]
        if others and self._now_and_then(0.7):
            receiver = self.random.choice(others)
            receiver.things.append(thing)
            receiver.handlings, thing.place = [*receiver.handlings, now], receiver.place
            return f"{self.random.choice(_GIVES)} the {thing.name} to {receiver.name}"
        if was_just_named and self._now_and_then(0.6):
            return self.random.choice(("dropped it", "left it there", "put it down"))
        return f"{self.random.choice(_DROPS)} the {thing.name}{ending}"
