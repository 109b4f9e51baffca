"""Links from a question's words to a table: the constants that the parser may point at.

`index` profiles the table once, and `mentions` reads the question. `headers`, `cells` and
`unknowns` each offer candidates, and `features` describes those that are kept. Saved parsers were
trained on these links, in this order.
"""

from collections.abc import Iterator

from kqa_hf.languages.table.linking.cells import cell_candidates
from kqa_hf.languages.table.linking.features import CONSTANT_FEATURES, Describer
from kqa_hf.languages.table.linking.headers import (
    column_candidate,
    group_candidates,
    part_candidates,
)
from kqa_hf.languages.table.linking.index import TableIndex
from kqa_hf.languages.table.linking.mentions import Candidate, Link, Question
from kqa_hf.languages.table.linking.unknowns import unknown_candidates
from kqa_hf.programs import Constant
from kqa_hf.tables import Table

__all__ = ["CONSTANT_FEATURES", "LINK_TYPES", "Link", "Question", "link"]

LINK_TYPES = len(Link)
_MOST_MATCHES, _MOST_COLUMNS = 24, 48
_BESIDE = 5  # Characters between a header's name and its value.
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
    unknown = unknown_candidates(asked, index, title or index.title, columns, matches)

    kept = columns
    if len(columns) > _MOST_COLUMNS:
        kept = columns[:2] + sorted(columns[2:], key=_promise)[: _MOST_COLUMNS - 2]
    candidates = [*kept, *groups, *matches, *bounds, *unknown]
    describe = Describer(index, columns, matches)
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
