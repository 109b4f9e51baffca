import sys
from copy import deepcopy
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf import InputError
from kqa_hf.stories import GraphSettings, StoryGraph, dependencies, text
from kqa_hf.stories.lexicon import survey
from kqa_hf.stories.picture import draw

SETTINGS = GraphSettings(frozenset({"went", "to", "the", "took", "then", "is", "a", "are", "of"}))
TWO = ["Mary went to the garden", "John went to the office"]
LINES = st.lists(
    st.sampled_from([*TWO, "She took the red ball", "Then he went to the garden", ""]), max_size=12
)


@pytest.mark.parametrize(
    "story",
    [
        "Mary went to the garden. John went to the office.",
        "Mary went to the garden. John went to the office",
        "Mary went to the garden.John went to the office.",
        "Mary went to the garden.\r\nJohn went to the office.\r\n",
        "Mary went to the garden.\rJohn went to the office.",
        "Mary went to the garden\nJohn went to the office",
        "Mary went to the garden\nJohn went to the office.",
        "mary went to the garden\njohn went to the office",
        "MARY WENT TO THE GARDEN!  JOHN WENT TO THE OFFICE.",
        "Mary went to the garden. John went\nto the office.",
        "Mary went to\nthe garden.\nJohn went to the office.",
        "\ufeff\n\n  Mary went to the garden.\n\tJohn went to the office.\n\n",
        "1 Mary went to the garden.\n2 John went to the office.",
        "1. Mary went to the garden.\n2. John went to the office.",
        "- Mary went to the garden\n- John went to the office",
    ],
)
def test_a_story_as_people_type_it_has_the_clean_graph(story):
    graph, clean = StoryGraph(story), StoryGraph(TWO)
    for part in ("words", "sentence_of_word", "paragraph_of_sentence", "mentions"):
        assert getattr(graph, part) == getattr(clean, part)


def test_a_title_or_a_decimal_point_ends_no_sentence():
    assert len(StoryGraph("Dr. Kim took 2.5 apples. Mrs. Lee left.").sentences) == 2


def test_edges_of_each_kind_are_lifted_to_sentences_and_paragraphs():
    story = "Mary went to the garden.\n \nJohn took the ball.\n\n\nMary is a cat. John is a dog."
    graph = StoryGraph(story, SETTINGS)
    assert graph.paragraph_of_sentence == [0, 1, 2, 2]
    assert graph.edges("coreference") == [(0, 9), (5, 13)]
    assert graph.edges("coreference", "sentence") == [(0, 2), (1, 3)]
    assert graph.edges("coreference", "paragraph") == [(0, 2), (1, 2)]
    assert graph.edges("sequence", "sentence") == [(0, 1), (1, 2), (2, 3)]
    assert graph.edges("dependency") == []


def test_a_pronoun_keeps_its_antecedent_through_a_run_of_pronouns():
    graph = StoryGraph(
        "John is a cat. Mary went to the hall. She took the ball. Then she went to bed.", SETTINGS
    )
    last = len(graph.words) - 4
    joined = {
        graph.words[source] for source, target in graph.edges("coreference") if target == last
    }
    assert joined == {"mary", "hall", "ball", "she"}


def test_plurals_and_pairs_of_words_are_mentions_too():
    graph = StoryGraph("Mice are the Red Wolves. Tom is a mouse.", SETTINGS)
    assert {"mice", "mouse", "wolf", "red wolves"} <= graph.entities.keys()
    assert (0, 8) in graph.edges("coreference")
    assert [graph.spelling(name) for name in ("tom", "mouse", "wolf")] == ["Tom", "mouse", "wolf"]


@given(LINES, LINES)
def test_growing_gives_the_graph_of_the_whole_and_keeps_the_old_part(first, second):
    grown = StoryGraph(first, SETTINGS)
    before = deepcopy(grown)
    grown.add(second)
    assert vars(grown) == vars(StoryGraph(first + second, SETTINGS))
    assert set(before.edges()) <= set(grown.edges())


def test_edges_grow_no_faster_than_words():
    sizes = [len(StoryGraph([*TWO, "She took it"] * n, SETTINGS).edges()) for n in (100, 1000)]
    assert sizes[1] < 10.2 * sizes[0]


@pytest.mark.parametrize(
    ("story", "cause"),
    [
        (None, "must be text"),
        (["Mary left.", 3], "must be text"),
        (["Mary left.", "..."], "has no word"),
        (["Mary left.", "on " * 600], "does it lack full stops"),
        ("a. " * text.MAX_CHARACTERS, "the limit is 5,000,000"),
        ("1 Mary left.\n2 Where is Mary? \tgarden\t1", "kqa evaluate"),
    ],
    ids=range(6),
)
def test_a_refused_text_leaves_the_graph_as_it_was(story, cause):
    graph = StoryGraph(TWO)
    with pytest.raises(InputError, match=cause):
        graph.add(story)
    assert vars(graph) == vars(StoryGraph(TWO))


@pytest.mark.parametrize("story", ["Mary took the apple.", "MARY TOOK THE APPLE"])
def test_spacy_gives_the_dependency_edges(story):
    pytest.importorskip("en_core_web_sm", reason="needs spaCy's en_core_web_sm")
    graph = StoryGraph(["John slept.", "", story], GraphSettings(parser="en_core_web_sm"))
    arcs = {(graph.words[head], graph.words[word]) for head, word in graph.edges("dependency")}
    assert arcs == {("slept", "john"), ("took", "mary"), ("took", "apple"), ("apple", "the")}


def test_a_missing_parser_is_an_error_and_never_another_graph(monkeypatch, tmp_path):
    with pytest.raises(InputError, match="spacy download"):
        StoryGraph(TWO, GraphSettings(parser=str(tmp_path)))
    dependencies._load.cache_clear()
    monkeypatch.setitem(sys.modules, "spacy", None)
    with pytest.raises(InputError, match=r"extra \[stories\]"):
        StoryGraph(TWO, GraphSettings(parser="en_core_web_sm"))


def test_names_and_fixed_answers_are_found_from_examples():
    people, places = ["ann", "bo", "cy"], ["barn", "shed", "yard"]
    examples = [
        {"story": f"{who} ran to {where}. dee ran to loft.", "question": asked, "answer": answer}
        for who in people
        for where in places
        for asked, answer in [(f"where is {who}?", where), (f"did {who} run?", "Yes")]
    ]
    lexicon = survey(examples)
    assert lexicon.names == {*people, *places, "dee", "loft"}
    assert lexicon.answers == ["yes"]


def test_markup_stays_text_in_a_picture():
    graph = StoryGraph("Mary took the <b>ball</b>.\n\nShe left.")
    weights = [0.25] * (len(graph.words) + 1)
    svg = draw(graph, "Where?", "<script>\x07</script>", weights, [1]).svg
    shapes = list(ElementTree.fromstring(svg).iter())
    assert {shape.tag.partition("}")[2] for shape in shapes} == {
        "svg",
        "rect",
        "path",
        "circle",
        "text",
    }
    assert "Answer: <script> </script>" in [shape.text for shape in shapes]
    assert sum(shape.get("fill-opacity") == "0.25" for shape in shapes) == len(weights)


@pytest.mark.parametrize(
    "pair",
    [
        *("doves dove", "gloves glove", "caves cave", "olives olive", "wolves wolf"),
        *("shelves shelf", "valves valve", "knives knife", "lives life", "thieves thief"),
        *("pies pie", "puppies puppy", "ties tie", "cities city", "canoes canoe", "foxes fox"),
        *("walruses walrus", "horses horse", "geese goose", "mice mouse", "pasta pasta"),
    ],
)
def test_a_plural_has_its_singular(pair):
    plural, singular = pair.split()
    assert text.singular(plural) == singular
