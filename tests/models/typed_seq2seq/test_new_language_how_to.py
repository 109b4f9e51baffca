import re
import runpy
from pathlib import Path

import pytest

import kqa_hf

PAGE = Path(__file__).parents[3] / "docs" / "new-language.md"


def test_the_how_to_trains_a_working_parser_in_under_40_lines(tmp_path, monkeypatch):
    code = re.search(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.DOTALL)[1]
    assert len(code.splitlines()) < 40
    monkeypatch.chdir(tmp_path)
    Path("how_to.py").write_text(code)
    names = runpy.run_path("how_to.py")

    names["parse"].save_pretrained("saved")
    parse = kqa_hf.pipeline("semantic-parsing", "saved", language=names["lists"])
    result = parse("Add up the numbers over 250", scene=[100, 300, 500])
    assert result["denotation"] == 800
    assert result["score"] > 0.5
    assert result["program"] in PAGE.read_text("utf-8")
    assert parse("how many are the numbers below 7", scene=[1, 2, 9])["denotation"] == 2
    assert parse("Who wrote this song?", scene=[1])["score"] < 0.2

    without_code = kqa_hf.pipeline("semantic-parsing", "saved")
    assert without_code("count numbers")["program"] == "(count numbers)"
    with pytest.raises(kqa_hf.InputError, match="pass its definition as language="):
        without_code("count numbers", scene=[1])
