"""Running a program on a table, and what it gave."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kqa_hf.languages.table.language import TABLE
from kqa_hf.languages.table.values import Block, Cells, Coordinate, Number, Referral, Trace, Truth
from kqa_hf.languages.table.wording import in_words
from kqa_hf.programs import ExecutionError, Program
from kqa_hf.tables import Table

#: An answer over more rows than this lists the evidence of the first ones only.
MAX_EVIDENCE_ROWS = 200

_AGGREGATORS = {"sum": "SUM", "average": "AVERAGE", "count": "COUNT", "count_distinct": "COUNT"}


@dataclass(frozen=True)
class Outcome:
    """What a program gave on a table."""

    program: Program
    result: Cells | Number | Truth
    trace: Trace

    @cached_property
    def value(self) -> float | bool | None:
        """The number, less the noise of binary fractions; or yes or no; or None for text."""
        result = self.result
        if isinstance(result, Truth):
            return bool(result.value)
        if isinstance(result, Cells) or result.is_date:
            return None
        value = float(result.value)
        value = value if value.is_integer() else float(f"{value:.14g}")
        return int(value) if value.is_integer() else value

    def items(self, korean: bool = False) -> list[str]:
        """The answer as texts. A computed number is rounded; `value` is not."""
        result = self.result
        if isinstance(result, Cells):
            return result.texts
        if isinstance(result, Truth):
            return [(("no", "yes"), ("아니요", "예"))[korean][bool(result.value)]]
        if result.text is not None:
            return [result.text]
        value = self.value or 0
        return [f"{value:,.2f}".rstrip("0").rstrip(".") if abs(value) >= 1 else f"{value:.3g}"]

    @property
    def aggregator(self) -> str:
        """As in the TAPAS pipeline, where it has a name for the operation."""
        if isinstance(self.result, Cells) or self.cell is not None:
            return "NONE"
        return _AGGREGATORS.get(self.program.token, self.program.token.upper())

    @cached_property
    def cell(self) -> Coordinate | None:
        """The cell whose text is the whole answer, if there is one."""
        result = self.result
        if isinstance(result, Truth):
            return None
        is_cell = len(result.texts) == 1 if isinstance(result, Cells) else result.text is not None
        if not is_cell:
            return None
        row, column = self.coordinates[0]
        texts = self.trace.fields.all[column].column.texts
        return (row, column) if row < 0 or self.items() == [texts[row]] else None

    @cached_property
    def coordinates(self) -> list[Coordinate]:
        return _coordinates(self.result.cells)

    @property
    def evidence(self) -> list[Coordinate]:
        """The cells that only served as conditions."""
        own = set(_coordinates(self.result.cells, MAX_EVIDENCE_ROWS))
        return [c for c in _coordinates(self.result.evidence, MAX_EVIDENCE_ROWS) if c not in own]

    @property
    def skipped(self) -> list[Coordinate]:
        """The cells that were passed over because they hold words instead of a value."""
        return _coordinates(tuple(self.trace.skipped))

    @property
    def explanation(self) -> str:
        used = np.zeros(len(self.trace.fields.body) + 1, dtype=np.bool_)
        for block in (*self.result.cells, *self.result.evidence):
            used[block.rows] = True
        count, total = int(used[:-1].sum()), len(used) - 1
        notes = [f"{count:,} of {total:,} rows"]
        if totals := int((~self.trace.fields.body & ~used[:-1]).sum()):
            notes.append(f"{totals} total row{'s' * (totals > 1)} left out")
        if skipped := self.skipped:
            text = self.trace.fields.table.line(skipped[0][0])[skipped[0][1]]
            notes.append(f"{len(skipped)} left out as not a value, such as {text[:40]!r}")
        notes += [f"a guess, since {doubt}" for doubt in dict.fromkeys(self.trace.doubts)]
        return f"{in_words(self.program, self.trace)} ({'; '.join(notes)})"


def run(program: Program | str, table: Table) -> Outcome:
    """Run a program over every row. If it has no value, an `ExecutionError` says why."""
    program = TABLE.parse(program) if isinstance(program, str) else program
    trace = TABLE.read_context(table)
    result = TABLE.compile(program)(trace)
    if isinstance(result, Referral):
        raise ExecutionError("the question asks for something that cannot be computed from a table")
    return Outcome(program, result, trace)


def _coordinates(blocks: tuple[Block, ...], limit: int | None = None) -> list[Coordinate]:
    cells = [(row, column) for rows, column in blocks for row in rows[:limit].tolist()]
    return cells if len(blocks) == 1 else list(dict.fromkeys(cells))
