"""Finding, from examples in any language, which words name things and which answers recur."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from kqa_hf.stories import text
from kqa_hf.stories.examples import Example

_LEAST_EXAMPLES = 3
_LEAST_NAMES_IN_A_SLOT = 3


@dataclass(frozen=True)
class Lexicon:
    """What a set of examples shows of its language.

    Args:
        words: Those in enough examples to learn an embedding for.
        names: Those that stand for people, places or things, which another word could replace.
        answers: Those that some story does not hold as a name, such as "yes".
    """

    words: list[str]
    names: set[str]
    answers: list[str]


def survey(
    examples: Iterable[Example], known_names: Iterable[str] = (), function_words: Iterable[str] = ()
) -> Lexicon:
    """Read the examples once. Words whose kind is known keep it, and help to find more names."""
    uses: Counter[str] = Counter()
    asked: Counter[str] = Counter()
    asked_in_story: Counter[str] = Counter()
    sentences: Counter[tuple[str, ...]] = Counter()
    pointed, unpointed = set(), set()
    for example in examples:
        story = [text.words(sentence) for sentence in text.sentences(example["story"])]
        question = set(text.words(example["question"]))
        in_story = set().union(*story)
        sentences.update(story)
        uses.update(in_story | question)
        asked.update(question)
        asked_in_story.update(question & in_story)
        items = text.answer_items(example["answer"] or "")
        if len(set(items)) < len(items) or not _holds(story, in_story, items):
            unpointed.add(",".join(items))
        else:
            pointed.add(tuple(items))

    # An answer that a story holds is a name, and so is a word that is asked about only if there.
    answer_words = {word for items in pointed if len(items) == 1 for word in items[0].split()}
    # "no" is an answer, and some stories hold "no longer".
    answer_words -= {answer for answer in unpointed if asked_in_story[answer] == 0}
    always_there = {word for word in asked if asked_in_story[word] >= 0.99 * asked[word]}
    names = {*known_names, *answer_words, *(always_there - _ubiquitous(sentences))}
    names -= set(function_words)
    names |= _in_slots_of(names, sentences)
    names |= {word for word in uses if text.singular(word) in names}
    names -= set(function_words)
    words = {word for word, count in uses.items() if count >= _LEAST_EXAMPLES}
    nameless = (words - names).union(function_words)
    unpointed |= {",".join(items) for items in pointed if nameless & set(" ".join(items).split())}
    return Lexicon(sorted(words), names, sorted(unpointed))


def _holds(story: list[tuple[str, ...]], in_story: set[str], items: list[str]) -> bool:
    return all(
        item in in_story
        or any(text.singular(word) == item for word in in_story)
        or (" " in item and any(item in map(" ".join, pairwise(words)) for words in story))
        for item in items
    )


def _ubiquitous(sentences: Counter[tuple[str, ...]]) -> set[str]:
    """Words such as "the", which are in every story whatever is asked."""
    counts: Counter[str] = Counter()
    for words, count in sentences.items():
        for word in set(words):
            counts[word] += count
    return {word for word, count in counts.items() if count > sentences.total() / 2}


def _in_slots_of(names: set[str], sentences: Counter[tuple[str, ...]]) -> set[str]:
    """Words that mostly stand where names do: "frog", given "is a wolf." and the like."""
    fillers: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for words, count in sentences.items():
        for before, word, after in zip(("", *words), words, (*words[1:], ""), strict=False):
            fillers[before, after][word] += count
    balance: Counter[str] = Counter()
    for slot in fillers.values():
        sign = 1 if len(slot.keys() & names) >= _LEAST_NAMES_IN_A_SLOT else -1
        for word, count in slot.items():
            balance[word] += sign * count
    return set(+balance)
