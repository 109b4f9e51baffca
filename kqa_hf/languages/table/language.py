"""The table language: whole programs, which turn chosen rows into an answer."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from kqa_hf.languages.table.fields import Field, Fields, Floats
from kqa_hf.languages.table.measures import (
    Measure,
    blocks,
    fields_of,
    grid,
    once_each,
    some,
    unit_of,
)
from kqa_hf.languages.table.selecting import SELECTING, check_different
from kqa_hf.languages.table.values import (
    Block,
    Cells,
    Column,
    Columns,
    Formula,
    Indices,
    Number,
    Referral,
    Rows,
    Trace,
    Truth,
)
from kqa_hf.programs import Context, ExecutionError, Language
from kqa_hf.tables import Table
from kqa_hf.tables.values.units import factor_between


def _start_trace(table: Any) -> Trace:
    if not isinstance(table, Table):
        raise ExecutionError(f"a table program runs on a kqa_hf.Table, not {type(table).__name__}")
    return Trace(Fields.of(table))


TABLE = Language("table", Cells | Number | Truth | Referral, read_context=_start_trace)
TABLE.include(SELECTING)
TABLE.constant("read", Referral(to_reader=True))
TABLE.constant("unsupported", Referral(to_reader=False))


def listed(trace: Context[Trace], column: Column, rows: Rows) -> Cells:
    indices = some(rows)
    found = _distinct(column.field, indices, rows.evidence)
    if not found.texts:
        place = trace.fields.table.locate(int(indices[0]), column.field.index)
        raise ExecutionError(f"the cell asked for is blank ({place})")
    return found


TABLE.function(listed, "list")


@TABLE.function
def both(trace: Context[Trace], first: Column, second: Column, rows: Rows) -> Cells:
    if len(some(rows)) > 1:
        raise ExecutionError("several rows fit the question: ask for one column at a time")
    check_different(first, second)
    one, other = listed(trace, first, rows), listed(trace, second, rows)
    return Cells(one.texts + other.texts, one.cells + other.cells, rows.evidence)


@TABLE.function
def count(trace: Context[Trace], rows: Rows) -> Number:
    indices = rows.indices
    return Number(len(indices), "", (Block(indices, trace.fields.key.index),), rows.evidence)


@TABLE.function
def count_distinct(column: Column, rows: Rows) -> Number:
    indices = rows.indices
    found = _distinct(column.field, indices[~column.field.column.missing[indices]], rows.evidence)
    return Number(len(found.texts), "", found.cells, found.evidence)


@TABLE.function
def exists(trace: Context[Trace], rows: Rows) -> Truth:
    found = count(trace, rows)
    return Truth(found.value > 0, found.cells, found.evidence)


def _aggregate(name: str, reduce: Callable[[Floats], Any]) -> None:
    def aggregate(trace: Context[Trace], measure: Measure, rows: Rows) -> Number:
        indices = some(rows)
        values = once_each(trace, measure, indices, grid(trace, measure, indices, exact=True))
        known = _known(values)
        is_date = _is_dated(measure)
        if is_date and len(known) > 1:
            raise ExecutionError(f"column {fields_of(measure)[0].name!r} holds dates, not amounts")
        cells = blocks(measure, indices, values)
        unit, text = unit_of(trace, measure, indices), _sole_text(trace, cells)
        return Number(float(reduce(known)), unit, cells, rows.evidence, text, is_date=is_date)

    TABLE.function(aggregate, name)


_aggregate("sum", lambda values: math.fsum(values.tolist()))
_aggregate("average", lambda values: math.fsum(values.tolist()) / len(values))
_aggregate("median", np.median)


def _extremes(value: str, end: str, counted: str, sign: int) -> None:
    def extreme(trace: Context[Trace], measure: Measure, rows: Rows) -> Number:
        indices = some(rows)
        values = grid(trace, measure, indices, exact=isinstance(measure, Formula))
        best = sign * (sign * _known(values)).max()
        winner = np.full_like(values, np.nan)
        winner.flat[(values == best).argmax()] = best
        cells = blocks(measure, indices, winner)
        row = indices[(values == best).any(0)][:1]
        evidence = tuple(Block(row, column) for column in rows.by)
        unit, text = unit_of(trace, measure, row), _sole_text(trace, cells)
        return Number(float(best), unit, cells, evidence, text, is_date=_is_dated(measure))

    def by_total(trace: Context[Trace], key: Column, measure: Measure, rows: Rows) -> Cells:
        return _best_group(trace, key.field, measure, rows, sign, average=False)

    def by_average(trace: Context[Trace], key: Column, measure: Measure, rows: Rows) -> Cells:
        return _best_group(trace, key.field, measure, rows, sign, average=True)

    def by_count(trace: Context[Trace], key: Column, rows: Rows) -> Cells:
        return _best_group(trace, key.field, None, rows, sign, average=False)

    def header(trace: Context[Trace], columns: Columns, rows: Rows) -> Cells:
        indices = some(rows)
        values = grid(trace, columns, indices, exact=True)
        totals = np.where(np.isnan(values).all(1), np.nan, np.nansum(values, 1))
        winners = [columns.fields[place] for place in _best(sign * totals)]
        cells = tuple(Block(np.array([-1]), field.index) for field in winners)
        evidence = (*rows.evidence, *blocks(columns, indices, values))
        return Cells([field.column.name for field in winners], cells, evidence)

    TABLE.function(extreme, value)
    TABLE.function(by_total, f"group_{end}")
    TABLE.function(by_average, f"group_{end}_average")
    TABLE.function(by_count, counted)
    TABLE.function(header, f"header_{end}")


_extremes("max", "most", "commonest", 1)
_extremes("min", "least", "rarest", -1)


def _arithmetic(name: str, work: Callable[[float, float], float], unit: str | None) -> None:
    def calculate(first: Number, second: Number) -> Number:
        if first.is_date != second.is_date or (first.is_date and unit is not None):
            raise ExecutionError("of dates, only the difference of two can be taken")
        factor = factor_between(second.unit, first.unit, divides=work is operator.truediv)
        try:
            value = work(first.value, second.value * factor)
        except ZeroDivisionError:
            raise ExecutionError("that would divide by zero") from None
        cells, evidence = first.cells + second.cells, first.evidence + second.evidence
        return Number(value, first.unit if unit is None else unit, cells, evidence)

    TABLE.function(calculate, name)


_arithmetic("difference", lambda a, b: abs(a - b), None)
_arithmetic("subtract", operator.sub, None)
_arithmetic("ratio", operator.truediv, "")
_arithmetic("percent", lambda part, whole: 100 * part / whole, "%")
_arithmetic("change", lambda old, new: 100 * (new - old) / abs(old), "%")


def _relation(name: str, side: int) -> None:
    def relate(trace: Context[Trace], first: Number, second: Number) -> Truth:
        other = second.value * factor_between(second.unit, first.unit)
        if second.said and first.cells and first.unit:
            field = trace.fields.all[first.cells[0].column]
            other = field.in_unit(second.said) if field.unit == first.unit else other
        found = 0 if math.isclose(first.value, other) else 1 if first.value > other else -1
        return Truth(found == side, first.cells + second.cells, first.evidence + second.evidence)

    TABLE.function(relate, name)


_relation("greater", 1)
_relation("less", -1)
_relation("equal", 0)


def _known(values: Floats) -> Floats:
    known = values[~np.isnan(values)]
    if not len(known):
        raise ExecutionError("the cells asked for hold no numbers")
    return known


def _best(scores: Floats) -> list[int]:
    """The places of the greatest score, with any that tie."""
    best = _known(scores).max()
    return (np.abs(scores - best) <= 1e-13 * abs(best)).nonzero()[0].tolist()


def _is_dated(measure: Measure) -> bool:
    return not isinstance(measure, Formula) and fields_of(measure)[0].kind == "date"


def _sole_text(trace: Trace, cells: tuple[Block, ...]) -> str | None:
    if sum(len(block.rows) for block in cells) != 1:
        return None
    [block] = [block for block in cells if len(block.rows)]
    return trace.fields.all[block.column].column.texts[block.rows[0]]


def _distinct(field: Field, rows: Indices, evidence: tuple[Block, ...]) -> Cells:
    """The first cell of each text in these rows. Of several, blank ones are left out."""
    column = field.column
    if len(rows) > 1:
        rows = rows[np.sort(np.unique(column.codes[rows], return_index=True)[1])]
        rows = rows if (missing := column.missing[rows]).all() else rows[~missing]
    kept = [row for row in rows.tolist() if column.texts[row].strip()]
    cells = Block(np.array(kept, dtype=np.intp), field.index)
    return Cells([column.texts[row] for row in kept], (cells,), evidence)


def _best_group(
    trace: Trace, key: Field, measure: Measure | None, rows: Rows, sign: int, average: bool
) -> Cells:
    indices = some(rows)
    indices = indices[~key.column.missing[indices]]
    if measure is None:
        values = np.ones((1, len(indices)))
    elif _is_dated(measure):
        raise ExecutionError(f"column {fields_of(measure)[0].name!r} holds dates, not amounts")
    else:
        values = once_each(trace, measure, indices, grid(trace, measure, indices, exact=True))
    groups = key.column.codes[indices]
    sizes = np.bincount(groups, (~np.isnan(values)).sum(0))
    totals = np.bincount(groups, np.nansum(values, 0)) / (np.maximum(sizes, 1) if average else 1)
    members = indices[key.having(_best(np.where(sizes > 0, sign * totals, np.nan)))[indices]]
    used = (
        key.index,
        *rows.by,
        *(field.index for field in (fields_of(measure) if measure else ())),
    )
    return _distinct(key, members, tuple(Block(members, column) for column in used))
