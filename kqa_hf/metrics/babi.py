"""bAbI's errors by task as an `evaluate` metric."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

import evaluate
from datasets import Features, Value

from kqa_hf.errors import InputError
from kqa_hf.metrics.base import AnswerMetric, percentage
from kqa_hf.stories.text import answer_items

_PATH_TASK = 19
_PASS_MARK = 95


class Babi(AnswerMetric):
    """Accuracy, and with `tasks=` the error of each task, their mean, and how many tasks fail."""

    def _info(self) -> evaluate.MetricInfo:
        return evaluate.MetricInfo(
            description=self.__doc__,
            citation="Weston et al. 2015, Towards AI-Complete Question Answering",
            inputs_description=(
                "An answer a question; None predicts nothing. Letter case does not count. A list "
                "is a set, but for task 19's path. tasks= gives each question's task."
            ),
            features=Features({"predictions": Value("string"), "references": Value("string")}),
        )

    def _compute(
        self,
        predictions: list[str | None],
        references: list[str],
        tasks: Sequence[int] | None = None,
    ) -> dict[str, Any]:
        return errors_by_task(predictions, references, tasks)


def errors_by_task(
    predictions: Sequence[str | None], references: Sequence[str], tasks: Sequence[int] | None
) -> dict[str, Any]:
    """The metric's figures, in percent. Task 0 is a question of no known task."""
    if tasks is not None and len(tasks) != len(references):
        raise InputError(f"there are {len(tasks)} tasks for {len(references)} questions")
    answers = list(zip(predictions, tasks or [0] * len(references), strict=True))
    figures: dict[str, Any] = {"accuracy": percentage(_is_right, answers, references)}
    if tasks is None:
        return figures
    marks = defaultdict(list)
    for answer, reference in zip(answers, references, strict=True):
        marks[int(answer[1])].append(not _is_right(answer, reference))
    errors = {task: 100 * sum(wrong) / len(wrong) for task, wrong in sorted(marks.items())}
    return figures | {
        "mean_error": fmean(errors.values()),
        "failed_tasks": sum(error > 100 - _PASS_MARK for error in errors.values()),
        "error_by_task": errors,
    }


def evidence_f1(found: Iterable[Iterable[int]], supporting: Iterable[Iterable[int]]) -> float:
    """F1 over the sentences of all questions together, in percent."""
    pairs = [(set(one), set(other)) for one, other in zip(found, supporting, strict=True)]
    shared = sum(len(one & other) for one, other in pairs)
    return 200 * shared / sum(len(one) + len(other) for one, other in pairs)


def _is_right(answer: tuple[str | None, int], reference: str) -> bool:
    prediction, task = answer
    given, expected = answer_items(prediction or ""), answer_items(reference)
    # With no task to go by, a list of compass letters is a path.
    is_path = task == _PATH_TASK if task else set(expected) <= set("nesw")
    return given == expected if is_path else sorted(given) == sorted(expected)
