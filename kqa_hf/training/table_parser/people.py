"""Lessons from people's questions, which have answers but no programs.

The parser's own beam is searched for programs that give the answer. It starts from written
examples, so what it finds is mostly right for the right reason.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import Any

import torch

from kqa_hf.errors import InputError
from kqa_hf.languages.table import Outcome
from kqa_hf.languages.table.fields import Fields
from kqa_hf.languages.table.linking import link
from kqa_hf.metrics.denotation_scores import normalize_item
from kqa_hf.models.typed_seq2seq.batching import Encoded
from kqa_hf.pipelines.table_programs import Proposal, encode, propose
from kqa_hf.programs import Program
from kqa_hf.tables import Table
from kqa_hf.training.calibration import matches
from kqa_hf.training.table_parser.alignment import Unlinked, align, in_order, lacks_something
from kqa_hf.training.table_parser.lessons import Lesson

_KEPT_PROGRAMS = 4
_QUESTIONS_A_SEARCH = 256
_READ, _UNSUPPORTED = Program("read"), Program("unsupported")


@dataclass
class Asked:
    """One person's question, and the programs found so far that give its answer."""

    table: Table
    question: str
    answers: Sequence[str]
    row: Encoded
    programs: list[Program] = field(default_factory=list)

    @property
    def is_cell(self) -> bool:
        """Whether the answer is a cell's text, and not just a count that some cell repeats."""
        answer = normalize_item(self.answers[0])
        is_count = answer.isdecimal() and len(answer) < 3 and self.question.isascii()
        texts = (text for column in self.table.columns for text in column.distinct)
        return len(self.answers) == 1 and not is_count and self.answers[0] in texts


def read_corpus(processor: Any, corpus: Iterable[Mapping[str, Any]]) -> list[Asked]:
    """Link and encode each question. Titles are withheld, as a user's table seldom has one."""
    tables: dict[str, Table] = {}
    found = []
    for example in corpus:
        key, question = str([example["header"], example["rows"]]), example["question"]
        if key not in tables:
            tables[key] = Table(example["header"], example["rows"])
        if row := encode(processor, tables[key], question):
            found.append(Asked(tables[key], question, example["answers"], row))
    return found


def search(parser: Any, processor: Any, questions: Sequence[Asked], beams: int) -> None:
    """Give each question the likeliest programs of the beam that answer it, if there are any."""
    remaining = iter(questions)
    while group := list(islice(remaining, _QUESTIONS_A_SEARCH)):
        with torch.inference_mode():
            found = propose(parser.eval(), processor, [(a.table, a.row) for a in group], beams)
        for asked, proposals in zip(group, found, strict=True):
            right = (each.program for each in proposals if _answers(each, asked.answers))
            ordered = [in_order(p, asked.row.constants) for p in islice(right, _KEPT_PROGRAMS)]
            asked.programs = list(dict.fromkeys(ordered)) or asked.programs


def people_lessons(
    processor: Any, questions: Iterable[Asked], random: Random, *, referred: float, unsolved: float
) -> Iterator[Lesson]:
    """A lesson for each question that has programs.

    `referred` is the share of those that teach "read a cell" instead, and `unsolved` the share of
    the others that teach it, or that the question cannot be expressed.
    """
    for asked in questions:
        if not asked.programs and random.random() >= unsolved:
            continue
        programs = asked.programs
        if not programs or random.random() < referred:
            programs = [_READ if asked.is_cell else _UNSUPPORTED]
        grammar, constants = processor.typed_grammar, asked.row.constants
        yield Lesson(asked.row, [grammar.encode(program, constants) for program in programs])


def unanswerable_lessons(
    processor: Any, questions: Iterable[Asked], random: Random
) -> Iterator[Lesson]:
    """People's questions, over their tables less the rows or the column that each one needs."""
    for asked in questions:
        if not asked.programs or not (table := _cut(asked, random)):
            continue
        constants = link(asked.question, table)
        try:
            program = align(str(asked.programs[0]), table, constants)
            row = processor.encode(asked.question, constants)
        except (Unlinked, InputError):
            continue
        if lacks_something(program):
            yield Lesson(row, [processor.typed_grammar.encode(program, constants)])


def _answers(proposal: Proposal, answers: Sequence[str]) -> bool:
    outcome = proposal.result
    if not isinstance(outcome, Outcome):
        return False
    items = outcome.items()
    return len(items) == len(answers) and matches(items, outcome.value, answers)


def _cut(asked: Asked, random: Random) -> Table | None:
    """The table less what a plain lookup needs; None if the rest might still answer it."""
    table, fields, program = asked.table, Fields.of(asked.table), asked.programs[0]
    tokens = [node.token for node in program.nodes()]
    if tokens != ["list", "column", "where", "match", "all"]:
        return None
    _, wanted, _, named, _ = (node.text or "" for node in program.nodes())
    lines = [table.header, *table.rows]
    if random.random() < 0.6:
        kept = [True, *~fields.match(named)[1]]
        lines = [line for line, is_kept in zip(lines, kept, strict=True) if is_kept]
    elif (column := fields.named(wanted)) is not fields.key:
        lines = [[*line[: column.index], *line[column.index + 1 :]] for line in lines]
    is_gone = not any(asked.answers[0] in line for line in lines) or len(lines) <= len(table)
    return Table(lines[0], lines[1:]) if is_gone and len(lines) > 2 else None
