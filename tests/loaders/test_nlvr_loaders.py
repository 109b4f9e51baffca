import json
import random

import pytest

from kqa_hf import InputError, load_dataset
from kqa_hf.languages.nlvr import NLVR_PAPER
from kqa_hf.loaders.nlvr import ABSTRACT_SOURCE
from kqa_hf.programs import Phrasebook

ITEM = {"x_loc": 0, "y_loc": 5, "size": 10, "type": "circle", "color": "Yellow"}
LINE = {"identifier": "7-0", "sentence": "A dot.", "label": "false", "structured_rep": [[ITEM]] * 3}
ABSTRACT = """### A heading.
@ we see T_QUANTITY_COMPARE T_INT T_COLOR_1 shape $ 3
~ T_QUANTITY_COMPARE T_INT count filter ALL_ITEMS lambda_w_: is_T_COLOR_1 w
! not a program
$ set aside $ 1
~ exist ALL_BOXES

@ all is T_COLOR $ 2
~\tequal Color.T_COLOR query_color ALL_ITEMS
~ All ALL_ITEMS lambda_x_: AND is_T_COLOR x NOT is_touching_wall x Side.RIGHT
"""


def test_lines_load_with_true_booleans_and_missing_splits_are_left_out(tmp_path):
    (tmp_path / "dev.json").write_text(json.dumps(LINE) + "\n\n")
    data = load_dataset("nlvr", tmp_path)
    assert list(data) == ["validation"]
    assert list(data["validation"]) == [
        {"identifier": "7-0", "sentence": "A dot.", "scene": [[ITEM]] * 3, "label": False}
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (json.dumps(LINE)[:-9], "not a JSON object"),
        (json.dumps(LINE | {"label": "maybe"}), "a label must be true or false"),
        (json.dumps(LINE | {"structured_rep": []}), "a scene must be"),
        ('{"sentence": "A dot."}', "the key 'identifier' is missing"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "dev.json").write_text(f"{json.dumps(LINE)}\n{line}")
    with pytest.raises(InputError, match=f"dev.json, line 2: {message}"):
        load_dataset("nlvr", tmp_path)


def test_abstract_examples_keep_only_their_own_programs(tmp_path):
    (tmp_path / ABSTRACT_SOURCE.name).write_text(ABSTRACT)
    first, second = load_dataset("nlvr_abstract", tmp_path)["train"]
    assert (len(first["programs"]), len(second["programs"])) == (1, 2)

    book, rng = Phrasebook(first["phrases"]), random.Random(0)
    drawn = [book.fill(row["sentence"], row["programs"], rng) for row in [first, second] * 900]
    pairs = {(sentence, str(NLVR_PAPER.parse(program))) for sentence, program in drawn}
    assert {
        (
            "we see at least 2 blue shape",
            "(le 2 (count (filter all_items (lambda (x) (is_blue x)))))",
        ),
        ("all is black", "(equal Color.black (colors all_items))"),
    } <= pairs


def test_the_public_files(data_folder):
    assert load_dataset("nlvr", data_folder)["validation"].num_rows == 989
    assert load_dataset("nlvr_abstract", data_folder)["train"].num_rows == 106
