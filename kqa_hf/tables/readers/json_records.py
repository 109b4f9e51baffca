"""JSON records and JSON Lines, also inside an API's envelope or in pandas' layouts."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.tables import limits
from kqa_hf.tables.cells import cell_text, tidy
from kqa_hf.tables.conventions import FileHints
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.memory import columns_to_rows, records_to_rows


def read(text: str) -> list[Grid]:
    try:
        document = _load(text)
        grids = list(_grids(document, ""))
        if not grids and isinstance(document, dict):
            return [_grid(["", ""], list(_flattened(document).items()), "")]
        return grids
    except RecursionError:
        raise InputError("too large: the JSON is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON at line {error.lineno}: {error.msg}") from error


def _load(text: str) -> Any:
    decoder, documents, position = json.JSONDecoder(strict=False), [], 0
    while position < len(text):
        if text[position].isspace():
            position += 1
        else:
            document, position = decoder.raw_decode(text, position)
            documents.append(document)
    return documents[0] if len(documents) == 1 else documents


def _grids(node: Any, path: str) -> Iterator[Grid]:
    if isinstance(node, list) and (items := [item for item in node if item is not None]):
        if _all_are(dict, items):
            yield _records_grid(items, path)
        elif _all_are(list, items):
            yield _grid(*records_to_rows(items), path)
    elif isinstance(node, dict) and node:
        values = list(node.values())
        header: Any = node.get("columns") or node.get("header") or node.get("headers")
        rows = node.get("data") or node.get("rows")
        if _is_column(header) and isinstance(rows, list) and _all_are(list, rows):
            yield _grid(*_with_index(header, rows, node.get("index")), path)
        elif all(map(_is_column, values)):
            yield _grid(*columns_to_rows(node), path)
        elif _all_are(dict, values) and _are_alike(values):
            if all(label.isdigit() for label in values[0]) and "0" in values[0]:
                yield _grid(*columns_to_rows(node), path)
            else:
                yield _records_grid([{"": key, **row} for key, row in node.items()], path)
        else:
            for key, child in node.items():
                yield from _grids(child, f"{path}.{key}" if path else key)


def _with_index(header: list[Any], rows: list[Any], index: Any) -> tuple[list[Any], list[Any]]:
    """pandas writes an index apart. One of labels is data, and goes last as a DataFrame's does."""
    if not _is_column(index) or len(index) != len(rows) or _all_are(int, index):
        return header, rows
    return [*header, ""], [[*row, label] for row, label in zip(rows, index, strict=True)]


def _all_are(kind: type, values: list[Any]) -> bool:
    return all(isinstance(value, kind) for value in values)


def _is_column(value: Any) -> bool:
    return isinstance(value, list) and not any(isinstance(cell, list | dict) for cell in value)


def _are_alike(records: list[dict[str, Any]]) -> bool:
    """Whether these are several flat objects with a key in common."""
    shared = set(records[0]).intersection(*records)
    return len(records) > 1 and bool(shared) and all(_is_column([*r.values()]) for r in records)


def _flattened(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(_flattened(value, f"{prefix}{key} "))
        else:
            flat[prefix + key] = value
    return flat


def _records_grid(records: list[dict[str, Any]], path: str) -> Grid:
    records = list(map(_flattened, records))
    limits.check(len(records) * len(set().union(*records)), limits.CELLS, "cells")
    return _grid(*records_to_rows(records), path)


def _grid(header: Sequence[Any], rows: Sequence[Sequence[Any]], path: str) -> Grid:
    cells = [[tidy(cell_text(value)) for value in row] for row in [header, *rows]]
    return Grid(cells, sheet=path, named_columns=True, hints=FileHints(decimal="."))
