"""The columns that a question may name, alone or as a group."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations

from kqa_hf.languages.table.fields import PARTS, Field
from kqa_hf.languages.table.folding import fold, size
from kqa_hf.languages.table.linking.cells import FILLERS
from kqa_hf.languages.table.linking.index import Profile, TableIndex
from kqa_hf.languages.table.linking.mentions import Candidate, Link, Question, Span
from kqa_hf.tables.lexicon import Closeness

_RELATED = {
    Closeness.SYNONYM: Link.NAME_SYNONYM,
    Closeness.BROADER: Link.NAME_BROADER,
    Closeness.CUE: Link.NAME_CUE,
    Closeness.LOOSE: Link.NAME_LOOSE,
}
_MOST_GROUPS = 8
_COUNTER = re.compile("[위등명개건원번점%]")  # The 1 of 1위 is not that of 1월.
_PART_WORDS = [
    re.compile(r"(?<![\d배조전])(?:달|월)(?![요러급세])|\bmonth", re.IGNORECASE),
    re.compile(
        r"(?<![가-힣])해(?=[는가에]|\W*$)|(?<!\d)[연년]도|몇 ?년|연간?(?= ?평균)|\b(?:year|annual)",
        re.IGNORECASE,
    ),
]


def column_candidate(question: Question, profile: Profile) -> Candidate:
    field, name, symbols = profile.field, profile.name, question.symbols
    spans: list[Span] = []
    said: list[str] = []
    reach = 0
    for first, opening in enumerate(symbols):
        if opening.folded not in name:
            if len(word := opening.folded) > 5 and word[1].isalpha() and word[:5] in name:
                spans.append((opening.start, opening.stop, Link.NAME_PART))
                said += [each for each in profile.name_symbols if each[:5] == word[:5]]
            continue
        needle, last = opening.folded, first + 1
        while last < len(symbols) and needle + symbols[last].folded in name:
            needle, last = needle + symbols[last].folded, last + 1
        start, stop = opening.start, symbols[last - 1].stop
        is_whole = needle in (name, profile.bare_name)
        if last <= reach or (needle in FILLERS and not is_whole):
            continue
        if len(needle) == 1 and needle not in profile.name_words:
            continue
        if profile.period and needle.strip().isdecimal() and _COUNTER.match(question.text, stop):
            continue
        is_word = question.is_word(start, stop)
        if is_whole and (is_word or len(needle) > 1):
            link = Link.NAME
        else:
            is_word = is_word or (len(needle) > 1 and needle in profile.name_words)
            link = Link.NAME_WORD if is_word else Link.NAME_PART
        reach = last
        spans.append((start, stop, link))
        said += [symbol.folded for symbol in symbols[first:last]]

    wanted = profile.name_symbols
    coverage = sum(each in said for each in wanted) / max(len(wanted), 1)
    if profile.period:
        for start, stop, period in question.periods:
            if period.holds(profile.period):
                is_same = (period.months, bool(period.month), bool(period.day)) == (
                    profile.period.months,
                    bool(profile.period.month),
                    bool(profile.period.day),
                )
                spans.append((start, stop, Link.NAME_PERIOD if is_same else Link.NAME_BROADER))
                if is_same:
                    coverage = max(coverage, 1 - size(fold(profile.rest)) / max(len(wanted), 1))
    gained = 0.0
    for term in question.terms:
        if closeness := profile.relatives.get(term.key):
            is_new = not any(a < term.end and term.start < b for a, b, _ in spans)
            gained = max(gained, 0.5 * (is_new and closeness is Closeness.SYNONYM))
            spans.append((term.start, term.end, _RELATED[closeness]))
    if (unit := field.column.unit[-1:]) >= "가" and (place := _counter(question.text, unit)):
        spans.append((place, place + 1, Link.NAME_UNIT))
    return Candidate("column", field.name, (field,), spans, min(coverage + gained, 1))


def part_candidates(question: Question, index: TableIndex) -> Iterator[Candidate]:
    """A column of days as months or years, where the question asks for one."""
    for part, name in zip(PARTS, _PART_WORDS, strict=True):
        spans = [(*word.span(), Link.NAME_WORD) for word in name.finditer(question.text)]
        for field in (p.field for p in index.profiles if spans and p.field.kind == "date"):
            if len(field.part(part).column.distinct) > 1 and field.calendar[2].max() > 1:
                yield Candidate(
                    "column", field.part(part).name, (field,), spans, 1, is_partial=True
                )


def _counter(text: str, unit: str) -> int:
    """Where the question asks for an amount in this unit: 몇 명."""
    return next(
        (text.find(ask) + len(ask) - 1 for ask in (f"몇 {unit}", f"몇{unit}") if ask in text), 0
    )


def group_candidates(index: TableIndex, columns: list[Candidate]) -> list[Candidate]:
    """Columns that share the question's words, that it lists or spans, or that form a series."""
    measures = [c for c, p in zip(columns, index.profiles, strict=True) if p.is_measure]
    sharing: dict[tuple[int, int], dict[Field, Candidate]] = defaultdict(dict)
    for column in measures:
        for start, stop, link in column.spans:
            if link <= Link.NAME_BROADER:
                sharing[start, stop][column.fields[0]] = column
    # The 월 of 3월 is in every month's header, and says nothing.
    sharing = {
        span: members
        for span, members in sharing.items()
        if not any(a <= span[0] and span[1] <= b and (a, b) != span for a, b in sharing)
    }
    groups: dict[tuple[Field, ...], Candidate] = {}

    def offer(fields: list[Field], spans: list[Span], coverage: float) -> None:
        chosen = tuple(sorted(set(fields), key=lambda field: field.index))
        if len(chosen) > 1:
            text = "|".join(field.name for field in chosen)
            group = groups.setdefault(chosen, Candidate("columns", text, chosen, rows=len(chosen)))
            group.spans += spans
            group.coverage = max(group.coverage, coverage)

    shared = {span: members for span, members in sharing.items() if len(members) > 1}
    for span, members in shared.items():
        offer(list(members), [(*span, Link.GROUP_SHARED)], 0.5)
    for (one, first), (other, second) in combinations(shared.items(), 2):
        spans = [(*one, Link.GROUP_SHARED), (*other, Link.GROUP_SHARED)]
        offer([field for field in first if field in second], spans, 1)

    best = max((column.coverage for column in measures), default=0)
    alone = {field for members in sharing.values() if len(members) == 1 for field in members}
    for named in (
        [column for column in measures if column.fields[0] in alone],
        [column for column in measures if best >= 0.5 and column.coverage >= min(best, 0.9)],
    ):
        spans = [
            (a, b, Link.GROUP) for c in named for a, b, link in c.spans if link <= Link.NAME_PART
        ]
        fields = [column.fields[0] for column in named]
        offer(fields, spans, 0.8)
        if len(fields) == 2:
            homes = [series for series in index.series if set(fields) <= set(series)]
            among = min(homes, key=len, default=[column.fields[0] for column in measures])
            offer([f for f in among if fields[0].index <= f.index <= fields[1].index], spans, 0.3)
    for series in index.series:
        offer(list(series), [], 0)
        groups[series].is_total = True
    return sorted(groups.values(), key=lambda group: not group.is_total)[:_MOST_GROUPS]
