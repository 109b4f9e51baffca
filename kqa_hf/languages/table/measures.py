"""The values of a measure in chosen rows. A cell that is not a value is recorded or refused."""

import numpy as np

from kqa_hf.languages.table.fields import Field, Floats
from kqa_hf.languages.table.values import Block, Column, Columns, Formula, Indices, Rows, Trace
from kqa_hf.programs import ExecutionError
from kqa_hf.tables.lexicon import Closeness, relatives
from kqa_hf.tables.values.units import factor_between

Measure = Column | Columns | Formula

_DAY = 24 * 60  # minutes
_PAST_MIDNIGHT = -4 * 60  # An end that is this long before its start is on the next day.


def fields_of(measure: Measure) -> tuple[Field, ...]:
    return (measure.field,) if isinstance(measure, Column) else measure.fields


def some(rows: Rows) -> Indices:
    indices = rows.indices
    if not len(indices):
        raise ExecutionError("no row meets the question's conditions")
    return indices


def grid(trace: Trace, measure: Measure, rows: Indices, *, exact: bool) -> Floats:
    """An array (columns, rows), NaN where a cell has no value. A formula gives one column.

    Columns of one kind of amount come in the unit of the first. Arithmetic is `exact`; comparing
    may go by the number that a cell opens with.
    """
    first, *others = fields = fields_of(measure)
    values = [_values(trace, field, rows, exact) for field in fields]
    operation = measure.operation if isinstance(measure, Formula) else None
    for place, field in enumerate(() if operation is np.multiply else others, 1):
        factor = factor_between(field.unit, first.unit, divides=operation is np.divide)
        values[place] = values[place] * factor
    if operation is None:
        return np.array(values)
    if operation is np.divide and (values[1] == 0).any():
        raise ExecutionError(f"that would divide by a zero in column {fields[1].name!r}")
    result = operation(*values)[None]
    if operation is np.subtract and all(map(_is_time_of_day, fields)):
        result[result < _PAST_MIDNIGHT] += _DAY
    return result


def by_row(trace: Trace, measure: Measure, rows: Indices, *, exact: bool = False) -> Floats:
    """One value a row: of several columns, their sum."""
    values = grid(trace, measure, rows, exact=exact or not isinstance(measure, Column))
    if len(values) == 1:
        return values[0]
    return np.where(np.isnan(values).all(0), np.nan, np.nansum(values, 0))


def once_each(trace: Trace, measure: Measure, rows: Indices, values: Floats) -> Floats:
    """`grid`'s values less the repeats of a merged cell, whose amount counts once."""
    origin = trace.fields.table.origin
    if not origin.moved or isinstance(measure, Formula):
        return values
    values, seen = values.copy(), set()
    for line, field in zip(values, fields_of(measure), strict=True):
        for place, row in enumerate(rows.tolist()):
            if (location := origin.locate(row, field.index)) in seen:
                line[place] = np.nan
            seen.add(location)
    return values


def blocks(measure: Measure, rows: Indices, values: Floats) -> tuple[Block, ...]:
    """The cells that gave `grid`'s values."""
    fields = fields_of(measure)
    known = np.broadcast_to(~np.isnan(values), (len(fields), len(rows)))
    return tuple(Block(rows[has], field.index) for field, has in zip(fields, known, strict=True))


def unit_of(trace: Trace, measure: Measure, rows: Indices) -> str:
    if isinstance(measure, Formula) and measure.operation is not np.subtract:
        return ""
    field = fields_of(measure)[0]
    if field.kind in ("date", "time") or len(rows) > 1:
        return field.unit
    return trace.fields.table.unit_of(int(rows[0]), field.index)


def _is_time_of_day(field: Field) -> bool:
    # Only a moment can be early (일찍). A bare 시간 may head lengths of time.
    is_moment = relatives(field.column.name).get("일찍", 0) >= Closeness.CUE
    return is_moment and field.kind == "time" and field.unit == "min"


def _values(trace: Trace, field: Field, rows: Indices, exact: bool) -> Floats:
    column = field.column
    values = (field.amounts if exact else field.order)[rows]
    if column.ambiguity:
        trace.doubts.append(column.ambiguity)
    unread = np.isnan(values)
    if not unread.any():
        return values
    unread &= ~column.missing[rows]
    if exact:
        # "10~20" holds an amount, so a sum without it would be wrong; "absent" holds none.
        for row in rows[unread].tolist():
            if field.kind == "text" or any(map(str.isdigit, column.texts[row])):
                place = trace.fields.table.locate(row, field.index)
                trace.doubts.append(f"{column.texts[row][:40]!r} is not a number ({place})")
                values = np.where(unread, field.order[rows], values)
                break
    if field.kind == "text" and np.isnan(values).all():
        raise ExecutionError(f"column {field.name!r} holds text, not numbers")
    if (unread := unread & np.isnan(values)).any():
        trace.skipped.append(Block(rows[unread & trace.fields.body[rows]], field.index))
    return values
