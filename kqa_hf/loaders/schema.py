"""The schema that all table corpora share, and the building of a split in it."""

import logging
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice

import pyarrow as pa
from datasets import Dataset, DatasetInfo, Features, List, Value

from kqa_hf.tables import Table
from kqa_hf.tables.cells import cell_text, tidy

logger = logging.getLogger(__name__)

TABLE_FEATURES = Features(
    {
        "id": Value("string"),
        "question": Value("string"),
        "title": Value("string"),
        "header": List(Value("string")),
        "rows": List(List(Value("string"))),
        "answers": List(Value("string")),
        "coordinates": List(List(Value("int32"))),
        "answer_start": Value("int32"),
        "level": Value("string"),
    }
)
_BATCH_SIZE = 200


@dataclass(frozen=True, kw_only=True)
class Example:
    """One row of `TABLE_FEATURES`."""

    id: str
    question: str = ""
    title: str = ""
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    answers: Sequence[str] = field(default_factory=list)
    coordinates: Sequence[Sequence[int]] = field(default_factory=list)
    answer_start: int = -1
    level: str = ""


@dataclass(frozen=True)
class Skipped:
    """Stands for a record that is left out, so that it is counted."""

    reason: str


def clean(value: object) -> str:
    """Give any value as text, the way a table file's cell is read."""
    return tidy(cell_text(value))


def header_and_rows(grid: Sequence[Sequence[object]]) -> tuple[list[str], list[list[str]]]:
    """Clean and pad a corpus's grid. No row or column moves, so its coordinates still hold."""
    table = Table(grid[0] if grid else [], grid[1:])
    return list(map(tidy, table.header)), [list(map(tidy, row)) for row in table.rows]


def build_split(name: str, records: Iterable[Example | Skipped]) -> Dataset:
    """Collect the examples, and report the skipped in the log and in `info.description`.

    Nothing is cached on disk, so an edited file or a new version never gives old rows.
    """
    skipped: Counter[str] = Counter()
    schema = TABLE_FEATURES.arrow_schema
    batches = []
    stream = iter(records)
    while batch := list(islice(stream, _BATCH_SIZE)):
        skipped.update(record.reason for record in batch if isinstance(record, Skipped))
        examples = [vars(record) for record in batch if isinstance(record, Example)]
        if examples:
            batches.append(pa.RecordBatch.from_pylist(examples, schema))
    table = pa.Table.from_batches(batches, schema)
    summary = f"{name}: kept {len(table)}, skipped {skipped.total()}"
    if skipped:
        reasons = "; ".join(f"{reason}: {count}" for reason, count in skipped.most_common())
        summary += f" ({reasons})"
        logger.warning(summary)
    # Left to itself, `Dataset` would copy the whole table to compute a fingerprint.
    info = DatasetInfo(description=summary, features=TABLE_FEATURES)
    return Dataset(table, info=info, fingerprint=uuid.uuid4().hex)
