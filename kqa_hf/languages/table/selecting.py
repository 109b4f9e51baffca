"""The table language's constants, and its functions that choose rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from kqa_hf.languages.table.fields import Floats, Mask
from kqa_hf.languages.table.measures import Measure, by_row, fields_of, some
from kqa_hf.languages.table.quantities import Period, read_period, read_quantity
from kqa_hf.languages.table.values import (
    Column,
    Columns,
    Formula,
    Indices,
    Match,
    Number,
    Rows,
    Trace,
)
from kqa_hf.programs import Context, ExecutionError, Language

SELECTING = Language("table rows", Rows)


class NotInTable(ExecutionError):
    """The question names a column or a value that the table lacks."""


@SELECTING.input
def column(trace: Context[Trace], text: str) -> Column:
    return Column(trace.fields.named(text))


@SELECTING.input
def columns(trace: Context[Trace], text: str) -> Columns:
    return Columns(tuple(map(trace.fields.named, text.split("|"))))


@SELECTING.input
def match(trace: Context[Trace], text: str) -> Match:
    found = Match(*trace.fields.match(text))
    doubt = found.field.column.ambiguity
    if doubt and trace.fields.split_match(text)[2] not in found.field.column.distinct:
        trace.doubts.append(doubt)
    return found


@SELECTING.input
def number(text: str) -> Number:
    if (quantity := read_quantity(text)) is None:
        raise ExecutionError(f"{text!r} is not a number")
    return Number(quantity.value, quantity.unit, said=quantity)


@SELECTING.input
def date(text: str) -> Period:
    if (period := read_period(text)) is None:
        raise ExecutionError(f"{text!r} is not a date")
    return period


@SELECTING.input
def unknown_column(text: str) -> Column:
    raise NotInTable("the table seems to have no column for what was asked")


@SELECTING.input
def unknown_value(text: str) -> Match:
    raise NotInTable("the table seems to have no row for what was asked about")


SELECTING.constant("zero", Number(0.0))


def check_different(first: Column, second: Column) -> None:
    if first.field is second.field:
        raise ExecutionError(f"column {first.field.name!r} is named twice")


def _formula(name: str, operation: np.ufunc) -> None:
    def combine(first: Column, second: Column) -> Formula:
        if operation is not np.multiply:
            check_different(first, second)
        return Formula(operation, (first.field, second.field))

    SELECTING.function(combine, name)


_formula("minus", np.subtract)
_formula("times", np.multiply)
_formula("per", np.divide)


def every_row(trace: Context[Trace]) -> Rows:
    return Rows(np.ones_like(trace.fields.body), trace.fields.body)


SELECTING.function(every_row, "all")


@SELECTING.function
def where(wanted: Match, rows: Rows) -> Rows:
    """Two values of one column, which no row has together, mean either."""
    names_total = not (wanted.mask & rows.counted).any()
    counted = rows.counted | wanted.mask if names_total else rows.counted
    others = []
    for other in rows.matches:
        if other.field is wanted.field and not (other.mask & wanted.mask).any():
            wanted = Match(wanted.field, other.mask | wanted.mask)
        else:
            others.append(other)
    return Rows(rows.passing, counted, (*others, wanted), (*rows.by, wanted.field.index))


@SELECTING.function
def where_not(unwanted: Match, rows: Rows) -> Rows:
    return _narrowed(rows, ~unwanted.mask, unwanted.field.index)


@SELECTING.function
def filled(column: Column, rows: Rows) -> Rows:
    return _narrowed(rows, ~column.field.column.missing, column.field.index)


@SELECTING.function
def blank(column: Column, rows: Rows) -> Rows:
    return _narrowed(rows, column.field.column.missing, column.field.index)


@SELECTING.function
def same(column: Column, rows: Rows) -> Rows:
    codes = column.field.column.codes
    alike = column.field.having(codes[some(rows)].tolist())
    return Rows(alike & ~rows.mask, rows.counted, by=(column.field.index,))


def _comparison(name: str, holds: np.ufunc) -> None:
    def compare(
        trace: Context[Trace], measure: Measure, bound: Number | Period, rows: Rows
    ) -> Rows:
        # Of all rows, since an outer `where` may yet widen the selection.
        indices, fields = np.arange(len(rows.passing)), fields_of(measure)
        values = by_row(trace, measure, indices)
        said = bound if isinstance(bound, Period) else bound.said
        if said is not None and isinstance(measure, Column):
            sides = measure.field.side_of(said)
            if not isinstance(said, Period) and measure.field.clashes_with(said):
                trace.doubts.append(f"column {measure.field.name!r} is not in {said.unit!r}")
        elif isinstance(bound, Period):
            raise ExecutionError("a date can be compared only with a column of dates")
        else:
            is_in_unit = bound.said is not None and fields[0].kind == "number"
            limit = fields[0].in_unit(bound.said) if bound.said and is_in_unit else bound.value
            sides = np.where(np.isclose(values, limit, rtol=1e-13, atol=0), 0, values - limit)
        return _narrowed(rows, holds(sides, 0), *(field.index for field in fields))

    SELECTING.function(compare, name)


_comparison("above", np.greater)
_comparison("at_least", np.greater_equal)
_comparison("below", np.less)
_comparison("at_most", np.less_equal)


def _rankings(extreme: str, several: str, sign: int) -> None:
    def ranked(trace: Trace, measure: Measure, rows: Rows, keep: Callable[[Floats], Mask]) -> Rows:
        indices = some(rows)
        values = sign * by_row(trace, measure, indices)
        known = ~np.isnan(values)
        if not known.any():
            raise ExecutionError("those rows have no values to compare")
        chosen = indices[known][keep(values[known])]
        return _only(rows, chosen, *(field.index for field in fields_of(measure)))

    def best(trace: Context[Trace], measure: Measure, rows: Rows) -> Rows:
        return ranked(trace, measure, rows, lambda values: values == values.max())

    def nth(trace: Context[Trace], place: Number, measure: Measure, rows: Rows) -> Rows:
        return ranked(trace, measure, rows, lambda values: values == _nth(np.unique(values), place))

    def leading(trace: Context[Trace], place: Number, measure: Measure, rows: Rows) -> Rows:
        return ranked(trace, measure, rows, lambda values: values >= _nth(np.sort(values), place))

    SELECTING.function(best, extreme)
    SELECTING.function(nth, f"nth_{extreme}")
    SELECTING.function(leading, several)


_rankings("most", "top", 1)
_rankings("least", "bottom", -1)


def _position(name: str, pick: Callable[[Indices, Indices], Indices]) -> None:
    def place(rows: Rows) -> Rows:
        return _only(rows, pick(some(rows), rows.counted.nonzero()[0]))

    SELECTING.function(place, name)


_position("first", lambda rows, body: rows[:1])
_position("last", lambda rows, body: rows[-1:])
_position("next", lambda rows, body: body[body > rows[-1]][:1])
_position("previous", lambda rows, body: body[body < rows[0]][-1:])
_position("following", lambda rows, body: body[body > rows[-1]])
_position("preceding", lambda rows, body: body[body < rows[0]])


def _nth(ascending: Floats, place: Number) -> float:
    if not float(place.value).is_integer() or not 1 <= place.value <= len(ascending):
        raise ExecutionError(f"there is no place {place.value:g} among {len(ascending)} values")
    return float(ascending[-int(place.value)])


def _narrowed(rows: Rows, mask: Mask, *by: int) -> Rows:
    return replace(rows, passing=rows.passing & mask, by=(*rows.by, *by))


def _only(rows: Rows, indices: Indices, *by: int) -> Rows:
    passing = np.zeros_like(rows.passing)
    passing[indices] = True
    return Rows(passing, rows.counted, by=(*rows.by, *by))
