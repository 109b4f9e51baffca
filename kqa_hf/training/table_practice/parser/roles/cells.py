"""Words for a cell."""

import re
from dataclasses import dataclass

from kqa_hf.programs.phrases import Phrase
from kqa_hf.tables.lexicon import key_of, words_for
from kqa_hf.tables.lexicon.inflection import conjugate
from kqa_hf.tables.values.dates import MONTHS, read_any_date
from kqa_hf.training.table_practice.parser.meanings import act_in, meanings_of
from kqa_hf.training.table_practice.parser.roles.base import Role, need, only_if
from kqa_hf.training.table_practice.parser.roles.columns import ColumnRole, parts_of
from kqa_hf.training.table_practice.parser.topics import TIMES, Field, constant
from kqa_hf.training.table_practice.spelling import mention, spell_period

_SUFFIX = re.compile(r"(?<=[가-힣]{2})(지점|점|팀|과|시|군|구|센터|학과)$")
_YES, _NO = {"Y", "O", "○", "예", "가능", "Yes"}, {"N", "X", "×", "아니오", "불가", "No"}
# For no and for yes: of what is done, then of what is on offer.
_FLAGGED = (
    (
        "{h} 안 한;{h}하지 않은;미{h};{h}<이> 안 된;{h}<을> 안 한",
        "{h}한;{h}된;{h}<을> 한;{h} 완료한",
    ),
    ("{h}[<이>] 안 되는;{h}[<이>] 불가능한;{h} 못 하는", "{h}[<이>] [되는|가능한];{h}할 수 있는"),
)


@dataclass
class CellRole(Role):
    """A cell's text, which picks the rows that have it."""

    field: Field
    text: str
    row: int

    @property
    def code(self) -> str:
        return constant("match", f"{self.field.header}={self.text}")

    def name(self) -> str:
        """The text as a person would say it."""
        text, field, english = self.text, self.field, self.topic.english
        date = read_any_date(text, terse=True) if field.sort == "date" else None
        if date and date.day and self._chance(0.85):
            has_year = len(field.years) > 1 or (bool(date.year) and self._chance(0.3))
            return spell_period(date, "day", has_year, self.random, english)
        if field.sort not in ("text", "year"):
            return text + self._unit()
        if self._chance(0.3):
            others = [w for w in self._synonyms() if not _is_clause(w) and len(w) > 1]
            if others:
                return self.random.choice(others)
        if english:
            return text.lower() if self._chance(0.5) else text
        if text.isdigit() and field.meaning.name == "school_year":
            return text + field.header
        short = _SUFFIX.sub("", text)
        if short != text and self._chance(0.2) and field.cells_holding(short) <= 1:
            return short + self._pick(";; 지점; 매장" if text.endswith("점") else "")
        said = mention(text, field.column.distinct, self.random)
        if field.meaning.kind == "person" and self._chance(0.2):
            said += self._pick(" 씨;님; 님;씨")
        return said

    def bare(self) -> str:
        """The text, if it needs no column's name to be understood."""
        holders = self.topic.holders(self.text)
        need(len(holders) <= 1 and self.text not in _YES | _NO and not self.field.is_ghost)
        said = self.name()
        need(self.field.sort in TIMES or not re.fullmatch(r"[\d.,%-]+|.", said))
        need(self.field.sort != "measure")
        return said

    def column(self) -> str:
        return self._column().name()

    def noun(self) -> str:
        return self._column().noun()

    def given(self) -> str:
        """A clause of the column's own: 본사에서 일하는."""
        frames, said = self.field.meaning.given, self.bare()
        if (act := act_in(self.field.header)) and (not frames or self._chance(0.3)):
            particle = {"person": "<이>", "time": "에"}.get(self.field.meaning.kind, "에서")
            return f"{said}{particle} {act}{self._pick('한;한;된')}"
        need("{n" not in frames and self.field.meaning.name not in ("status", "outcome"))
        return self._pick(frames, v="§").replace("§", said)

    def doer(self) -> str:
        """The cell as the subject or object of its column's verb: 김민수가 빌린."""
        need(verbs := self.field.meaning.infinitives(english=False))
        particle = {"person": "<이>", "place": "에서;에;<로>", "": "<을>"}.get(
            self.field.meaning.kind
        )
        said = self.bare() + self._pick(particle or "")
        return f"{said} {conjugate(self.random.choice(verbs)).attributive}"

    def state(self) -> str:
        """A status as a verb before a noun: 완료된, 안 낸, or 납부한 for Y under 납부 여부."""
        header = self._column().flagged()
        if self.field.meaning.name == "flag" and self.topic.english:
            return ("" if self.text in _YES else "not ") + header.lower()
        if self.field.meaning.name == "flag":
            is_offer = "가능" in self.field.header or self.text in ("가능", "불가")
            return self._pick(_FLAGGED[is_offer][self.text in _YES], h=header)
        need(
            self.field.meaning.name in ("status", "outcome")
            and len(self.topic.holders(self.text)) <= 1
        )
        if self.topic.english:
            need(len(self.text) > 1)
            return self.text.lower()
        clauses = [word for word in self._synonyms() if _is_clause(word)]
        if clauses and self._chance(0.4):
            return self.random.choice(clauses)
        need(len(self.text) > 1)
        return self.text + self._pick(
            "인" if self.text.endswith("중") else "된;된;한;인; 상태인; 중인"
        )

    def stated(self) -> str:
        """A status to end a question with: 완료됐어."""
        return self._finite(self.state())

    def unstate(self) -> str:
        need(self.field.meaning.name in ("status", "outcome") and not self.text.endswith("중"))
        clauses = [word for word in self._synonyms() if _is_clause(word) and " " not in word]
        if clauses and self._chance(0.4):
            return self._pick("[|아직 ]안 {v}", v=self.random.choice(clauses))
        return self._pick(
            "{v}되지 않은;{v} 안 된;{v}<이> 안 된;{v}하지 않은;아직 {v}되지 않은", v=self.bare()
        )

    def piece(self) -> Phrase:
        """A word of the text, which picks every cell that holds it."""
        words = [word for word in self.text.split() if word.isalpha() and len(word) > 1]
        need(words and " " in self.text and self.field.sort == "text" and self.row >= 0)
        word = self.random.choice(words)
        need(not self.topic.holders(word) and not self.field.is_ghost)
        need(self.field.cells_holding(word) > 1)
        return Phrase(word, constant("match", f"{self.field.header}~{word}"))

    def plain(self) -> str:
        return self.text

    def field_code(self) -> Phrase:
        return Phrase("", self.field.code)

    def is_unique(self) -> str:
        return only_if(self.field.column.texts.count(self.text) <= 1)

    def singles_out(self) -> str:
        """Only if this cell and `v2` together pick one row."""
        other, rows = self.cast("v2"), self.topic.rows
        cells = [(self.field.cell(row), other.field.cell(row)) for row in rows]
        return only_if(cells.count((self.text, other.text)) <= 1)

    def precedes_second(self) -> str:
        return self._precedes(self.cast("e2"))

    def precedes_other(self) -> str:
        return self._precedes(self.cast("w"))

    def _precedes(self, other: "CellRole") -> str:
        is_timed = self.field.meaning.name in ("year", "month") or self.field.sort in TIMES
        return only_if(is_timed and _moment(self.text) < _moment(other.text))

    def has_previous(self) -> str:
        need(self.field.sort in TIMES and self.row > 0)
        return only_if(_moment(self.field.cell(self.row - 1)) < _moment(self.text))

    def is_place(self) -> str:
        return only_if(self.field.meaning.kind == "place")

    def is_person(self) -> str:
        return only_if(self.field.meaning.kind == "person")

    def is_flag(self) -> str:
        return self._column().is_flag()

    def is_title(self) -> str:
        return only_if(self.field.meaning.name == "position")

    def _column(self) -> ColumnRole:
        return ColumnRole(self.topic, self.random, self.cast, self.field, self.row)

    def _unit(self) -> str:
        unit = {"rank": "위", "measure": self._column().spoken_unit()}.get(self.field.sort, "")
        is_bare = self.text[-1:].isdigit() and not self.topic.english
        return unit if is_bare and self._chance(0.6) else ""

    def _synonyms(self) -> list[str]:
        words = list(words_for(key_of(self.text)))
        if self.field.meaning.name == "measures":
            words += [n for m in meanings_of(self.text)[:1] for n in m.names(self.topic.english)]
            words += [
                part
                for part in parts_of(self.text)
                if len(part) > 1 and self.field.cells_holding(part) == 1
            ]
        is_flag = self.text in _YES | _NO
        return [
            w
            for w in words
            if w.isascii() == self.topic.english
            and not is_flag
            and not self.topic.holders(w)
            and w[-1] not in "났겼졌"
        ]


def _moment(text: str) -> list[int]:
    return [*map(int, re.findall(r"\d+", text)), MONTHS.get(text.lower(), 0)]


def _is_clause(word: str) -> bool:
    return bool(re.search("(는|은|한|된|난|낸|친|진|린|춘|긴|둔|온|운)$", word))
