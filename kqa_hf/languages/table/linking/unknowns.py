"""What a question names and the table lacks."""

import re
from collections.abc import Iterator

from kqa_hf.languages.table.folding import closes_word, fold, opens_word
from kqa_hf.languages.table.linking.cells import FILLERS
from kqa_hf.languages.table.linking.index import PERSON, TableIndex
from kqa_hf.languages.table.linking.mentions import Candidate, Link, Question, Span
from kqa_hf.languages.table.quantities import find_periods
from kqa_hf.tables.lexicon import relatives, synonyms

_PROPER_NAME = re.compile(r"(?<=[^.?!] )[A-Z][A-Za-z]+")
_WORD = re.compile("[가-힣A-Za-z0-9]+")


def unknown_candidates(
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
