"""Setting aside some of a user's questions, to measure and calibrate on."""

import logging
import random

from datasets import Dataset

from kqa_hf.errors import InputError
from kqa_hf.loaders.splitting import split_by_table

DEFAULT_SHARE, FEWEST_QUESTIONS = 0.2, 25

logger = logging.getLogger(__name__)


def hold_out(examples: Dataset, share: float | None, seed: int) -> tuple[Dataset, Dataset | None]:
    """Return the questions to train on, and those set aside: whole tables' if there are enough."""
    if share is not None and not 0 <= share < 1:
        raise InputError(f"--hold-out must be at least 0 and below 1, not {share}")
    if share is None and len(examples) < FEWEST_QUESTIONS:
        logger.warning(f"With under {FEWEST_QUESTIONS} questions, none is held out to measure on")
        return examples, None
    if share == 0:
        return examples, None
    share = share or DEFAULT_SHARE
    try:
        rest, held_out = split_by_table(examples, share, seed)
    except InputError:  # They are all about one table.
        return _split_by_question(examples, share, seed)
    is_near = 0.5 < len(held_out) / (share * len(examples)) < 1.5
    return (rest, held_out) if is_near else _split_by_question(examples, share, seed)


def _split_by_question(examples: Dataset, share: float, seed: int) -> tuple[Dataset, Dataset]:
    """A question that was written twice stays on one side."""
    questions = list(examples["question"])
    distinct = sorted(set(questions))
    if len(distinct) < 2:
        raise InputError("there is only one question, so none can be held out: give --hold-out 0")
    count = min(max(round(share * len(distinct)), 1), len(distinct) - 1)
    aside = set(random.Random(seed).sample(distinct, count))
    rest, held_out = (
        examples.select([row for row, text in enumerate(questions) if (text in aside) == side])
        for side in (False, True)
    )
    return rest, held_out
