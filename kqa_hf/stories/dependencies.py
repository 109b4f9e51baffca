"""Dependency arcs from spaCy, which is an extra."""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.stories import text

Arcs = tuple[tuple[int, int], ...]


def parse(parser: str | None, sentences: Sequence[str]) -> list[Arcs]:
    """Each sentence's (head, dependent) pairs, by the positions of our own words."""
    if parser is None:
        return [()] * len(sentences)
    _load(parser)
    return [_arcs(parser, sentence) for sentence in sentences]


@lru_cache(maxsize=2**16)
def _arcs(parser: str, sentence: str) -> Arcs:
    from spacy.tokens import Doc

    # In lower case, so that the story's own capitals cannot change its graph.
    words = list(text.words(sentence))
    if not words:
        return ()
    language = _load(parser)
    one_sentence = Doc(language.vocab, words, sent_starts=[i == 0 for i in range(len(words))])
    tokens = language(one_sentence)
    return tuple((token.head.i, token.i) for token in tokens if token.head.i != token.i)


@cache
def _load(parser: str) -> Any:
    try:
        import spacy
    except ImportError as error:
        raise InputError(
            "this model's graphs need spaCy: install kqa_hf with the extra [stories]"
        ) from error
    # By package only: a checkpoint names the parser, and must not get to name a folder to load.
    if parser not in spacy.util.get_installed_models():
        raise InputError(
            f"this model's graphs need spaCy's {parser}: run `python -m spacy download {parser}`"
        )
    return spacy.load(parser, exclude=["tagger", "attribute_ruler", "lemmatizer", "ner"])
