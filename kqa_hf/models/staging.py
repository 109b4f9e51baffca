"""Writing a model's files so that a failure leaves the earlier ones as they were."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from kqa_hf.errors import StorageError

_WEIGHTS = re.compile(r"model(-\d{5}-of-\d{5})?\.safetensors(\.index\.json)?")
# Users write in these, so a save only ever creates them.
_USERS_FILES = ("README.md", ".gitignore")


@contextmanager
def staged(folder: str | os.PathLike[str]) -> Iterator[Path]:
    """Give an empty folder to write in. Its files move to `folder` once all are on the disk."""
    try:
        Path(folder).mkdir(parents=True, exist_ok=True)
        # `Trainer` uploads no name that starts with "_", should a kill leave this behind.
        with TemporaryDirectory(prefix="_saving-", dir=folder) as stage:
            yield Path(stage)
            _move_files(Path(stage), Path(folder))
    except Exception as error:
        cause = error.__cause__ if isinstance(error, StorageError) else error
        # safetensors and tokenizers report the system's errors only in their text.
        if not isinstance(cause, OSError) and "(os error" not in str(cause):
            raise
        reason = getattr(cause, "strerror", None) or cause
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
