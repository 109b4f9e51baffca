"""KorQuAD's exact match and character F1 as an `evaluate` metric."""

import evaluate
from datasets import Features, Value

from kqa_hf.metrics.base import AnswerMetric, percentage
from kqa_hf.metrics.text_scores import character_f1, exact_match


class KorQuAD(AnswerMetric):
    """Exact match and character F1, after KorQuAD 2's normalisation."""

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation="Kim et al. 2020, KorQuAD 2.0",
            inputs_description="One string a question; None predicts no answer.",
            features=Features({"predictions": Value("string"), "references": Value("string")}),
        )

    def _compute(self, predictions: list[str | None], references: list[str]) -> dict[str, float]:
        return {
            "exact_match": percentage(exact_match, predictions, references),
            "f1": percentage(character_f1, predictions, references),
        }
