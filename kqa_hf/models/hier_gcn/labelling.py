"""An example's answer and supporting sentences, as the model's labels."""

from collections.abc import Mapping, Sequence

import numpy as np

from kqa_hf.errors import InputError
from kqa_hf.models.hier_gcn.configuration_hier_gcn import NO_ANSWER, SEVERAL_NAMES
from kqa_hf.stories.text import answer_items

NO_LOSS = -100


def answer_labels(
    answer: str | None, fixed_answers: Mapping[str, int], names: Mapping[str, int]
) -> tuple[np.ndarray, list[int]]:
    """The one or two right places in the logits, and which of `names` the answer lists."""
    if answer is None:
        return np.array([[NO_ANSWER, NO_LOSS]]), []
    items = answer_items(answer)
    fixed = fixed_answers.get(",".join(items))
    places = [] if fixed is None else [fixed]
    listed = [names[item] for item in items] if all(item in names for item in items) else []
    if len(listed) == 1:
        places.append(len(fixed_answers) + listed[0])
    elif places:
        listed = []
    elif listed:
        places.append(SEVERAL_NAMES)
    else:
        raise InputError(
            f"the answer {answer!r} is neither a name in its story nor one that the model knows: "
            "add it with kqa_hf.extend_story_model"
        )
    return np.array([[*places, NO_LOSS][:2]]), listed


def flags(chosen: Sequence[int], in_story: int, in_all: int) -> np.ndarray:
    """1 for the chosen nodes and 0 for the story's others. With none chosen, there is no loss."""
    labels = np.full(in_all, NO_LOSS)
    if chosen:
        labels[:in_story] = 0
        labels[list(chosen)] = 1
    return labels
