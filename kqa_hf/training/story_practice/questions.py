"""Questions about a simulated story, with the answers that the simulation knows."""

from random import Random
from typing import Any

from kqa_hf.training.story_practice.world import UNKNOWN, Fact, Person, Thing, World

_COUNTS = ("none", "one", "two", "three", "four", "five")
_WHERE = ("Where is {}?", "Where is {}?", "Where's {}?", "Where is {} now?")
# What other tasks ask, and these stories never say.
_UNSAID = (
    "What color is {}?",
    "What is {} afraid of?",
    "Where will {} go?",
    "What is north of {}?",
)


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
                }


def _whereabouts(world: World, name: str, fact: Fact) -> tuple[str, Fact] | None:
    """Now and then, ask although the story does not say."""
    if world.is_plain:
        return (_WHERE[0].format(name), fact) if fact[0] else None
    if world.random.random() < 0.08:
        return world.random.choice(_UNSAID).format(name), UNKNOWN
    if fact[0] or world.random.random() < 0.3:
        return world.random.choice(_WHERE).format(name), fact
    return None


def _where_person(world: World, person: Person, _: Thing) -> tuple[str, Fact] | None:
    if person.place[0] and world.random.random() < 0.1:
        return f"Where did {person.name} go?", person.place
    return _whereabouts(world, person.name, person.place)


def _where_thing(world: World, _: Person, thing: Thing) -> tuple[str, Fact] | None:
    if not thing.latest:
        return None
    return _whereabouts(world, f"the {thing.name}", (thing.place[0], thing.place[1] + thing.latest))


def _where_before(world: World, _: Person, thing: Thing) -> tuple[str, Fact] | None:
    if not (places := list(thing.came_from)):
        return None
    place = places[-1] if world.random.random() < 0.7 else world.random.choice(places)
    before, facts = thing.came_from[place]
    question = f"Where was the {thing.name} before the {place}?"
    return (question, (before, facts + thing.latest)) if before else None


def _is_there(world: World, person: Person, thing: Thing) -> tuple[str, Fact] | None:
    name, (here, facts) = person.name, person.place
    if world.random.random() < 0.3:
        name, here, facts = f"the {thing.name}", thing.place[0], thing.place[1] + thing.latest
    # After a denial, task 9 has its own idea of the evidence.
    if here is None or person.is_denied:
        return None
    place = world.random.choice([here, world.random.choice(world.places)])
    return f"Is {name} in the {place}?", ("yes" if place == here else "no", facts)


def _how_many(world: World, person: Person, _: Thing) -> tuple[str, Fact] | None:
    """Past the last number that the model has a word for, no answer beats a wrong one."""
    count = _COUNTS[len(person.things)] if len(person.things) < len(_COUNTS) else None
    question = f"How many objects is {person.name} carrying?"
    return (question, (count, person.handlings)) if person.handlings or person.place[0] else None


def _what_carried(world: World, person: Person, thing: Thing) -> tuple[str, Fact] | None:
    if thing.latest and world.random.random() < 0.3:
        holder = next((each.name for each in world.people if thing in each.things), "nobody")
        verb = world.random.choice(("has", "is carrying"))
        return f"Who {verb} the {thing.name}?", (holder, thing.latest)
    held = ",".join(each.name for each in person.things) or "nothing"
    question = f"What is {person.name} carrying?"
    return (question, (held, person.handlings)) if person.handlings or person.place[0] else None


_ASKERS = {
    1: _where_person,
    2: _where_thing,
    3: _where_before,
    6: _is_there,
    7: _how_many,
    8: _what_carried,
}
