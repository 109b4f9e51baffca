"""Words for a column of numbers, and for limits on it."""

import math
import re

from kqa_hf.programs.phrases import Phrase
from kqa_hf.training.table_practice.parser.roles.base import need, only_if
from kqa_hf.training.table_practice.parser.roles.columns import ColumnRole
from kqa_hf.training.table_practice.parser.topics import Field, constant
from kqa_hf.training.table_practice.spelling import round_limit, spell_amount

_ZEROS = {
    "fee": ("무료인;공짜인;무료로 이용할 수 있는;돈 안 내도 되는", "free"),
    "stock": ("품절인;품절된;다 떨어진;바닥난", "out of stock;sold out"),
    "rain": ("비가 안 온;비가 오지 않은", ""),
}
_NEGATIVES = {"profit": "적자;손실", "temperature": "영하", "share": "마이너스;역성장;감소;손실"}


class MeasureRole(ColumnRole):
    def adds(self) -> str:
        return only_if(self.field.meaning.adds or self._chance(0.15))

    def flows(self) -> str:
        """Only for an amount whose total is what a bare question about many rows means."""
        return only_if(self.field.meaning.adds and self.field.meaning.is_measure)

    def is_good(self) -> str:
        """A measure of which more is better, so that its low end is the poor one."""
        good = ("sales", "profit", "score", "goals", "wins", "visitors", "ratings")
        return only_if(
            self.field.meaning.name in good
            or re.search("실적|달성|판매|수익|연비", self.field.header)
        )

    def is_price(self) -> str:
        return only_if(self.field.meaning.name == "price" and not self.field.labels)

    def is_age(self) -> str:
        return only_if(self.field.meaning.name == "age" and not self.field.is_ghost)

    def is_quantity(self) -> str:
        return only_if(self.field.meaning.name in ("quantity", "stock"))

    def is_level(self) -> str:
        """A measure that nobody adds up, so that "the dearest" is one row's and not a group's."""
        return only_if(self.field.meaning.is_measure and not self.field.meaning.adds)

    def is_named(self) -> str:
        """A run of columns with a name of its own, as 상반기."""
        return only_if(re.match(r"\d분기|.반기", self.field.labels) and self.field.meaning.adds)

    def unit(self) -> str:
        return self._pick(self.field.meaning.unit)

    def negative(self) -> str:
        return self._pick(_NEGATIVES.get(self.field.meaning.name, ""))

    def zero(self) -> str:
        """What a row with none of it is: 무료인."""
        words = _ZEROS.get(self.field.meaning.name, ("", ""))[self.topic.english]
        return self._clear(self._pick(words))

    def last(self) -> Phrase:
        """The latest of a series."""
        return Phrase("", self.field.parts[-1].code)

    def is_single(self) -> str:
        return only_if(not self.field.parts)

    def like_second(self) -> str:
        """Only if `m2` is in the same unit, so that the two can be added or compared."""
        return self._like(self.cast("m2").field)

    def like_third(self) -> str:
        return self._like(self.cast("m3").field)

    def _like(self, theirs: Field) -> str:
        mine = self.field
        units = [(f.meaning.kind == "money", f.meaning.unit, f.column.unit) for f in (mine, theirs)]
        is_alike = units[0][:2] == units[1][:2] and (units[0] == units[1] or self._chance(0.5))
        return only_if(is_alike and not mine.parts and not theirs.parts and mine is not theirs)

    def with_second(self) -> Phrase:
        return self._together([self.field, self.cast("m2").field])

    def with_later(self) -> Phrase:
        return self._together([self.field, self.cast("q").field])

    def series(self) -> Phrase:
        need(len(self.topic.series) == 1 and self.field.meaning.adds and self.topic.spans)
        return self._together(self.topic.series[0])

    def follows_first(self) -> str:
        first, series = self.cast("p").field, self.topic.series[0]
        need(len(self.topic.series) == 1 and first in series and self.field in series)
        return only_if(series.index(first) + 1 == series.index(self.field))

    def _together(self, fields: list[Field]) -> Phrase:
        need(not any(field.is_ghost for field in fields))
        headers = [field.header for field in self.topic.fields if field in fields]
        return Phrase("", constant("columns", "|".join(headers)))

    def has_negatives(self) -> str:
        return only_if((self.field.column.values < 0).any())

    def has_zeros(self) -> str:
        return only_if((self.field.column.values == 0).any())

    def floor(self) -> Phrase:
        """A round number that the chosen row exceeds."""
        return self._limit(is_below=True)

    def ceiling(self) -> Phrase:
        return self._limit(is_below=False)

    def _limit(self, is_below: bool) -> Phrase:
        column, english = self.field.column, self.topic.english
        value = float(column.values[self.row % len(column.values)])
        need(not math.isnan(value))
        if self.field.sort == "clock":
            hour = int(value // 3600) + (not is_below)
            said = "{h}:00;{t} {half}" if english else "{h}시;{h}시;{h}:00;{half} {t}시"
            half = (("오전", "오후"), ("am", "pm"))[english][hour >= 12]
            text = self._pick(said, h=hour, t=(hour - 1) % 12 + 1, half=half)
        else:
            unit = self.spoken_unit() or "위" * (self.field.sort == "rank")
            limit = round_limit(value, is_below, self.random)
            text = spell_amount(limit, unit, self.random, english)
        return Phrase(text, constant("number", text))

    def marked_floor(self) -> Phrase:
        """A limit whose unit is enough to name the column: 5만 원."""
        return self._marked(self.floor())

    def marked_ceiling(self) -> Phrase:
        return self._marked(self.ceiling())

    def _marked(self, limit: Phrase) -> Phrase:
        meaning = self.field.meaning
        is_money = meaning.kind == "money"
        need(limit.words[0] in "$€" or limit.words[-1] not in "0123456789천만억k")
        need((is_money or meaning.unit) and not self.field.labels)
        for other in self._others():
            need(
                other.meaning.kind != "money"
                if is_money
                else other.meaning.unit[:1] != meaning.unit[:1]
            )
        return limit
