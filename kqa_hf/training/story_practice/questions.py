"""Questions about a simulated story, with the answers that the simulation knows."""

from random import Random
from typing import Any

from kqa_hf.training.story_practice.cast import PRONOUN_REACH, UNKNOWN, Fact, Person, Thing
from kqa_hf.training.story_practice.world import World

_COUNTS = ("none", "one", "two", "three", "four", "five")
_WHERE = ("Where is {}?", "Where is {}?", "Where's {}?", "Where is {} now?")
# What other tasks ask, and these stories never say.
_UNSAID = (
    "What color is {}?",
    "What is {} afraid of?",
    "Where will {} go?",
    "What is north of {}?",
)
_CARRYING = ("What is {} carrying?", "What is {} holding?", "What does {} have?")

#: A question, and its answer; None if the story allows no such question yet.
_Asked = tuple[str, Fact] | None


def generate(random: Random, task: int, is_plain: bool, longest: int) -> dict[str, Any]:
    """One example of the kind that bAbI's task 1, 2, 3, 6, 7 or 8 asks."""
    more_things = 6 if task in (7, 8) and not is_plain and random.random() < 0.3 else 0
    while True:
        world = World(random, is_plain, more_things)
        shortest = random.randint(1, longest if more_things else random.randint(1, longest))
        for length in range(shortest, longest + 1, 2):
            world.tell(length)
            person, thing = random.choice(world.people), random.choice(world.things)
            if asked := _ASKERS[task](world, person, thing):
                question, (answer, facts) = asked
                return {
                    "task": task,
                    "story": list(world.story),
                    "question": question,
                    "answer": answer,
                    "supporting": sorted(set(facts)) if answer else [],
                    "pronoun_reach": PRONOUN_REACH,
                }


def _whereabouts(world: World, name: str, fact: Fact) -> _Asked:
    """Now and then, ask although the story does not say."""
    if world.is_plain:
        return (_WHERE[0].format(name), fact) if fact[0] else None
    if world.random.random() < 0.06:
        return world.random.choice(_UNSAID).format(name), UNKNOWN
    if fact[0] or world.random.random() < 0.3:
        is_plural = name.startswith("the ") and name.endswith("s")
        return world.random.choice(_WHERE + ("Where are {}?",) * 4 * is_plural).format(name), fact
    return None


def _where_person(world: World, person: Person, _: Thing) -> _Asked:
    if person.place[0] and world.random.random() < 0.1:
        return f"Where did {person} go?", person.place
    if world.now_and_then(0.12):
        return _who_is_there(world, person.place[0] or world.random.choice(world.places))
    return _whereabouts(world, str(person), person.place)


def _who_is_there(world: World, place: str) -> _Asked:
    there = [person for person in world.people if person.place[0] == place]
    names = ",".join(person.name for person in there) or None
    return f"Who is in the {place}?", (names, [i for person in there for i in person.place[1]])


def _where_thing(world: World, _: Person, thing: Thing) -> _Asked:
    if not thing.latest:
        return None
    place, facts = (thing.spot, []) if thing.spot else thing.place
    return _whereabouts(world, f"the {world.shortened(thing.name)}", (place, facts + thing.latest))


def _where_before(world: World, person: Person, thing: Thing) -> _Asked:
    name, came_from, latest = f"the {thing.name}", thing.came_from, thing.latest
    if world.now_and_then(0.15):
        name, came_from, latest = str(person), person.came_from, []
    if not (places := list(came_from)):
        return None
    place = places[-1] if world.random.random() < 0.7 else world.random.choice(places)
    before, facts = came_from[place]
    return (f"Where was {name} before the {place}?", (before, facts + latest)) if before else None


def _is_there(world: World, person: Person, thing: Thing) -> _Asked:
    if thing.latest and world.now_and_then(0.15):
        return _has(world, world.random.choice([person, world.holder(thing) or person]), thing)
    name, (here, facts) = str(person), person.place
    if world.random.random() < 0.3:
        name, here, facts = f"the {thing.name}", thing.place[0], thing.place[1] + thing.latest
    # After a denial, task 9 has its own idea of the evidence.
    if here is None or person.is_denied:
        return None
    place = world.random.choice([here, world.random.choice(world.places)])
    question = f"Is {name} in the {world.shortened(place)}?"
    return question, ("yes" if place == here else "no", facts)


def _has(world: World, person: Person, thing: Thing) -> _Asked:
    question = world.random.choice(("Does {} have the {}?", "Is {} carrying the {}?"))
    answer = "yes" if thing in person.things else "no"
    return question.format(person, thing.name), (answer, thing.latest)


def _how_many(world: World, person: Person, _: Thing) -> _Asked:
    """Past the last number that the model has a word for, no answer beats a wrong one."""
    count = _COUNTS[len(person.things)] if len(person.things) < len(_COUNTS) else None
    question = (
        f"How many {'things' if world.now_and_then(0.2) else 'objects'} is {person} carrying?"
    )
    return (question, (count, person.handlings)) if person.handlings or person.place[0] else None


def _what_carried(world: World, person: Person, thing: Thing) -> _Asked:
    if thing.latest and world.random.random() < 0.3:
        holder, verb = world.holder(thing), world.random.choice(("has", "is carrying"))
        return f"Who {verb} the {thing.name}?", (holder.name if holder else "nobody", thing.latest)
    held = ",".join(each.name for each in person.things) or "nothing"
    question = world.random.choice(_CARRYING) if world.now_and_then(0.4) else _CARRYING[0]
    is_in_story = person.handlings or person.place[0]
    return (question.format(person), (held, person.handlings)) if is_in_story else None


_ASKERS = {
    1: _where_person,
    2: _where_thing,
    3: _where_before,
    6: _is_there,
    7: _how_many,
    8: _what_carried,
}
