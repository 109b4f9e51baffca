"""Reading a small file that a command was given, before any model loads."""

import sys
from pathlib import Path

from kqa_hf.errors import InputError


def read_bytes(name: str, what: str, limit: int) -> bytes:
    """The bytes of a file, or of standard input for "-"."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).expanduser().open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise InputError(f"cannot read the {what} {name}: {error.strerror}") from error
    if len(data) > limit:
        raise InputError(f"{name} is not a {what}: it is over the limit of {limit:,} bytes")
    return data
