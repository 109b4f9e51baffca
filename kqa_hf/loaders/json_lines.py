"""A user's own table questions, one JSON object a line."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from datasets import Dataset, DatasetDict

from kqa_hf.errors import InputError
from kqa_hf.loaders.records import Record, read_numbered_records
from kqa_hf.loaders.schema import Example, Skipped, build_split, clean, header_and_rows
from kqa_hf.tables import Table, as_tables

TableReader = Callable[[str, str | None], list[Table]]

_FILE_NAMES = {
    "train": ["train"],
    "validation": ["validation", "valid", "val", "dev"],
    "test": ["test"],
}
_SUFFIXES = [".jsonl", ".ndjson", ".json"]


def load(path: Path) -> DatasetDict:
    """Load a file as the train split, or a folder's train, validation and test files."""
    files = _split_files(path) if path.is_dir() else {"train": path}
    return DatasetDict({split: questions_of(file, _read(file)) for split, file in files.items()})


def _split_files(folder: Path) -> dict[str, Path]:
    candidates = [file for file in sorted(folder.iterdir()) if file.suffix.lower() in _SUFFIXES]
    files = {}
    for split, names in _FILE_NAMES.items():
        found = [file for file in candidates if file.stem.lower() in names]
        if len(found) > 1:
            raise InputError(f"both {found[0]} and {found[1]} could be the {split} split")
        if found:
            files[split] = found[0]
    if not files:
        raise InputError(f"{folder} holds no train.jsonl, validation.jsonl or test.jsonl")
    return files


def questions_of(path: Path, examples: Iterable[Example | Skipped]) -> Dataset:
    """The split that a user's file makes, which must not be empty."""
    dataset = build_split(path.name, examples)
    if not len(dataset):
        raise InputError(f"{path} holds no question with an answer")
    return dataset


def _read(path: Path) -> Iterator[Example | Skipped]:
    @cache
    def read_tables(name: str, sheet: str | None) -> list[Table]:
        return as_tables(path.parent / Path(name).expanduser(), sheet=sheet)

    def convert(record: Record, number: int) -> Example | Skipped:
        _question(record)  # A line with no question is told that first.
        return as_example(record, f"{path.stem}-{number}", _table(record, read_tables))

    return read_numbered_records(path, convert)


def _question(record: Record) -> str:
    question = _field(record, "question", "query")
    if not isinstance(question, str) or not clean(question):
        raise InputError(f"the question must be text that is not empty, got {question!r}")
    return clean(question)


def as_example(record: Record, default_id: str, table: Table) -> Example | Skipped:
    """A user's record about this table."""
    question = _question(record)
    header, rows = header_and_rows([table.header, *table.rows])
    answers = _answers(_field(record, "answers", "answer"))
    if not any(answers):
        return Skipped("no answer given")
    coordinates = _coordinates(record.get("coordinates") or [], len(rows), len(header))
    start = record.get("answer_start")
    if coordinates and isinstance(start, int) and start >= 0:
        row, column = coordinates[0]
        # Cleaning may have moved the answer within its cell.
        cell = [header, *rows][row + 1][column]
        start = start if cell.startswith(answers[0], start) else cell.find(answers[0])
    else:
        start = -1
    return Example(
        id=clean(record.get("id")) or default_id,
        question=question,
        title=clean(record.get("title")) or clean(table.title),
        header=header,
        rows=rows,
        answers=answers,
        coordinates=coordinates,
        answer_start=start,
        level=clean(record.get("level")),
    )


def _field(record: Record, *names: str) -> Any:
    """Return the value under one of a field's names. Exports fill the unused name with null."""
    if not any(name in record for name in names):
        wanted = " or ".join(map(repr, names))
        raise InputError(f"no {wanted} among the keys {list(record)}")
    values = [record[name] for name in names if record.get(name) is not None]
    return values[0] if values else None


def _table(record: Record, read_tables: TableReader) -> Table:
    source = record.get("table")
    if isinstance(source, str):
        tables = read_tables(source, clean(record.get("sheet")) or None)
    elif source is None or (isinstance(source, dict) and _has_header_and_rows(source)):
        parts = source or record
        if not _has_header_and_rows(parts):
            raise InputError("no table: give 'table', or 'header' and 'rows' as a list of lists")
        tables = as_tables([parts["header"], *parts["rows"]])
    else:
        tables = as_tables(source)
    index = record.get("table_index")
    if index is None and len(tables) == 1:
        return tables[0]
    if not isinstance(index, int) or not 0 <= index < len(tables):
        raise InputError(
            f"'table_index' must choose among {len(tables)} tables, from 0; got {index!r}"
        )
    return tables[index]


def _has_header_and_rows(parts: Record) -> bool:
    rows = parts.get("rows")
    return (
        isinstance(parts.get("header"), list)
        and isinstance(rows, list)
        and all(isinstance(row, list) for row in rows)
    )


def _answers(given: Any) -> list[str]:
    items = given if isinstance(given, list) else [given]
    if any(isinstance(item, dict | list) for item in items):
        raise InputError(f"an answer is text, a number or a list of those, got {given!r}")
    return list(map(clean, items))


def _coordinates(given: Any, row_count: int, column_count: int) -> list[list[int]]:
    for pair in given if isinstance(given, list) else [given]:
        match pair:
            case [int(row), int(column)] if -1 <= row < row_count and 0 <= column < column_count:
                pass
            case _:
                raise InputError(
                    f"'coordinates' lists [row, column] pairs, counted from 0, in a table of "
                    f"{row_count} rows and {column_count} columns; got {pair!r}"
                )
    return given
