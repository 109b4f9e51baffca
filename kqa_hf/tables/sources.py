"""Whatever the user calls a table, as tables."""

import csv
import io
import os
from pathlib import Path

from kqa_hf.errors import InputError
from kqa_hf.tables.memory import from_memory
from kqa_hf.tables.origin import Origin
from kqa_hf.tables.table import Table


def as_tables(
    source: object, *, sheet: str | None = None, header_row: int | None = None
) -> list[Table]:
    """Every table of a file, or the one held in memory."""
    if isinstance(source, str | os.PathLike):
        from kqa_hf.tables.readers.decoding import decode

        if not Path(source).is_file():
            raise InputError(f"{source}: no such file")
        rows = list(csv.reader(io.StringIO(decode(Path(source).read_bytes()), newline="")))
        table = Table(rows[0] if rows else [], rows[1:], origin=Origin(str(source)))
    else:
        table = source if isinstance(source, Table) else from_memory(source)
    if not table.rows or not table.header:
        raise InputError("the table is empty: it needs a header and at least one row")
    return [table]
