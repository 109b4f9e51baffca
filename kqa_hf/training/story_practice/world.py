"""A simulation in which people move about and handle things, told one sentence at a time.

Its stories stand in for task 3's missing training file, mix what bAbI's tasks keep apart, and say
it in more ways. They are only training data: no answer passes through here.
"""

from collections.abc import Sequence
from random import Random

from kqa_hf.training.story_practice import words
from kqa_hf.training.story_practice.cast import UNKNOWN, Antecedent, Antecedents, Person, Thing
from kqa_hf.training.story_practice.words import invent_word


class World:
    """A story being told. If `is_plain`, it keeps to the sentences of bAbI's tasks 2 and 3.

    With `more_things` beyond bAbI's three, people mostly collect them.
    """

    def __init__(self, random: Random, is_plain: bool, more_things: int = 0) -> None:
        self.random, self.is_plain = random, is_plain
        self.story: list[str] = []
        count = 4 if is_plain else 2 if more_things else random.randint(2, 4)
        self.people = [self._person(name) for name in random.sample(words.PEOPLE, count)]
        self.places = self._some_new(random.sample(words.PLACES, random.randint(4, 6)))
        self.places += ["home"] * self.now_and_then(0.1)
        others = [invent_word(random) for _ in range(more_things)]
        self.things = [Thing(name) for name in self._some_new(words.THINGS) + others]
        self._handling_share = 0.85 if more_things else 0.45
        self._antecedents = Antecedents()
        # Of the sentence being made: who is in it, and where its subject pronoun was named.
        self._subjects: list[Person] = []
        self._objects: list[Person] = []
        self._named_in: list[int] = []

    def tell(self, sentences: int) -> None:
        """Go on until the story has this many sentences."""
        while self._now < sentences:
            self._subjects, self._objects = [], []
            sentence = self._remark() if self.now_and_then(0.17) else self._event()
            self._antecedents.note(sentence, self._now, self._subjects, self._objects)
            self.story.append(f"{sentence[0].upper()}{sentence[1:]}.")

    def now_and_then(self, chance: float) -> bool:
        """Never, in a plain story."""
        return not self.is_plain and self.random.random() < chance

    def shortened(self, name: str) -> str:
        """Now and then "ball" for "red ball", if there is no other ball."""
        noun = name.split()[-1]
        if noun == name or not self.now_and_then(0.35):
            return name
        names = [*self.places, *(thing.name for thing in self.things)]
        return noun if sum(each.endswith(noun) for each in names) == 1 else name

    def holder(self, thing: Thing) -> Person | None:
        return next((person for person in self.people if thing in person.things), None)

    @property
    def _now(self) -> int:
        return len(self.story)

    def _either(self, usual: Sequence[str], unusual: Sequence[str]) -> str:
        return self.random.choice(unusual if self.now_and_then(0.35) else usual)

    def _maybe_new(self, name: str) -> str:
        return invent_word(self.random) if self.random.random() < 0.1 else name

    def _person(self, name: str) -> Person:
        if self.now_and_then(0.04):
            return Person(invent_word(self.random).removesuffix("s"), None)
        return Person(self._maybe_new(name).title(), "she" if name in words.WOMEN else "he")

    def _some_new(self, names: Sequence[str]) -> list[str]:
        """Some stories have names of two words, which may share one: "red ball", "blue ball"."""
        random = self.random
        if not self.now_and_then(0.2):
            return list(map(self._maybe_new, names))
        shared = invent_word(random)
        pairs = [f"{invent_word(random)} {random.choice((shared, name))}" for name in names]
        return [random.choice(options) for options in zip(names, pairs, pairs, strict=True)]

    def _event(self) -> str:
        """One clause, or two."""
        random = self.random
        subject = self._subject()
        people = list(self._subjects)
        if self.now_and_then(0.5 if self._named_in else 0.06):
            subject = f"{random.choice(words.OPENINGS)} {subject}"
        elif self.now_and_then(0.04):
            subject = f"{subject} {random.choice(words.ADVERBS)}"
        sentence = f"{subject} {self._action(people)}"
        if self.now_and_then(0.04):
            return f"{sentence} {random.choice(words.CLOSINGS)}"
        if self._objects or not self.now_and_then(0.14):
            return sentence
        others = [person for person in self.people if person not in people]
        if others and random.random() < 0.25:
            self._subjects.append(other := random.choice(others))
            self._named_in = []
            joint = random.choice(("and", "and", "but", "while"))
            return f"{sentence} {joint} {other} {self._action([other])}"
        if self._now in people[0].place[1] and random.random() < 0.15:
            return f"{sentence}{random.choice((',', ' and'))} then to the {self._arrive(people)}"
        joint = random.choice(("and", "and", "and", "and then", "then"))
        if random.random() < 0.2:
            joint = f"{joint} {'they' if people[1:] else people[0].pronoun or people[0]}"
        return f"{sentence} {joint} {self._action(people)}"

    def _subject(self) -> str:
        near = self._antecedents.within_reach(self._now)
        if near and self.now_and_then(0.3):
            pronoun = self.random.choice(list(near))
            self._subjects, self._named_in = [*near[pronoun].people], [near[pronoun].named_in]
            return pronoun
        count = min(1 + self.now_and_then(0.1) + self.now_and_then(0.02), len(self.people))
        *first, last = people = self.random.sample(self.people, count)
        self._subjects, self._named_in = [*people], []
        if not first:
            return str(last)
        self._antecedents["they"] = Antecedent(people, self._now, self._now)
        return f"{', '.join(map(str, first))} and {last}"

    def _object(self, person: Person) -> str:
        self._objects.append(person)
        meant = self._antecedents.within_reach(self._now).get(person.pronoun or "")
        if meant and meant.people == [person] and not self._subjects[1:] and self.now_and_then(0.4):
            return "her" if person.pronoun == "she" else "him"
        return str(person)

    def _action(self, people: list[Person]) -> str:
        return (None if people[1:] else self._handle(people[0])) or self._move(people)

    def _arrive(self, people: list[Person]) -> str:
        """Put the people, and all that they carry, in a place where none of them is."""
        elsewhere = [p for p in self.places if all(p != person.place[0] for person in people)]
        place = self.random.choice(elsewhere)
        for person in people:
            before, earlier_facts = person.place
            facts = [*self._named_in, self._now] if person in self._subjects else [self._now]
            person.is_denied = False
            moved: list[Person | Thing] = [person, *person.things]
            for each in moved:
                each.place = place, facts
                each.came_from.pop(place, None)
                each.came_from[place] = before, [*earlier_facts, *facts]
        return place

    def _move(self, people: list[Person]) -> str:
        random, before = self.random, people[0].place[0]
        others = [person for person in self.people if person not in self._subjects]
        if others and not people[1:] and self.now_and_then(0.04):
            place = self._arrive([*people, companion := random.choice(others)])
            return f"{random.choice(words.MOVES)} the {place} with {self._object(companion)}"
        place = self._arrive(people)
        if place == "home" or self.now_and_then(0.07):
            start = f"from the {before or invent_word(random)}"
            ends = (f"{start} to the {place}", f"to the {place} {start}", f"to {place}")
            verb = self._either(("went", "went", "moved", "came"), words.WAYS_TO_GO)
            return f"{verb} {place if place == 'home' else random.choice(ends)}"
        verb = self._either(words.MOVES, words.OTHER_MOVES)
        if not verb.endswith(("to", " in")):
            for person in people:
                person.last_object = None
        return f"{verb.replace('is ', 'are ') if people[1:] else verb} the {place}"

    def _handle(self, person: Person) -> str | None:
        """Take something or part with it, or else do nothing."""
        here = person.place[0]
        near = [t for t in self.things if not t.latest or (here and t.place[0] == here)]
        lying = [thing for thing in near if not self.holder(thing)]
        choices = lying * (len(self.things) - 2) + person.things
        if self.now_and_then(0.1):
            choices += [thing for thing in near if self.holder(thing) not in self._subjects]
        if self.random.random() > self._handling_share or not choices:
            return None
        thing = self.random.choice(choices)
        holder, is_new, called = self.holder(thing), not thing.latest, self._call(thing, person)
        self._pass(thing, person)
        person.last_object = thing
        if holder is person or (is_new and self.now_and_then(0.08)):
            return self._part_with(thing, called, person)
        if holder:
            verb = self.random.choice(("took", "got", "takes", "stole"))
            return f"{verb} {called} from {self._object(holder)}"
        return self._take(called, person, is_new, lying)

    def _call(self, thing: Thing, person: Person) -> str:
        if person.last_object is thing and self.now_and_then(0.5):
            return "them" if thing.name.endswith("s") and thing.latest == [self._now - 1] else "it"
        if thing.latest:
            return f"the {self.shortened(thing.name)}"
        own = "her" if person.pronoun == "she" else "his"
        article = "an" if thing.name[0] in "aeiou" else "a"
        return f"{self._either(('the',), (article, article, article, own, 'some'))} {thing.name}"

    def _pass(self, thing: Thing, receiver: Person | None) -> None:
        if holder := self.holder(thing):
            holder.things.remove(thing)
        for person in filter(None, (holder, receiver)):
            person.handlings = [*person.handlings, self._now]
        if receiver:
            receiver.things.append(thing)
            thing.place = receiver.place if receiver.place[0] else thing.place
        thing.latest, thing.spot = [self._now], None

    def _take(self, called: str, person: Person, is_new: bool, lying: list[Thing]) -> str:
        random = self.random
        if self.now_and_then(0.07):
            return f"{random.choice(words.CARRIES)} {called} to the {self._arrive([person])}"
        verb = self._either(words.TAKES, words.OTHER_TAKES + words.HOLDS * is_new)
        more = [thing for thing in lying if thing not in person.things]
        if more and self.now_and_then(0.08):
            second = self._call(thing := random.choice(more), person)
            self._pass(thing, person)
            person.last_object = None
            return f"{verb} {called} and {second}"
        if is_new and self.now_and_then(0.04):
            return f"{verb} {called} in the {self._arrive([person])}"
        if self.now_and_then(0.06):
            return f"{verb} {called} {random.choice(('from', 'on'))} the {invent_word(random)}"
        return self._phrased(verb, called)

    def _part_with(self, thing: Thing, called: str, person: Person) -> str:
        random, here = self.random, person.place[0]
        others = [p for p in self.people if p not in self._subjects]
        others = [p for p in others if not here or p.place[0] in (here, None)]
        if others and self.now_and_then(0.4):
            self._pass(thing, receiver := random.choice(others))
            verb, whom = self._either(words.GIVES, words.OTHER_GIVES), self._object(receiver)
            if called not in ("it", "them") and random.random() < 0.3:
                return f"{verb} {whom} {called}"
            return f"{verb} {called} to {whom}"
        self._pass(thing, None)
        if self.now_and_then(0.1):
            thing.place = UNKNOWN
            return f"{random.choice(words.LOSES)} {called}"
        if self.now_and_then(0.25):
            is_here = here and random.random() < 0.3
            thing.spot = here if is_here else invent_word(random)
            where = f"{'in' if is_here else random.choice(words.SPOTS)} the {thing.spot}"
            return f"{random.choice(words.PUTS)} {called} {where}"
        return self._phrased(self._either(words.DROPS, words.OTHER_DROPS), called)

    def _phrased(self, verb: str, called: str) -> str:
        """Either "picked up the ball" or "picked it up", and perhaps "there"."""
        first, *rest = verb.split()
        if rest and first != "is" and (" " not in called or self.now_and_then(0.15)):
            return f"{first} {called} {rest[0]}"
        return f"{verb} {called}{self.random.choice(('', ' there'))}"

    def _remark(self) -> str:
        """A sentence that places a thing, loses track of a person, or changes nothing."""
        random = self.random
        person, thing = random.choice(self.people), random.choice(self.things)
        here = person.place[0]
        one, other = random.sample([place for place in self.places if place != here], 2)
        kind = random.choice(("placed", "lost", "denied", "wished", "idle", "idle", "scenery"))
        if kind == "placed" and not self.holder(thing):
            return self._place(thing, one)
        if kind == "scenery":
            self._antecedents.pop("they", None)
            noun, word = invent_word(random), invent_word(random)
            return random.choice((f"the {noun} was {word}", f"the {noun} {word}", f"it was {word}"))
        self._subjects, person.last_object = [person], None
        if kind == "lost" and here:
            person.place = UNKNOWN
            for held in person.things:
                held.place = UNKNOWN
            gone = ("is no longer in", "is not in", "isn't in", "left", "leaves", "went out of")
            options = [f"{verb} the {here}" for verb in gone]
            return f"{person} {random.choice((*options, f'is either in the {one} or the {other}'))}"
        if kind in ("denied", "wished"):
            verb = random.choice(words.DENIALS if kind == "denied" else words.WISHES)
            if random.random() < 0.3:
                deeds = ("drop", "put down") if thing in person.things else ("take", "pick up")
                return f"{person} {verb} {random.choice(deeds)} the {thing.name}"
            person.is_denied = True
            never = ("is not in", "isn't in", "never went to")
            return f"{person} {self._either((f'{verb} go to',), never)} the {one}"
        return self._idle(person, thing, one)

    def _place(self, thing: Thing, place: str) -> str:
        self._antecedents.pop("they", None)
        thing.place, thing.latest, thing.spot = (place, [self._now]), [self._now], None
        thing.came_from.clear()
        verb = "are" if thing.name.endswith("s") else self._either(("is",), ("is", "was"))
        where = f"{self._either(('in',), words.SPOTS)} the {place}"
        if self.now_and_then(0.2):
            return f"there {verb} a {thing.name} {where}"
        return f"the {thing.name} {verb} {where}"

    def _idle(self, person: Person, thing: Thing, place: str) -> str:
        random = self.random
        word, other = invent_word(random), random.choice(self.people)
        if other is not person and random.random() < 0.2:
            return f"{person} {random.choice(words.ADDRESSES)} {self._object(other)}"
        if random.random() < 0.1:
            self._subjects, self._objects = [], [person]
            self._antecedents.pop("they", None)
            return f"{person}'s {word} {random.choice(words.MOVES)} the {place}"
        noticed = random.choice((f"the {place}", f"the {thing.name}", f"a {word}"))
        options = (
            f"{random.choice(words.NOTICES)} {noticed}",
            f"{random.choice(words.NOTICES + words.ATTENDS)} {noticed}",
            f"{random.choice(words.ATTENDS)} {noticed}",
            random.choice(words.RESTS),
            f"{random.choice(('is', 'was'))} {word}",
        )
        return f"{person} {random.choice(options)}"
