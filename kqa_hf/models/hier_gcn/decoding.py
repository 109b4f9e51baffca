"""From one example's scores to its answer and its evidence."""

from collections.abc import Sequence

import numpy as np

from kqa_hf.models.hier_gcn.configuration_hier_gcn import NO_ANSWER, SEVERAL_NAMES
from kqa_hf.stories import StoryGraph


def read_answer(
    logits: np.ndarray, list_logits: np.ndarray, answers: Sequence[str], story: StoryGraph
) -> tuple[str | None, float]:
    """The likeliest answer other than none, and its probability."""
    names = list(story.entities)
    logits = logits[: len(answers) + len(names)]
    odds = np.exp((logits - logits.max()).astype(np.float64))
    chances = odds / odds.sum()
    # A fixed answer that is also a name of the story is one answer, with both chances.
    for index, answer in enumerate(answers):
        if (entity := story.entities.get(answer)) is not None:
            chances[len(answers) + entity] += chances[index]
            chances[index] = -1
    chances[NO_ANSWER] = -1
    if len(names) < 2:
        chances[SEVERAL_NAMES] = -1
    best = int(chances.argmax())
    score = float(chances[best].clip(0, 1))
    if best == NO_ANSWER:
        return None, score
    if best == SEVERAL_NAMES:
        listed, certainty = _listed(list_logits[: len(names)], story)
        return ",".join(story.spelling(names[entity]) for entity in listed), score * certainty
    if best < len(answers):
        return answers[best], score
    return story.spelling(names[best - len(answers)]), score


def read_evidence(logits: np.ndarray, story: StoryGraph) -> list[tuple[int, float]]:
    """Each sentence that more likely supports the answer than not, or else the likeliest."""
    logits = logits[: len(story.sentences)]
    chosen = np.flatnonzero(logits > 0).tolist() or [int(logits.argmax())]
    return [(index, float(_sigmoid(logits[index]))) for index in chosen]


def _listed(logits: np.ndarray, story: StoryGraph) -> tuple[list[int], float]:
    """At least two entities, in the order of their last mentions, and the chance of that set."""
    is_listed = logits > 0
    is_listed[np.argsort(logits)[-2:]] = True
    last_word = {entity: word for word, _, _, entity in story.mentions}
    listed = sorted(np.flatnonzero(is_listed).tolist(), key=last_word.__getitem__)
    return listed, float(_sigmoid(np.where(is_listed, logits, -logits)).prod())


def _sigmoid(logits: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(logits / 2)) / 2
