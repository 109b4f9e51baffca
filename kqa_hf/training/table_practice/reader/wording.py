"""How a person would speak of one table's columns, cells and rows."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random

from kqa_hf.tables import Table
from kqa_hf.tables.lexicon import read_toml
from kqa_hf.tables.ordering import order_rows
from kqa_hf.tables.symbols import ORDINALS
from kqa_hf.training.table_practice.concepts import Concept, concepts_of, without_unit
from kqa_hf.training.table_practice.patterns import fill
from kqa_hf.training.table_practice.spelling import mention

FRAMES = {
    name: ";".join(frames)
    for name, frames in read_toml(Path(__file__).with_name("frames.toml")).items()
}
_PLAIN_TIMES = ("year", "date", "term", "period", "lifetime", "born")
_ORDERED_VALUES = re.compile(r"[\[|\]\-제]*(#|@count|@date|@year)")


class Wording:
    """Words for a table. `concepts` default to those that its headers name."""

    def __init__(self, table: Table, random: Random, concepts: Sequence[Concept] = ()) -> None:
        self.table, self.random = table, random
        self.ordering = order_rows(table)
        self.concepts = list(concepts) or [self._guess(c) for c in range(len(table.header))]
        self.usable = [
            index
            for index, name in enumerate(table.header)
            if name and sum(map(bool, table.columns[index].texts)) > len(table) / 3
        ]
        wordy = [index for index in self.usable if not self.is_ordered(index)]
        self.key = max(wordy or self.usable or [0], key=self._names_rows)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def is_ordered(self, column: int) -> bool:
        return bool(self.ordering.ranks[:, column].any())

    def is_alone(self, column: int) -> bool:
        """Whether no other column means the same, so that its meaning is enough to name it."""
        return self.concepts.count(self.concepts[column]) == 1

    def word(self, column: int) -> str:
        """What a question calls a column: its header, part of it, or another word for it."""
        concept, header = self.concepts[column], self.table.header[column]
        others = [name for name in self.table.header if name != header]
        if concept.words and self.is_alone(column) and self.chance(0.45):
            word = fill(concept.words, self.random)
            if word not in others:
                return word
        short = without_unit(header).strip()
        if self.chance(0.12) and len(short) > 2:
            # People drop a word, or clip a compound: 판매관리비 is 판관비.
            clipped = short[::2] if len(short) == 5 and short.isalpha() else short[:-1]
            short = self.random.choice(short.split()) if " " in short else clipped
        return short if short and not any(short in name for name in others) else header

    def act(self, column: int) -> str:
        """The deed that a column of dates records, as 취임 for 취임일자; blank if it names none."""
        name = re.sub(r" ?(일자|날짜|일|[연년]도|시기)?(\(.*)?$", "", self.table.header[column])
        is_deed = self.ordering.dated[column] and self.concepts[column].name not in _PLAIN_TIMES
        return name if is_deed and re.fullmatch("[가-힣 ]{2,}", name) else ""

    def mention(self, row: int, column: int) -> str:
        """A cell as a person would say it."""
        return mention(self.table.rows[row][column], self.table.columns[column].texts, self.random)

    def noun(self) -> str:
        """What a row is."""
        header = without_unit(self.table.header[self.key])
        return fill(self.concepts[self.key].nouns or "{h};{h};것", self.random, h=header)

    def clause(self, row: int, column: int) -> str:
        """A clause that picks the rows with this row's cell."""
        concept, value = self.concepts[column], self.mention(row, column)
        number = re.search(r"\d+", value)
        frames = FRAMES["given"]
        fits = number or "{n" not in concept.given
        if concept.given and self.is_alone(column) and fits and self.chance(0.65):
            frames = concept.given
        elif self.act(column) and self.chance(0.6):
            frames = FRAMES["given_time"]
        elif self.is_ordered(column) and not self.ordering.dated[column] and self.chance(0.3):
            frames = FRAMES["given_number"]
        n = number[0] if number else "0"
        nth = ORDINALS[int(n) - 1] if 1 <= int(n) <= len(ORDINALS) else n
        return fill(
            frames, self.random, h=self.word(column), v=value, n=n, nth=nth, act=self.act(column)
        )

    def _guess(self, column: int) -> Concept:
        for concept in concepts_of(self.table.header[column]):
            # 길이 and 성적 mean different things over numbers and over words.
            if bool(_ORDERED_VALUES.match(concept.values)) == self.is_ordered(column):
                return concept
        if self.ordering.dated[column]:
            return Concept(f"column {column}", wh="언제")
        return Concept(f"column {column}", wh="얼마;몇" if self.is_ordered(column) else "무엇;뭐")

    def _names_rows(self, column: int) -> float:
        variety = len(self.table.columns[column].distinct) / len(self.table)
        return variety + 0.6 * bool(self.concepts[column].nouns) - 0.08 * column
