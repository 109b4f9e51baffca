"""Choosing among a dataset's splits."""

from collections.abc import Callable, Mapping
from typing import Any

from kqa_hf.errors import InputError

#: Each split's rows, as a `Dataset` or a list.
Splits = Mapping[str, Any]


def rows_of(splits: Splits, split: str) -> Any:
    if not len(splits.get(split, ())):
        there = ", ".join(name for name, rows in splits.items() if len(rows)) or "none"
        raise InputError(f"the dataset has no {split} examples; its splits: {there}")
    return splits[split]


def default_split(splits: Splits) -> str:
    """The one to score on. Among several, it is never the one that was trained on."""
    return next(iter(splits)) if len(splits) == 1 else "validation"


def score_trained(
    score: Callable[[Any, Any], dict[str, Any]], pipeline: Any, splits: Splits
) -> dict[str, Any]:
    """Figures on the validation split; without one, on the training split, and marked so."""
    if "validation" in splits:
        return score(pipeline, splits["validation"])
    return {"training_set": score(pipeline, splits["train"])}
