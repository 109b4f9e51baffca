"""Find a corpus's files: in the caller's folder, under `$KQA_DATA`, or upstream."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import datasets
import pooch

from kqa_hf.errors import InputError

Key = TypeVar("Key")


@dataclass(frozen=True)
class Source:
    """One file of a corpus. Without a `url` it is only looked for locally.

    `sha256` checks a download; a local file may be a sample or a repack, so it is not checked.
    """

    name: str
    url: str | None = None
    sha256: str | None = None


def find_files(
    corpus: str, sources: Mapping[Key, Source], data_dir: str | Path | None = None
) -> dict[Key, Path]:
    """Return the path of each source that can be had, and at least one.

    A local folder is never topped up from upstream, as that could mix a sample's training
    part with the official test part.
    """
    folder = local_folder(corpus, data_dir)
    names = " or ".join(source.name for source in list(sources.values())[:3])
    if folder is None:
        found = {key: _download(corpus, source) for key, source in sources.items() if source.url}
        missing = f"{corpus} cannot be downloaded: pass the folder that holds {names} as data_dir"
    else:
        paths = {key: folder / source.name for key, source in sources.items()}
        found = {key: path for key, path in paths.items() if path.exists()}
        missing = f"{folder} holds no file of {corpus}, such as {names}"
    if not found:
        raise InputError(missing)
    return found


def find_any(corpus: str, sources: Sequence[Source], data_dir: str | Path | None = None) -> Path:
    """Return the first that can be had of several packings of the same files."""
    return next(iter(find_files(corpus, dict(enumerate(sources)), data_dir).values()))


def local_folder(corpus: str, data_dir: str | Path | None = None) -> Path | None:
    """Return the corpus's folder on this computer, or None if it is to be downloaded.

    `data_dir` is that folder itself, or one that holds it as `$KQA_DATA` does.
    """
    if data_dir is not None:
        folder = Path(data_dir).expanduser()
        if not folder.is_dir():
            raise InputError(f"data_dir '{folder}' is not a folder")
        return folder / corpus if (folder / corpus).is_dir() else folder
    if not (setting := os.environ.get("KQA_DATA")):
        return None
    root = Path(setting).expanduser()
    if not root.is_dir():
        raise InputError(f"KQA_DATA is '{root}', which is not a folder")
    return root / corpus if (root / corpus).is_dir() else None


def _download(corpus: str, source: Source) -> Path:
    cache = Path(datasets.config.HF_DATASETS_CACHE) / "kqa_hf" / corpus
    cache.mkdir(parents=True, exist_ok=True)
    progress = datasets.is_progress_bar_enabled()
    try:
        return Path(pooch.retrieve(source.url, source.sha256, path=cache, progressbar=progress))
    except (OSError, ValueError) as error:
        raise InputError(
            f"could not download {source.url} ({error}); "
            f"or save it as {source.name} and pass its folder as data_dir"
        ) from error
