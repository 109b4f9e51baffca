"""Whatever the user calls a table, as tables."""

import gc
import logging
import os
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from kqa_hf.errors import InputError, naming
from kqa_hf.tables import limits
from kqa_hf.tables.cells import tidy
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.layout import lay_out
from kqa_hf.tables.memory import from_memory
from kqa_hf.tables.readers import SUFFIXES, read_grids
from kqa_hf.tables.table import Table

logger = logging.getLogger(__name__)


def as_tables(
    source: object, *, sheet: str | None = None, header_row: int | None = None
) -> list[Table]:
    """Every table of a file, a folder or standard input (`"-"`), or the one held in memory.

    `sheet` picks a sheet or a document's table, by name or by its number from 1. `header_row`
    names the header's row, from 1; 0 says that there is none. Both are for files only.
    """
    if not isinstance(source, str | os.PathLike):
        if sheet is not None or header_row is not None:
            raise InputError("sheet and header_row are for files, not for a table in memory")
        return _in_memory(source)
    if header_row is not None and header_row < 0:
        raise InputError(f"the header row counts from 1, or is 0 for none; got {header_row}")
    if source == "" or "\n" in str(source):
        raise InputError("a table given as a string must be the path of a file or a folder")
    path = Path(source).expanduser()
    wanted = None if sheet is None else str(sheet)
    if source != "-" and os.path.isdir(path):  # noqa: PTH112 - never raises on an overlong name
        return _read_folder(path, wanted, header_row)
    return _read_file(None if source == "-" else path, wanted, header_row)


def _in_memory(source: object) -> list[Table]:
    if isinstance(source, list) and source and all(isinstance(item, Table) for item in source):
        tables = source
    else:
        tables = [source if isinstance(source, Table) else from_memory(source)]
    if not all(len(table) and table.header for table in tables):
        raise InputError("the table is empty: it needs a header and at least one row")
    return tables


def _read_folder(folder: Path, sheet: str | None, header_row: int | None) -> list[Table]:
    paths: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        # Office leaves a "~$" lock file beside each open workbook.
        names = sorted(name for name in names if not name.startswith((".", "~$")))
        paths += (Path(parent, name) for name in names if name.lower().endswith(SUFFIXES))
        limits.check(len(paths), limits.FOLDER_FILES, f"table files in {folder}")
    tables, problems = [], []
    for path in filter(Path.is_file, paths):
        try:
            tables += _read_file(path, sheet, header_row)
        except InputError as error:
            problems.append(str(error))
    if not tables:
        raise InputError(f"{folder}: no table found" + "".join(f"; {p}" for p in problems[:3]))
    for problem in problems:
        logger.warning("skipped %r", problem)
    return tables


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows hold no cycles, and rescanning them as they pile up takes a third of a long read."""
    running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if running:
            gc.enable()


@_collector_paused()
def _read_file(path: Path | None, sheet: str | None, header_row: int | None) -> list[Table]:
    name = "standard input" if path is None else str(path)
    with naming(name):
        grids = read_grids(_read_bytes(path), path.suffix.lower() if path else "")
        tables = _numbered(_laid_out(_wanted(grids, sheet), name, header_row))
        return tables if sheet is None else _chosen(tables, sheet)


def _read_bytes(path: Path | None) -> bytes:
    try:
        if path is None:
            data = sys.stdin.buffer.read(limits.FILE_BYTES + 1)
        else:
            limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
            with path.open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)  # A pipe has no size.
    except OSError as error:
        raise InputError(error.strerror) from error
    limits.check(len(data), limits.FILE_BYTES, "bytes")
    if not data.strip():
        raise InputError("the file is empty")
    return data


def _wanted(grids: list[Grid], sheet: str | None) -> list[Grid]:
    """A named sheet alone, since `header_row` may not suit the others."""
    if not sheet:
        return [grid for grid in grids if not grid.hidden]
    return [grid for grid in grids if grid.sheet.casefold() == tidy(sheet).casefold()] or grids


def _laid_out(grids: list[Grid], name: str, header_row: int | None) -> list[Table]:
    tables = [table for grid in grids for table in lay_out(grid, name, header_row)]
    if not tables and header_row is None:
        # A document's table of a single line, such as a quotation, is a row with no header.
        drawn = [g for g in grids if not (g.free_form or g.named_columns or g.headings)]
        tables = [table for grid in drawn for table in lay_out(grid, name, 0)]
    if not tables:
        raise InputError("no table found: a table needs a header and at least one row")
    return tables


def _numbered(tables: list[Table]) -> list[Table]:
    """Tell apart the tables that share a sheet or a page."""
    sharing, seen = Counter(table.origin.sheet for table in tables), Counter[str]()
    for table in tables:
        if sharing[table.origin.sheet] > 1:
            seen[table.origin.sheet] += 1
            table.origin = replace(table.origin, part=f"table {seen[table.origin.sheet]}")
    return tables


def _chosen(tables: list[Table], sheet: str) -> list[Table]:
    wanted = tidy(sheet).casefold()
    places = list(dict.fromkeys(t.origin.sheet or t.origin.part for t in tables))
    if wanted.isdecimal() and wanted not in places and 1 <= int(wanted) <= len(places):
        wanted = places[int(wanted) - 1].casefold()
    chosen = [
        table
        for table in tables
        if wanted
        in map(str.casefold, [table.origin.sheet or table.origin.part, table.origin.place])
    ] or [table for table in tables if wanted and wanted in table.title.casefold()]
    if not chosen:
        known = ", ".join(map(repr, filter(None, places))) or "one table only"
        raise InputError(f"no sheet or table {sheet!r}; it has {known}")
    return chosen
