"""CSV rows that an unquoted comma has shifted: `사과,1,200`, or `Smith, John,7`.

A row may also be longer than its header for a note at its end, or because another table begins, so
its length alone proves nothing. Where the last column is blank, only a blank runs past the header.
"""

import re
from itertools import groupby

from kqa_hf.errors import InputError
from kqa_hf.tables.layout.captions import is_note
from kqa_hf.tables.values.numbers import read_any_number

_THOUSANDS = re.compile(r"(?:^|(?<=,))[^\d,]?\d{1,3}(?:,\d{3})+(?:\.\d+)?[^\d,]?(?=,|$)")
_NEAR_ROWS = 50


def refuse_shifted_rows(rows: list[list[str]]) -> None:
    width = next((len(row) for row in rows if len(row) > 1), 0)
    stop = 0
    for length, group in groupby(rows, len):
        run = list(group)
        start, stop = stop, stop + len(run)
        if length <= width:
            continue
        overflows = any(any(row[width:]) for row in run)
        neighbours = rows[start - 1 : start] + rows[stop : stop + 1]
        beside = [row for row in neighbours if len(row) == width]
        near = rows[max(start - _NEAR_ROWS, 1) : start] + rows[stop : stop + _NEAR_ROWS]
        if all(
            (_splits_number(row, width) or _pushes_number(row, beside))
            and (any(row[width:]) or _ends_out_of_place(row, near, width))
            for row in run
        ):
            raise InputError(
                f"row {start + 1} has {length} cells under a header of {width}: "
                'put quotes around a cell that holds a comma, as in "1,200"'
            )
        if overflows and (len(run) > 1 or not _has_number(run[0])):
            width = length  # A header under its title, or a wider table.


def _splits_number(row: list[str], width: int) -> bool:
    """Whether the row would fit, were its groups of three digits joined to those before them."""
    numbers = _THOUSANDS.findall(",".join(cell.replace(",", "..") for cell in row))
    return len(row) - "".join(numbers).count(",") <= width


def _ends_out_of_place(row: list[str], near: list[list[str]], width: int) -> bool:
    """Whether the row ends with a number in a column where no sound row of figures has one."""
    last = max((column for column, cell in enumerate(row) if cell), default=0)
    column = [other[last] for other in near if len(other) == width and _has_number(other)]
    return _has_number([row[last]]) and bool(column) and not _has_number(column)


def _has_number(cells: list[str]) -> bool:
    return any(map(read_any_number, cells))


def _pushes_number(row: list[str], beside: list[list[str]]) -> bool:
    """Whether words stand where a sound row has a number, and the row's number further right."""
    return not is_note(row[0]) and any(
        read_any_number(cell) and own and not read_any_number(own) and read_any_number(pushed)
        for sound in beside
        for cell, own, pushed in zip(sound, row, row[-len(sound) :], strict=False)
    )
