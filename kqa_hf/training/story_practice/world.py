"""Generated stories: people move about and handle things, and the simulation knows the answers.

They stand in for task 3's missing training file, and mix what bAbI's tasks keep apart, such as a
pronoun that picks up a thing. They are only training data: no answer passes through here.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

PEOPLE = ("Mary", "Sandra", "Julie", "John", "Daniel", "Bill", "Fred", "Jeff")
PLACES = (
    *("bathroom", "bedroom", "cinema", "garden", "hallway"),
    *("kitchen", "office", "park", "school"),
)
THINGS = ("apple", "football", "milk")

_MOVES = ("went to", "went back to", "moved to", "journeyed to", "travelled to")
_OTHER_MOVES = ("walked to", "ran to", "returned to", "went into", "came to", "entered", "is in")
_TAKES = ("took", "got", "grabbed", "picked up")
_DROPS = ("dropped", "discarded", "left", "put down")
_GIVES = ("gave", "handed", "passed")
_OPENINGS = ("Then ", "After that ", "Afterwards ", "Following that ", "", "", "")
_COUNTS = ("none", "one", "two", "three")

#: An answer, and the sentences that support it.
Fact = tuple[str | None, list[int]]


def invent_word(random: Random) -> str:
    """A word that no vocabulary has. Some end in "s", as "James" and "scissors" do."""
    syllables = (random.choice("bdfgklmnprtvz") + random.choice("aeiou") for _ in range(4))
    return "".join(syllables) + ("s" if random.random() < 0.15 else "")


@dataclass
class _Person:
    name: str
    pronoun: str
    #: The latest move: where to, and the sentences that say so.
    place: Fact = (None, [])
    handlings: list[int] = field(default_factory=list)
    things: list["_Thing"] = field(default_factory=list)


@dataclass
class _Thing:
    name: str
    place: Fact = (None, [])
    #: The latest sentence in which it was taken, given or dropped.
    handled: int | None = None
    #: For each place that it was carried to, where from.
    came_from: dict[str, Fact] = field(default_factory=dict)


class World:
    """A story being told. If `is_plain`, it keeps to the sentences of bAbI's tasks 2 and 3."""

    def __init__(self, random: Random, is_plain: bool) -> None:
        self.random, self.is_plain = random, is_plain
        self.story: list[str] = []
        names = random.sample(PEOPLE, 4 if is_plain else random.randint(2, 4))
        self.people = [
            _Person(self._maybe_new(name).title(), "she" if name in PEOPLE[:3] else "he")
            for name in names
        ]
        self.places = self._some_new(random.sample(PLACES, random.randint(4, 6)))
        self.things = list(map(_Thing, self._some_new(THINGS)))
        self._subjects: list[_Person] = []
        self._subject_sentence = 0

    def tell(self, sentences: int) -> None:
        """Go on until the story has this many sentences."""
        while len(self.story) < sentences:
            if not self.is_plain and self._subjects and self.random.random() < 0.3:
                people, by_pronoun = self._subjects, True
            else:
                count = 2 if not self.is_plain and self.random.random() < 0.1 else 1
                people, by_pronoun = self.random.sample(self.people, count), False
            action = self._handle(people[0]) if len(people) == 1 else None
            action = action or self._move(people, [self._subject_sentence] * by_pronoun)
            if by_pronoun:
                pronoun = people[0].pronoun if len(people) == 1 else "they"
                subject = (self.random.choice(_OPENINGS) + pronoun).capitalize()
            else:
                subject = " and ".join(person.name for person in people)
                self._subject_sentence = len(self.story)
            # After "gave it to John", a pronoun could mean either.
            self._subjects = [] if action.startswith(_GIVES) else people
            self.story.append(f"{subject} {action}.")

    def ask(self, task: int) -> dict[str, Any] | None:
        """A question of the kind that a bAbI task asks, if the story so far settles it."""
        person, thing = self.random.choice(self.people), self.random.choice(self.things)
        answer, facts = person.place
        if task == 1:
            question = f"Where is {person.name}?"
        elif task == 6:
            place = self.random.choice([answer or self.places[0], self.random.choice(self.places)])
            question = f"Is {person.name} in the {place}?"
            answer = answer and ("yes" if place == answer else "no")
        elif task == 2:
            question = f"Where is the {thing.name}?"
            answer, facts = thing.place
            facts = [*facts, thing.handled or 0]
        elif task == 3:
            if not thing.came_from:
                return None
            places = list(thing.came_from)
            place = places[-1] if self.random.random() < 0.7 else self.random.choice(places)
            question = f"Where was the {thing.name} before the {place}?"
            answer, facts = thing.came_from[place]
            facts = [*facts, thing.handled or 0]
        else:
            held, facts = [each.name for each in person.things], person.handlings
            if not facts and not person.place[0]:
                return None
            if task == 7:
                question, answer = (
                    f"How many objects is {person.name} carrying?",
                    _COUNTS[len(held)],
                )
            else:
                question, answer = f"What is {person.name} carrying?", ",".join(held) or "nothing"
        # Now and then, ask where someone or something is when the story does not say.
        may_be_unknown = task in (1, 2) and not self.is_plain and self.random.random() < 0.1
        if answer is None and not may_be_unknown:
            return None
        return {
            "task": task,
            "story": list(self.story),
            "question": question,
            "answer": answer,
            "supporting": sorted(set(facts)) if answer else [],
        }

    def _maybe_new(self, name: str) -> str:
        return invent_word(self.random) if self.random.random() < 0.1 else name

    def _some_new(self, names: Sequence[str]) -> list[str]:
        """Some stories have names of two words with one in common, like "red ball", "blue ball"."""
        if self.is_plain or self.random.random() > 0.15:
            return list(map(self._maybe_new, names))
        noun = invent_word(self.random)
        return [self.random.choice((name, f"{invent_word(self.random)} {noun}")) for name in names]

    def _move(self, people: list[_Person], antecedent: list[int]) -> str:
        elsewhere = [p for p in self.places if all(p != person.place[0] for person in people)]
        place = self.random.choice(elsewhere)
        for person in people:
            before, earlier_facts = person.place
            person.place = place, [*antecedent, len(self.story)]
            for thing in person.things:
                thing.place = person.place
                thing.came_from.pop(place, None)
                thing.came_from[place] = before, [*earlier_facts, *person.place[1]]
        is_usual = self.is_plain or self.random.random() < 0.75
        verb = self.random.choice(_MOVES if is_usual else _OTHER_MOVES[: 8 - len(people)])
        if not is_usual and self.random.random() < 0.15:
            verb = f"{invent_word(self.random)}ed to"
        return f"{verb} the {place}"

    def _handle(self, person: _Person) -> str | None:
        """Take, drop or give something, a little under half of the times that one can."""
        here = person.place[0]
        held = [thing for each in self.people for thing in each.things]
        lying = [
            t for t in self.things if t not in held and (t.handled is None or self._at(t, here))
        ]
        if self.random.random() > 0.45 or not lying + person.things:
            return None
        thing = self.random.choice(lying + person.things)
        now, ending = len(self.story), self.random.choice(("", " there"))
        person.handlings = [*person.handlings, now]
        if thing in lying:
            self._receive(person, thing)
            is_new = thing.handled is None and not self.is_plain and self.random.random() < 0.3
            article = "the" if not is_new else "an" if thing.name[0] in "aeiou" else "a"
            action = f"{self.random.choice(_TAKES)} {article} {thing.name}{ending}"
        else:
            person.things.remove(thing)
            others = [p for p in self.people if p is not person and here and p.place[0] == here]
            if others and not self.is_plain and self.random.random() < 0.7:
                receiver = self.random.choice(others)
                self._receive(receiver, thing)
                receiver.handlings = [*receiver.handlings, now]
                action = f"{self.random.choice(_GIVES)} the {thing.name} to {receiver.name}"
            elif not self.is_plain and f" {thing.name}" in self.story[-1] and ending:
                action = self.random.choice(("dropped it", "left it there", "put it down"))
            else:
                action = f"{self.random.choice(_DROPS)} the {thing.name}{ending}"
        thing.handled = now
        return action

    @staticmethod
    def _at(thing: _Thing, place: str | None) -> bool:
        return place is not None and thing.place[0] == place

    @staticmethod
    def _receive(person: _Person, thing: _Thing) -> None:
        person.things.append(thing)
        thing.place = person.place


def generate(random: Random, task: int, is_plain: bool, longest: int) -> dict[str, Any]:
    """One example of the kind that bAbI's task 1, 2, 3, 6, 7 or 8 asks."""
    while True:
        world = World(random, is_plain)
        for length in range(random.randint(1, random.randint(1, longest)), longest + 1, 2):
            world.tell(length)
            if example := world.ask(task):
                return example
