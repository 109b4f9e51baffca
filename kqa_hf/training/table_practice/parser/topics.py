"""A table with what a person who asks about it knows: what its rows and columns are."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from kqa_hf.tables import Column, Table
from kqa_hf.tables.lexicon import Closeness, find_terms, key_of, relatives, synonyms
from kqa_hf.tables.values.dates import read_any_date
from kqa_hf.training.table_practice.concepts import without_unit
from kqa_hf.training.table_practice.parser.meanings import IDIOMS, Meaning, meaning_of

Sort = Literal["text", "measure", "rank", "serial", "date", "year", "month", "clock"]
Layout = Literal[
    "REGISTER", "LEDGER", "SERIES", "MATRIX", "STATEMENT", "TIMETABLE", "PANEL", "INFOBOX", "WIKI"
]

TIMES = ("date", "year", "month")
_SUBJECT = re.compile("^(국어|영어|수학|과학|사회|Math|English|Science|History)")
_YEAR = re.compile(r"(?:1[89]|20)\d\d(?:년도?)?")
_MONTH = re.compile(r"\d\d?월")
_UNSPEAKABLE = re.compile(r"[=~|{}<>\n]")


def constant(function: str, text: str) -> str:
    return f"({function} {json.dumps(text, ensure_ascii=False)})"


@dataclass(eq=False)
class Field:
    """A column, or several taken together."""

    column: Column
    meaning: Meaning
    labels: str = ""  # in a matrix, the ways to say its period or group
    parts: Sequence["Field"] = ()
    is_ghost: bool = False  # whether the table lacks it
    spare: Sequence[str] = ()  # cells like its own that the table lacks

    @property
    def header(self) -> str:
        return self.column.name

    @cached_property
    def code(self) -> str:
        if self.parts:
            return constant("columns", "|".join(part.header for part in self.parts))
        return constant("column", self.header)

    def cell(self, row: int) -> str:
        return self.column.texts[row % len(self.column.texts)]

    def cells_holding(self, part: str) -> int:
        return sum(part in text for text in self.column.distinct)

    @cached_property
    def sort(self) -> Sort:
        column, family = self.column, self.meaning.name
        if column.kind == "text" or family in ("code", "phone", "school_year", "grade"):
            return "text"
        if column.kind != "number":
            return "date" if column.kind == "date" else "clock"
        texts = [text for text in column.distinct if text[:1].isdigit()]
        if not self.meaning.is_measure and all(map(_YEAR.fullmatch, texts)):
            return "year"
        if all(map(_MONTH.fullmatch, texts)):
            return "month"
        if family == "rank":
            return "rank"
        return "serial" if self.meaning.sequence else "measure"

    @cached_property
    def years(self) -> set[int]:
        """The years that a column of times covers."""
        dates = (read_any_date(text, terse=True) for text in self.column.distinct)
        return {date.year for date in dates if date and date.year}

    @cached_property
    def is_computable(self) -> bool:
        return not self.column.unreadable_rows and not self.column.ambiguity

    @cached_property
    def is_group(self) -> bool:
        filled = [text for text in self.column.texts if text]
        recurs = 1 < len(set(filled)) <= 0.8 * len(filled)
        return self.sort in ("text", "year", "month") and (
            recurs or self.is_ghost and self.meaning.repeats
        )


class Idiom(NamedTuple):
    function: str
    first: Field
    second: Field
    words: str


@dataclass(eq=False)
class Topic:
    """A table, with its fields and the ghosts that it lacks."""

    table: Table
    layout: Layout
    english: bool  # the language of its questions
    fields: list[Field]
    key: Field | None  # the column that names a row
    nouns: str = ""
    counters: str = ""
    subject: str = ""  # what the title says the table is about
    year: int = 0  # the year that the title gives
    ghosts: list[Field] = field(default_factory=list)
    series: list[list[Field]] = field(default_factory=list)  # columns that can be compared
    spans: list[Field] = field(default_factory=list)  # columns that can be added up
    axis_name: str = ""
    axis: str = ""  # what a column of the series is
    is_timeline: bool = False

    @cached_property
    def rows(self) -> list[int]:
        return sorted(set(range(len(self.table))) - set(self.table.total_rows))

    @cached_property
    def idioms(self) -> list[Idiom]:
        """The measures that no column gives, but two do between them."""
        fields = {field.meaning.headers: field for field in self.fields if not field.labels}
        found = []
        for function, *names, korean, english in IDIOMS:
            first, second = (fields.get(meaning_of(name).headers) for name in names)
            others = [field.header for field in self.fields if field not in (first, second)]
            if first and second and all(closeness(korean, h) < Closeness.BROADER for h in others):
                found.append(Idiom(function, first, second, english if self.english else korean))
        return found

    @cached_property
    def subjects(self) -> list[Field]:
        """The columns of school subjects, unless one holds their total."""
        scores = [field for field in self.fields if field.meaning.name == "score"]
        are_subjects = all(_SUBJECT.search(field.header) for field in scores)
        return scores if are_subjects and len(scores) > 1 else []

    def holders(self, text: str) -> set[int]:
        """The columns that have this cell."""
        return self._holders.get(key_of(text), set())

    @cached_property
    def _holders(self) -> dict[str, set[int]]:
        holders: dict[str, set[int]] = {}
        for index, column in enumerate(self.table.columns):
            for text in column.distinct:
                holders.setdefault(key_of(text), set()).add(index)
        return holders

    def lacks(self, text: str) -> bool:
        """Whether nothing in the table says this, holds it, or is another word for it."""
        key = key_of(text)
        if not key or key in self._text or any(map(self.holders, synonyms(key))):
            return False
        return not any(len(cell) > 1 and cell in key for cell in self._holders)

    @cached_property
    def _text(self) -> str:
        return "\n".join([*self._holders, *map(key_of, [*self.table.header, self.table.title])])

    def means_only(self, words: str, meant: Field, among: Sequence[Field] | None = None) -> bool:
        """Whether a reader would take these words for this column, and no other `among` these."""
        key, own = (key_of(words), 0 if meant.is_ghost else closeness(words, meant.header))
        bar = max(own, Closeness.CUE)
        for other in self.fields if among is None or meant.is_ghost else among:
            if other is meant or (other.labels and meant.labels):
                continue
            # The dearest thing has the highest price, whatever was spent on it in all.
            is_dearness = (meant.meaning.name, other.meaning.name) == ("price", "amount")
            if is_dearness and own == closeness(words, other.header) == Closeness.CUE:
                continue
            name = key_of(without_unit(other.header))
            is_alike = other.meaning.name == meant.meaning.name and own < Closeness.BROADER
            if key in name or name == key or closeness(words, other.header) >= bar or is_alike:
                return False
        return True


@lru_cache(maxsize=1 << 16)
def closeness(words: str, header: str) -> int:
    related = relatives(header)
    return max((related.get(key, 0) for key in _keys(words)), default=0)


@lru_cache(maxsize=1 << 14)
def _keys(words: str) -> list[str]:
    return [term.key for term in find_terms(words)]


def is_speakable(text: str) -> bool:
    return 0 < len(text) <= 40 and any(map(str.isalnum, text)) and not _UNSPEAKABLE.search(text)
