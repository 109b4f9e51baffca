"""The cells that a question may name, as `match` constants."""

import re
from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from kqa_hf.languages.table.folding import fold, size, without_brackets
from kqa_hf.languages.table.linking.index import Profile, TableIndex
from kqa_hf.languages.table.linking.mentions import Candidate, Link, Question, Span
from kqa_hf.languages.table.quantities import Period
from kqa_hf.tables.lexicon import Closeness, synonyms

_FILLERS = (
    "a an the of in on at to for by and or is was are were be did do doe has had have how many "
    "much what which who when where with from than that this it its as not no all "
    "there their his her th st nd rd"
)
FILLERS = frozenset(map(fold, _FILLERS.split()))
_FLAGS = frozenset(["y", "yes", "o", "○", "true", "예", "유", "있음", "가능", "✓"])
_MOST_ALIKE = 3  # How many cells one vague word may offer.
_RELATED = {
    Closeness.SYNONYM: Link.CELL_SYNONYM,
    Closeness.BROADER: Link.CELL_CUE,
    Closeness.CUE: Link.CELL_CUE,
}


def cell_candidates(
    question: Question, index: TableIndex, columns: list[Candidate]
) -> list[Candidate]:
    found: list[Candidate] = []
    for profile, column in zip(index.profiles, columns, strict=True):
        cells = _Cells(question, profile)
        if profile.worded:
            cells.link_words()
            cells.link_synonyms(names_rows=profile.field.index < 2 and profile.variety > 0.3)
        cells.link_values()
        cells.link_flags(column)
        found += cells.found.values()
    return found


class _Cells:
    """The candidates of one column, by the distinct texts that each selects."""

    def __init__(self, question: Question, profile: Profile) -> None:
        self.question, self.profile = question, profile
        self.distinct = profile.field.column.distinct
        self.found: dict[object, Candidate] = {}

    def add(self, codes: tuple[int, ...], span: Span, coverage: float = 1, words: str = "") -> None:
        field = self.profile.field
        if codes not in self.found:
            words = words or self.question.text[span[0] : span[1]]
            text = f"={self.distinct[codes[0]]}" if len(codes) == 1 else f"~{words}"
            rows = int(self.profile.counts[codes[0] if len(codes) == 1 else list(codes)].sum())
            self.found[codes] = Candidate(
                "match", field.name + text, (field,), [], 0, rows, not rows, len(codes) > 1
            )
        candidate = self.found[codes]
        if not any(start <= span[0] and span[1] <= stop for start, stop, _ in candidate.spans):
            candidate.coverage = min(candidate.coverage + coverage, 1)
        candidate.spans.append(span)

    def link_words(self) -> None:
        profile = self.profile
        touched: dict[int, list[tuple[Span, float]]] = defaultdict(list)
        for needle, places, (start, stop), is_stem in self._runs():
            is_word, length = self.question.is_word(start, stop), size(needle)
            wholes = [place for place in places if profile.texts[place] == needle]
            if not wholes and len(places) < 50:
                bare = (without_brackets(self.distinct[profile.worded[p]]) for p in places)
                wholes = [p for p, text in zip(places, bare, strict=True) if fold(text) == needle]
            is_syllable = len(needle) == 1
            if is_syllable and not (wholes and is_word):
                continue
            whole = Link.CELL_STEM if is_stem else Link.CELL if is_word else Link.CELL_IN_WORD
            for place in wholes[:_MOST_ALIKE]:
                link = Link.CELL_IN_WORD if needle in FILLERS else whole
                self.add((profile.worded[place],), (start, stop, link))
            if is_syllable or len(places) == len(wholes) == 1 or self._is_filler(needle):
                continue
            if profile.field.kind != "text" and len(places) > 1:
                continue
            part = Link.CELL_STEM if is_stem else Link.CELL_WORD if is_word else Link.CELL_PART
            share = length / size(min((profile.texts[p] for p in places[:20]), key=len))
            self.add(tuple(profile.worded[place] for place in places), (start, stop, part), share)
            for place in places if len(places) < 50 else ():
                touched[place].append(((start, stop, part), length / size(profile.texts[place])))
        self._link_scattered(touched)

    def _link_scattered(self, touched: dict[int, list[tuple[Span, float]]]) -> None:
        """A cell whose words the question has in another order, or with others left out."""
        scattered = {}
        for place, hits in touched.items():
            longest = [h for h in hits if not any(_inside(h[0], other[0]) for other in hits)]
            if len(longest) > 1 or (self.profile.worded[place],) in self.found:
                scattered[place] = longest
        best = sorted(scattered, key=lambda place: -sum(share for _, share in scattered[place]))
        for place in best[:_MOST_ALIKE]:
            for span, share in scattered[place]:
                self.add((self.profile.worded[place],), span, share)

    def _runs(self) -> Iterator[tuple[str, tuple[int, ...], tuple[int, int], bool]]:
        """Each stretch of the question that some cells hold, unless a longer one has the same."""
        profile, symbols = self.profile, self.question.symbols
        joined, letters = profile.joined, profile.letters
        reach: dict[tuple[int, ...], int] = {}
        for first, opening in enumerate(symbols):
            needle, runs = "", []
            for symbol in symbols[first:]:
                if symbol.folded[len(symbol.folded) > 1] not in letters:
                    break
                if (needle := needle + symbol.folded) not in joined:
                    break
                if len(needle) > 1 or f"\0{needle}\0" in f"\0{joined[:2000]}\0":
                    runs.append((needle, symbol.stop))
            longer: tuple[int, ...] = ()
            for needle, stop in reversed(runs):
                places = profile.holders(needle)
                is_whole = len(places) < 50 and any(profile.texts[p] == needle for p in places)
                is_word = self.question.is_word(opening.start, stop)
                is_new = places != longer and reach.get(places, 0) < stop
                if is_whole or (is_new and (is_word or not longer)) or (is_word and not longer):
                    reach[places] = max(stop, reach.get(places, 0))
                    yield needle, places, (opening.start, stop), False
                longer = places
            if not runs and len(word := opening.folded) > 6 and word[1].isalpha():
                stem = word[: max(5, len(word) - 4)]
                if word[1] in letters and (alike := re.search(rf"{stem}[a-z]{{0,4}} ", joined)):
                    places = profile.holders(alike[0])
                    if len(places) == 1 or all(profile.texts[p] == alike[0] for p in places):
                        yield alike[0], places, (opening.start, opening.stop), True

    def link_synonyms(self, names_rows: bool) -> None:
        profile = self.profile
        for term in self.question.terms if profile.labels else ():
            for key in sorted(synonyms(term.key)):
                for code in profile.labels.get(key, ()):
                    self.add((code,), (term.start, term.end, Link.CELL_SYNONYM))
                is_word = key in profile.openings or (len(key) > 1 and not key.isascii())
                if is_word and key not in profile.labels and (places := profile.holders(fold(key))):
                    codes = tuple(profile.worded[place] for place in places)
                    kind = Link.CELL_SYNONYM if key.isascii() else Link.CELL_CUE
                    self.add(codes, (term.start, term.end, kind), 0.5, key)
            meant = profile.row_names.get(term.key, ()) if names_rows else ()
            for code, closeness in sorted(meant, key=lambda pair: -pair[1])[:_MOST_ALIKE]:
                link = _RELATED.get(closeness)
                is_infobox = profile.field.index == 0 and profile.variety == 1
                if link or (is_infobox and not term.is_name):
                    span = (term.start, term.end, link or Link.CELL_CUE)
                    self.add((code,), span, 0.5 * (link is Link.CELL_SYNONYM))

    def link_flags(self, column: Candidate) -> None:
        """A column of yes and no is asked about by its name alone: "who has paid?"."""
        labels = self.profile.labels
        if 0 < len(labels) <= 3 and not self.found and not _FLAGS.isdisjoint(labels):
            for start, stop, link in column.spans:
                for label, (code, *_) in labels.items() if link <= Link.NAME_CUE else ():
                    # The name stands for the yes, which is how the parser tells it from the no.
                    self.add((code,), (start, stop, Link.CELL_CUE), 0.5 * (label in _FLAGS))

    def link_values(self) -> None:
        profile, field = self.profile, self.profile.field
        if field.kind == "date":
            for start, stop, period in self.question.periods:
                self._link_period(start, stop, period)
            return
        for start, stop, period in self.question.periods:
            for code, own in profile.dated_labels:
                if period.month and period.holds(own) and own.months == period.months:
                    self.add((code,), (start, stop, Link.CELL_PERIOD))
            if period.months > 1 and field.unit == "월":
                self._link_period(start, stop, period)
        for start, stop, quantity in self.question.quantities if field.kind != "text" else ():
            value = field.in_unit(quantity)
            if profile.is_years and quantity.unit == "년" and value < 100:
                value += 2000
            if not profile.low <= value <= profile.high:
                continue
            rows = (field.shown_amounts == value).nonzero()[0]
            if len(rows):
                has_unit = bool(quantity.unit) and quantity.unit in field.unit + field.name
                link = Link.CELL if has_unit or profile.is_years else Link.CELL_NUMBER
                self.add((int(field.column.codes[rows[0]]),), (start, stop, link))

    def _link_period(self, start: int, stop: int, period: Period) -> None:
        field = self.profile.field
        sides = field.side_of(period)
        rows = int(np.count_nonzero(sides == 0))
        if rows or ((sides < 0).any() and (sides > 0).any()):
            text = f"{field.name}={period.spelled(self.question.is_korean)}"
            candidate = Candidate("match", text, (field,), [], 1, rows)
            self.found.setdefault(period, candidate).spans.append((start, stop, Link.CELL_PERIOD))

    @staticmethod
    def _is_filler(needle: str) -> bool:
        return needle[0] == " " and all(f" {word} " in FILLERS for word in needle.split())


def _inside(span: Span, other: Span) -> bool:
    return other[0] <= span[0] and span[1] <= other[1] and span[:2] != other[:2]
