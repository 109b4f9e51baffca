"""Running a program on a table, and putting what it did into plain words."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kqa_hf.languages.table.language import TABLE
from kqa_hf.languages.table.selecting import number
from kqa_hf.languages.table.values import Block, Cells, Coordinate, Number, Referral, Trace, Truth
from kqa_hf.programs import ExecutionError, Program
from kqa_hf.tables import Table

#: An answer over more rows than this lists the evidence of the first ones only.
MAX_EVIDENCE_ROWS = 200

_AGGREGATORS = {"sum": "SUM", "average": "AVERAGE", "count": "COUNT", "count_distinct": "COUNT"}
_WORDS = {
    "all": "all rows",
    "zero": "0",
    "minus": "{0} minus {1}",
    "times": "{0} times {1}",
    "per": "{0} divided by {1}",
    "where": "{1} where {0}",
    "where_not": "{1} except where {0}",
    "above": "{2} where {0} > {1}",
    "at_least": "{2} where {0} ≥ {1}",
    "below": "{2} where {0} < {1}",
    "at_most": "{2} where {0} ≤ {1}",
    "filled": "{1} where {0} is filled",
    "blank": "{1} where {0} is blank",
    "same": "the other rows with the same {0} as {1}",
    "most": "the row with the greatest {0} among {1}",
    "least": "the row with the least {0} among {1}",
    "nth_most": "the row in place {0} by greatest {1} among {2}",
    "nth_least": "the row in place {0} by least {1} among {2}",
    "top": "the {0} rows with the greatest {1} among {2}",
    "bottom": "the {0} rows with the least {1} among {2}",
    "first": "the first of {0}",
    "last": "the last of {0}",
    "next": "the row after {0}",
    "previous": "the row before {0}",
    "following": "the rows after {0}",
    "preceding": "the rows before {0}",
    "list": "{0} in {1}",
    "both": "{0} and {1} in {2}",
    "count": "the number of {0}",
    "count_distinct": "the number of different values of {0} in {1}",
    "exists": "whether there are {0}",
    "sum": "the sum of {0} in {1}",
    "average": "the average of {0} in {1}",
    "median": "the median of {0} in {1}",
    "max": "the greatest {0} in {1}",
    "min": "the least {0} in {1}",
    "group_most": "the {0} with the greatest total of {1} in {2}",
    "group_least": "the {0} with the least total of {1} in {2}",
    "group_most_average": "the {0} with the greatest average of {1} in {2}",
    "group_least_average": "the {0} with the least average of {1} in {2}",
    "commonest": "the commonest {0} in {1}",
    "rarest": "the rarest {0} in {1}",
    "header_most": "which of {0} is greatest in {1}",
    "header_least": "which of {0} is least in {1}",
    "difference": "the difference between {0} and {1}",
    "subtract": "{0}, minus {1}",
    "ratio": "{0}, divided by {1}",
    "percent": "{0}, as a percentage of {1}",
    "change": "the percent change from {0} to {1}",
    "greater": "whether {0} is greater than {1}",
    "less": "whether {0} is less than {1}",
    "equal": "whether {0} equals {1}",
}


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
        words = _words(self.program, self.trace).replace("all rows where", "the rows where")
        words = re.sub("number of (?:the|all) rows", "number of rows", words).replace(
            "are the", "are"
        )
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
        return f"{words} ({'; '.join(notes)})"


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


def _words(node: Program, trace: Trace) -> str:
    if node.token == "match" and node.text:
        field, sign, value = trace.fields.split_match(node.text)
        verb = "contains" if sign == "~" else "is in" if field.kind == "date" else "is"
        return f"{field.name} {verb} {value}"
    if node.token == "number" and node.text and node.text.isalpha():
        return f"{number(node.text).value:,.0f}"
    if node.text is not None:
        return node.text.replace("|", ", ")
    parts = [_words(arg, trace) for arg in node.args]
    words = _WORDS[node.token].format(*parts)
    inner = node.args[-1] if node.args else node
    if words.startswith(f"{parts[-1] if parts else ''} where") and " where " in _WORDS[inner.token]:
        columns = [
            trace.fields.match(n.args[0].text or "") for n in (node, inner) if n.token == "where"
        ]
        is_either = len(columns) == 2 and columns[0][0] is columns[1][0]
        is_either = is_either and not (columns[0][1] & columns[1][1]).any()
        return f"{parts[-1]} {'or' if is_either else 'and'}{words[len(parts[-1]) + 6 :]}"
    return words
