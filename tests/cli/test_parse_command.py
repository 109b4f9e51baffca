import json

import pytest

from kqa_hf.cli.main import main

BLOCK = {"x_loc": 40, "y_loc": 80, "size": 20, "type": "square", "color": "#0099ff"}
SCENE = [[BLOCK, BLOCK | {"y_loc": 59}], [BLOCK], [BLOCK]]
SENTENCE = "There is a tower with exactly 2 blue blocks."


@pytest.mark.parametrize(
    "content",
    [json.dumps(SCENE).encode(), json.dumps({"structured_rep": SCENE}, indent=1).encode("utf-16")],
    ids=["boxes", "a whole line in UTF-16"],
)
def test_it_prints_the_program_and_its_truth(tmp_path, capsys, content):
    (tmp_path / "scene.json").write_bytes(content)
    assert main(["parse", SENTENCE, "--scene", str(tmp_path / "scene.json")]) == 0
    program, value, score = capsys.readouterr().out.splitlines()
    assert program.endswith("(there_are (exactly 2) (blue x))))")
    assert value.split() == ["value:", "true"]
    assert float(score.split()[1]) > 0.9


def test_json_is_one_object(capsys):
    assert main(["parse", SENTENCE, "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["denotation"] is None and "blue" in result["program"]


def test_a_guess_is_flagged_with_the_words_that_were_read(capsys):
    assert main(["parse", "There is a green \x1b tower"]) == 0
    assert "only a guess; the parser read: there is a [UNK] [UNK] tower" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot read the scene"),
        (b"[[", "is not one JSON value"),
        (b"[" * 100_000, "is not one JSON value"),
        (b"\xff\xfe\xfd", "is not one JSON value"),
        (b" " * 1_000_001, "over the limit"),
        (b"null", "a scene must be a list of 3 boxes"),
        (b"[[], [{}], []]", "box 2, item 1"),
    ],
    ids=["missing", "cut", "deep", "binary", "huge", "null", "item"],
)
def test_a_bad_scene_exits_2_with_one_line(tmp_path, capsys, content, message):
    if content is not None:
        (tmp_path / "scene.json").write_bytes(content)
    assert main(["parse", SENTENCE, "--scene", str(tmp_path / "scene.json")]) == 2
    output = capsys.readouterr()
    assert message in output.err and output.err.count("\n") == 1 and not output.out
