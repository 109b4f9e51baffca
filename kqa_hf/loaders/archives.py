"""Stream archives and large JSON files, and name the file when one is cut or corrupt."""

import gzip
import re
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
    OSError,
    RuntimeError,  # zipfile's answer to a damaged version, compression or encryption field
    UnicodeDecodeError,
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
        raise InputError(f"{path} is cut, corrupt or unreadable ({cause})") from error
    except KeyError as error:
        raise InputError(f"{path} is not in the corpus's format: it lacks {error}") from error
    except TypeError as error:
        raise InputError(f"{path} is not in the corpus's format ({error})") from error


def data_records(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    """Yield the items of `{"data": [...]}` one at a time."""
    empty = True
    for record in ijson.items(stream, "data.item"):
        empty = False
        yield record
    if empty:
        raise KeyError("data")


def members(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    """Yield the name and open stream of each file in a zip, a tar.gz or an unpacked folder."""
    if path.is_dir():
        for file in sorted(filter(Path.is_file, path.rglob("*"))):
            with file.open("rb") as stream:
                yield file.relative_to(path).as_posix(), stream
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            for info in archive.infolist():
                # After a damaged length, zipfile takes the remaining entries for a comment.
                if b"PK\x01\x02" in info.comment:
                    raise zipfile.BadZipFile("damaged list of files")
                with archive.open(info) as member:
                    yield info.filename, member
    else:
        with gzip.open(path) as unzipped, tarfile.open(fileobj=unzipped, mode="r|") as tar:
            for entry in tar:
                if entry.isfile() and (content := tar.extractfile(entry)):
                    yield entry.name, content
            # tarfile stops before gzip's checksum, and would let a changed byte through.
            unzipped.read()


def read_texts(path: Path, pattern: str) -> dict[str, str]:
    """Return the members whose path ends in `pattern`, keyed by that ending."""
    ending = re.compile(f"(?:^|/)({pattern})$")
    with reading(path):
        return {
            match[1]: stream.read().decode()
            for name, stream in members(path)
            if (match := ending.search(name))
        }
