"""Stream archives and large JSON files, and name the file when one is cut or corrupt."""

import gzip
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

import ijson

from kqa_hf.errors import InputError

_DAMAGE = (
    EOFError,
    UnicodeDecodeError,
    gzip.BadGzipFile,
    ijson.JSONError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to decode `path`, or a record of another shape, into an `InputError`."""
    try:
        yield
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"{path} is cut, corrupt or not in its format ({cause})") from error
    except KeyError as error:
        raise InputError(f"{path} is not in the corpus's format: it lacks {error}") from error


def data_records(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    """Yield the items of `{"data": [...]}` one at a time."""
    empty = True
    for record in ijson.items(stream, "data.item"):
        empty = False
        yield record
    if empty:
        raise KeyError("data")
