"""NLVR's accuracy and consistency as an `evaluate` metric."""

import operator
from collections.abc import Sequence
from typing import Any

import evaluate
from datasets import Features, Value

from kqa_hf.errors import InputError
from kqa_hf.languages.nlvr.labels import read_label
from kqa_hf.metrics.base import AnswerMetric, percentage


class Nlvr(AnswerMetric):
    """Accuracy by line, and consistency: the share of sentences that are right on every scene."""

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation="Suhr et al. 2017, A Corpus of Natural Language for Visual Reasoning",
            inputs_description=(
                "A truth value a line; None predicts nothing. For consistency, also pass "
                "identifiers=: lines form a group by the part before the dash."
            ),
            features=Features({"predictions": Value("bool"), "references": Value("bool")}),
        )

    def add_batch(self, *, predictions: Any = None, references: Any = None, **rest: Any) -> None:
        """Add lines. Text is checked here, as `datasets` would take even "false" to be true."""
        super().add_batch(
            predictions=[None if each is None else read_label(each) for each in predictions],
            references=list(map(read_label, references)),
            **rest,
        )

    def add(self, *, prediction: Any = None, reference: Any = None, **rest: Any) -> None:
        """Add one line."""
        self.add_batch(predictions=[prediction], references=[reference], **rest)

    def _compute(
        self,
        predictions: list[bool | None],
        references: list[bool],
        identifiers: Sequence[str] | None = None,
    ) -> dict[str, float]:
        return accuracy_and_consistency(predictions, references, identifiers)


def accuracy_and_consistency(
    predictions: Sequence[Any], references: Sequence[Any], identifiers: Sequence[str] | None
) -> dict[str, float]:
    """The metric's figures, for denotations of any type."""
    scores = {"accuracy": percentage(operator.eq, predictions, references)}
    if identifiers is None:
        return scores
    if len(identifiers) != len(references):
        raise InputError(f"there are {len(identifiers)} identifiers for {len(references)} lines")
    groups: dict[str, bool] = {}
    for identifier, prediction, reference in zip(identifiers, predictions, references, strict=True):
        group = str(identifier).partition("-")[0]
        groups[group] = groups.get(group, True) and prediction == reference
    return scores | {"consistency": 100 * sum(groups.values()) / len(groups)}
