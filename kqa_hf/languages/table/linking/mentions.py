"""A question, and the ways in which its words can point at a table."""

from dataclasses import dataclass, field
from enum import IntEnum, auto

from kqa_hf.languages.table.fields import Field
from kqa_hf.languages.table.folding import closes_word, is_korean, opens_word, symbols
from kqa_hf.languages.table.quantities import Period, completed, find_periods, find_quantities
from kqa_hf.tables.lexicon import find_terms


class Link(IntEnum):
    """How a stretch of the question bears on a constant. Where two meet, the earlier holds."""

    CELL = 1  # a whole cell
    CELL_PERIOD = auto()
    CELL_SYNONYM = auto()
    CELL_WORD = auto()  # a whole word of the question that is part of a cell
    CELL_NUMBER = auto()
    CELL_IN_WORD = auto()  # a whole cell, in a longer word of the question
    CELL_STEM = auto()
    CELL_PART = auto()  # part of a word, and part of a cell: 김민 of 김민수
    CELL_CUE = auto()
    CELL_SHADOWED = auto()  # inside a longer match
    CELL_HEADER = auto()  # the name of the cell's column, beside the cell's text
    NAME = auto()  # a whole header
    NAME_PERIOD = auto()
    NAME_WORD = auto()
    NAME_SYNONYM = auto()
    NAME_PART = auto()
    NAME_BROADER = auto()
    NAME_CUE = auto()
    NAME_SHADOWED = auto()
    NAME_UNIT = auto()
    NAME_LOOSE = auto()
    HOLDS_CELL = auto()  # the column has the cell that is named here
    HOLDS_BOUND = auto()  # the column's range has this number or date
    GROUP = auto()
    GROUP_SHARED = auto()
    NUMBER = auto()
    YEAR = auto()
    DATE = auto()
    TITLE = auto()
    FOREIGN = auto()  # a usual name for a column, and no column is akin to it
    AKIN = auto()  # likewise, but a column is akin to it
    LOOKALIKE = auto()  # a word that is formed like some column's cells, and is none of them
    KNOWN_VALUE = auto()  # a usual value, which no cell has
    OUTSIDE = auto()  # a number or date that the table does not have
    UNLINKED_START = auto()
    UNLINKED = auto()
    LINKED_START = auto()


Span = tuple[int, int, Link]


class Question:
    """A question, with everything in it that does not depend on the table."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.is_korean = is_korean(text)
        self.symbols = symbols(text)
        self.terms = find_terms(text)
        self.periods: list[tuple[int, int, Period]] = []
        for start, stop, period in find_periods(text):
            if self.periods and start - self.periods[-1][1] < 12:
                period = completed(period, self.periods[-1][2])
            self.periods.append((start, stop, period))
        dates = [(start, stop) for start, stop, period in self.periods if period.month]
        self.quantities = [
            (start, stop, quantity)
            for start, stop, quantity in find_quantities(text)
            if not any(a <= start < b and (quantity.unit != "월" or b != stop) for a, b in dates)
        ]

    def is_word(self, start: int, stop: int) -> bool:
        return opens_word(self.text, start) and closes_word(self.text, stop)


@dataclass(eq=False)
class Candidate:
    """A constant on its way to the parser."""

    kind: str
    text: str
    fields: tuple[Field, ...] = ()
    spans: list[Span] = field(default_factory=list)
    coverage: float = 0.0  # the share of its text that the question repeats
    rows: int = 0
    is_total: bool = False
    is_partial: bool = False

    def places(self, *, up_to: Link) -> set[int]:
        """The question's characters that this is linked to at least so surely."""
        return {p for start, stop, link in self.spans if link <= up_to for p in range(start, stop)}
