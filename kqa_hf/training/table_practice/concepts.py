"""How people speak of each family of columns in the lexicon."""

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


def _concept(name: str, fields: dict[str, Any]) -> Concept:
    family = families()[name]
    names = [header for same in family.names for header in same]
    return Concept(
        name,
        headers=";".join(header for header in names if not header.isascii()),
        english=";".join(filter(str.isascii, names)),
        words=";".join(word for word in family.words if not word.isascii()),
        **fields,
    )


CONCEPTS = {
    name: _concept(name, fields)
    for name, fields in read_toml(Path(__file__).with_name("concepts.toml")).items()
}


@cache
def concepts_of(header: str) -> list[Concept]:
    """The concepts that list this header, the one that lists it earliest first."""
    plain = header.split("(")[0].replace(" ", "")
    listed = [
        (names.index(plain), concept)
        for concept in CONCEPTS.values()
        if plain in (names := concept.headers.replace(" ", "").split(";"))
    ]
    return [concept for _, concept in sorted(listed, key=lambda pair: pair[0])]
