"""Questions over tables: a table and a question in; the answer, its program and its cells out."""

import datetime
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from typing import Any

import torch

from kqa_hf.bundled import checkpoint
from kqa_hf.errors import InputError
from kqa_hf.languages.table import TABLE
from kqa_hf.languages.table.relative_dates import resolve_dates
from kqa_hf.models.loading import load_companion, load_model, processor_of
from kqa_hf.models.settings import require_counts
from kqa_hf.models.tapas_prompt import TapasPromptForQA
from kqa_hf.models.tapas_prompt.processing_tapas_prompt import clean_question
from kqa_hf.models.typed_seq2seq import TypedSeq2SeqParser
from kqa_hf.models.typed_seq2seq.batching import Encoded
from kqa_hf.pipelines.base import BatchedPipeline, batches, check_min_score, gather_requests
from kqa_hf.pipelines.table_answers import answer_of, no_answer, objection
from kqa_hf.pipelines.table_choice import UNFITTED, Choice, Option
from kqa_hf.pipelines.table_programs import encode, propose
from kqa_hf.pipelines.table_readings import Lookup, read_ahead, read_cells
from kqa_hf.tables import Table
from kqa_hf.tables.opening import TableOpener

_BEAMS, _READINGS = 6, 3
_MARGIN = 5.5  # Programs 250 times less likely than the best are not worth their steps.
_PARSER_FOLDER = "parser"
_NO_CELL = (
    "no single cell seems to hold the answer: the table may lack what was asked, "
    "or the question may need a calculation"
)


@dataclass
class _Question:
    lookup: Lookup
    encoded: Encoded | None = None
    choice: Choice = field(default_factory=Choice)


class TableQuestionAnsweringPipeline(BatchedPipeline):
    """Answers questions about a table by a program or by reading a cell. See docs/tables.md.

    `parser` is a Hub id, a folder or a loaded model: by default the one saved with `model`, else
    the bundled one. With `parser=False` the reader answers alone.
    """

    model_class = TapasPromptForQA
    bundled_model = "table"
    default_batch_size = 128

    def __init__(self, *args: Any, parser: Any = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.parser = None if parser is False else self._load_parser(parser)
        self.parser_processor = self.parser and processor_of(self.parser)
        self._open = TableOpener()

    def _load_parser(self, parser: Any) -> Any:
        if parser is None:
            parser = load_companion(self.model, _PARSER_FOLDER, TypedSeq2SeqParser)
        if not isinstance(parser, TypedSeq2SeqParser):
            if not isinstance(parser, str | os.PathLike | None):
                raise InputError("parser must be a Hub id, a folder, a TypedSeq2SeqParser or False")
            parser = load_model(TypedSeq2SeqParser, parser or checkpoint("table_programs"))
        if (language := parser.grammar.language) != TABLE.name:
            raise InputError(f"this parser writes the language {language!r}, not {TABLE.name!r}")
        TABLE.require_support(parser.grammar)
        return parser.to(self.device)

    def companions(self) -> dict[str, tuple[Any, Any]]:
        return {_PARSER_FOLDER: (self.parser, self.parser_processor)} if self.parser else {}

    def request_of(self, row: Any) -> Any:
        if "table" in row:
            return row
        table = Table(row["header"], row["rows"])
        return {"table": table, "query": row["question"], "title": row.get("title")}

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
        requests, is_one = gather_requests(table, query, ("table", "query"))
        answers = self.run_batches(self._with_tables(requests, title, sheet, header_row), **options)
        return answers[0] if is_one else answers

    def _with_tables(
        self, requests: Iterable[Any], title: str | None, sheet: str | None, header_row: int | None
    ) -> Iterator[Lookup]:
        """Find each request's table. A source that comes again at once is read only once."""
        source, tables = None, None
        for request in requests:
            question = clean_question(request["query"])
            if tables is None or request["table"] is not source:
                source = request["table"]
                tables = self._open(source, sheet, header_row)
            table = tables.best(question)
            question = resolve_dates(question, table, datetime.date.today())
            yield Lookup(table, question, request.get("title", title))

    def _sanitize_parameters(
        self, top_k: int | None = None, min_score: float | None = None
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any]]:
        check_min_score(min_score)
        depth = {} if top_k is None else {"top_k": top_k}
        require_counts(depth, *depth)
        return {}, depth, depth | ({} if min_score is None else {"min_score": min_score})

    def preprocess(self, batch: list[Lookup]) -> list[_Question]:
        if not self.parser:
            return list(map(_Question, batch))
        if len(batch) == 1:
            read_ahead(self.model, self.processor, batch[0])
        return [
            _Question(each, encode(self.parser_processor, each.table, each.question, each.title))
            for each in batch
        ]

    def _forward(self, questions: list[_Question], top_k: int = 1) -> list[_Question]:
        if self.parser:
            inputs = [(asked.lookup.table, asked.encoded) for asked in questions]
            proposals = propose(self.parser, self.parser_processor, inputs, _BEAMS, _MARGIN)
            for asked, programs in zip(questions, proposals, strict=True):
                asked.choice = Choice.of(programs)
        unsure = [asked for asked in questions if asked.choice.needs_reader or top_k > 1]
        lookups = [asked.lookup for asked in unsure]
        readings = read_cells(self.model, self.processor, lookups, max(top_k, _READINGS))
        # A pass that proved needless must still not outlive the call, as it reads the weights.
        wait([asked.lookup.early_scores for asked in questions if asked.lookup.early_scores])
        calibration = self.model.config.calibration
        # A reader with no calibration is the user's own, trained for their lookups.
        referral = calibration.get("referral", 0.0) if calibration else 1.0
        for asked, found in zip(unsure, readings, strict=True):
            asked.choice.add_readings(found, referral)
        return questions

    def postprocess(
        self, questions: list[_Question], top_k: int = 1, min_score: float | None = None
    ) -> list[Any]:
        least = (self.parser or self.model).config.min_score if min_score is None else min_score
        results = []
        for asked in questions:
            table, options = asked.lookup.table, self._ranked(asked.choice)[:top_k]
            reason: str | None
            if options[0].score < least:
                reason = asked.choice.reason if self.parser else _NO_CELL
            else:
                reason = objection(table, options[0]) if least > 0 else None
            if reason:
                answers = [no_answer(table, options[0].score, reason)]
            else:
                answers = [answer_of(table, option, asked.lookup.question) for option in options]
            results.append(answers[0] if top_k == 1 else answers)
        return results

    def _ranked(self, choice: Choice) -> list[Option]:
        if self.parser:
            return choice.ranked(self.parser.config.calibration or UNFITTED)
        return [replace(each, score=each.reading.score) for each in choice.options if each.reading]

    def choices(self, requests: Iterable[Mapping[str, Any]]) -> list[Choice]:
        """What the two models say of each request, for fitting their calibrations."""
        lookups = self._with_tables(requests, None, None, None)
        with self._running(), torch.inference_mode():
            return [
                asked.choice
                for batch in batches(lookups, self.default_batch_size)
                for asked in self._forward(self.preprocess(batch))
            ]
