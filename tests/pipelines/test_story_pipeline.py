from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import kqa_hf
from kqa_hf import InputError
from kqa_hf.training.story_practice.world import World

STORY = (
    "Mary went to the garden. John went to the office. "
    "Mary took the apple. Mary went to the hallway."
)
WORDS = st.text("bcdfghjklmnpqrtvwxz", min_size=4, max_size=9)


@pytest.fixture(scope="module")
def read():
    return kqa_hf.pipeline("story-question-answering")


def test_an_answer_names_its_sentences(read):
    answer = read(story=STORY, question="Where is the apple?")
    assert answer["answer"] == "hallway" and answer["score"] > 0.9
    assert [(each["index"], each["text"]) for each in answer["evidence"]] == [
        (2, "Mary took the apple."),
        (3, "Mary went to the hallway."),
    ]


@pytest.mark.parametrize(
    ("story", "question", "expected"),
    [
        (STORY, "Is John in the garden?", "no"),
        (STORY, "Is John in the attic?", "no"),
        (STORY, "is john in office", "yes"),
        (STORY, "Who has the apple?", "Mary"),
        (f"{STORY} John likes the pond. John did not go to the mill.", "Where's John?", "office"),
        (f"{STORY} John left the office.", "Where is John?", None),
        ("Ana went to the living room.", "Where is Ana?", "living room"),
        (STORY, "Where was the apple before the hallway?", "garden"),
        (f"{STORY} Mary grabbed the scissors.", "What is Mary carrying?", "apple,scissors"),
        (f"{STORY} Mary gave the apple to Tomás.", "Who received the apple?", "Tomás"),
        (
            "Ana walked to the pier. She took a kite. Then she ran to the hut.",
            "Where is the kite?",
            "hut",
        ),
        ("Hens are afraid of foxes. Dot is a hen.", "What is Dot afraid of?", "fox"),
        (
            "The barn is north of the pond. The mill is east of the barn.",
            "How do you go from the pond to the mill?",
            "n,e",
        ),
        ("The van is bigger than the crate.", "Does the van fit in the crate?", "no"),
    ],
)
def test_stories_of_our_own(read, story, question, expected):
    assert read(story, question)["answer"] == expected


@pytest.mark.parametrize(
    "case",
    [
        "Mary went to the park. John went to the inn. She went to the pond.|Where is Mary?|pond",
        "Mary went to the park. John went to the inn. She went to the pond.|Where is John?|inn",
        "Tom went to the park. Alice went to the inn. He went to the pond.|Where is Tom?|pond",
        "Mary went to the park. The sun was hot. She went to the pond.|Where is Mary?|pond",
        "Ann and Tom went to the park. Bo went home. They ran to the pond.|Where is Tom?|pond",
        "Ann went to the inn. She took a red hat. She dropped it.|Where is the red hat?|inn",
        "Ann took a red hat. She dropped it.|What is Ann carrying?|nothing",
        "Ann took the hat. Tom went to the inn. Ann gave him the hat.|Who has the hat?|Tom",
        "Doves are afraid of cats. Dot is a dove.|What is Dot afraid of?|cat",
        "Cats are afraid of doves. Dot is a cat.|What is Dot afraid of?|dove",
        "Ann went to the inn and took a hat. She goes to the pond.|Where is the hat?|pond",
        "Ann went to the inn and Tom went to the pond.|Where is Ann?|inn",
        "Ann went to the inn from the pond.|Where is Ann?|inn",
        "Ann went to the inn with Tom.|Where is Tom?|inn",
        "Ann went to the pond. Ann went to the inn again.|Where is Ann?|inn",
        "Ann went to the inn. Ann talked to Tom.|Where is Ann?|inn",
        "Ann went to the inn. Ann didn't go to the pond.|Where is Ann?|inn",
        "Ann went to the inn. Ann wants to go to the pond.|Where is Ann?|inn",
        "Ann went to the inn. Ann's dog went to the pond.|Where is Ann?|inn",
        "Ann went to the old inn.|Is Ann in the inn?|yes",
        "Ann went to the inn. Tom went to the pond.|Who is in the inn?|Ann",
        "Ann took the hat and the key.|What is Ann carrying?|hat,key",
        "Ann bought a pear. Ann ate the pear.|What is Ann holding?|nothing",
        "Ann took the key. She put it on the shelf. She went home.|Where is the key?|shelf",
        "The box is smaller than the chest.|Is the box bigger than the chest?|no",
    ],
)
def test_everyday_wording_is_read_with_no_doubt(read, case):
    story, question, expected = case.split("|")
    answer = read(story, question)
    assert (answer["answer"], answer.get("doubt")) == (expected, None) and answer["score"] > 0.5


@pytest.mark.parametrize(
    ("unclear", "question", "fault"),
    [
        ("Mary gave the apple to Anna. She went to the pond.", "Where is Mary?", "'she'"),
        ("Mary gave the apple to Anna. She went to the pond.", "Where is the apple?", "'she'"),
        ("Zib went to the inn. She went to the pond.", "Where is Mary?", "'she'"),
        ("", "Which room is Mary in?", "question"),
        ("Mary misplaced the apple.", "What is Mary carrying?", "wording"),
        ("Mary sailed past the pond.", "Where is the apple?", "wording"),
    ],
)
def test_an_unclear_sentence_lowers_the_answers_that_rest_on_it(read, unclear, question, fault):
    doubtful = read(f"{STORY} {unclear}", question, min_score=0)
    assert doubtful["score"] <= 0.5 and fault in doubtful["doubt"]
    other = read(f"{STORY} {unclear}", "Where is John?")
    assert (other["answer"], other.get("doubt")) == ("office", None) and other["score"] > 0.9


def test_a_later_fact_settles_a_doubt(read):
    answer = read("Mary sailed past the pond. Mary went to the inn.", "Where is Mary?")
    assert (answer["answer"], answer.get("doubt")) == ("inn", None)


@pytest.mark.parametrize(
    "change", [str.upper, str.lower, lambda text: text.rstrip(".?").replace(". ", ".\r\n\r\n")]
)
def test_case_line_ends_and_the_last_stop_change_nothing(read, change):
    answer = read(change(STORY), change("Where is the apple?"))
    assert (answer["answer"], [each["index"] for each in answer["evidence"]]) == ("hallway", [2, 3])


@given(st.lists(WORDS, min_size=3, max_size=3, unique=True))
def test_any_names_serve(read, names):
    person, place, thing = names
    story = STORY.replace("Mary", person).replace("hallway", place).replace("apple", thing)
    assert read(story, f"Where is the {thing}?")["answer"] == place


def test_a_fact_outlasts_thousands_of_other_sentences(read):
    world = World(Random(0), is_plain=False)
    world.tell(3000)
    story = ["Uma went to the garden.", "Uma took the lamp.", *world.story]
    answer = read(story, "Where is the lamp?")
    assert (answer["answer"], [each["index"] for each in answer["evidence"]]) == ("garden", [0, 1])


@pytest.mark.parametrize(
    "question",
    ["Where is Sandra?", "Is Sandra in the garden?", "How many objects is Sandra carrying?"],
)
def test_a_stranger_gets_no_answer(read, question):
    answer = read(STORY, question)
    assert (answer["answer"], answer["evidence"]) == (None, [])
    assert answer["reason"] == "the story never mentions 'Sandra'"
    assert read(STORY, question, min_score=0)["answer"] is not None


def test_a_story_that_does_not_say_gets_no_answer(read):
    answer = read("John went to the office. Mary took the apple.", "Where is the apple?")
    assert (answer["answer"], answer["reason"]) == (None, "the story does not seem to say")


@pytest.mark.parametrize(
    "question", ["Who is Mary?", "What is Mary?", "Did Mary go to the garden?", "Who went home?"]
)
def test_a_new_kind_of_question_gets_no_answer(read, question):
    assert read(STORY, question)["reason"] == "the model was not trained on this kind of question"


def test_a_graph_grows_between_questions(read):
    graph = read.processor.graph(STORY)
    assert read(graph, "Where is John?")["answer"] == "office"
    graph.add("John moved to the cellar.")
    assert read(graph, "Where is John?")["answer"] == "cellar"
    with pytest.raises(InputError, match="built for another model"):
        read(kqa_hf.StoryGraph(STORY), "Where is John?")


def test_a_list_gives_the_single_answers_in_order(read):
    requests = [
        {"story": " ".join([STORY] * times), "question": f"Where is {who}?"}
        for times in (300, 1, 40)
        for who in ("John", "Nobody", "Mary")
    ]
    assert [each["answer"] for each in read(requests, batch_size=4)] == [
        "office",
        None,
        "hallway",
    ] * 3
    assert read([]) == []


def test_the_picture_shows_in_a_notebook(read):
    assert "Answer: hallway" in read.picture(STORY, "Where is the apple?")._repr_svg_()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"story": " \n.", "question": "Where is Mary?"}, "story is empty"),
        ({"story": STORY, "question": " "}, "question is empty"),
        ({"story": STORY, "question": 3}, "must be text"),
        ({"story": STORY}, "a story and a question"),
        ({}, "a story and a question"),
        ({"story": STORY, "question": "Where?", "min_score": 2}, "between 0 and 1"),
        ({"story": STORY, "question": "Where?", "top": 2}, "unknown option"),
    ],
)
def test_bad_input_is_named(read, arguments, cause):
    with pytest.raises(InputError, match=cause):
        read(**arguments)
