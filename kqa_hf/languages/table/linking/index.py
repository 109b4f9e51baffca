"""What linking needs to know of a table, worked out once."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from functools import cached_property
from itertools import accumulate, compress, count, groupby, repeat
from operator import contains
from weakref import WeakKeyDictionary

import numpy as np

from kqa_hf.languages.table.fields import Field, Fields, is_money
from kqa_hf.languages.table.folding import fold, symbols, without_brackets
from kqa_hf.languages.table.quantities import Period, find_periods
from kqa_hf.tables import Table
from kqa_hf.tables.lexicon import Closeness, key_of, relatives
from kqa_hf.tables.totals import may_be_total_label

_MOST_LABELS = 60  # The cells of a column with more are names, not words that have synonyms.
_LONGEST_LABEL = 20
_MOST_HITS = 200
_ORDINAL = re.compile(
    r"번호|[연순]번|순위|등수|석차|코드|^(?:no|id|rank|pos|place|#)\b|^#|^[반층]$", re.I
)
_SURNAMES = (
    "김이박최정강조윤장임한오서신권황안송전류홍고문양손배백허유남심노하곽성차주우구민"
    "진나지엄변채원천방공현함염여추도소석선설마길연위표명기반라왕금옥육인맹제모탁국어은편용예경봉사부"
)
PERSON = re.compile(f"(?<![가-힣])[{_SURNAMES}][가-힣]{{2}}")


class Profile:
    """One column: its texts for searching, and what sort of column it is."""

    def __init__(self, field: Field, fields: Fields) -> None:
        self.field, column = field, field.column
        self.name = fold(column.name)
        self.bare_name = fold(without_brackets(column.name))
        self.name_symbols = [symbol.folded for symbol in symbols(without_brackets(column.name))]
        self.name_words = {fold(word) for word in re.split(r"[\s()/_·]+", column.name)}
        self.relatives = relatives(column.name)
        periods = find_periods(column.name)
        self.period = periods[0][2] if periods else None
        self.rest = column.name[: periods[0][0]] + column.name[periods[0][1] :] if periods else ""
        if len(periods) == 2 and not periods[1][2].year and not periods[0][2].month:
            self.period = periods[1][2]._replace(year=periods[0][2].year)

        self.counts = np.bincount(column.codes[fields.body], minlength=len(column.distinct))
        values = (field.shown_amounts if field.kind != "text" else field.order)[fields.body]
        known = values[~np.isnan(values)]
        self.low, self.high = float(known.min(initial=np.inf)), float(known.max(initial=-np.inf))
        self._known = known
        steps = known[1:] - known[:-1]
        is_number = field.kind == "number"
        self.is_years = 1500 <= self.low <= self.high <= 2100 and "," not in column.distinct[0]
        self.is_ordinal = bool(_ORDINAL.search(column.name)) or (
            is_number and len(steps) > 1 and bool((steps == 1).all())
        )
        self.is_total = is_number and any(map(may_be_total_label, column.name.split()[-1:]))
        self.is_measure = is_number and not (self.is_years or self.is_ordinal or self.is_total)
        height, width = max(len(values), 1), len(fields.all)
        self.variety = int(np.count_nonzero(self.counts)) / height
        self.features = [
            *(field.kind == kind for kind in ("text", "number", "date", "time")),
            field is fields.key,
            field.index == 0,
            field.index == width - 1,
            field.index / width,
            self.variety,
            self.variety == 1,
            len(known) / height,
            np.count_nonzero(column.missing) / len(fields.body),
            self.is_years,
            self.is_ordinal,
            self.is_total,
            self.period is not None,
            is_money(column.unit),
            "%" in column.unit,
            np.sign(steps).mean() if len(steps) else 0,
            bool((known == 0).any()),
            1 / sum(other.kind == field.kind for other in fields.all),
        ]

    @cached_property
    def size(self) -> float:
        """How large its values usually are."""
        return float(np.median(np.abs(self._known))) if len(self._known) else 0.0

    @cached_property
    def worded(self) -> list[int]:
        """The codes of the texts that are found by their words rather than by a value."""
        column = self.field.column
        if self.field.kind == "text":
            return list(range(len(column.distinct)))
        if len(column.distinct) <= _MOST_LABELS and self.field.kind == "number":
            has_words = re.compile(r"[^\W\d]").search
            return [code for code, text in enumerate(column.distinct) if has_words(text)]
        return sorted({int(column.codes[row]) for row in column.unreadable_rows})

    @cached_property
    def texts(self) -> list[str]:
        if self.field.kind == "text":
            return self.field.folded
        return [fold(self.field.column.distinct[code]) for code in self.worded]

    @cached_property
    def joined(self) -> str:
        return "\0".join(self.texts)

    @cached_property
    def letters(self) -> frozenset[str]:
        return frozenset(self.joined)

    @cached_property
    def _starts(self) -> list[int]:
        return list(accumulate((len(text) + 1 for text in self.texts), initial=0))

    def holders(self, needle: str) -> tuple[int, ...]:
        """The places in `texts` of those that hold a folded text."""
        found: list[int] = []
        place = self.joined.find(needle)
        while place >= 0:
            if len(found) == _MOST_HITS:
                return tuple(compress(count(), map(contains, self.texts, repeat(needle))))
            found.append(bisect_right(self._starts, place) - 1)
            place = self.joined.find(needle, self._starts[found[-1] + 1])
        return tuple(found)

    @cached_property
    def labels(self) -> dict[str, list[int]]:
        """For a column of few texts, their codes by the lexicon's key."""
        labels = defaultdict(list)
        distinct = self.field.column.distinct
        for code in self.worded if len(self.worded) <= _MOST_LABELS else ():
            if 0 < len(distinct[code]) <= _LONGEST_LABEL:
                labels[key_of(without_brackets(distinct[code]))].append(code)
        return labels

    @cached_property
    def openings(self) -> frozenset[str]:
        """The Latin words that open several cells, as W opens `W 3-1`."""
        words = Counter(text.split()[0] for text in self.texts[:_MOST_LABELS] if text[:1] == " ")
        return frozenset(word for word, count in words.items() if count > 1)

    @cached_property
    def _first_texts(self) -> list[str]:
        texts = self.field.column.distinct[:_MOST_LABELS] if self.field.kind == "text" else []
        return list(filter(None, texts))

    @cached_property
    def names_people(self) -> bool:
        texts = self._first_texts
        return sum(map(bool, map(PERSON.fullmatch, texts))) > max(0.7 * len(texts), 2)

    @cached_property
    def endings(self) -> tuple[str, ...]:
        """The syllables that many of its Korean words end in, as shops' names do in 점."""
        texts = [] if self.names_people else self._first_texts
        endings = Counter(text[-1] for text in texts if len(text) > 1 and "가" <= text[-1] <= "힣")
        return tuple(end for end, count in endings.items() if count >= max(len(texts) / 4, 2))

    @cached_property
    def dated_labels(self) -> list[tuple[int, Period]]:
        """The cells, in a column that is not of dates, that are wholly a period: `3월`, `Q1`."""
        distinct = self.field.column.distinct
        is_bare = self.field.kind == "number" and not self.field.column.unit
        if self.field.kind in ("date", "time") or len(distinct) > _MOST_LABELS or is_bare:
            return []
        found = [(code, find_periods(text)) for code, text in enumerate(distinct)]
        return [(code, each[0][2]) for code, each in found if len(each) == 1 and each[0][2].month]

    @cached_property
    def row_names(self) -> dict[str, list[tuple[int, Closeness]]]:
        """Where cells name properties, as an infobox's do, the codes that each word may mean."""
        meant = defaultdict(list)
        for codes in self.labels.values():
            for key, closeness in relatives(self.field.column.distinct[codes[0]]).items():
                meant[key].append((codes[0], closeness))
        return meant


class TableIndex:
    _known: "WeakKeyDictionary[Fields, TableIndex]" = WeakKeyDictionary()

    def __init__(self, fields: Fields) -> None:
        self.profiles = [Profile(field, fields) for field in fields.all]
        self.height = int(fields.body.sum())
        table = fields.table
        self.title = " ".join([table.title, table.name.rsplit(".", 1)[0], *table.notes[:3]])

    @classmethod
    def of(cls, table: Table) -> "TableIndex":
        fields = Fields.of(table)
        if fields not in cls._known:
            cls._known[fields] = cls(fields)
        return cls._known[fields]

    @cached_property
    def series(self) -> list[tuple[Field, ...]]:
        """The sets of columns that a question may add up without naming them."""
        measures = [profile for profile in self.profiles if profile.is_measure]
        dated = defaultdict(list)
        for profile in measures:
            if period := profile.period:
                dated[bool(period.month), period.months, fold(profile.rest)].append(profile.field)
        found = list(map(tuple, dated.values()))
        for _, members in groupby(self.profiles, lambda p: p.is_measure and p.field.unit + " "):
            run = [profile for profile in members if profile.is_measure]
            found.append(tuple(profile.field for profile in run))
            # A class or an age may stand beside the scores, and is of another size.
            while len(run) > 2 and not run[1].size / 2.5 < run[0].size < run[1].size * 2.5:
                run = run[1:]
            while len(run) > 2 and not run[-2].size / 2.5 < run[-1].size < run[-2].size * 2.5:
                run = run[:-1]
            found.append(tuple(profile.field for profile in run))
        return [fields for fields in dict.fromkeys(found) if len(fields) > 1]
