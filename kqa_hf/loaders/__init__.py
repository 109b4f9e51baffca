"""Corpora and users' own files as `datasets` objects."""

from __future__ import annotations

from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from kqa_hf.errors import InputError

if TYPE_CHECKING:
    from datasets import DatasetDict

__all__ = ["LOADERS", "load_dataset", "own_path"]

# "module:function" in this package, imported on use because `datasets` is slow to import.
LOADERS = {
    "babi": "babi:load",
    "korquad2_tables": "korquad2:load",
    "korwikitabular": "korwikitabular:load",
    "korwikitq": "korwikitq:load",
    "nlvr": "nlvr:load_nlvr",
    "nlvr_abstract": "nlvr:load_nlvr_abstract",
    "sqa": "sqa:load",
    "wtq": "wtq:load",
}
_SHEETS = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".parquet")


def load_dataset(
    name: str | Path, data_dir: str | Path | None = None, **options: Any
) -> DatasetDict:
    """Load a corpus by name, a sheet of questions, a .txt in bAbI's format, or JSON Lines.

    A corpus is read from `data_dir`, else from `$KQA_DATA`, else downloaded. The result holds
    the splits that were found. `options` go to the corpus's own loader.
    """
    if name in LOADERS:
        return resolve_name(f"{__name__}.{LOADERS[str(name)]}")(data_dir, **options)
    path = own_path(name, data_dir)
    if path.suffix.lower() == ".txt":
        return load_dataset("babi", files=path, **options)
    is_sheet = path.is_file() and path.suffix.lower() in _SHEETS
    module = "question_sheets" if is_sheet else "json_lines"
    return resolve_name(f"{__name__}.{module}:load")(path, **options)


def own_path(name: str | Path, data_dir: str | Path | None = None) -> Path:
    """The file or folder that a user gave in place of a corpus's name."""
    path = Path(data_dir or "").expanduser() / Path(name).expanduser()
    if not path.exists():
        raise InputError(
            f"'{path}' is neither a file, a folder nor a known dataset ({', '.join(LOADERS)})"
        )
    return path
