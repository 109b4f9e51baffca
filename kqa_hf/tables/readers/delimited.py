"""CSV, TSV and their kin."""

import csv
import io
import re
from collections import Counter
from functools import lru_cache

from kqa_hf.errors import InputError
from kqa_hf.tables import limits
from kqa_hf.tables.cells import tidy
from kqa_hf.tables.conventions import FileHints
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.readers.shifted_rows import refuse_shifted_rows

_DELIMITERS = "\t;|,"
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]', re.IGNORECASE)
# What a cell would not hold, had the right delimiter been chosen.
_STRAY_DELIMITER = re.compile(r'[\t|]|;(?! )|(?<!\d),(?! )|,(?![\d ])|[,;] ?"|"[,;]')
_QUOTED = re.compile(r'(?<![^\t;|, \n])"(?:[^"]|"")*"')
_SNIFFED_CHARACTERS = 30_000


def read(text: str) -> list[Grid]:
    text = text.removesuffix("\x1a")  # How DOS programs end a file.
    declared = _DECLARATION.match(text)
    delimiter = declared[1] if declared else _delimiter(text[:_SNIFFED_CHARACTERS])
    limits.check(text.count(delimiter) + text.count("\n"), limits.CELLS, "cells")
    rows = _records(io.StringIO(text, newline="").readlines(), delimiter)
    if declared:
        rows[0] = []
    if delimiter == ",":
        refuse_shifted_rows(rows)
    # Frequent cells also come to share one string.
    shown = lru_cache(maxsize=2**13)(_shown if '="' in text else tidy)
    for row in rows:
        row[:] = map(shown, row)
    return [Grid(rows, free_form=True, hints=FileHints(semicolons=delimiter == ";"))]


def _shown(cell: str) -> str:
    # Exporters write ="007" to keep Excel from dropping the zeros.
    return tidy(cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell)


def _delimiter(start: str) -> str:
    """The delimiter that cuts most lines alike, into clean cells.

    `csv.Sniffer` is misled by title lines and by decimal commas.
    """
    lines = [line for line in _QUOTED.sub("x", start).splitlines() if line.strip()]

    def fit(delimiter: str) -> float:
        rows = [line.split(delimiter) for line in lines if delimiter in line]
        if not rows:
            return 0
        width, alike = Counter(map(len, rows)).most_common(1)[0]
        # One column of "1,200" under a plain header is not two columns.
        if delimiter not in lines[0] and all(
            re.fullmatch(r"\W?\d[\d,.]*\D{0,2}", x) for x in lines[1:]
        ):
            return 0
        clean = sum(not _STRAY_DELIMITER.search(cell) for row in rows for cell in row)
        return (alike + len(rows)) * (1 - 0.5 / width) * (0.1 + clean / sum(map(len, rows)))

    best = max(_DELIMITERS, key=fit)
    return best if fit(best) else "\t"


def _records(lines: list[str], delimiter: str) -> list[list[str]]:
    """The rows, where a stray quote costs no other line: `csv` alone would swallow them."""
    rows: list[list[str]] = []
    position = 0
    while position < len(lines):
        start, rest = position, map(lines.__getitem__, range(position, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        try:
            for row in reader:
                rows.append(row)
                position = start + reader.line_num
        except csv.Error:
            width = len(rows[-1]) if rows else None
            rows.append(_loose_record(lines[position], delimiter, width, position + 1))
            position += 1
    return rows


def _loose_record(line: str, delimiter: str, width: int | None, number: int) -> list[str]:
    limits.check(len(line), csv.field_size_limit(), f"characters in line {number}")
    cells = re.findall(
        rf'(?:^|{re.escape(delimiter)})(?: *"((?:[^"]|"")*)" *(?={re.escape(delimiter)}|$)'
        rf"|([^{re.escape(delimiter)}]*))",
        " " + line.rstrip("\r\n"),
    )
    if line.count('"') % 2 and width not in (None, len(cells)):
        raise InputError(f"line {number} opens a quote that is never closed")
    return [quoted.replace('""', '"') or plain for quoted, plain in cells]
