"""CSV rows that an unquoted comma has shifted: `사과,1,200`, or `Smith, John,7`.

A row may also be longer than its header for a note at its end, or because another table begins, so
its length alone proves nothing.
"""

import re
from itertools import groupby

from kqa_hf.errors import InputError
from kqa_hf.tables.layout.captions import is_note
from kqa_hf.tables.values.numbers import read_any_number

_THOUSANDS = re.compile(r"(?:^|(?<=,))[^\d,]?\d{1,3}(?:,\d{3})+(?:\.\d+)?[^\d,]?(?=,|$)")


def refuse_shifted_rows(rows: list[list[str]]) -> None:
    width = next((len(row) for row in rows if len(row) > 1), 0)
    stop = 0
    for length, group in groupby(rows, len):
        run = list(group)
        start, stop = stop, stop + len(run)
        if length <= width or not any(any(row[width:]) for row in run):
            continue
        neighbours = rows[start - 1 : start] + rows[stop : stop + 1]
        beside = [row for row in neighbours if len(row) == width]
        if all(_splits_number(row, width) or _pushes_number(row, beside) for row in run):
            raise InputError(
                f"row {start + 1} has {length} cells under a header of {width}: "
                'put quotes around a cell that holds a comma, as in "1,200"'
            )
        if len(run) > 1 or not any(map(read_any_number, run[0])):
            width = length  # A header under its title, or a wider table.


def _splits_number(row: list[str], width: int) -> bool:
    """Whether the row would fit, were its groups of three digits joined to those before them."""
    numbers = _THOUSANDS.findall(",".join(cell.replace(",", "..") for cell in row))
    return any(row[width:]) and len(row) - "".join(numbers).count(",") <= width


def _pushes_number(row: list[str], beside: list[list[str]]) -> bool:
    """Whether words stand where a sound row has a number, and the row's number further right."""
    return not is_note(row[0]) and any(
        read_any_number(cell) and own and not read_any_number(own) and read_any_number(pushed)
        for sound in beside
        for cell, own, pushed in zip(sound, row, row[-len(sound) :], strict=False)
    )
