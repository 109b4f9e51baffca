"""The little English that the graph of a story knows. The words of other languages match none."""

import tomllib
from importlib.resources import files

PRONOUNS = ("he", "her", "him", "it", "she", "them", "they")
PERSONAL_SUBJECTS = frozenset({"he", "she", "they"})
ARTICLES = frozenset({"a", "an", "the"})
DETERMINERS = ARTICLES | {"her", "his", "its", "my", "s", "some", "their"}
#: "It" seldom stands for what follows one of these, unlike "looked at" or "looked for".
PREPOSITIONS = frozenset({"from", "in", "inside", "into", "of", "on", "to", "under", "with"})
CONJUNCTIONS = frozenset({"and", "but", "then", "while"})

_LISTS = tomllib.loads(files(__package__).joinpath("english.toml").read_text("utf-8"))
#: The nouns that each of "she", "he", "person", "thing" and "place" covers.
NOUNS: dict[str, list[str]] = {kind: words.split() for kind, words in _LISTS["nouns"].items()}
#: Plural endings that `inflection` gets wrong, and their singulars.
SINGULARS: dict[str, str] = _LISTS["singulars"]
