"""Splitting a story into paragraphs, sentences and words."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import inflection
import regex

from kqa_hf.errors import InputError
from kqa_hf.stories import english

MAX_CHARACTERS = 5_000_000
MAX_SENTENCE_WORDS = 500
_LONGEST_PLURAL = 40

# "Where's" is two words, and "O'Neil" one.
_WORD = regex.compile(r"[\p{L}\p{N}]\w*(?:-\w+|['’](?![sS]\b)\w+)*")
# It starts at the stop, which is quick to find, and \K then leaves the stop to its sentence.
_SENTENCE_END = regex.compile(
    r"""[.!?。](?:["'”’)]?(?<!\b(?i:mrs?|ms|dr)\.)\K\s+|(?<=\w\w.)\K(?=\p{L}\w))"""
)
_LIST_MARK = regex.compile(r"(?:\d+[.):]?|[-*•])\s+")
_BABI_QUESTION = regex.compile(r"\?\s?\t\S")
_singularize = lru_cache(maxsize=2**14)(inflection.singularize)


def sentences(story: Any) -> list[str]:
    """The sentences of a text, with "" between paragraphs. A list of them is taken as it is."""
    is_text = isinstance(story, str)
    if not is_text and not (isinstance(story, Sequence) and all(isinstance(s, str) for s in story)):
        raise InputError(f"a story must be text or a list of sentences, not {type(story).__name__}")
    if (length := len(story) if is_text else sum(map(len, story))) > MAX_CHARACTERS:
        raise InputError(f"the story has {length:,} characters; the limit is {MAX_CHARACTERS:,}")
    if not is_text:
        return [sentence.strip() for sentence in story]
    if _BABI_QUESTION.search(story):
        raise InputError(
            "this story holds bAbI's lines of question and answer: remove them, "
            "or score the file with `kqa evaluate FILE --task story-question-answering`"
        )
    lines = [line.strip() for line in story.removeprefix("\ufeff").splitlines()]
    if all(_LIST_MARK.match(line) for line in lines if line):
        lines = [_LIST_MARK.sub("", line, count=1) for line in lines]
    found = []
    for paragraph in "\n".join(lines).split("\n\n"):
        found += [*filter(_WORD.search, _paragraph_sentences(paragraph.strip())), ""]
    return found[:-1]


def _paragraph_sentences(paragraph: str) -> list[str]:
    """A line's end ends a sentence too, unless the paragraph is wrapped prose."""
    lines = paragraph.split("\n")
    is_wrapped = any(map(_SENTENCE_END.search, lines)) or (
        paragraph[:1].isupper()
        and any(
            after[:1].islower() and before[-1] not in ".!?。"
            for before, after in zip(lines, lines[1:], strict=False)
        )
    )
    return _SENTENCE_END.split(" ".join(lines)) if is_wrapped else lines


@lru_cache(maxsize=2**14)
def spelled_words(sentence: str) -> tuple[str, ...]:
    """A sentence's words as they are written. In a sentence of capitals, case says nothing."""
    sentence = unicodedata.normalize("NFC", sentence)
    found = _WORD.findall(sentence.lower() if sentence.isupper() else sentence)
    if len(found) > MAX_SENTENCE_WORDS:
        raise InputError(
            f"a sentence has {len(found):,} words, and the limit is {MAX_SENTENCE_WORDS}: "
            f"does it lack full stops? It begins {sentence[:40]!r}"
        )
    return tuple(found)


@lru_cache(maxsize=2**14)
def words(sentence: str) -> tuple[str, ...]:
    """A sentence's words in lower case, as every comparison takes them."""
    return tuple(word.lower() for word in spelled_words(sentence))


def singular(word: str, endings: Mapping[str, str] = english.SINGULARS) -> str:
    """The singular that an English word has if it is a plural. `endings` overrule the library."""
    if len(word) > _LONGEST_PLURAL:
        return word
    marked = f"^{word}"
    for cut in range(len(marked)):
        if marked[cut:] in endings:
            return marked[1:cut] + endings[marked[cut:]]
    return _singularize(word) or word


def answer_items(answer: str) -> list[str]:
    """The items of an answer, which commas join, each as the words that a story would hold."""
    return [" ".join(words(item)) for item in answer.split(",") if words(item)]
