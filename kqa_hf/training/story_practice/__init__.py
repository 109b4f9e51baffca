"""What the bundled story model learns from: bAbI, generated stories, and variations on both."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from kqa_hf.stories.examples import Example
from kqa_hf.stories.lexicon import survey
from kqa_hf.training.story_practice.questions import generate
from kqa_hf.training.story_practice.relations import generate_relations
from kqa_hf.training.story_practice.variation import (
    Strangers,
    among_others,
    in_paragraphs,
    with_unknown_verbs,
)

#: How often each task is drawn, beside 1 for the others. These take longest to learn.
_TASK_WEIGHTS = {1: 4, 2: 5, 3: 2, 4: 3, 6: 2, 7: 3, 8: 4, 17: 6, 18: 3, 19: 5, 20: 2}
#: What share of a task's stories is generated. Task 3 has a tenth of its training stories.
_GENERATED = {1: 0.9, 2: 0.85, 3: 0.92, 6: 0.75, 7: 0.65, 8: 0.75}
_RELATION_TASKS = (4, 17, 18, 19)
_TASKS_ABOUT_PEOPLE = (1, 2, 5, 6, 8, 9, 10, 11, 12, 13, 14, 16, 20)
_ENOUGH_TO_SURVEY = 30_000


def invented_example(random: Random) -> Example:
    """A generated example, which needs no corpus. Lists are forgotten first, so they come most."""
    task = random.choice((8, 8, *_GENERATED, *_RELATION_TASKS))
    if task in _RELATION_TASKS:
        return generate_relations(random, task)
    return generate(random, task, is_plain=False, longest=24)


class Practice:
    """An endless supply of examples, from bAbI's English training rows of all 20 tasks."""

    def __init__(self, rows: Sequence[Example]) -> None:
        self._by_task: defaultdict[int, list[Example]] = defaultdict(list)
        for row in rows:
            self._by_task[row["task"]].append(row)
        self._weights = [_TASK_WEIGHTS.get(task, 1) for task in self._by_task]
        sample = rows[:: 1 + len(rows) // _ENOUGH_TO_SURVEY]
        self.names = survey(sample).names
        self.others = [row for row in sample if row["task"] in _TASKS_ABOUT_PEOPLE]
        self._strangers = Strangers(sample, self.names)

    def example(self, random: Random, progress: float = 0.5) -> Example:
        """One of bAbI's, or a generated one. `progress` is how far training is, from 0 to 1."""
        [task] = random.choices(list(self._by_task), self._weights)
        lean = max(0.0, 0.8 - 2.5 * progress)
        if task in _RELATION_TASKS and random.random() < 0.6 + lean / 2:
            return generate_relations(random, task, lean)
        if random.random() >= _GENERATED.get(task, 0):
            return random.choice(self._by_task[task])
        is_plain = random.random() < {2: 0.15, 3: 0.55}.get(task, 0)
        return generate(random, task, is_plain, round(30 + 90 * progress**2) if is_plain else 24)

    def varied_example(self, random: Random, progress: float) -> Example:
        """An example, perhaps changed. Long stories cost the most, so they come late."""
        example = self.example(random, progress)
        if random.random() < 0.3:
            example = with_unknown_verbs(example, random)
        if random.random() < 0.03:
            example = self._strangers.ask(example, random)
        if random.random() < 0.05 + 0.2 * progress:
            is_crowded = random.random() < 0.06 * progress**3
            count = random.randint(100, 700) if is_crowded else random.randint(1, 20)
            example = among_others(example, self.others, self.names, count, random)
        return in_paragraphs(example, random) if random.random() < 0.1 else example
