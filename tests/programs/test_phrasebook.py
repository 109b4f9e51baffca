import random
from collections import Counter

import pytest

from kqa_hf.programs import LanguageError, Phrasebook

BOOK = Phrasebook("""
# A comment.
COLOR:
    9* (blue|navy) => b
    black => k
PAIR:
    [a] {COLOR_1} and {COLOR_2} => and {COLOR_2} {COLOR_1}
TWICE:
    {COLOR} or {COLOR}
""")


def samples(kind):
    rng = random.Random(0)
    return [BOOK.sample(kind, rng) for _ in range(300)]


def test_words_and_code_are_filled_alike():
    assert set(samples("TWICE")) == {
        ("blue or blue", "b"),
        ("navy or navy", "b"),
        ("black or black", "k"),
    }


def test_numbered_slots_mostly_differ_and_optional_words_come_and_go():
    pairs = samples("PAIR")
    assert {("a black and navy", "and b k"), ("blue and black", "and k b")} <= set(pairs)
    assert sum(code == "and b b" for _, code in pairs) < 150  # 243 if drawn independently


def test_weights_set_the_odds():
    assert 250 < Counter(code for _, code in samples("COLOR"))["b"] < 290


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("blue => b", "line 1 .* needs a 'KIND:' line"),
        ("A:\n{B}", r"no phrases for the slot \{B\}"),
        ("A:\nblue => {A}", r"line 2 .* \{A\} in its code but not its words"),
        ("A:\n(blue => b", "unbalanced brackets"),
        ("A:\nmore {A}", "keeps expanding"),
    ],
)
def test_a_bad_phrasebook_is_refused(text, message):
    with pytest.raises(LanguageError, match=message):
        Phrasebook(text).sample("A", random.Random(0))
