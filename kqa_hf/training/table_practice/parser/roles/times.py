"""Words for a column of times, and for periods in it."""

from dataclasses import dataclass

from kqa_hf.programs.phrases import Phrase
from kqa_hf.tables.values import Date
from kqa_hf.tables.values.dates import read_any_date
from kqa_hf.training.table_practice.parser.meanings import act_in
from kqa_hf.training.table_practice.parser.roles.base import Unfit, need, only_if
from kqa_hf.training.table_practice.parser.roles.columns import ColumnRole
from kqa_hf.training.table_practice.parser.topics import TIMES, constant
from kqa_hf.training.table_practice.spelling import spell_period

_RELATIVE = (
    "[지난|저번|이번|다음][| ][달|주];[지난|이번] [달|분기|주말];어제;오늘;작년;지난해;재작년"
    ";최근 [3|5|7|10|30]일;[최근|지난] [2|3|6]개월",
    "[last|last|this|next] [month|week|quarter];yesterday;today;last year"
    ";in the last [7|10|30] days",
)


@dataclass
class TimeRole(ColumnRole):
    """A column of dates, years or months, and the periods that the chosen row falls in."""

    is_absent: bool = False  # whether its periods are moved to where the table has no row

    def did(self) -> str:
        """Rows are told by their first column of dates unless a verb says otherwise."""
        if self.topic.english or act_in(self.field.header):
            return super().did()
        self.is_first()
        return self._pick(self.field.meaning.deeds or "있었던;나온;한")

    def is_first(self) -> str:
        times = [field for field in self.topic.fields if field.sort in TIMES]
        is_main = len(times) == 1 or self.topic.layout in ("LEDGER", "SERIES")
        return only_if(times and times[0] is self.field and is_main)

    def is_joining(self) -> str:
        """The day that each row's person came."""
        is_person = self.topic.key and self.topic.key.meaning.kind == "person"
        return only_if(is_person and self.field.meaning.name in ("joined", "start"))

    def is_birth(self) -> str:
        return only_if(self.field.meaning.name == "born" and not self.field.is_ghost)

    def elapsed(self) -> str:
        """The time since it, which is greatest where the date is least: 나이, 근속연수."""
        meaning = self.field.meaning
        need(not self.field.is_ghost)
        words = self._pick(meaning.english_elapsed if self.topic.english else meaning.elapsed)
        return self._clear(words)

    def opens_period(self) -> str:
        """Only if this is a start and `t2` an end, both to the day."""
        end = self.cast("t2").field
        return only_if(
            self.field.meaning.name in ("start", "date")
            and end.meaning.name == "end"
            and self.field.sort == end.sort == "date"
        )

    def relative(self) -> Phrase:
        """A period counted from today, which no table can place."""
        need(self.is_absent and self.field.sort in ("date", "month"))
        text = self._pick(_RELATIVE[self.topic.english])
        return Phrase(text, constant("match", f"{self.field.header}={text}"))

    def doer(self) -> str:
        """Who did what it dates: 입사자."""
        need(self.topic.key and self.topic.key.meaning.kind == "person")
        return self._pick(act_in(self.field.header)) + "자"

    def unit(self) -> Phrase:
        """달 or 해, as what the rows are grouped by."""
        need(self.field.sort == "date" and not self.field.is_ghost and self._date(self.row).day)
        by_year = len(self.field.years) > 2 and self._chance(0.8)
        words = (("달;달;월", "해;연도;년도"), ("month", "year"))[self.topic.english][by_year]
        return Phrase(self._pick(words), self._by("year" if by_year else "month"))

    def months(self) -> Phrase:
        """The months that its days fall in, where there are several."""
        dates = list(map(self._date, self.topic.rows))
        need(self.field.sort == "date" and not self.field.is_ghost and dates[0].day)
        need(len({date[:2] for date in dates}) > 1)
        return Phrase("", self._by("month"))

    def years(self) -> Phrase:
        self.months()
        need(len(self.field.years) > 1)
        return Phrase("", self._by("year"))

    def _by(self, part: str) -> str:
        return constant("column", f"{self.field.header} by {part}")

    def year(self) -> Phrase:
        return self._match("year")

    def month(self) -> Phrase:
        return self._match("month")

    def later_month(self) -> Phrase:
        own, other = (self._date(self.row), self._date(self.random.choice(self.topic.rows)))
        need(
            self.field.sort == "date"
            and len(self.field.years) == 1
            and (other.month or 0) > (own.month or 12)
        )
        text = self._spell(other, "month", False)
        return Phrase(text, constant("match", f"{self.field.header}={text}"))

    def season(self) -> Phrase:
        return self._match(self._pick("quarter;half"))

    def day(self) -> Phrase:
        return self._match("day")

    def start(self) -> Phrase:
        """A year, month or day no later than the chosen row's."""
        return self._bound(self._grain(), -1)

    def end(self) -> Phrase:
        return self._bound(self._grain(), 1)

    def between(self) -> Phrase:
        """Two bounds of one grain, joined by a tilde."""
        grain, has_year = self._grain(), self._has_year()
        first, last = self._bound(grain, -1, has_year), self._bound(grain, 1, has_year)
        need(first.code != last.code)
        code = f"at_least {self.code} {first.code} at_most {self.code} {last.code}"
        joints = "from {a} to {b};between {a} and {b};from {a} through {b}"
        if not self.topic.english:
            joints = "{a}부터 {b}까지;{a}[부터|<와>|에서] {b} 사이;{a}[부터 |~]{b}[까지|]"
        return Phrase(self._pick(joints, a=first.words, b=last.words), code)

    def _date(self, row: int) -> Date:
        text = self.field.cell(row)
        need(text[:1].isalnum())
        if self.field.sort == "month":
            need(text[:-1].isdigit() and 1 <= int(text[:-1]) <= 12)
            return Date(None, int(text[:-1]))
        date = read_any_date(text, terse=True)
        if date is None:
            raise Unfit
        return date

    def _grain(self) -> str:
        date = self._date(self.row)
        grains = ["year"] * (len(self.field.years) > 1) * 2 + ["month"] * bool(date.month)
        need(grains := grains + ["day"] * bool(date.day))
        return self.random.choice(grains)

    def _has_year(self) -> bool:
        return len(self.field.years) > 1 or (len(self.field.years) == 1 and self._chance(0.3))

    def _spell(self, date: Date, grain: str, has_year: bool) -> str:
        need({"year": date.year, "day": date.day}.get(grain, date.month))
        has_year = bool(date.year) and (has_year or grain == "year")
        return spell_period(date, grain, has_year, self.random, self.topic.english)

    def _match(self, grain: str) -> Phrase:
        date, has_year = self._date(self.row), self._has_year()
        if self.is_absent:
            date, has_year = self._elsewhere(date, grain)
        elif grain == "year":
            need(len(self.field.years) > 1 or self._chance(0.2))
        elif grain == "month" and self._chance(0.15):
            has_year = False
        text = self._spell(date, grain, has_year)
        cell = self.field.cell(self.row)
        if self.field.sort == "year":
            cell = cell.replace(cell[:4], str(date.year))
        written = cell if self.field.sort == "year" else text
        return Phrase(text, constant("match", f"{self.field.header}={written}"))

    def _elsewhere(self, date: Date, grain: str) -> tuple[Date, bool]:
        """A date like this one in a period that has no row, and whether its year must be said."""
        years = self.field.years
        need({"year": date.year, "day": date.day}.get(grain, date.month))
        if years and (grain == "year" or self._chance(0.3)):
            year = self.random.choice([min(years) - 1, max(years) + 1, max(years) + 2])
            return Date(year, date.month, min(date.day or 0, 28) or None), True
        need(grain in ("month", "day"))
        moved = Date(date.year, self.random.randint(1, 12), self.random.randint(1, 28))
        taken = {self._date(row)[1 : 2 + (grain == "day")] for row in self.topic.rows}
        need(moved[1 : 2 + (grain == "day")] not in taken)
        return moved, False

    def _bound(self, grain: str, direction: int, has_year: bool | None = None) -> Phrase:
        need(not self.is_absent)
        own, other = (self._date(self.row), self._date(self.random.choice(self.topic.rows)))
        date = other if (other.ordinal - own.ordinal) * direction > 0 else own
        text = self._spell(date, grain, self._has_year() if has_year is None else has_year)
        return Phrase(text, constant("date" if self.field.sort == "date" else "number", text))
