"""Parquet files."""

import re
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from kqa_hf.tables import limits
from kqa_hf.tables.cells import cell_text, tidy
from kqa_hf.tables.conventions import FileHints
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.memory import from_memory
from kqa_hf.tables.readers.refusals import reporting_damage

_PANDAS_INDEX = re.compile(r"__index_level_\d+__")


def read(data: bytes) -> list[Grid]:
    with reporting_damage("Parquet file"):
        file = pq.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        groups = [about.row_group(index) for index in range(about.num_row_groups)]
        stored = sum(g.column(c).num_values for g in groups for c in range(about.num_columns))
        limits.check(stored, limits.CELLS, "cells")
        unpacked = sum(group.total_byte_size for group in groups)
        limits.check(unpacked, limits.UNPACKED_BYTES, "bytes when unpacked")
        table = file.read()
        if not table.num_rows:
            return []
        if _needs_pandas(table.schema.pandas_metadata):
            framed = from_memory(table.to_pandas())
            lines = [list(map(tidy, framed.line(row))) for row in range(-1, len(framed))]
            return [_grid(lines)]
        columns = [
            [_PANDAS_INDEX.sub("", tidy(name)), *_texts(column)]
            for name, column in zip(table.column_names, table.columns, strict=True)
            if not (_PANDAS_INDEX.fullmatch(name) and pa.types.is_integer(column.type))
        ]
    return [_grid(list(map(list, zip(*columns, strict=True))))]


def _grid(cells: list[list[str]]) -> Grid:
    return Grid(cells, named_columns=True, hints=FileHints(decimal="."))


def _needs_pandas(about: dict[str, Any] | None) -> bool:
    """Whether pandas kept part of the table in its own notes: a month is stored as a number."""
    return about is not None and (
        len(about.get("column_indexes", ())) > 1
        or any(isinstance(index, dict) and index["name"] for index in about["index_columns"])
        or any(
            str(c.get("numpy_type")).startswith(("period", "interval")) for c in about["columns"]
        )
    )


def _texts(column: pa.ChunkedArray) -> list[str]:
    if pa.types.is_nested(column.type) or isinstance(column.type, pa.BaseExtensionType):
        return [tidy(cell_text(value)) for value in column.to_pylist()]
    if pa.types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    if pa.types.is_float16(column.type):  # Older pyarrow cannot find their distinct values.
        return list(map(cell_text, column.to_numpy()))
    # Each distinct value becomes text once.
    encoded = column.dictionary_encode().combine_chunks()
    values = encoded.dictionary
    if pa.types.is_integer(values.type) or pa.types.is_date(values.type):
        texts = values.cast(pa.string()).to_pylist()
    else:
        # As Python floats, a float32 0.1 would widen to 0.10000000149.
        plain = values.to_numpy() if pa.types.is_float32(values.type) else values.to_pylist()
        texts = [tidy(cell_text(value)) for value in plain]
    return ["" if code is None else texts[code] for code in encoded.indices.to_pylist()]
