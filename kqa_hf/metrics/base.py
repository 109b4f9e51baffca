"""What the metrics add to `evaluate.Metric`."""

from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

import evaluate

from kqa_hf.errors import InputError


class AnswerMetric(evaluate.Metric):
    """A metric whose predictions may be None, for a question left unanswered."""

    def add_batch(self, *, predictions: Any = None, references: Any = None, **extra: Any) -> None:
        """Add predictions and their references."""
        # `evaluate` checks only the first, and would read a later string as a list of letters.
        for name, column in {"predictions": predictions, "references": references}.items():
            for index, answer in enumerate([] if column is None else column):
                try:
                    self._enforce_nested_string_type(self.features[name], answer)
                except (TypeError, ValueError) as error:
                    raise InputError(f"{name}[{index}] is {answer!r}: {error}") from error
        super().add_batch(predictions=predictions, references=references, **extra)

    def _enforce_nested_string_type(self, schema: Any, obj: Any) -> None:
        # `evaluate` stores None well, but its type check of the first prediction rejects it.
        if obj is not None:
            super()._enforce_nested_string_type(schema, obj)


def percentage(
    score: Callable[[Any, Any], float], predictions: Sequence[Any], references: Sequence[Any]
) -> float:
    """Average a score from 0 to 1 over the pairs, as a percentage."""
    if not references:
        raise InputError("there are no predictions to score")
    if None in references:
        raise InputError(f"reference {references.index(None)} is None: only a prediction may be")
    return 100 * fmean(score(*pair) for pair in zip(predictions, references, strict=True))
