import random
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf import InputError
from kqa_hf.languages import builtin_language
from kqa_hf.languages.nlvr import NLVR, NLVR_PAPER, read_scene
from kqa_hf.languages.nlvr.examples import phrasebook, random_scene
from kqa_hf.programs import ExecutionError
from kqa_hf.programs.automaton import automaton_for


def item(x=40, y=80, size=20, shape="square", color="Black"):
    return {"x_loc": x, "y_loc": y, "size": size, "type": shape, "color": color}


def tower(letters):
    colors = {"K": "Black", "B": "#0099ff", "Y": "Yellow"}
    return [item(y=80 - 21 * level, color=colors[c]) for level, c in enumerate(letters)]


TOWERS = [tower("KBBY"), tower("KY"), tower("BB")]
SCATTER = [
    [item(90, 90, 10, "circle", "Yellow"), item(1, 40, 30, "triangle"), item(32, 50, 10)],
    [item(80, 10, 20, "triangle", "blue")],
    [],
]
IN_A_BOX = "quantify some all_boxes lambda (x)"


@pytest.mark.parametrize(
    ("scene", "program", "truth"),
    [
        (TOWERS, "there_are exactly 2 black bottom all_items", True),
        (TOWERS, "there_are exactly 2 yellow top all_items", True),
        (TOWERS, "there_are exactly 1 yellow on black all_items", True),
        (TOWERS, "there_are exactly 2 yellow anywhere_above black all_items", True),
        (TOWERS, "there_are some black under blue all_items", True),
        (TOWERS, "there_are some black on blue all_items", False),
        (TOWERS, "there_are exactly 4 stacked blue all_items", True),
        (TOWERS, "only middle all_items blue all_items", True),
        (TOWERS, "there_are some between blue all_items", False),
        (TOWERS, "there_are exactly 3 touching_wall all_items", True),
        (TOWERS, f"{IN_A_BOX} only x blue x", True),
        (TOWERS, f"{IN_A_BOX} equal colors x union Color.black Color.blue", False),
        (TOWERS, "quantify every all_boxes lambda (x) there_are at_least 2 x", True),
        (TOWERS, "there_are exactly 2 alike all_boxes lambda (x) count x", True),
        (TOWERS, "quantify some largest all_boxes lambda (x) there_are exactly 3 colors x", True),
        (SCATTER, "there_are exactly 1 in_corner all_items", True),
        (SCATTER, "there_are some black touching_wall all_items", False),
        (SCATTER, "there_are some small touching big all_items", True),
        (SCATTER, "there_are exactly 2 touching_right all_items", True),
        (SCATTER, "only circle black all_items all_items", False),
        (SCATTER, "there_are exactly 3 smallest all_boxes", False),
        ([[], [], tower("K")], "quantify exactly 2 all_boxes lambda (x) there_are no x", True),
        # The paper's tokens, where a comparison takes its number first.
        (TOWERS, "le 3 count filter all_items lambda (x) is_blue x", True),
        (TOWERS, "gt 4 count filter all_items lambda (x) is_blue x", False),
        (TOWERS, "all filter all_items lambda (x) is_circle x lambda (x) is_blue x", False),
        (TOWERS, "any all_items lambda (x) equal Color.yellow colors get_above x", True),
        (TOWERS, "any all_boxes lambda (x) equal x filter x lambda (y) is_blue y", True),
        (TOWERS, "any all_boxes lambda (x) any select 3 x lambda (y) all_same colors y", False),
        (SCATTER, "any all_items lambda (x) is_touching_corner x Side.left", False),
    ],
)
def test_what_a_program_means(scene, program, truth):
    assert NLVR.execute(program, scene) is truth


@pytest.mark.parametrize("language", [NLVR, NLVR_PAPER], ids=lambda language: language.name)
@given(st.integers())
def test_any_sampled_program_runs_and_ignores_the_order_of_boxes_and_items(language, seed):
    rng = random.Random(seed)
    program = language.grammar.decode(automaton_for(language.grammar).sample(rng, 14))
    scene = random_scene(rng)
    assert language.parse(str(program)) == program
    truth = language.execute(program, scene)
    assert truth is language.execute(program, [box[::-1] for box in scene[::-1]])
    assert isinstance(truth, bool)


def test_every_phrase_gives_a_well_typed_program():
    rng = random.Random(0)
    scene = read_scene(TOWERS)
    samples = [phrasebook().sample("SENTENCE", rng) for _ in range(5000)]
    assert {NLVR.execute(program, scene) for _, program in samples} == {True, False}
    assert not any(set(sentence) & set("{}[]()|") for sentence, _ in samples)


def test_too_many_subsets_are_refused():
    crowded = [[item()] * 16] * 3
    with pytest.raises(ExecutionError, match="select would make more than"):
        NLVR.execute("exist select 7 all_items", crowded)


@pytest.mark.parametrize(
    ("scene", "message"),
    [
        ("scene.json", "must be a list of 3 boxes"),
        (TOWERS[:2], "must be a list of 3 boxes"),
        ([item(), [], []], "box 1 must be a list of items"),
        ([[], [item(), 7], []], "box 2, item 2: expected an object"),
        ([[{"x_loc": 1}], [], []], "box 1, item 1: 'size' is missing"),
        ([[item(color="Red")], [], []], "color must be one of .* not 'Red'"),
        ([[item(shape=["square"])], [], []], "type must be one of"),
        ([[item(size=15)], [], []], "size must be one of 10, 20, 30, not 15"),
        ([[item(x=81)], [], []], "x_loc must be a number from 0 to 80"),
        ([[item(y=float("nan"))], [], []], "y_loc must be a number"),
        ([[item(y='"><script>')], [], []], "y_loc must be a number"),
        ([[item()] * 17, [], []], "the limit is 16"),
    ],
)
def test_a_malformed_scene_says_where(scene, message):
    with pytest.raises(InputError, match=message):
        read_scene(scene)


def test_the_picture_has_each_item_in_its_box():
    picture = ElementTree.fromstring(read_scene({"structured_rep": SCATTER})._repr_svg_())
    drawn = [[(e.tag.split("}")[1], e.get("fill")) for e in box[1:]] for box in picture[1:]]
    assert drawn == [
        [("circle", "yellow"), ("polygon", "black"), ("rect", "black")],
        [("polygon", "#0099ff")],
        [],
    ]


def test_a_checkpoint_cannot_name_code():
    with pytest.raises(InputError, match="not built in"):
        builtin_language("os:system")
