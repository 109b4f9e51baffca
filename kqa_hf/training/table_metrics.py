"""Scoring a table model inside `Trainer`."""

from collections.abc import Callable, Iterator
from dataclasses import fields
from itertools import groupby
from typing import Any

from datasets import Dataset

from kqa_hf.errors import InputError
from kqa_hf.metrics import load_metric
from kqa_hf.models.tapas_prompt.batching import from_row
from kqa_hf.models.tapas_prompt.decoding import read
from kqa_hf.models.tapas_prompt.modeling_tapas_prompt import TableAnswerOutput


def table_metrics(prepared: Dataset) -> Callable[[Any], dict[str, float]]:
    """Return `compute_metrics` for this result of `processor.prepare`: exact match and F1."""

    def compute_metrics(evaluation: Any) -> dict[str, float]:
        order = evaluation.label_ids[:, 0, -1].argsort()
        outputs = [output[order] for output in evaluation.predictions]
        predictions, references = zip(*_answers(prepared, outputs), strict=True)
        return load_metric("korquad").compute(predictions=predictions, references=references)

    return compute_metrics


def _answers(prepared: Dataset, outputs: list[Any]) -> Iterator[tuple[str, str]]:
    if len(outputs[0]) != len(prepared):
        raise InputError(
            f"table_metrics was given {len(prepared)} rows, but {len(outputs[0])} were evaluated"
        )
    names = [field.name for field in fields(TableAnswerOutput)][1:]
    scored = (
        (row, {name: output[index] for name, output in zip(names, outputs, strict=False)})
        for index, row in enumerate(prepared)
    )
    for _, group in groupby(scored, key=lambda pair: pair[0]["example"]):
        rows = list(group)
        best = read([(from_row(row), scores) for row, scores in rows])[0]
        yield best.text, " ".join(rows[0][0]["answers"])
