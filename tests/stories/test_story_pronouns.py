from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf.stories import GraphSettings, MentionKind, StoryGraph, english

SETTINGS = GraphSettings(
    frozenset(
        {"a", "and", "are", "dropped", "entered", "gave", "in", "is", "on", "put", "s", "the"}
        | {"then", "to", "took", "was", "went", "with"}
    ),
    noun_kinds={noun: kind for kind, nouns in english.NOUNS.items() for noun in nouns},
    singulars=english.SINGULARS,
)
CLEAR = [
    ("Mary went to the park. John went to the hall. She went", "mary"),
    ("Mary went to the park. Anna went to the hall. She went", "anna"),
    ("Mary went to the park. The sun was hot. The key is in the box. She went", "mary"),
    ("Mary went to Rome. John went to Oslo. He took a key. She went", "mary"),
    ("The boy went to the park. The girl went to the hall. He went", "boy"),
    ("Bill went to the park. Mary took the bill. He went", "bill"),
    ("Zib went to the park. John went to the hall. She went", "zib"),
    ("Zib went to the park. Quo went to the hall. She went", "quo"),
    ("Mary and John went to the park. He went", "john"),
    ("Mary gave the key to John. He went", "john"),
    ("Mary gave the key to Zib. He went", "zib"),
    ("Tom went to the park. John gave the key to him", "tom"),
    ("Mary took the key. John took her hat. She went", "mary"),
    ("Mary and John went to the park. Tom went to the hall. They went", "mary john"),
    ("Mary took the key and the hat. She dropped them", "key hat"),
    ("Mary took the keys. She dropped them", "keys"),
    ("Mary took the red ball. She went to the pier. She dropped it", "red ball red_ball"),
    ("Mary took the key. She entered the office. She dropped it", "key"),
    ("Mary put the key on the table. John took it", "key"),
    ("Mary took the key. Mary went to Tom's hut. She dropped it", "key"),
    ("Mary went to the park. She's in the hall", "mary"),
    ("The dog went to the park. It went", "dog"),
]
UNCLEAR = [
    ("Mary gave the key to Anna. She went", "mary", "anna"),
    ("Mary went to the park. Zib went to the hall. She went", "zib", "mary"),
    ("Mary went to the park. The doctor went to the hall. She went", "doctor", "mary"),
    ("John went to the park. The cobbler went to the hall. He went", "john", "cobbler"),
    ("Mary went to the park. He went", "mary", "mary"),
    ("Mary took the key. John took the hat. Mary dropped it", "key", "hat"),
    ("Mary went to the park. John went to the park. They went", "mary john", "mary john"),
]


def last_pronoun(story):
    """What it stands for, and what else it may."""
    graph = StoryGraph(story, SETTINGS)
    names = [name.replace(" ", "_") for name in graph.entities]
    pronouns = [mention for mention in graph.mentions if mention[2] == MentionKind.PRONOUN]
    last = pronouns[-1][0]
    rivals = [
        rival for link in graph.unclear_pronouns if link.word == last for rival in link.rivals
    ]
    return (
        {names[entity] for word, _, _, entity in pronouns if word == last},
        {word for rival in rivals for word in rival.words},
    )


@pytest.mark.parametrize(("story", "meant", "rivals"), [(*case, "") for case in CLEAR] + UNCLEAR)
def test_a_pronoun_stands_for_the_latest_phrase_that_agrees(story, meant, rivals):
    expected = set(meant.split()), set(rivals.split())
    assert last_pronoun(story) == last_pronoun(story.lower()) == expected


@given(st.lists(st.sampled_from(["Tom went to Rome.", "He took it.", "The sun was hot.", ""])))
def test_sentences_about_others_never_take_a_pronoun_away(between):
    story = ["Mary went to the park.", *between, "She went"]
    assert last_pronoun(story) == ({"mary"}, set())


@given(st.integers(0, 10**6).map(Random))
def test_any_words_give_the_same_graph_grown_or_whole(random):
    words = [*sorted(SETTINGS.function_words), *english.PRONOUNS, "Mary", "John", "Zib", "keys"]
    story = [" ".join(random.choices(words, k=random.randint(1, 9))) for _ in range(12)]
    grown = StoryGraph(settings=SETTINGS)
    for sentence in story:
        grown.add([sentence])
    assert vars(grown) == vars(StoryGraph(story, SETTINGS))
    assert [mention[0] for mention in grown.mentions] == sorted(m[0] for m in grown.mentions)
    assert all(partner <= word for word, partner, _, _ in grown.mentions)
