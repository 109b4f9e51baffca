"""What a column's name means, and so how it may be spoken of."""

import re
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from pathlib import Path

from kqa_hf.tables.lexicon import families, key_of, read_toml, verbs_for
from kqa_hf.tables.lexicon.inflection import conjugate
from kqa_hf.training.table_practice.concepts import CONCEPTS, Concept, in_language, without_unit

_DATA = read_toml(Path(__file__).with_name("meanings.toml"))
_ACT = re.compile("|".join(_DATA["acts"].split()))
IDLE_ACTS = _DATA["idle_verbs"].split()
IDLE_VERBS = [
    *(act + ending for act in IDLE_ACTS for ending in "한된"),
    *_DATA["idle_clauses"].split(),
]
IDLE_NOUNS = _DATA["idle_nouns"].split()
IDIOMS = [idiom.split("|") for idiom in _DATA["idioms"]]
_MEASURED = ("money", "people", "rate", "amount")


@dataclass(frozen=True)
class Meaning(Concept):
    """One set of synonyms in the lexicon. meanings.toml explains the fields."""

    kind: str = ""
    is_general: bool = False  # whether it is its family's first set, as 금액 is among amounts
    unit: str = ""
    adds: bool = False
    repeats: bool = False
    apart: bool = False
    deeds: str = ""
    verbs: str = ""  # the lexicon's, as 팔리다 and "to sell"
    aliases: str = ""
    unlisted: str = ""
    elapsed: str = ""
    english_elapsed: str = ""
    english_words: str = ""
    english_values: str = ""
    english_deeds: str = ""
    english_high: str = ""
    english_low: str = ""

    @property
    def is_measure(self) -> bool:
        return self.kind in _MEASURED

    def infinitives(self, english: bool) -> list[str]:
        """Its verbs as 팔리다, or as "sell"."""
        verbs = self.verbs.split(";")
        if english:
            return [verb[3:] for verb in verbs if verb.startswith("to ")]
        return [verb for verb in verbs if verb.endswith("다")]

    def names(self, english: bool) -> list[str]:
        return [name for name in (self.english if english else self.headers).split(";") if name]

    def broader_words(self, english: bool) -> str:
        return self.english_words if english else self.words


def meanings_of(header: str) -> list[Meaning]:
    """The meanings of a header, the likeliest first."""
    return _by_name().get(key_of(without_unit(header)), [])


@cache
def meaning_of(name: str) -> Meaning:
    """The meaning of `name` or `family:name`, as the schemas write them."""
    family, _, name = name.rpartition(":")
    for meaning in meanings_of(name.replace("_", " ")):
        if family in ("", meaning.name):
            return meaning
    raise KeyError(f"the lexicon has no column named {name!r}")


@cache
def all_meanings() -> list[Meaning]:
    meanings = []
    for name, family in families().items():
        inherited = asdict(CONCEPTS.get(name, Concept(name))) | _DATA["meanings"].get(name, {})
        for names in family.names:
            fields = inherited | {
                "kind": family.kind,
                "is_general": names is family.names[0],
                "headers": in_language(names, english=False),
                "english": in_language(names, english=True),
                "verbs": ";".join(verbs_for(names)),
                "aliases": ";".join(verbs_for(names, "aliases")),
                "words": in_language(family.words, english=False),
                "english_words": in_language(family.words, english=True),
            }
            for header in names:
                fields |= _DATA["meanings"].get(f"{name}:{header}", {})
            meanings.append(Meaning(**fields))
    return meanings


@lru_cache(maxsize=1 << 12)
def act_in(header: str) -> str:
    """The deed that a header records, as 생산 in 생산량; blank if it names none."""
    return next(iter(_ACT.findall(header)), "")


def finite(clause: str) -> str:
    """A clause made to end a question, as 더 비싼 becomes 더 비싸; blank if its verb is unknown."""
    words = clause.split()
    for count in (2, 1):
        if verb := _DATA["finite"].get(" ".join(words[-count:])):
            return " ".join([*words[:-count], verb if "<" in verb else verb + "[||요]"])
    for count in (2, 1):
        if past := _pasts().get(" ".join(words[-count:])):
            return " ".join([*words[:-count], f"{past}<어>"])
    endings = {"한": "했<어>", "된": "됐<어>"}
    return clause[:-1] + endings[clause[-1]] if clause[-1:] in endings else ""


@cache
def _pasts() -> dict[str, str]:
    verbs = [conjugate(verb) for meaning in all_meanings() for verb in meaning.infinitives(False)]
    return {verb.attributive: verb.past for verb in verbs}


@cache
def _by_name() -> dict[str, list[Meaning]]:
    listed = [
        (place, key_of(name), meaning)
        for meaning in all_meanings()
        for english in (False, True)
        for place, name in enumerate(meaning.names(english))
    ]
    by_name: dict[str, list[Meaning]] = {}
    for _, key, meaning in sorted(listed, key=lambda entry: entry[0]):
        by_name.setdefault(key, []).append(meaning)
    return by_name
