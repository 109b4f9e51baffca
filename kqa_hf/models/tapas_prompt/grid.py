"""The part of a table that one question is read against, and what is known of each cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables import Table
from kqa_hf.tables.linking import Links, link
from kqa_hf.tables.ordering import Ordering, order_rows
from kqa_hf.tables.symbols import code_points, is_syllable

CELL_FEATURES = 32

_ORDERINGS: WeakKeyDictionary[Table, Ordering] = WeakKeyDictionary()
_SPELLED_CHARACTERS = 100


@dataclass(frozen=True)
class Grid:
    """Chosen rows and columns of a table, with the header as row 0. Cells count row by row."""

    table: Table
    ordering: Ordering
    rows: NDArray[np.int64]  # body rows of the table, after -1 for the header
    columns: NDArray[np.int64]
    texts: list[str]

    @classmethod
    def of(cls, table: Table, rows: Sequence[int], columns: Sequence[int]) -> "Grid":
        lines = map(table.line, [-1, *rows])
        texts = [line[column] for line in lines for column in columns]
        return cls(table, _ordering(table), np.array([-1, *rows]), np.array(columns), texts)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def coordinates(self) -> NDArray[np.int64]:
        """Each cell's body row and column in the table."""
        coordinates = np.empty((*self.shape, 2), np.int64)
        coordinates[..., 0], coordinates[..., 1] = self.rows[:, None], self.columns
        return coordinates.reshape(-1, 2)

    def take(self, by_cell: NDArray[np.int32]) -> NDArray[np.int32]:
        """Cut an array over the table's body down to this grid, with 0 for the header."""
        taken = np.zeros(self.shape, np.int32)
        taken[1:] = by_cell[self.rows[1:, None], self.columns]
        return taken

    @cached_property
    def ranks(self) -> NDArray[np.int32]:
        """Each cell's rank in its column from the least, then from the greatest; 0 for none."""
        ranks = self.take(self.ordering.ranks)
        return np.array([ranks, (ranks.max(axis=0) + 1 - ranks) * (ranks > 0)])

    def link(self, question: str) -> Links:
        return link(question, self.texts, len(self.columns))

    def features(self, links: Links) -> NDArray[np.float32]:
        """Describe each cell, as (rows, columns, features), by its match, place and spelling."""
        height, width = self.shape
        first_uses: dict[str, int] = {}
        ids = np.array(list(map(first_uses.setdefault, self.texts, count()))).reshape(height, width)
        in_column = ids * width + np.arange(width)
        copies = np.bincount(in_column.ravel())[in_column]
        ranks, inverse_ranks = self.ranks
        coverage = links.coverage.reshape(height, width)
        row, column, trends = self.rows[:, None], self.columns, self.ordering.trends[self.columns]
        known = [
            coverage,
            coverage == 1,
            coverage[:1],
            coverage[1:].max(axis=0),
            1 / copies,
            copies >= height - 1,
            ids == ids[:, np.arange(-1, width - 1)],
            ranks > 0,
            ranks == 1,
            inverse_ranks == 1,
            ranks / np.maximum(ranks.max(axis=0), 1),
            trends,
            abs(trends) == 1,
            self.ordering.dated[column],
            row == -1,
            row == 0,
            row == len(self.table) - 1,
            (row == self.table.total_rows).any(axis=1, keepdims=True),
            column == 0,
            column == 1,
            column == len(self.table.header) - 1,
            width == 2,
        ]
        features = np.empty((CELL_FEATURES, height, width), np.float32)
        for index, feature in enumerate(known):
            features[index] = feature
        features.reshape(CELL_FEATURES, -1)[len(known) :] = _spelling(self.texts)
        return features.transpose(1, 2, 0)


def whole_grid(table: Table) -> Grid:
    return Grid.of(table, range(len(table)), range(len(table.header)))


def likely_grid(table: Table, question: str, max_rows: int, max_columns: int) -> Grid:
    """The whole of a small table; of a large one, every cell that the selector could prefer."""
    columns = list(range(len(table.header)))
    matches = (
        [int(row) for row in table.search(question, max_rows)]
        if (len(table) > max_rows or len(columns) > max_columns)
        else []
    )
    if len(columns) > max_columns:
        links = Grid.of(table, matches[:2] or [0], columns).link(question)
        said = np.bincount(links.cells % len(columns), links.strength, len(columns))
        said = said.astype(float)
        said[:2] = np.inf  # What a row is about usually comes first.
        columns = sorted(np.argsort(-said, kind="stable")[:max_columns].tolist())
    if len(table) <= max_rows:
        return Grid.of(table, range(len(table)), columns)

    places = _ordering(table).places[:, columns]
    rows = {*matches, *table.total_rows[-2:], *_extremes(np.arange(len(table)), places)}
    if matches:
        tied = np.asarray(table.best_rows(question))
        rows |= {max(matches[0] - 1, 0), min(matches[0] + 1, len(table) - 1)}
        rows |= _extremes(tied, places[tied])
    return Grid.of(table, sorted(rows), columns)


def _extremes(rows: NDArray[np.int64], places: NDArray[np.int32]) -> set[int]:
    """The two rows at each end of the table's own order, and of each column's."""
    found = [rows[:2], rows[-2:]]
    for column in places.T:
        ranked = np.flatnonzero(column)
        if len(ranked) > 4:
            ranked = ranked[np.argpartition(column[ranked], (1, -2))[[0, 1, -2, -1]]]
        found.append(rows[ranked])
    return set(np.concatenate(found).tolist())


def _ordering(table: Table) -> Ordering:
    """Rank a table's rows once, however many questions it gets."""
    if table not in _ORDERINGS:
        _ORDERINGS[table] = order_rows(table)
    return _ORDERINGS[table]


def _spelling(texts: list[str]) -> list[Any]:
    """For each trait of how a cell is written, its value for each text."""
    texts = [text[:_SPELLED_CHARACTERS] for text in texts]
    codes, starts = code_points(texts)
    letters, lowered = codes.view("<U1"), codes | 32
    kinds = [
        np.strings.isalnum(letters),
        *(codes == ord(sign) for sign in " ~,%"),
        np.strings.isdecimal(letters),
        is_syllable(codes),
        (lowered >= ord("a")) & (lowered <= ord("z")),
        (codes >= 0x3040) & (codes <= 0x9FFF),  # Kana and Hanja
    ]
    counts = np.add.reduceat(np.array(kinds, np.int32), starts, axis=1)
    worded, spaces, tildes, commas, percents = counts[:5]
    sizes = np.array([len(text) or 1 for text in texts])
    return [
        worded == 0,
        np.log(sizes) / 3,
        np.log1p(spaces) / 2,
        *counts[5:] / sizes,
        (tildes > 0) | [" - " in text for text in texts],
        commas > 0,
        percents > 0,
    ]
