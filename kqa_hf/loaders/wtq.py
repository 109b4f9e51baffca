"""WikiTableQuestions (Pasupat and Liang 2015, CC BY-SA 4.0): English, with computed answers."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from datasets import DatasetDict

from kqa_hf.errors import InputError
from kqa_hf.loaders.archives import read_texts, reading
from kqa_hf.loaders.schema import Example, build_split, clean, header_and_rows
from kqa_hf.loaders.sources import Source, find_any

SOURCES = [
    Source(
        "WikiTableQuestions-1.0.2-compact.zip",
        "https://github.com/ppasupat/WikiTableQuestions/releases/download/v1.0.2/"
        "WikiTableQuestions-1.0.2-compact.zip",
        "7c9ca7cc1ccd75fe4be0255b44be63f7b566761005f4ee6ce67e51c129d8b085",
    ),
    Source("WikiTableQuestions.tar.gz"),
    Source("WikiTableQuestions"),
]
# Not training.tsv, which contains the dev questions.
_SPLITS = {
    "train": "data/random-split-1-train.tsv",
    "validation": "data/random-split-1-dev.tsv",
    "test": "data/pristine-unseen-tables.tsv",
}
_METADATA = "misc/table-metadata.tsv"
_ESCAPES = {"\\n": "\n", "\\p": "|", "\\\\": "\\"}


def load(data_dir: str | Path | None = None) -> DatasetDict:
    """Load the first random split as train and validation, and the unseen tables as test."""
    path = find_any("wtq", SOURCES, data_dir)
    files = read_texts(path, "|".join([*_SPLITS.values(), _METADATA, r"csv/\d+-csv/\d+\.tsv"]))
    splits = {split: name for split, name in _SPLITS.items() if name in files}
    if not splits:
        raise InputError(f"{path} holds no questions, such as {_SPLITS['train']}")
    with reading(path):
        return DatasetDict(
            {split: build_split(f"wtq {split}", _read(files, splits[split])) for split in splits}
        )


def dev_tables(data_dir: str | Path | None = None) -> set[str]:
    """Name the validation split's tables as SQA does: `csv/203-csv/149.csv` is `203_149`."""
    path, name = find_any("wtq", SOURCES, data_dir), _SPLITS["validation"]
    with reading(path):
        records = _records(read_texts(path, name)[name])
        return {"_".join(re.findall(r"\d+", record["context"])) for record in records}


def _read(files: dict[str, str], name: str) -> Iterator[Example]:
    titles = {page["contextId"]: page["title"] for page in _records(files.get(_METADATA, ""))}

    @cache
    def table(context: str) -> tuple[list[str], list[list[str]]]:
        lines = _fields(files[context.removesuffix(".csv") + ".tsv"])
        return header_and_rows([list(map(_unescape, line)) for line in lines])

    for record in _records(files[name]):
        header, rows = table(record["context"])
        yield Example(
            id=record["id"],
            question=_unescape(record["utterance"]),
            title=_unescape(titles.get(record["context"], "")),
            header=header,
            rows=rows,
            answers=list(map(_unescape, record["targetValue"].split("|"))),
        )


def _fields(text: str) -> list[list[str]]:
    # The format has no quoting, and a cell may hold what `splitlines` takes for a line's end.
    return [line.split("\t") for line in re.split(r"\r?\n", text) if line]


def _records(text: str) -> list[dict[str, str]]:
    lines = _fields(text)
    return [dict(zip(lines[0], line, strict=False)) for line in lines[1:]]


def _unescape(field: str) -> str:
    return clean(re.sub(r"\\[np\\]", lambda escape: _ESCAPES[escape[0]], field))
