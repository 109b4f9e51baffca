"""The parser's programs for questions about tables, each run on its table."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.languages.table import Outcome, run
from kqa_hf.languages.table.linking import Link, link
from kqa_hf.models.typed_seq2seq.batching import Encoded
from kqa_hf.programs import Constant, ExecutionError, Program
from kqa_hf.tables import Table

_LONGEST_QUESTION = 600
_ROWS_A_PASS = 32
_HINT = Link.HOLDS_CELL


@dataclass
class Proposal:
    """A program, and its probability given the question. It runs when first looked at."""

    program: Program
    probability: float
    table: Table
    constants: Sequence[Constant] = ()

    @cached_property
    def result(self) -> Outcome | ExecutionError:
        try:
            return run(self.program, self.table)
        except ExecutionError as error:
            return error.with_traceback(None)

    @property
    def gaps(self) -> dict[str, float]:
        """Signs that the program answers another question than the one that was asked."""
        used = {(node.token, node.text) for node in self.program.nodes()}
        own = [constant for constant in self.constants if constant[:2] in used]
        said = {p for c in own for a, b, link in c.spans if link < _HINT for p in range(a, b)}
        said |= {p for c in own if c.kind != "column" for a, b, _ in c.spans for p in range(a, b)}
        left = {
            link
            for constant in self.constants
            for start, stop, link in constant.spans
            if start not in said and stop - 1 not in said
        }
        extended = {
            link for c in self.constants for _, stop, link in c.spans if stop - 1 not in said
        }
        result = self.result
        is_negative = isinstance(result, Outcome) and (result.value or 0) < 0
        columns = [min((s[2] for s in c.spans), default=_HINT) for c in own if c.kind == "column"]
        return {
            "unused_cell": float(not left.isdisjoint((Link.CELL, Link.CELL_PERIOD))),
            "unused_name": float(not left.isdisjoint((Link.NAME, Link.NAME_PERIOD))),
            "foreign_word": float(not left.isdisjoint((Link.FOREIGN, Link.AKIN))),
            "extended_word": float(not extended.isdisjoint((Link.FOREIGN, Link.AKIN))),
            "negative_change": float(is_negative and self.program.token == "subtract"),
            "lookalike": float(Link.LOOKALIKE in left),
            "guessed_column": float(any(link >= Link.NAME_LOOSE for link in columns)),
        }


def encode(processor: Any, table: Table, question: str, title: str | None = None) -> Encoded | None:
    """The parser's input, or None for a question that is too long for it."""
    if len(question) <= _LONGEST_QUESTION:
        constants = link(question, table, title)
        with suppress(InputError):
            return processor.encode(question, constants)
    return None


def propose(
    parser: Any,
    processor: Any,
    inputs: Sequence[tuple[Table, Encoded | None]],
    beams: int,
    margin: float | None = None,
) -> list[list[Proposal]]:
    """For each table and encoded question, the likeliest programs, best first."""
    proposals: list[list[Proposal]] = [[] for _ in inputs]
    rows = [(place, table, row) for place, (table, row) in enumerate(inputs) if row]
    rows.sort(key=lambda each: len(each[2].tokens))
    for start in range(0, len(rows), _ROWS_A_PASS):
        group = rows[start : start + _ROWS_A_PASS]
        batch = processor.collate([row for _, _, row in group])
        found = parser.generate(
            beams, margin, **{k: tensor.to(parser.device) for k, tensor in batch.items()}
        )
        searched = zip(group, found.sequences.tolist(), found.log_probs.tolist(), strict=True)
        for (place, table, row), sequences, log_probs in searched:
            proposals[place] = [
                Proposal(
                    processor.decode(actions, row.constants),
                    math.exp(log_prob),
                    table,
                    row.constants,
                )
                for actions, log_prob in zip(sequences, log_probs, strict=True)
                if math.isfinite(log_prob)
            ]
    return proposals
