"""A user's own table questions, as a sheet with the columns file, question and answer."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from datasets import DatasetDict

from kqa_hf.errors import InputError, naming
from kqa_hf.loaders.json_lines import as_example, questions_of
from kqa_hf.loaders.schema import Example, Skipped
from kqa_hf.tables import Table, TableCollection, as_tables

_NEEDED = {
    "file": ("file", "table", "파일"),
    "question": ("question", "query", "질문"),
    "answer": ("answer", "정답", "답"),
}
_OPTIONAL = {"sheet": ("sheet", "시트")}


def load(path: Path) -> DatasetDict:
    """Load the questions on all of the file's sheets as the train split."""
    return DatasetDict({"train": questions_of(path, _read(path))})


def _read(path: Path) -> Iterator[Example | Skipped]:
    @cache
    def open_tables(name: str, sheet: str | None) -> TableCollection:
        if not name:
            raise InputError("the file's name is blank")
        return TableCollection(as_tables(path.parent / Path(name).expanduser(), sheet=sheet))

    for sheet, columns in _question_sheets(path):
        for row, line in enumerate(sheet.rows):
            record = {name: line[column] for name, column in columns.items()}
            place = sheet.locate(row, 0)
            with naming(", ".join(filter(None, [str(path), place.sheet, f"row {place.row}"]))):
                tables = open_tables(record["file"], record.get("sheet") or None)
                # Of a file's several tables, the one that the pipeline would choose.
                table = tables.best(record["question"])
                name = "-".join(filter(None, [path.stem, place.sheet, str(place.row)]))
                yield as_example(record, name, table)


def _question_sheets(path: Path) -> list[tuple[Table, dict[str, int]]]:
    sheets = [(sheet, _columns(sheet)) for sheet in as_tables(path)]
    if whole := [pair for pair in sheets if pair[1].keys() >= _NEEDED.keys()]:
        return whole
    sheet, columns = max(sheets, key=lambda pair: len(pair[1]))
    missing = " or ".join(name for name in _NEEDED if name not in columns)
    raise InputError(f"{path} has no {missing} column; its header: {', '.join(sheet.header)}")


def _columns(sheet: Table) -> dict[str, int]:
    header = [name.casefold() for name in sheet.header]
    return {
        field: header.index(name)
        for field, names in (_NEEDED | _OPTIONAL).items()
        for name in reversed(names)
        if name in header
    }
