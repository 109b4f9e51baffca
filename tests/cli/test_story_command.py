import json

import pytest

from kqa_hf.cli.main import main

STORY = "Mary went to the garden.\r\nMary took the apple\x1b.\r\nJohn went to the office"


@pytest.fixture
def story(tmp_path):
    (path := tmp_path / "story.txt").write_bytes(STORY.encode("utf-16"))
    return str(path)


def test_the_answer_and_its_sentences_are_printed(story, capsys):
    assert main(["story", story, "Where is the apple?"]) == 0
    first, *rest = capsys.readouterr().out.splitlines()
    assert first.startswith("garden  (score ")
    assert rest == [
        "  sentence 1: Mary went to the garden.",
        r"  sentence 2: Mary took the apple\x1b.",
    ]


def test_a_doubt_is_printed_after_the_sentences(tmp_path, capsys):
    (path := tmp_path / "story.txt").write_text("Mary went to the inn. Mary sailed past the pond.")
    assert main(["story", str(path), "Where is Mary?", "--min-score", "0"]) == 0
    assert capsys.readouterr().out.splitlines()[-1] == (
        "  in doubt: the wording is new to the model in 'Mary sailed past the pond.'"
    )


def test_json_has_a_line_for_every_question(story, capsys):
    assert main(["story", story, "Where is Bill?", "Where is John?", "--json"]) == 0
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["answer"] for line in lines] == [None, "office"]


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "cannot read"), (b"", "is empty"), (b"\0\1\2\xff" * 99, "binary")]
)
def test_a_bad_file_exits_2_with_one_line(tmp_path, capsys, content, cause):
    path = tmp_path / "story.txt"
    if content is not None:
        path.write_bytes(content)
    assert main(["story", str(path), "Where is Mary?"]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert cause in line
