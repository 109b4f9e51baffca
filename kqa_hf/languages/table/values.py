"""What the table language's functions take and give."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kqa_hf.languages.table.fields import Field, Fields, Mask
from kqa_hf.languages.table.quantities import Quantity

Coordinate = tuple[int, int]
Indices = NDArray[np.intp]


class Block(NamedTuple):
    """The cells of one column in some rows. Row -1 is the header."""

    rows: Indices
    column: int


@dataclass
class Trace:
    """The table that a program runs on, and what the run had to pass over or to guess."""

    fields: Fields
    skipped: list[Block] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


class Column(NamedTuple):
    field: Field


class Columns(NamedTuple):
    """Several columns, whose cells count alike."""

    fields: tuple[Field, ...]


class Formula(NamedTuple):
    """A value worked out in each row from two columns."""

    operation: np.ufunc
    fields: tuple[Field, Field]


class Match(NamedTuple):
    field: Field
    mask: Mask


@dataclass(frozen=True)
class Rows:
    """A selection. `matches` stay apart, since a second value of one column may widen one."""

    passing: Mask
    counted: Mask  # Every row but the totals that were not asked for by name.
    matches: tuple[Match, ...] = ()
    by: tuple[int, ...] = ()  # The columns that picked these rows.

    @property
    def mask(self) -> Mask:
        mask = self.passing & self.counted
        for match in self.matches:
            mask &= match.mask
        return mask

    @property
    def indices(self) -> Indices:
        return self.mask.nonzero()[0]

    @property
    def evidence(self) -> tuple[Block, ...]:
        indices = self.indices
        return tuple(Block(indices, column) for column in dict.fromkeys(self.by))


class Number(NamedTuple):
    value: float
    unit: str = ""
    cells: tuple[Block, ...] = ()
    evidence: tuple[Block, ...] = ()
    text: str | None = None  # Where it is one cell's value, that cell.
    said: Quantity | None = None  # Where the question gave it, how.
    is_date: bool = False


class Cells(NamedTuple):
    texts: list[str]
    cells: tuple[Block, ...]
    evidence: tuple[Block, ...] = ()


class Truth(NamedTuple):
    value: bool
    cells: tuple[Block, ...]
    evidence: tuple[Block, ...] = ()


class Referral(NamedTuple):
    """No computation: the question is for the reader, or for nobody."""

    to_reader: bool
