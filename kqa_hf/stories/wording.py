"""How the examples of training are worded. A network's score says nothing of other wording."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, pairwise

from kqa_hf.stories import english, text
from kqa_hf.stories.examples import Example
from kqa_hf.stories.settings import GraphSettings

# Beyond these, the examples are freely worded, and new wording is no cause for doubt.
_MOST_QUESTION_FORMS = 200
_MOST_WORD_PAIRS = 5_000

_LONGEST_RUN = 3


def question_form(question: str, settings: GraphSettings) -> frozenset[str]:
    """A question's function words."""
    return settings.function_words.intersection(text.words(question))


@lru_cache(maxsize=2**14)
def word_pairs(sentence: str, settings: GraphSettings) -> frozenset[str]:
    """Each word with the next, where a run of names is one word that tells its length.

    An unknown verb reads as a name, so "Mary juggled the ball" has the odd pair "[SUBJECT2] the".
    """

    def is_name(word: str) -> bool:
        return word in english.PERSONAL_SUBJECTS or word not in settings.function_words

    outline, role = ["[START]"], "SUBJECT"
    for are_names, run in groupby(text.words(sentence), is_name):
        if are_names:
            outline.append(f"[{role}{min(len(list(run)), _LONGEST_RUN)}]")
            role = "NAME"
        else:
            outline += run
    return frozenset(map(" ".join, pairwise([*outline, "[END]"])))


def all_question_forms(
    examples: Iterable[Example], settings: GraphSettings, known: Iterable[str] = ()
) -> list[str] | None:
    """Those of the examples and the `known` ones, or None if they are too many."""
    found = {question_form(example["question"], settings) for example in examples}
    forms = {*known, *(" ".join(sorted(form)) for form in found)}
    return sorted(forms) if len(forms) <= _MOST_QUESTION_FORMS else None


def all_word_pairs(
    examples: Iterable[Example], settings: GraphSettings, known: Iterable[str] = ()
) -> list[str] | None:
    """Those of the examples and the `known` ones, or None if they are too many."""
    sentences = {s for row in examples for s in (*text.sentences(row["story"]), row["question"])}
    pairs = set(known).union(*(word_pairs(sentence, settings) for sentence in sentences - {""}))
    return sorted(pairs) if len(pairs) <= _MOST_WORD_PAIRS else None
