"""The parser's programs for questions about tables, each run on its table."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.languages.table import Outcome, run
from kqa_hf.languages.table.linking import link
from kqa_hf.models.typed_seq2seq.batching import Encoded
from kqa_hf.programs import ExecutionError, Program
from kqa_hf.tables import Table

_LONGEST_QUESTION = 600
_ROWS_A_PASS = 32


@dataclass
class Proposal:
    """A program, and its probability given the question. It runs when first looked at."""

    program: Program
    probability: float
    table: Table

    @cached_property
    def result(self) -> Outcome | ExecutionError:
        try:
            return run(self.program, self.table)
        except ExecutionError as error:
            return error.with_traceback(None)


def encode(processor: Any, table: Table, question: str, title: str | None = None) -> Encoded | None:
    """The parser's input, or None for a question that is too long for it."""
    if len(question) <= _LONGEST_QUESTION:
        constants = link(question, table, title)
        with suppress(InputError):
            return processor.encode(question, constants)
    return None


def propose(
    parser: Any, processor: Any, inputs: Sequence[tuple[Table, Encoded | None]], beams: int
) -> list[list[Proposal]]:
    """For each table and encoded question, the likeliest programs, best first."""
    proposals: list[list[Proposal]] = [[] for _ in inputs]
    rows = [(place, table, row) for place, (table, row) in enumerate(inputs) if row]
    rows.sort(key=lambda each: len(each[2].tokens))
    for start in range(0, len(rows), _ROWS_A_PASS):
        group = rows[start : start + _ROWS_A_PASS]
        batch = processor.collate([row for _, _, row in group])
        found = parser.generate(
            beams, **{k: tensor.to(parser.device) for k, tensor in batch.items()}
        )
        searched = zip(group, found.sequences.tolist(), found.log_probs.tolist(), strict=True)
        for (place, table, row), sequences, log_probs in searched:
            proposals[place] = [
                Proposal(processor.decode(actions, row.constants), math.exp(log_prob), table)
                for actions, log_prob in zip(sequences, log_probs, strict=True)
                if math.isfinite(log_prob)
            ]
    return proposals
