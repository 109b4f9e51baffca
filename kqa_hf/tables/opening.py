"""Opening tables for a run of questions, without reading one file twice."""

import hashlib
import os
from pathlib import Path
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.tables import limits
from kqa_hf.tables.search.collection import TableCollection
from kqa_hf.tables.sources import as_tables


class TableOpener:
    """Keeps the last file indexed for as long as its bytes stay the same."""

    def __init__(self) -> None:
        self._last: tuple[Any, TableCollection] | None = None

    def __call__(self, source: Any, sheet: str | None, header_row: int | None) -> TableCollection:
        if isinstance(source, TableCollection):
            return source
        if not isinstance(source, str | os.PathLike) or not os.path.isfile(source):  # noqa: PTH113
            return TableCollection(as_tables(source, sheet=sheet, header_row=header_row))
        key = (os.fspath(source), sheet, header_row, _digest(Path(source)))
        last = self._last  # Another thread may replace it meanwhile.
        if last is None or last[0] != key:
            last = key, TableCollection(as_tables(source, sheet=sheet, header_row=header_row))
            self._last = last
        return last[1]


def _digest(path: Path) -> bytes:
    try:
        limits.check(path.stat().st_size, limits.FILE_BYTES, f"bytes in {path}")
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from error
