"""Changes to a bAbI example that a reader should see through, or should notice."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from random import Random
from typing import Any

from kqa_hf.stories import english, text
from kqa_hf.stories.examples import Example
from kqa_hf.training.story_practice.words import GUESSABLE, PLACES, invent_word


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
    reaches = [example.get("pronoun_reach", 1), *[1] * len(stories[1:])]
    passages = list(map(_passages, stories, reaches))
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


def with_unknown_verbs(example: Example, random: Random) -> dict[str, Any]:
    """Invent words for the verbs that need no knowing, so that a new verb gets a fair guess."""
    return {**example, "story": renamed(example["story"], GUESSABLE, random)}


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


def _passages(story: Sequence[str], reach: int) -> list[Sequence[str]]:
    """Cut only where no pronoun reaches across: a stranger put in there could be its antecedent."""
    has_pronoun = [not set(text.words(sentence)).isdisjoint(english.PRONOUNS) for sentence in story]
    cuts = [i for i in range(1, len(story)) if not any(has_pronoun[i : i + reach])]
    return [story[start:end] for start, end in pairwise([0, *cuts, len(story)])]
