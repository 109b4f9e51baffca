"""Tables that the user already holds in Python. Rows and columns keep their positions."""

from collections.abc import Iterable, Mapping
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.tables.cells import cell_text
from kqa_hf.tables.conventions import FileHints
from kqa_hf.tables.table import Table

_EXPECTED = (
    "a table is a DataFrame, a dict of columns, a list of row dicts, "
    "a list of rows with the header first, or a file's path"
)


def from_memory(source: Any) -> Table:
    """A DataFrame, a dict of columns, a list of row dicts, or a list of rows under a header."""
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        return _from_frame(source)
    if isinstance(source, Mapping):
        return Table(*columns_to_rows(source))
    if not _is_sequence(source):
        raise InputError(f"{_EXPECTED}; got {type(source).__name__}")
    return Table(*records_to_rows(list(source)))


def columns_to_rows(columns: Mapping[Any, Any]) -> tuple[list[Any], list[list[Any]]]:
    """The header and rows of a dict whose values are lists, or dicts by row label."""
    if columns and all(isinstance(column, Mapping) for column in columns.values()):
        labels = dict.fromkeys(label for column in columns.values() for label in column)
        return list(columns), [[c.get(label) for c in columns.values()] for label in labels]
    for name, column in columns.items():
        if not _is_sequence(column):
            raise InputError(
                f"column {name!r} must be a list of cells; got {type(column).__name__}"
            )
    cells = [list(column) for column in columns.values()]
    if len(lengths := sorted(set(map(len, cells)))) > 1:
        raise InputError(f"the columns differ in length, from {lengths[0]} to {lengths[-1]} cells")
    return list(columns), list(map(list, zip(*cells, strict=True)))


def records_to_rows(records: list[Any]) -> tuple[list[Any], list[list[Any]]]:
    """The header and rows of a list of dicts, or of lists with the header first."""
    if all(isinstance(record, Mapping) for record in records):
        header = list(dict.fromkeys(key for record in records for key in record))
        return header, [[record.get(key) for key in header] for record in records]
    for position, record in enumerate(records):
        if not _is_sequence(record):
            raise InputError(
                f"{_EXPECTED}; item {position} of the list is a {type(record).__name__}"
            )
    return list(records[0]), records[1:]


def _from_frame(frame: Any) -> Table:
    header = list(map(_joined, frame.columns.tolist()))
    columns = frame.to_numpy(object).T.tolist()
    typed = False
    for place, cells in enumerate(columns):
        # Asking pandas for a column is slow, so only one with floats is asked for its type.
        if float in map(type, cells) and (series := frame.iloc[:, place]).dtype.kind == "f":
            columns[place], typed = _cells(series), True
    # An index that is named, or is not row numbers, is data. It goes last, so `iloc` still fits.
    for level, name in enumerate(frame.index.names):
        labels = frame.index.get_level_values(level)
        if (name is not None and name not in header) or (
            name is None and labels.dtype.kind not in "iu"
        ):
            header.append(cell_text(name))
            columns.append(_cells(labels))
    return Table(header, zip(*columns, strict=True), hints=FileHints("." if typed else None))


def _cells(series: Any) -> list[Any]:
    # `tolist` would widen a float32 0.1 to 0.10000000149.
    return list(series.array if series.dtype.kind == "f" else series.tolist())


def _joined(name: object) -> str:
    levels = dict.fromkeys(map(cell_text, name if isinstance(name, tuple) else [name]))
    return " ".join(level for level in levels if level and not level.startswith("Unnamed: "))


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)
