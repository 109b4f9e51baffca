"""Which of many tables a question is about."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kqa_hf.errors import InputError
from kqa_hf.tables.cells import tidy
from kqa_hf.tables.search.phrases import PhraseIndex, covered_weight
from kqa_hf.tables.table import Table

# A row for each of `_fields`, a column for each `Fit`. Tuned on KorWikiTQ's training tables.
_WEIGHTS = np.array([[0.7, 0.8, 0.8], [0.6, 0.8, 1.0], [0.3, 0.5, 0.7]], dtype=np.float32)
_USUAL_CELLS = 100


class _Index(NamedTuple):
    phrases: PhraseIndex
    tables: NDArray[np.int64]  # For each text, its table.
    fields: NDArray[np.int64]
    discounts: NDArray[np.float32]  # For each text: among many cells, a match is likelier chance.


class TableCollection:
    """Tables indexed once, by their titles, sheet and file names, headers and cells."""

    def __init__(self, tables: Iterable[Table]):
        self.tables = list(tables)
        if not self.tables:
            raise InputError("there are no tables to choose from")

    def __len__(self) -> int:
        return len(self.tables)

    def best(self, question: str) -> Table:
        """The likeliest table; the first, where the question names nothing in any."""
        return self.tables[0] if len(self) == 1 else self.rank(question, 1)[0][0]

    def rank(self, question: str, limit: int = 5) -> list[tuple[Table, float]]:
        """The likeliest tables with their scores, best first. 0 means that no word matches."""
        index = self._index
        spans, weights = [], []
        for start, stop, fit, texts in index.phrases.mentions(tidy(question)):
            fields = index.fields[texts]
            weight = np.zeros((len(_WEIGHTS), len(self)), dtype=np.float32)
            strengths = _WEIGHTS[fields, fit] * index.discounts[texts]
            np.maximum.at(weight, (fields, index.tables[texts]), strengths)
            rarity = 1 + np.log((len(self) + 1) / np.count_nonzero(weight.any(axis=0)))
            spans.append((start, stop))
            weights.append(weight.ravel() * np.float32(rarity))
        by_field = covered_weight(spans, weights, len(_WEIGHTS) * len(self))
        scores = by_field.reshape(len(_WEIGHTS), -1).sum(axis=0)
        order = np.argsort(-scores, kind="stable")[: max(limit, 0)]
        return [(self.tables[position], float(scores[position])) for position in order]

    @cached_property
    def _index(self) -> _Index:
        groups = [texts for table in self.tables for texts in _fields(table)]
        sizes = np.array(list(map(len, groups)))
        owners = np.repeat(np.arange(len(groups)), sizes)
        discounts = np.maximum(sizes / _USUAL_CELLS, 1).astype(np.float32) ** -0.15
        phrases = PhraseIndex([text for texts in groups for text in texts])
        return _Index(phrases, *np.divmod(owners, len(_WEIGHTS)), discounts[owners])


def _fields(table: Table) -> tuple[list[str], list[str], list[str]]:
    """A table's names, its header and its cells."""
    cells = [text for column in table.columns for text in column.distinct]
    return [table.title, table.name], table.header, cells
