import json
import subprocess
import sys
from pathlib import Path

import pytest
from rich.cells import cell_len

from kqa_hf.cli.main import main

EXAMPLE = str(Path(__file__).parents[2] / "docs" / "examples" / "libraries.csv")


def test_the_readme_command_shows_the_answer_in_its_row(capsys):
    assert main(["ask", EXAMPLE, "솔바람도서관은 언제 문을 열었어?"]) == 0
    answer, header, _, row, source = capsys.readouterr().out.splitlines()
    assert answer.startswith("2016-05-20  (score ")
    assert "솔바람도서관" in row
    assert cell_len(header.split("개관일")[0]) == cell_len(row.split("[2016-05-20]")[0])
    assert source.endswith("libraries.csv, row 4, column 3")


def test_a_computed_answer_is_explained_above_its_rows(capsys):
    assert main(["ask", EXAMPLE, "좌석 수의 합계는?"]) == 0
    _, explanation, *rows, source = capsys.readouterr().out.splitlines()
    assert explanation == "the sum of 좌석 수 in all rows (5 of 5 rows)"
    assert sum("[" in row for row in rows) == 5
    assert source == "libraries.csv"


def test_json_has_a_line_for_every_question_answered_or_not(capsys):
    questions = ["좌석이 가장 많은 도서관은?", "달맞이도서관의 좌석 수는?"]
    assert main(["ask", EXAMPLE, *questions, "--json"]) == 0
    most, missing = map(json.loads, capsys.readouterr().out.splitlines())
    assert (most["question"], most["answer"]) == (questions[0], "한울중앙도서관")
    assert missing["answer"] is None
    assert missing["reason"]


def test_a_korean_question_survives_an_ascii_locale(capsys):
    question = "솔바람도서관의 좌석 수는?".encode().decode("ascii", "surrogateescape")
    assert main(["ask", EXAMPLE, question, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["answer"] == "310"


def test_markup_and_control_codes_stay_text(tmp_path, capsys):
    path = tmp_path / "notes.csv"
    path.write_text("이름,메모\n김하늘,[red]급함\x1b[2J[/red]\n이바다,없음\n", "utf-8")
    assert main(["ask", str(path), "김하늘의 메모는?"]) == 0
    shown = capsys.readouterr().out
    assert "[red]급함" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    ("content", "more", "cause"),
    [
        (None, ["왜"], "No such file"),
        (b"", ["왜"], "empty"),
        (b"\x7fELF\x02\x01\x00\x00" + bytes(range(256)) * 8, ["왜"], "binary"),
        (b"a,b\n1,2\n", [""], "question is empty"),
        (b"a,b\n1,2\n", ["왜", "--model", "/no/such/model"], "cannot load the model"),
    ],
)
def test_bad_input_exits_2_with_one_line(tmp_path, capsys, content, more, cause):
    path = tmp_path / "table.csv"
    if content is not None:
        path.write_bytes(content)
    assert main(["ask", str(path), *more]) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert cause in err


def test_help_and_reading_import_neither_torch_nor_transformers():
    script = (
        "import sys, kqa_hf.cli.main, kqa_hf.cli.ask, kqa_hf.tables.ordering;"
        "print(sorted({'torch', 'transformers'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
