"""The numbers that describe each constant to the parser. Saved parsers depend on their order."""

import math

from kqa_hf.languages.table.linking.index import TableIndex
from kqa_hf.languages.table.linking.mentions import Candidate, Link

CONSTANT_FEATURES = 42
_COLUMN_FEATURES = 21


class Describer:
    """The features of a question's candidates."""

    def __init__(self, index: TableIndex, columns: list[Candidate], matches: list[Candidate]):
        self._index, self._columns = index, columns
        self._best = max(column.coverage for column in columns)
        self._matches = [(match, match.places(up_to=Link.CELL_PART)) for match in matches]
        self._table = [
            math.log1p(index.height) / 4,
            len(columns) == 2,
            bool(index.series),
            any(profile.period for profile in index.profiles),
        ]

    def __call__(self, each: Candidate) -> list[float]:
        index, columns = self._index, self._columns
        own, around = [0.0] * _COLUMN_FEATURES, [0.0] * 5
        if each.fields:
            place = each.fields[0].index
            named = columns[place].coverage
            own = index.profiles[place].features
            around = [
                named,
                named == self._best > 0,
                columns[place - 1].coverage * (place > 0),
                columns[place + 1].coverage if place + 1 < len(columns) else 0,
                any(link is Link.HOLDS_CELL for *_, link in columns[place].spans),
            ]
        places = each.places(up_to=Link.CELL_PART)
        rivals = [other for other, its in self._matches if other is not each and its & places]
        is_match = each.kind == "match"
        features = [
            *own,
            *around,
            *self._table,
            each.coverage,
            each.coverage >= 1,
            not each.spans,
            each.is_total,
            each.is_partial,
            is_match and each.rows == 0,
            each.rows == 1,
            is_match and each.rows >= index.height,
            math.log1p(each.rows) / 4,
            math.log1p(len(places)) / 2,
            1 / (1 + len(rivals)),
            any(other.coverage > each.coverage for other in rivals),
        ]
        return list(map(float, features))
