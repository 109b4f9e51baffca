"""Words for the table as a whole."""

from dataclasses import dataclass

from kqa_hf.programs.phrases import Phrase
from kqa_hf.tables.lexicon.inflection import conjugate
from kqa_hf.tables.symbols import ORDINALS
from kqa_hf.training.table_practice.parser.meanings import IDLE_ACTS, IDLE_NOUNS, IDLE_VERBS
from kqa_hf.training.table_practice.parser.plans import WHOLE
from kqa_hf.training.table_practice.parser.roles.base import Role, need, only_if
from kqa_hf.training.table_practice.parser.roles.columns import ColumnRole, counters_of
from kqa_hf.training.table_practice.parser.topics import TIMES, Field, Idiom, constant
from kqa_hf.training.table_practice.spelling import plural

# For each grain, in Korean and in English.
_PER_PERIOD = {
    "year": ("연;연간 ", "annual;yearly"),
    "month": ("월;한 달 ", "monthly"),
    "quarter": ("분기;분기별 ", "quarterly"),
    "date": ("일;하루 ", "daily"),
}
_LAST_PERIOD = {
    "year": ("전년;전년도;전해;직전 연도", "previous year;year before"),
    "month": ("전월;전달;직전 달", "previous month;month before"),
    "quarter": ("전분기;직전 분기", "previous quarter"),
    "date": ("전일;전날", "previous day;day before"),
}


class TableRole(Role):
    """The table as a whole, whose slots have no letter."""

    def noun(self) -> str:
        """What a row is."""
        topic, key = self.topic, self.topic.key
        if not topic.english and self._chance(0.08):
            return self._unlinked(IDLE_NOUNS)
        if topic.nouns and (not key or topic.layout == "LEDGER" or self._chance(0.7)):
            return self._pick(topic.nouns)
        if key and (not topic.english or self._chance(0.8)):
            return self._column(key).noun()
        return self._pick("entry;row;one;item" if topic.english else "것;항목;건;경우;데이터")

    def verb(self) -> str:
        """Any verb before a noun: it adds nothing to what the question asks."""
        return self._unlinked(IDLE_VERBS)

    def verbed(self) -> str:
        return self._finite(self._unlinked(IDLE_ACTS) + self._pick("한;된"))

    def does(self) -> str:
        """The verb of any column, as it ends a question: what happened in a row."""
        verbs = [verb for field in self.topic.fields for verb in field.meaning.infinitives(False)]
        need(verbs)
        return conjugate(self.random.choice(verbs)).past + "<어>"

    def men(self) -> Phrase:
        return self._labelled("남")

    def women(self) -> Phrase:
        return self._labelled("여")

    def whole(self) -> Phrase:
        """The column that holds the total of `m` and its other half."""
        part = self.cast("m").field
        need(part.labels and part.labels != WHOLE[self.topic.english] and not part.parts)
        return self._labelled(WHOLE[self.topic.english])

    def _labelled(self, start: str) -> Phrase:
        found = [field for field in self.topic.fields if field.labels.startswith(start)]
        need(len(found) == 1)
        return Phrase(self._column(found[0]).what(), found[0].code)

    def _column(self, field: Field) -> ColumnRole:
        return ColumnRole(self.topic, self.random, self.cast, field, 0)

    def revenue(self) -> Phrase:
        return self._row_named("매출액", "Revenue")

    def profit(self) -> Phrase:
        return self._row_named("영업이익", "Operating profit")

    def _row_named(self, *names: str) -> Phrase:
        name = names[self.topic.english]
        need(self.topic.holders(name))
        return Phrase(name, constant("match", f"{self.topic.table.header[0]}={name}"))

    def marks(self) -> Phrase:
        """A student's subjects, where no column gives their total or their average."""
        need(self.topic.subjects)
        return Phrase("", constant("columns", "|".join(f.header for f in self.topic.subjects)))

    def mark_count(self) -> str:
        return self._pick(
            "{w} ;{n}개 ;{n}", w=ORDINALS[len(self.topic.subjects) - 1], n=len(self.topic.subjects)
        )

    def nouns(self) -> str:
        return plural(self.noun())

    def counter(self) -> str:
        kind = self.topic.key.meaning.kind if self.topic.key else ""
        return self._pick(self.topic.counters or counters_of(kind))

    def tally(self) -> str:
        """A counter that can only be of rows: with a column of people, 몇 명 may ask for that."""
        counter = self.counter()
        need(all(counter not in field.meaning.unit for field in self.topic.fields))
        return counter

    def subject(self) -> str:
        return self._pick(self.topic.subject.replace("{", "").replace("[", ""))

    def year(self) -> str:
        need(self.topic.year)
        return f"{self.topic.year}{'' if self.topic.english else '년'}"

    def count_word(self) -> str:
        return self._pick("인원;인원수;명수;사람 수" if self.counter() == "명" else "건수;개수;수")

    def measure(self) -> str:
        """What a matrix's figures are, which often goes without saying."""
        return self._column(self.topic.series[0][0]).what() if self._chance(0.8) else ""

    def measure_word(self) -> str:
        return self.measure() or self._pick(
            "value;figure" if self.topic.english else "값;수치;실적;금액"
        )

    def has_measure(self) -> str:
        return only_if(self.topic.layout in ("MATRIX", "TIMETABLE"))

    def per_period(self) -> str:
        return self._period(_PER_PERIOD)

    def last_period(self) -> str:
        return self._period(_LAST_PERIOD)

    def _period(self, words: dict[str, tuple[str, str]]) -> str:
        key = self.topic.key
        grain = key.sort if key and key.sort in TIMES else self.topic.axis_name.removesuffix("s")
        need(grain in words)
        return self._pick(words[grain][self.topic.english])

    def axis(self) -> str:
        return self._pick(self.topic.axis)

    def one_series(self) -> str:
        """Only where the series goes without saying."""
        return only_if(len(self.topic.series) == 1)

    def timeline(self) -> str:
        return only_if(self.topic.is_timeline)

    def wiki(self) -> str:
        return only_if(self.topic.layout == "WIKI" or self._chance(0.15))

    def is_unordered(self) -> str:
        """Only where "first" can mean nothing but the first row, or the rows run in time order."""
        is_dated = any(field.sort in TIMES for field in self.topic.fields)
        return only_if(self.topic.layout == "WIKI" or not is_dated)

    def ledger(self) -> str:
        return only_if(self.topic.layout == "LEDGER")

    def undated(self) -> str:
        """Only where 올해 can pick no rows."""
        is_dated = any(field.sort in ("date", "year") for field in self.topic.fields)
        return only_if(not is_dated and "year" not in self.topic.axis_name)

    def unranked(self) -> str:
        return only_if(all(field.sort != "rank" for field in self.topic.fields))

    def labels(self) -> Phrase:
        """The column of an infobox's values."""
        return Phrase("", constant("column", self.topic.table.header[1]))

    def nth(self) -> Phrase:
        n = self.random.choice([2, 2, 2, 2, 3, 3, 4, 5])
        if self.topic.english:
            said = self._pick(["second;2nd", "third;3rd", "fourth;4th", "fifth;5th"][n - 2])
        else:
            said = self._pick("{w} 번째;{w} 번째;{w}번째;{n}번째", w=ORDINALS[n - 1], n=n)
        return Phrase(said, constant("number", str(n)))

    def place(self) -> Phrase:
        """A small number in digits."""
        n = str(self.random.choice([2, 2, 3, 3, 3, 4, 5]))
        return Phrase(n, constant("number", n))

    def few(self) -> Phrase:
        n = self.random.choice([2, 3, 3, 3, 4, 5, 5])
        word = (
            ["two", "three", "four", "five"][n - 2] if self.topic.english else ORDINALS[n - 1] + " "
        )
        return Phrase(word if self._chance(0.35) else str(n), constant("number", str(n)))


@dataclass
class YearRole(Role):
    """The year that the title gives, which picks no rows; or, asked in vain, another."""

    year: int

    @property
    def code(self) -> str:
        is_own = self.year == self.topic.year
        return "" if is_own else f"where {constant('match', f'year={self.year}')}"

    def name(self) -> str:
        return self._pick("{y}" if self.topic.english else "{y}년;{y}년;{y}년도", y=self.year)


@dataclass
class IdiomRole(Role):
    """A measure that two columns give between them: 일교차."""

    idiom: Idiom

    @property
    def code(self) -> str:
        function, first, second, _ = self.idiom
        return f"{function.replace('percent', 'per')} {first.code} {second.code}"

    def name(self) -> str:
        return self._pick(self.idiom.words)

    def is_percent(self) -> str:
        return only_if(self.idiom.function == "percent")

    def is_amount(self) -> str:
        return only_if(self.idiom.function != "percent")

    def is_product(self) -> str:
        return only_if(self.idiom.function == "times")

    def how_long(self) -> str:
        """Only for the time from a start to an end."""
        words = {"date": ("며칠", "how many days"), "clock": ("몇 시간", "how many hours")}
        need(self.idiom.first.sort in words and self.idiom.first.sort == self.idiom.second.sort)
        return words[self.idiom.first.sort][self.topic.english]

    def is_span(self) -> str:
        return only_if(self.how_long())

    def part(self) -> Phrase:
        return Phrase("", self.idiom.first.code)

    def whole(self) -> Phrase:
        return Phrase("", self.idiom.second.code)
