"""Writing a model's files so that a failure leaves the earlier ones as they were."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kqa_hf.errors import StorageError

_WEIGHTS = re.compile(r"model(-\d{5}-of-\d{5})?\.safetensors(\.index\.json)?")
# safetensors, tokenizers and torch report a failed write only in their errors' text.
_WRITE_FAILURE = re.compile(r"\(os error|file write failed|inline_container.* unexpected pos")
# Users write in these, so a save only ever creates them.
_USERS_FILES = ("README.md", ".gitignore")


@contextmanager
def staged(folder: str | os.PathLike[str]) -> Iterator[Path]:
    """Give an empty folder to write in. Its files move to `folder` once all are on the disk."""
    with storing_in(folder):
        Path(folder).mkdir(parents=True, exist_ok=True)
        # `Trainer` uploads no name that starts with "_", should a kill leave this behind.
        with TemporaryDirectory(prefix="_saving-", dir=folder) as stage:
            yield Path(stage)
            _move_files(Path(stage), Path(folder))


@contextmanager
def storing_in(folder: str | os.PathLike[str]) -> Iterator[None]:
    """Turn a failure to write, such as a full disk, into one line."""
    try:
        yield
    except Exception as error:
        cause = error.__cause__ if isinstance(error, StorageError) else error
        if not isinstance(cause, OSError) and not _WRITE_FAILURE.search(str(cause)):
            raise
        reason = getattr(cause, "strerror", None) or str(cause).splitlines()[0]
        raise StorageError(f"cannot save to {os.fspath(folder)}: {reason}") from cause


def _move_files(stage: Path, folder: Path) -> None:
    moves = {folder / new.relative_to(stage): new for new in stage.rglob("*") if new.is_file()}
    for target, new in moves.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with new.open("rb+") as file:
            os.fsync(file.fileno())
    for target, new in moves.items():
        if not (target.name in _USERS_FILES and target.exists()):
            new.replace(target)
    # Weights that were split another way would be loaded in place of the new ones.
    for parent in {target.parent for target in moves if _WEIGHTS.fullmatch(target.name)}:
        for old in set(parent.iterdir()) - moves.keys():
            if _WEIGHTS.fullmatch(old.name):
                old.unlink()
