"""Other words for what tables say: 운임 for 배송비, 비싼 for a price, 충북 for 충청북도.

Words are compared by key, which has no spaces and no capitals.

>>> [term.key for term in find_terms("쉬는 날은?") if term.key in relatives("휴관일")]
['쉬는', '쉬는날']
"""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from kqa_hf.tables.lexicon.inflection import forms_of, is_past

_PARTICLES = "은는이가을를의에도만과와로으인야별요"
_BRACKETED = re.compile(r"[(\[][^()\[\]]*[)\]]")


class Closeness(IntEnum):
    """How surely a word means a header."""

    LOOSE = 1  # its question word, or the name of something akin: 누구 and 담당자
    CUE = 2  # 비싼 and 금액
    BROADER = 3  # 비용 and 배송비
    SYNONYM = 4  # 운임 and 배송비


class Family(NamedTuple):
    """Columns of one sort. headers.toml explains the fields."""

    kind: str
    names: list[list[str]]
    words: list[str]
    cues: list[str]
    endings: list[str]


class Term(NamedTuple):
    """A word of the lexicon, and where a text has it."""

    start: int
    end: int
    key: str
    is_name: bool  # whether tables have columns of this name


def key_of(text: str) -> str:
    return "".join(text.lower().split())


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text("utf-8"))


@cache
def families() -> dict[str, Family]:
    return {
        name: Family(
            fields.get("kind", ""),
            list(map(_split, fields["names"])),
            *(_split(fields.get(field, "")) for field in ("words", "cues", "endings")),
        )
        for name, fields in _read("headers.toml")["families"].items()
    }


def verbs_for(names: list[str], section: str = "verbs") -> list[str]:
    """The verbs, or the "aliases", of a set of names, as verbs.toml writes them."""
    return [word for name in names for word in _split(_read("verbs.toml")[section].get(name, ""))]


def find_terms(text: str) -> list[Term]:
    """Every word of the lexicon in a text, overlapping ones too, in order."""
    places = [place for place, letter in enumerate(text) if not letter.isspace()]
    letters = "".join(text[place].lower()[0] for place in places)
    index, terms = _index(), []
    for first, start in enumerate(places):
        for last in range(first, len(places)):
            key, end = letters[first : last + 1], places[last] + 1
            if key not in index.prefixes:
                break
            if key in index.keys and _stands_alone(text, start, end):
                terms.append(Term(start, end, key, key in index.named))
    return terms


def synonyms(key: str) -> frozenset[str]:
    """The keys of the other words for a cell's value."""
    return _index().same.get(key, frozenset())


def words_for(key: str) -> list[str]:
    """The other words for a cell's value, as they are written."""
    return _index().written.get(key, [])


@lru_cache(maxsize=1 << 14)
def relatives(header: str) -> Mapping[str, Closeness]:
    """The keys by which a question may mean this header, or a part of it."""
    index, plain = _index(), _BRACKETED.sub(" ", header).strip() or header
    found: dict[str, Closeness] = {}

    def add(words: Iterable[str], closeness: Closeness) -> None:
        for key in map(key_of, words):
            found[key] = max(closeness, found.get(key, closeness))

    def add_family(family: Family) -> None:
        add(family.words, Closeness.BROADER)
        add(_inflected(family.cues), Closeness.CUE)
        add(_split(_read("headers.toml")["kinds"].get(family.kind, "")), Closeness.LOOSE)
        add((name for names in family.names for name in names), Closeness.LOOSE)

    parts = _longest([t for t in find_terms(plain) if t.is_name or t.key in index.same])
    for part in parts:
        add(synonyms(part.key), Closeness.SYNONYM)
        for family, names in index.named.get(part.key, ()):
            add_family(family)
            add(_inflected(verbs_for(names) + verbs_for(names, "aliases")), Closeness.BROADER)
            add(names, Closeness.SYNONYM)
    if not any(part.is_name and part.end == len(plain) for part in parts):
        key = key_of(plain)
        ending = next((key[n:] for n in range(1, len(key)) if key[n:] in index.endings), None)
        if ending:
            add_family(index.endings[ending])
    return found


class _Index:
    def __init__(self) -> None:
        self.named: dict[str, list[tuple[Family, list[str]]]] = defaultdict(list)
        self.written: dict[str, list[str]] = {}
        self.endings = {end: family for family in families().values() for end in family.endings}
        words = _split(";".join(_read("headers.toml")["kinds"].values()))
        for section in _read("verbs.toml").values():
            words += _inflected(_split(";".join(section.values())))
        for family in families().values():
            words += family.words + _inflected(family.cues)
            for names in family.names:
                for name in names:
                    self.named[key_of(name)].append((family, names))
        for same in map(_split, _read("cells.toml")["same"]):
            for word in same:
                self.written.setdefault(key_of(word), []).extend(w for w in same if w != word)
        self.same = {key: frozenset(map(key_of, same)) for key, same in self.written.items()}
        for word, parts in _read("cells.toml")["both"].items():
            self.same |= {part: self.same[part] | {word} for part in _split(parts)}
        self.keys = {*map(key_of, words), *self.named, *self.same}
        self.prefixes = {key[: n + 1] for key in self.keys for n in range(len(key))}


_index = cache(_Index)


@cache
def _read(name: str) -> dict[str, Any]:
    return read_toml(Path(__file__).with_name(name))


def _split(words: str) -> list[str]:
    return words.split(";") if words else []


def _inflected(words: list[str]) -> list[str]:
    return [form for word in words for form in _forms(word)]


_forms = cache(forms_of)


def _stands_alone(text: str, start: int, end: int) -> bool:
    """Whether a match is a word, and not a chance part of one, as 키 is of 키보드."""
    word, before, after = text[start:end], text[start - 1 : start], text[end : end + 2]
    if word.isascii():
        after = after.removeprefix("s") if len(word) > 2 else after
        return not any(side.isascii() and side.isalnum() for side in (before, after[:1]))
    if len(word) == 1 and not is_past(word):
        return not before.isalnum() and (not after[:1].isalnum() or after[0] in _PARTICLES)
    return len(word.split()) == 1 or not before.isalnum() or len(word.split()[0]) > 1


def _longest(terms: list[Term]) -> list[Term]:
    """The terms that lie inside no other."""
    return [
        term
        for term in terms
        if not any(t is not term and t.start <= term.start and term.end <= t.end for t in terms)
    ]
