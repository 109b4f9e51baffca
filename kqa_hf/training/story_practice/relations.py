"""Generated stories about directions, positions and sizes.

bAbI asks only across two sentences here. Questions on one sentence are what people try first, and
they teach what "north of" means far sooner than the long ones do.

With "north" and "south" equally common, no single cue says anything about the answer, and learning
stalls for thousands of steps. So early stories lean to one of each pair of wordings.
"""

from collections.abc import Sequence
from itertools import product
from random import Random
from typing import Any, NamedTuple, TypeVar

from kqa_hf.training.story_practice.words import PLACES

_COMPASS = {"north": (0, 1), "south": (0, -1), "east": (1, 0), "west": (-1, 0)}
_SIDES = {"above": (0, 1), "below": (0, -1), "to the right of": (1, 0), "to the left of": (-1, 0)}
_SHAPES = (
    *map(" ".join, product(("red", "blue", "yellow", "pink"), ("square", "sphere", "rectangle"))),
    *("triangle",) * 2,
)
_CONTAINERS = ("box", "box of chocolates", "chest", "chocolate", "container", "suitcase")

Step = tuple[int, int]
T = TypeVar("T")
_Asked = tuple[list[str], str, str | None, list["_Link"]]


class _Link(NamedTuple):
    """`end` lies one `step` from `start`, as the story's sentence of this number says."""

    start: str
    end: str
    step: Step
    sentence: int


def generate_relations(random: Random, task: int, lean: float = 0) -> dict[str, Any]:
    """One example of the kind that bAbI's task 4, 17, 18 or 19 asks. `lean` is from 0 to 1."""
    ask = {4: _neighbour, 17: _position, 18: _size, 19: _path}[task]
    story, question, answer, links = ask(random, lean)
    supporting = [link.sentence for link in links]
    return {
        "task": task,
        "story": story,
        "question": question,
        "answer": answer,
        "supporting": supporting,
    }


def _lay_out(
    random: Random, lean: float, names: Sequence[str], words: dict[str, Step], wording: str
) -> tuple[list[str], list[_Link]]:
    """Put each name on a grid beside an earlier one. The links run both ways."""
    spots = {names[0]: (0, 0)}
    story, links = [""] * (len(names) - 1), []
    for name, sentence in zip(names[1:], random.sample(range(len(story)), len(story)), strict=True):
        beside = [
            (other, (right, up), (x + right, y + up))
            for (other, (x, y)), (right, up) in product(spots.items(), words.values())
        ]
        other, step, spots[name] = random.choice([b for b in beside if b[2] not in spots.values()])
        links += [
            _Link(other, name, step, sentence),
            _Link(name, other, (-step[0], -step[1]), sentence),
        ]
        said = _leaning(random, lean, sorted(links[-2:], key=lambda link: -sum(link.step)))
        story[sentence] = wording.format(said.end, _word(words, said.step), said.start)
    return story, links


def _leaning(random: Random, lean: float, options: Sequence[T]) -> T:
    return options[0] if random.random() < lean else random.choice(options)


def _word(words: dict[str, Step], step: Step) -> str:
    return next(word for word, its_step in words.items() if its_step == step)


def _walk(random: Random, links: Sequence[_Link], most_steps: int) -> list[_Link]:
    walk = [random.choice(links)]
    while len(walk) < most_steps:
        last = walk[-1]
        if not (onward := [k for k in links if k.start == last.end and k.end != last.start]):
            break
        walk.append(random.choice(onward))
    return walk


def _rooms(random: Random, lean: float) -> tuple[list[str], list[_Link]]:
    names = random.sample(PLACES, random.randint(2, 6))
    return _lay_out(random, lean, names, _COMPASS, "The {} is {} of the {}.")


def _neighbour(random: Random, lean: float) -> _Asked:
    story, links = _rooms(random, lean)
    link = _leaning(random, lean, [random.choice([k for k in links if sum(k.step) > 0]), *links])
    step = link.step if random.random() < 0.9 else random.choice(list(_COMPASS.values()))
    found = [each for each in links if (each.start, each.step) == (link.start, step)]
    if random.random() < 0.6 + 0.3 * lean:
        question = f"What is {_word(_COMPASS, step)} of the {link.start}?"
    else:
        question = f"What is the {link.start} {_word(_COMPASS, (-step[0], -step[1]))} of?"
    return story, question, found[0].end if found else None, found


def _path(random: Random, lean: float) -> _Asked:
    story, links = _rooms(random, lean)
    walk = _walk(random, links, random.choices((1, 2, 3), (9, 9, 2))[0])
    question = f"How do you go from the {walk[0].start} to the {walk[-1].end}?"
    # The fixed answers end at two steps, and declining a longer path beats giving a part of it.
    if len(walk) > 2:
        return story, question, None, []
    return story, question, ",".join(_word(_COMPASS, link.step)[0] for link in walk), walk


def _position(random: Random, lean: float) -> _Asked:
    names = list(dict.fromkeys(random.sample(_SHAPES, 4)))[: random.randint(2, 3)]
    story, links = _lay_out(random, lean, names, _SIDES, "The {} is {} the {}.")
    walk = _walk(random, links, 2)
    steps = [link.step for link in walk]
    side = random.choice(steps if random.random() < 0.4 else list(_SIDES.values()))
    if random.random() < lean:
        right, up = random.choice(steps)
        side = abs(right), abs(up)
    question = f"Is the {walk[-1].end} {_word(_SIDES, side)} the {walk[0].start}?"
    return story, question, "yes" if side in steps else "no", walk


def _size(random: Random, lean: float) -> _Asked:
    rising = random.sample(_CONTAINERS, random.randint(2, 6))
    story, links = [], []
    for sentence in range(random.randint(1, 2 * len(rising) - 2)):
        small, big = (rising[i] for i in sorted(random.sample(range(len(rising)), 2)))
        links.append(_Link(small, big, (0, 1), sentence))
        wordings = (f"The {small} fits inside the {big}.", f"The {big} is bigger than the {small}.")
        story.append(_leaning(random, lean, wordings))
        if not lean and random.random() < 0.1:
            story[-1] = "The {} is {} than the {}.".format(*_compared(random, small, big))
    walk = _walk(random, links, random.randint(1, 2))
    small, big = walk[0].start, walk[-1].end
    is_true = random.random() < 0.5
    inner, outer = (small, big) if is_true else (big, small)
    wordings = (f"Does the {inner} fit in the {outer}?", f"Is the {outer} bigger than the {inner}?")
    question = _leaning(random, lean, wordings)
    if not lean and random.random() < 0.1:
        question = "Is the {} {} than the {}?".format(*_compared(random, inner, outer))
    return story, question, "yes" if is_true else "no", walk


def _compared(random: Random, small: str, big: str) -> tuple[str, str, str]:
    return random.choice(((small, "smaller", big), (small, "smaller", big), (big, "larger", small)))
