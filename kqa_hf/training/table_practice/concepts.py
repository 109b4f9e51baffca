"""How people speak of each family of columns in the lexicon."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from kqa_hf.tables.lexicon import families, read_toml


@dataclass(frozen=True)
class Concept:
    """What a column is about. concepts.toml explains the fields."""

    name: str = ""
    headers: str = ""
    english: str = ""
    english_asks: str = ""
    words: str = ""
    wh: str = "무엇;뭐"
    asks: str = ""
    given: str = ""
    low: str = ""
    high: str = ""
    nouns: str = ""
    values: str = ""
    sequence: bool = False


def in_language(words: Iterable[str], english: bool) -> str:
    """The English words of a mixed list, or the Korean ones, as a pattern."""
    return ";".join(word for word in words if word.isascii() == english)


def without_unit(header: str) -> str:
    return header.partition("(")[0]


def _concept(name: str, fields: dict[str, Any]) -> Concept:
    family = families()[name]
    names = [header for same in family.names for header in same]
    return Concept(
        name,
        headers=in_language(names, english=False),
        english=in_language(names, english=True),
        words=in_language(family.words, english=False),
        **fields,
    )


CONCEPTS = {
    name: _concept(name, fields)
    for name, fields in read_toml(Path(__file__).with_name("concepts.toml")).items()
}


@cache
def concepts_of(header: str) -> list[Concept]:
    """The concepts that list this header, the one that lists it earliest first."""
    plain = without_unit(header).replace(" ", "")
    listed = [
        (names.index(plain), concept)
        for concept in CONCEPTS.values()
        if plain in (names := concept.headers.replace(" ", "").split(";"))
    ]
    return [concept for _, concept in sorted(listed, key=lambda pair: pair[0])]
