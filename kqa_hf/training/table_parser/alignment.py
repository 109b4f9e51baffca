"""From a program over plain constants to the same program over a question's links."""

from collections.abc import Sequence

import numpy as np

from kqa_hf.languages.table import TABLE
from kqa_hf.languages.table.fields import Fields
from kqa_hf.languages.table.linking import Link
from kqa_hf.languages.table.quantities import Period, read_period, read_quantity
from kqa_hf.programs import Constant, ExecutionError, Program
from kqa_hf.programs.syntax import read_program
from kqa_hf.tables import Table

UNKNOWN_COLUMN = Program("unknown_column", text="")
UNKNOWN_VALUE = Program("unknown_value", text="")

_FILTERS = {"where", "where_not", "above", "at_least", "below", "at_most", "filled", "blank"}
_UNNAMED = 10_000


class Unlinked(LookupError):
    """The table has what the program names, but the linker did not find it in the question."""


def align(program: str, table: Table, constants: Sequence[Constant]) -> Program:
    """The program with the linker's constants, its filters in the order of the question.

    What the table lacks becomes `UNKNOWN_COLUMN` or `UNKNOWN_VALUE`.
    """
    fields = Fields.of(table)

    def rewrite(node: Program) -> Program:
        if node.text is not None:
            return _linked(node.token, node.text, fields, constants)
        return node._replace(args=tuple(map(rewrite, node.args)))

    written = read_program(program, TABLE.grammar.signatures, TABLE.grammar.inputs)
    return in_order(rewrite(written), constants)


def lacks_something(program: Program) -> bool:
    return any(node in (UNKNOWN_COLUMN, UNKNOWN_VALUE) for node in program.nodes())


def in_order(program: Program, constants: Sequence[Constant]) -> Program:
    """Of the programs that differ only in the order of their filters, the one to teach."""
    starts = {
        constant[:2]: min((link, start) for start, _, link in constant.spans)[1]
        for constant in constants
        if constant.spans and (constant.kind != "column" or constant.spans[-1][2] < Link.HOLDS_CELL)
    }

    def place(node: Program) -> tuple[int, str]:
        said = (starts.get((arg.token, arg.text or ""), _UNNAMED) for arg in node.args[-2::-1])
        return next((start for start in said if start < _UNNAMED), _UNNAMED), node.token

    def rewrite(node: Program) -> Program:
        chain = []
        while node.token in _FILTERS:
            chain.append(node)
            node = node.args[-1]
        node = node._replace(args=tuple(map(rewrite, node.args)))
        for each in sorted(chain, key=place, reverse=True):
            node = each._replace(args=(*map(rewrite, each.args[:-1]), node))
        return node

    return rewrite(program)


def _linked(kind: str, text: str, fields: Fields, constants: Sequence[Constant]) -> Program:
    def offered(kind: str) -> list[str]:
        return [constant.text for constant in constants if constant.kind == kind]

    if text in offered(kind):
        return Program(kind, text=text)
    if kind in ("column", "columns"):
        names = [" ".join(name.split()) for name in text.split("|")]
        if not fields.by_name.keys() >= set(names):
            return UNKNOWN_COLUMN
        alike = [each for each in offered(kind) if each == "|".join(names)]
    elif kind == "match":
        try:
            field, rows = fields.match(text)
        except ExecutionError:
            return UNKNOWN_VALUE
        own = [each for each in offered(kind) if fields.split_match(each)[0] is field]
        alike = [each for each in own if np.array_equal(fields.match(each)[1], rows)]
        if not rows.any() and not alike:
            return UNKNOWN_VALUE
    elif kind == "date" and (period := read_period(text)) and period.month:
        alike = [each for each in offered(kind) if _is_same(period, read_period(each))]
    else:
        kind, quantity = "number", read_quantity(text)
        value = quantity.value if quantity else None
        alike = [each for each in offered(kind) if (read_quantity(each) or [None])[0] == value]
    if not alike:
        raise Unlinked(str(Program(kind, text=text)))
    return Program(kind, text=alike[0])


def _is_same(period: Period, other: Period | None) -> bool:
    return other is not None and period.holds(other) and other.holds(period)
