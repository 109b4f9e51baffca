"""Changes to a bAbI example that a reader should see through, or should notice."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from random import Random
from typing import Any

from kqa_hf.stories import text
from kqa_hf.stories.examples import Example
from kqa_hf.stories.graph import ENGLISH_PRONOUNS
from kqa_hf.training.story_practice.world import PLACES, invent_word


def renamed(sentences: Sequence[str], names: Collection[str], random: Random) -> list[str]:
    """The sentences with an invented word for each of `names`, in any case or number."""
    new_names: defaultdict[str, str] = defaultdict(lambda: invent_word(random))

    def replace(word: re.Match[str]) -> str:
        name = word[0].lower()
        if name != text.singular(name) in names:
            return new_names[text.singular(name)].removesuffix("s") + "s"
        return new_names[name].removesuffix("s") if name in names else word[0]

    return [re.sub(r"\w+", replace, sentence) for sentence in sentences]


def among_others(
    example: Example, others: Sequence[Example], names: set[str], count: int, random: Random
) -> dict[str, Any]:
    """Mix in `count` sentences of other stories, about other people in the same places."""
    stories = [example["story"]]
    while (missing := count - sum(map(len, stories[1:]))) > 0:
        story = random.choice(others)["story"][:missing]
        stories.append(renamed(story, names - set(PLACES), random))
    # A pronoun stays right after the sentence that it follows.
    passages = [_passages(story) for story in stories]
    turns = [number for number, each in enumerate(passages) for _ in each]
    random.shuffle(turns)
    remaining = list(map(iter, passages))
    mixed: list[str] = []
    positions: list[int] = []
    for number in turns:
        passage = next(remaining[number])
        if number == 0:
            positions += range(len(mixed), len(mixed) + len(passage))
        mixed += passage
    return {**example, "story": mixed, "supporting": [positions[i] for i in example["supporting"]]}


def in_paragraphs(example: Example, random: Random) -> dict[str, Any]:
    """Put blank lines between some of the sentences."""
    share = random.random() ** 2
    lines = [
        line for s in example["story"] for line in ([s, ""] if random.random() < share else [s])
    ]
    return {**example, "story": lines}


class Strangers:
    """Rewrites questions to ask about someone or something that the story never mentions.

    "Is Mary in the garden?" has an answer with no garden in the story, but not with no Mary. The
    examples show which is which: a name matters if every story holds the one in its place.
    """

    def __init__(self, examples: Sequence[Example], names: set[str]) -> None:
        self._names = names
        self._patterns, self._optional = set(), set()
        for example in examples:
            in_story = set().union(*map(text.words, example["story"]))
            pattern, slots = self._slots(example["question"])
            self._patterns.add(pattern)
            self._optional |= {(pattern, i) for i, word in slots if word not in in_story}

    def ask(self, example: Example, random: Random) -> Example:
        """The example with no answer, or as it was if no name of it is known to matter."""
        pattern, slots = self._slots(example["question"])
        needed = [word for index, word in slots if (pattern, index) not in self._optional]
        if not needed or pattern not in self._patterns:
            return example
        [question] = renamed([example["question"]], [random.choice(needed)], random)
        return {**example, "question": question, "answer": None, "supporting": []}

    def _slots(self, question: str) -> tuple[tuple[str, ...], list[tuple[int, str]]]:
        words = text.words(question)
        pattern = tuple("" if word in self._names else word for word in words)
        return pattern, [(index, word) for index, word in enumerate(words) if not pattern[index]]


def _passages(story: Sequence[str]) -> list[list[str]]:
    passages: list[list[str]] = []
    for sentence in story:
        if not passages or set(text.words(sentence)).isdisjoint(ENGLISH_PRONOUNS):
            passages.append([])
        passages[-1].append(sentence)
    return passages
