"""Denotation accuracy as an `evaluate` metric."""

import evaluate
from datasets import Features, List, Value

from kqa_hf.metrics.base import AnswerMetric, percentage
from kqa_hf.metrics.denotation_scores import denotation_match


class Denotation(AnswerMetric):
    """The share of answers that have the right items, by WikiTableQuestions' rules."""

    def _info(self) -> evaluate.MetricInfo:
        items = List(Value("string"))
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation="Pasupat and Liang 2015, Compositional Semantic Parsing on "
            "Semi-Structured Tables",
            inputs_description="One list of strings a question; None predicts no answer.",
            features=Features({"predictions": items, "references": items}),
        )

    def _compute(
        self, predictions: list[list[str] | None], references: list[list[str]]
    ) -> dict[str, float]:
        return {"accuracy": percentage(denotation_match, predictions, references)}
