"""Links from a question's words to a table: the constants that the parser may point at.

Saved parsers were trained on these links and features, in this order.
"""

import math
import re
from collections.abc import Iterator

from kqa_hf.languages.table.linking.cells import FILLERS, cell_candidates
from kqa_hf.languages.table.linking.headers import (
    column_candidate,
    group_candidates,
    part_candidates,
)
from kqa_hf.languages.table.linking.index import PERSON, TableIndex
from kqa_hf.languages.table.linking.mentions import Candidate, Link, Question, Span
from kqa_hf.languages.table.quantities import find_periods
from kqa_hf.languages.table.symbols import closes_word, fold, opens_word
from kqa_hf.programs import Constant
from kqa_hf.tables import Table
from kqa_hf.tables.lexicon import relatives, synonyms

__all__ = ["CONSTANT_FEATURES", "LINK_TYPES", "Link", "Question", "link"]

LINK_TYPES = len(Link)
CONSTANT_FEATURES = 42
_COLUMN_FEATURES = 21
_MOST_MATCHES, _MOST_COLUMNS = 24, 48
_BESIDE = 5  # Characters between a header's name and its value.
_PROPER_NAME = re.compile(r"(?<=[^.?!] )[A-Z][A-Za-z]+")
_WORD = re.compile("[가-힣A-Za-z0-9]+")
_FIRM = (Link.CELL, Link.CELL_PERIOD, Link.CELL_SYNONYM, Link.NAME, Link.NAME_PERIOD)


def link(question: str | Question, table: Table, title: str | None = None) -> list[Constant]:
    """The columns, cells, numbers and dates that a program for this question may use."""
    asked = Question(question) if isinstance(question, str) else question
    index = TableIndex.of(table)
    columns = [column_candidate(asked, profile) for profile in index.profiles]
    matches = cell_candidates(asked, index, columns)
    _shadow(asked, columns, matches)
    matches = sorted(matches, key=_promise)[:_MOST_MATCHES]
    groups = [*group_candidates(index, columns), *part_candidates(asked, index)]
    bounds = list(_bounds(asked, index, columns))
    _join(columns, matches)
    unknown = _unknowns(asked, index, title or index.title, columns, matches)

    kept = columns
    if len(columns) > _MOST_COLUMNS:
        kept = columns[:2] + sorted(columns[2:], key=_promise)[: _MOST_COLUMNS - 2]
    candidates = [*kept, *groups, *matches, *bounds, *unknown]
    describe = _Describer(index, columns, matches)
    return [
        Constant(c.kind, c.text, sorted(c.spans, key=lambda span: -span[2]), describe(c))
        for c in candidates
    ]


def _promise(candidate: Candidate) -> tuple[int, float]:
    return min((link for *_, link in candidate.spans), default=LINK_TYPES), -candidate.coverage


def _shadow(asked: Question, columns: list[Candidate], matches: list[Candidate]) -> None:
    """Mark each link that lies inside a longer and firm one, as the 1 of 1월 does."""
    firm = {(a, b) for each in columns + matches for a, b, link in each.spans if link in _FIRM}
    firm |= {(start, stop) for start, stop, period in asked.periods if period.month}
    firm |= {(start, stop) for start, stop, amount in asked.quantities if amount.is_scaled}

    def is_inside(start: int, stop: int) -> bool:
        return any(a <= start and stop <= b and b - a > stop - start for a, b in firm)

    whole = [match for match in matches if _promise(match)[0] in (Link.CELL, Link.CELL_CUE)]
    for candidates, shadowed in ((columns, Link.NAME_SHADOWED), (matches, Link.CELL_SHADOWED)):
        for each in candidates:
            own = [(a, b) for a, b, link in each.spans if not is_inside(a, b)]
            each.spans = [
                (start, stop, link if (start, stop) in own else max(link, shadowed))
                for start, stop, link in each.spans
            ]
            each.coverage *= bool(own)
    # Part of a cell, inside a longer match, is only noise.
    matches[:] = [m for m in matches if m.coverage or m in whole]


def _bounds(asked: Question, index: TableIndex, columns: list[Candidate]) -> Iterator[Candidate]:
    found: dict[tuple[str, str], Candidate] = {}
    pairs = list(zip(index.profiles, columns, strict=True))
    for start, stop, quantity in asked.quantities:
        text = asked.text[start:stop]
        is_year = quantity.unit in ("", "년") and 1500 <= quantity.value <= 2100
        number = found.setdefault(("number", text), Candidate("number", text))
        number.spans.append((start, stop, Link.YEAR if is_year else Link.NUMBER))
        number.rows = int(min(abs(quantity.value), 1e9))
        for profile, column in pairs:
            if profile.field.kind == "date":
                fits = is_year
            else:
                fits = profile.low <= profile.field.in_unit(quantity) <= profile.high
            if profile.field.clashes_with(quantity):
                continue
            if quantity.unit and profile.field.column.unit.endswith(quantity.unit):
                column.spans.append((stop - 1, stop, Link.NAME_UNIT))
            if fits:
                column.spans.append((start, stop, Link.HOLDS_BOUND))
                number.coverage = 1
    for start, stop, period in asked.periods:
        if period.month:
            text = period.spelled(asked.is_korean)
            date = found.setdefault(("date", text), Candidate("date", text))
            date.spans.append((start, stop, Link.DATE))
            for profile, column in pairs:
                if profile.field.kind == "date":
                    column.spans.append((start, stop, Link.HOLDS_BOUND))
                    date.coverage = 1
    yield from found.values()


def _join(columns: list[Candidate], matches: list[Candidate]) -> None:
    """Tell each column of its cells that are named, and each cell of its header named beside it."""
    for match in matches:
        column = columns[match.fields[0].index]
        own = [(start, stop) for start, stop, link in match.spans if link <= Link.CELL_STEM]
        for a, b, link in column.spans:
            gaps = [max(start - b, a - stop) for start, stop in own]
            if link <= Link.NAME_CUE and gaps and 0 <= min(gaps) <= _BESIDE:
                match.spans.append((a, b, Link.CELL_HEADER))
        column.spans += [(start, stop, Link.HOLDS_CELL) for start, stop in own]


def _unknowns(
    asked: Question,
    index: TableIndex,
    title: str,
    columns: list[Candidate],
    matches: list[Candidate],
) -> list[Candidate]:
    """Constants for what the table lacks. Their spans are the words that nothing accounts for."""
    named = set().union(*(column.places(up_to=Link.NAME_BROADER) for column in columns))
    hinted = set().union(*(column.places(up_to=Link.NAME_LOOSE) for column in columns))
    linked = named.union(*(match.places(up_to=Link.CELL_STEM) for match in matches))
    in_title = list(_title_spans(asked, title))
    titled = {place for start, stop, _ in in_title for place in range(start, stop)}

    words: list[Span] = []
    values: list[Span] = []
    for term in asked.terms:
        if not linked.issuperset((term.start, term.end - 1)) and term.start not in titled:
            if term.is_name:
                words.append((*term[:2], Link.AKIN if term.start in hinted else Link.FOREIGN))
            elif synonyms(term.key):
                values.append((*term[:2], Link.KNOWN_VALUE))
    known = linked | titled
    for start, stop in _lookalikes(asked.text, index):
        if not known.issuperset(range(start, stop)) and start not in hinted:
            values.append((start, stop, Link.LOOKALIKE))
    for start, stop, _ in (*asked.periods, *asked.quantities):
        if start not in linked and start not in titled:
            values.append((start, stop, Link.OUTSIDE))
    for _, start, stop in asked.symbols:
        if opens_word(asked.text, start):
            values.append(
                (start, stop, Link.LINKED_START if start in linked else Link.UNLINKED_START)
            )
        if start not in linked:
            words.append((start, stop, Link.UNLINKED))
            values.append((start, stop, Link.UNLINKED))
    return [
        Candidate("unknown_column", "", (), words + in_title),
        Candidate("unknown_value", "", (), values),
    ]


def _lookalikes(text: str, index: TableIndex) -> Iterator[tuple[int, int]]:
    """The words that are formed like cells, and the proper names of a Latin sentence."""
    yield from (word.span() for word in _PROPER_NAME.finditer(text))
    has_people = any(profile.names_people for profile in index.profiles)
    spans = [name.span() for name in PERSON.finditer(text)] if has_people else []
    for endings in dict.fromkeys(profile.endings for profile in index.profiles):
        for word in _WORD.finditer(text) if endings else ():
            if (last := max(map(word[0].rfind, endings))) > 0:
                spans.append((word.start(), word.start() + last + 1))
    yield from (span for span in spans if closes_word(text, span[1]))


def _title_spans(asked: Question, title: str) -> Iterator[Span]:
    if not (folded := fold(title[:300])):
        return
    for first, second in zip(asked.symbols, [*asked.symbols[1:], None], strict=True):
        if len(first.folded) > 3 and first.folded not in FILLERS and first.folded in folded:
            yield first.start, first.stop, Link.TITLE
        elif second and first.folded + second.folded in folded:
            yield first.start, second.stop, Link.TITLE
    akin = relatives(title[:60])
    yield from ((*t[:2], Link.TITLE) for t in asked.terms if akin.get(t.key, 0) > 2)
    dated = [period for *_, period in find_periods(title[:100])] if asked.periods else []
    for start, stop, period in asked.periods:
        if any(period.holds(own) for own in dated):
            yield start, stop, Link.TITLE


class _Describer:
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
