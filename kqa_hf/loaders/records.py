"""Reading a file of one JSON object a line."""

import io
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from kqa_hf.errors import InputError
from kqa_hf.tables.readers.decoding import decode

T = TypeVar("T")


def read_records(path: Path, convert: Callable[[dict[str, Any]], T]) -> list[T]:
    """Convert each object of the file. An `InputError` from `convert` gains the line's number."""
    try:
        lines = io.StringIO(decode(path.read_bytes()), newline=None)
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {error}") from error
    records = []
    for number, line in enumerate(lines, start=1):
        try:
            if not line.strip():
                continue
            if not isinstance(record := json.loads(line), dict):
                raise InputError(f"expected one JSON object a line, got a {type(record).__name__}")
            records.append(convert(record))
        except (InputError, json.JSONDecodeError, RecursionError) as error:
            cause = error if isinstance(error, InputError) else "not one whole JSON object"
            raise InputError(f"{path}, line {number}: {cause}") from error
    if not records:
        raise InputError(f"{path} is empty")
    return records
