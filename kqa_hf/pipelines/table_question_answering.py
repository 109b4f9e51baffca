"""Questions over tables: a table and a question in; the answer, its cell and its evidence out."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.models.tapas_prompt import TapasPromptForQA
from kqa_hf.models.tapas_prompt.decoding import Reading, Scores, cell_to_reread, read
from kqa_hf.models.tapas_prompt.processing_tapas_prompt import clean_question
from kqa_hf.models.tapas_prompt.windows import Window
from kqa_hf.pipelines.base import BatchedPipeline
from kqa_hf.tables import Table, TableCollection, as_tables, limits

Answer = dict[str, Any]

_WINDOWS_A_PASS = 16


@dataclass
class _Question:
    table: Table
    text: str
    title: str | None
    windows: list[Window]
    scores: list[Scores]


class TableQuestionAnsweringPipeline(BatchedPipeline):
    """Answers questions with a cell of a table, or part of one. See docs/tables.md."""

    model_class = TapasPromptForQA
    bundled_model = "table"
    default_batch_size = 128

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._last_file: tuple[Any, TableCollection] | None = None

    def __call__(
        self,
        table: Any = None,
        query: str | Sequence[str] | None = None,
        *,
        title: str | None = None,
        sheet: str | None = None,
        header_row: int | None = None,
        **options: Any,
    ) -> Any:
        """Answer `query`, a question or a list of them, or else dicts of `table` and `query`.

        `top_k` above 1 gives a list of answers for each question. Below `min_score` the answer
        is None, with a `reason`; 0 always gives the best guess.
        """
        if query is not None:
            is_one = not isinstance(query, list | tuple)
            requests = [{"table": table, "query": each} for each in ([query] if is_one else query)]
        else:
            is_one = isinstance(table, Mapping)
            requests = [table] if is_one else table
            if isinstance(requests, str) or not isinstance(requests, Iterable):
                raise InputError("give a table and a query, or dicts that hold both")
        answers = self.run_batches(self._with_tables(requests, title, sheet, header_row), **options)
        return answers[0] if is_one else answers

    def _with_tables(
        self, requests: Iterable[Any], title: str | None, sheet: str | None, header_row: int | None
    ) -> Iterator[tuple[Table, str, str | None]]:
        """Find each request's table. A source that comes again at once is read only once."""
        source, tables = None, None
        for request in requests:
            if not isinstance(request, Mapping) or not {"table", "query"} <= request.keys():
                raise InputError("give a table and a query, or dicts that hold both")
            question = clean_question(request["query"])
            if tables is None or request["table"] is not source:
                source = request["table"]
                tables = self._open(source, sheet, header_row)
            yield tables.best(question), question, request.get("title", title)

    def _open(self, source: Any, sheet: str | None, header_row: int | None) -> TableCollection:
        if isinstance(source, TableCollection):
            return source
        if not isinstance(source, str | os.PathLike) or not os.path.isfile(source):  # noqa: PTH113
            return TableCollection(as_tables(source, sheet=sheet, header_row=header_row))
        # The last file stays indexed for as long as its bytes stay the same.
        key = (os.fspath(source), sheet, header_row, _digest(Path(source)))
        last = self._last_file
        if last is None or last[0] != key:
            last = key, TableCollection(as_tables(source, sheet=sheet, header_row=header_row))
            self._last_file = last
        return last[1]

    def _sanitize_parameters(
        self, top_k: int | None = None, min_score: float | None = None
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        if top_k is not None and top_k < 1:
            raise InputError(f"top_k must be 1 or more, not {top_k}")
        if min_score is not None and not 0 <= min_score <= 1:
            raise InputError(f"min_score must lie between 0 and 1, not {min_score}")
        given = {"top_k": top_k, "min_score": min_score}
        return {}, {}, {name: value for name, value in given.items() if value is not None}

    def preprocess(self, batch: list[tuple[Table, str, str | None]]) -> list[_Question]:
        return [_Question(*request, self.processor.windows(*request), []) for request in batch]

    def _forward(self, questions: list[_Question]) -> list[_Question]:
        self._score(questions)
        for asked in questions:
            if (focus := cell_to_reread(asked.windows[0], asked.scores[0])) is not None:
                asked.windows += self.processor.windows(asked.table, asked.text, asked.title, focus)
        self._score(questions)
        return questions

    def _score(self, questions: list[_Question]) -> None:
        """Score the windows that have no scores yet, those of like length together."""
        waiting = [window for each in questions for window in each.windows[len(each.scores) :]]
        waiting.sort(key=lambda window: (len(window.texts) > 400, len(window.offsets)))
        scores = {}
        for start in range(0, len(waiting), _WINDOWS_A_PASS):
            windows = waiting[start : start + _WINDOWS_A_PASS]
            outputs = self.model(**self.ensure_tensor_on_device(**self.processor.pad(windows)))
            arrays = {name: tensor.float().cpu().numpy() for name, tensor in outputs.items()}
            for index, window in enumerate(windows):
                scores[id(window)] = {name: array[index] for name, array in arrays.items()}
        for each in questions:
            each.scores += [scores[id(window)] for window in each.windows[len(each.scores) :]]

    def postprocess(
        self, questions: list[_Question], top_k: int = 1, min_score: float | None = None
    ) -> list[Any]:
        least = self.model.config.min_score if min_score is None else min_score
        results = []
        for asked in questions:
            best, *others = read(list(zip(asked.windows, asked.scores, strict=True)), top_k)
            answers = [_answer(asked.table, best, least)]
            if answers[0]["answer"] is not None:
                answers += [_answer(asked.table, reading, 0) for reading in others]
            results.append(answers[0] if top_k == 1 else answers)
        return results


def _digest(path: Path) -> bytes:
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, f"bytes in {path}")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error


def _answer(table: Table, reading: Reading, min_score: float) -> Answer:
    reason = _refusal(table, reading, min_score) if min_score > 0 else None
    coordinates = [] if reason else reading.coordinates
    answer = {
        "answer": None if reason else reading.text,
        "coordinates": coordinates,
        "cells": [_text(table, *cell) for cell in coordinates],
        "aggregator": "NONE",
        "score": reading.score,
        "evidence": [
            {"coordinates": cell, "cell": _text(table, *cell)}
            for cell in ([] if reason else reading.evidence)
        ],
        "table": table.name,
    }
    if reason:
        return answer | {"reason": reason}
    row, column = coordinates[0]
    return answer | {
        "unit": table.unit_of(row, column),
        "source": table.locate(row, column)._asdict(),
        "header": list(table.header),
        "row": list(table.line(row)),
    }


def _refusal(table: Table, reading: Reading, min_score: float) -> str | None:
    if reading.score < min_score:
        return (
            "no single cell seems to hold the answer: the table may lack what was asked, "
            "or the question may need a calculation"
        )
    if reading.ordered_by is not None and (doubt := table.columns[reading.ordered_by].ambiguity):
        return doubt
    if not reading.text:
        return f"the cell asked for is blank ({table.locate(*reading.coordinates[0])})"
    return None


def _text(table: Table, row: int, column: int) -> str:
    return table.line(row)[column]
