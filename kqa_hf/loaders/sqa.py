"""SQA (Iyyer, Yih and Chang 2017): English questions whose answers are given as cells."""

import csv
import io
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from datasets import DatasetDict

from kqa_hf.errors import InputError
from kqa_hf.loaders import wtq
from kqa_hf.loaders.archives import read_texts, reading
from kqa_hf.loaders.schema import Example, Skipped, build_split, clean, header_and_rows
from kqa_hf.loaders.sources import Source, find_any

SOURCES = [
    Source(
        "SQA Release 1.0.zip",
        "https://download.microsoft.com/download/1/D/C/1DC270D2-1B53-4A61-A2E3-88AB3E4E6E1F/"
        "SQA%20Release%201.0.zip",
        "791a07ef90d6e736c186b25009d3c10cb38624b879bb668033445a3ab8892f64",
    ),
    Source("SQA.tar.gz"),
    Source("SQA Release 1.0"),
    Source("SQA"),
]
_SPLITS = {
    "train": "random-split-1-train.tsv",
    "validation": "random-split-1-dev.tsv",
    "test": "test.tsv",
}


def load(
    data_dir: str | Path | None = None, *, follow_ups: bool = False, drop_wtq_dev: bool = False
) -> DatasetDict:
    """Load the questions that stand alone.

    `follow_ups` adds the others, each with the earlier questions of its sequence before it.
    `drop_wtq_dev` takes the tables of WTQ's validation split out of train, which a model needs
    if it is to be scored there.
    """
    path = find_any("sqa", SOURCES, data_dir)
    files = read_texts(path, "|".join([*_SPLITS.values(), r"table_csv/\w+\.csv"]))
    splits = DatasetDict()
    for split, name in _SPLITS.items():
        if name in files:
            dropped = wtq.dev_tables(data_dir) if drop_wtq_dev and split == "train" else set()
            with reading(path):
                splits[split] = build_split(f"sqa {split}", _read(files, name, follow_ups, dropped))
    if not splits:
        raise InputError(f"{path} holds no questions, such as {_SPLITS['train']}")
    return splits


def _read(
    files: dict[str, str], name: str, follow_ups: bool, dropped: set[str]
) -> Iterator[Example | Skipped]:
    @cache
    def table(file: str) -> tuple[list[str], list[list[str]]]:
        return header_and_rows(list(csv.reader(io.StringIO(files[file], newline=""))))

    history: list[str] = []
    for record in csv.DictReader(io.StringIO(files[name], newline=""), delimiter="\t", restval=""):
        header, rows = table(record["table_file"])
        history = [*history[: int(record["position"])], clean(record["question"])]
        pairs = re.findall(r"\((\d+), *(\d+)\)", record["answer_coordinates"])
        coordinates = [[int(row), int(column)] for row, column in pairs]
        if Path(record["table_file"]).stem in dropped:
            yield Skipped("table of WTQ's validation split")
        elif record["position"] != "0" and not follow_ups:
            yield Skipped("follows on from another question")
        elif any(row >= len(rows) or column >= len(header) for row, column in coordinates):
            yield Skipped("answer outside its table")
        elif not any(answers := [rows[row][column] for row, column in coordinates]):
            yield Skipped("blank answer")
        else:
            yield Example(
                id=f"{record['id']}-{record['annotator']}-{record['position']}",
                question=" ".join(history),
                header=header,
                rows=rows,
                answers=answers,
                coordinates=coordinates,
                answer_start=0,
            )
