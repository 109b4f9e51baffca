"""Reading a file of one JSON object a line."""

import io
import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

from kqa_hf.errors import InputError, naming
from kqa_hf.tables.readers.decoding import decode

Record = dict[str, Any]
T = TypeVar("T")


def read_records(path: Path, convert: Callable[[Record], T]) -> list[T]:
    """Convert each object of a file that must hold some."""
    if records := list(read_numbered_records(path, lambda record, _: convert(record))):
        return records
    raise InputError(f"{path} is empty")


def read_numbered_records(path: Path, convert: Callable[[Record, int], T]) -> Iterator[T]:
    """Convert each object, given its line's number. An `InputError` gains that number."""
    for number, line in enumerate(io.StringIO(read_text(path), newline=None), start=1):
        if line.strip():
            with naming(f"{path}, line {number}"):
                yield convert(_parse(line), number)


def read_text(path: Path) -> str:
    """A user's file, in any encoding that the table readers know."""
    try:
        return decode(path.read_bytes())
    except (InputError, OSError) as error:
        raise InputError(f"{path}: {error}") from error


def _parse(line: str) -> Record:
    try:
        record = json.loads(line)
        json.dumps(record, ensure_ascii=False).encode()
    except UnicodeEncodeError as error:
        raise InputError("a \\u escape gives half of a character, as in a cut emoji") from error
    except RecursionError as error:
        raise InputError("not a JSON object: it nests too deeply") from error
    except json.JSONDecodeError as error:
        raise InputError(
            f"not a JSON object ({error.msg}: column {error.pos + 1}); write one object a line"
        ) from error
    if not isinstance(record, dict):
        raise InputError(f"expected one JSON object a line, got a {type(record).__name__}")
    return record
