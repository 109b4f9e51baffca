from pathlib import Path

import pytest

import kqa_hf
from kqa_hf import InputError
from kqa_hf.languages.nlvr import NLVR_PAPER
from kqa_hf.training.semantic_parsing import score

SENTENCE = "There is a tower with exactly 2 blue blocks."
PROGRAM = "(quantify some all_boxes (lambda (x) (there_are (exactly 2) (blue x))))"


def towers(*stacks):
    return [
        [
            {"x_loc": 40, "y_loc": 80 - 21 * n, "size": 20, "type": "square", "color": color}
            for n, color in enumerate(stack.split())
        ]
        for stack in stacks
    ]


SCENE = towers("blue yellow blue", "black", "black yellow")


@pytest.fixture(scope="module")
def parse():
    return kqa_hf.pipeline("semantic-parsing")


def test_a_sentence_gives_its_program_and_truth(parse):
    result = parse(SENTENCE, scene=SCENE)
    assert (result["program"], result["denotation"]) == (PROGRAM, True)
    assert result["score"] > 0.9
    assert parse(SENTENCE, scene=towers("blue", "blue", "black"))["denotation"] is False


@pytest.mark.parametrize(
    ("sentence", "truth"),
    [
        ("Two of the towers have a black base", True),
        ("every tower has a yellow block", False),
        ("Ther is a yelow block on top of ablack block!", True),
        ("No tower has more than three blocks.", True),
        ("there are two towers with the same height", False),
    ],
)
def test_other_wordings_and_typos(parse, sentence, truth):
    assert parse(sentence, scene=SCENE)["denotation"] is truth


@pytest.mark.parametrize(
    "sentence",
    [
        "What is the capital of France?",
        "There is a red block.",
        "There is a cat on the table.",
        "There are 25 blue blocks.",
        "tower the of blue is a with there",
        "파란 블록이 있다",
    ],
)
def test_a_sentence_from_outside_the_domain_scores_low(parse, sentence):
    assert parse(sentence)["score"] < 0.2


def test_a_list_gives_what_each_gives_alone(parse):
    inputs = [{"sentence": SENTENCE, "scene": SCENE}, {"sentence": "There is 1 black circle"}]
    batched = parse([*inputs, "Each box has a circle."], batch_size=2)
    alone = [*map(parse, inputs), parse("Each box has a circle.")]
    assert batched == [one | {"score": pytest.approx(one["score"], abs=1e-4)} for one in alone]
    assert (batched[1]["denotation"], batched[1]["reason"]) == (None, "no scene was given")
    assert parse([]) == []


def test_top_k_adds_less_likely_programs(parse):
    result = parse(SENTENCE, scene=SCENE, top_k=3)
    scores = [each["score"] for each in (result, *result["alternatives"])]
    assert result["program"] == PROGRAM
    assert scores == sorted(scores, reverse=True) and len(scores) == 3


@pytest.mark.parametrize(
    ("sentence", "options", "message"),
    [
        (SENTENCE, {"scene": [[], []]}, "a list of 3 boxes"),
        (SENTENCE, {"num_beams": 0}, "num_beams must be"),
        (SENTENCE, {"num_beams": 10**9}, "num_beams must be from 1 to"),
        (SENTENCE, {"beams": 2}, "unknown option 'beams'"),
        ({"text": SENTENCE}, {}, "needs the key 'sentence'"),
        (7, {}, "must be text"),
    ],
)
def test_bad_input_is_named(parse, sentence, options, message):
    with pytest.raises(InputError, match=message):
        parse(sentence, **options)


def test_a_language_or_processor_of_another_model_is_refused(parse):
    with pytest.raises(InputError, match="does not define"):
        kqa_hf.pipeline("semantic-parsing", parse.model, parse.processor, language=NLVR_PAPER)
    _, other = kqa_hf.new_parser(NLVR_PAPER, [{"sentence": "a", "program": "exist all_items"}])
    with pytest.raises(InputError, match="their grammars differ"):
        kqa_hf.pipeline("semantic-parsing", parse.model, other)


def test_the_bundled_model_is_small():
    assert sum(f.stat().st_size for f in Path(kqa_hf.checkpoint("nlvr")).iterdir()) < 4_000_000


def test_the_bundled_model_holds_its_dev_figures(parse, data_folder):
    figures = score(parse, kqa_hf.load_dataset("nlvr", data_folder)["validation"])
    assert figures["accuracy"] > 97 and figures["consistency"] > 93


def test_the_bundled_model_can_be_tuned_on_the_papers_examples(parse, data_folder):
    data = parse.processor.prepare(kqa_hf.load_dataset("nlvr_abstract", data_folder)["train"])
    assert parse.model(**parse.processor.collate(list(data))).loss.isfinite()
