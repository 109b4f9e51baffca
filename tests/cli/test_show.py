import json

import pytest
from rich.cells import cell_len

from kqa_hf.cli.main import main
from kqa_hf.cli.terminal import print_rows, printable

REPORT = """지점별 매출 (단위: 천원)

지점,개점일,매출
강남,2019-03-02,120
서면,2021-07-15,휴업
둔산,2022-01-10,70
합계,,190
※ 잠정치
"""


@pytest.fixture
def show(tmp_path, capsys):
    def show(text, *options):
        (tmp_path / "a.csv").write_text(text, encoding="utf-8")
        status = main(["show", str(tmp_path / "a.csv"), *options])
        return status, *capsys.readouterr()

    return show


def test_show_says_how_a_file_was_read(show):
    status, output, _ = show(REPORT)
    lines = [" ".join(line.split()) for line in output.splitlines()]
    assert status == 0
    assert lines[:8] == [
        "a.csv",
        "title: 지점별 매출",
        "unit: 천원",
        "header: row 3",
        "rows: 4, in rows 4 to 7",
        "totals: row 7",
        "note: ※ 잠정치",
        "unread: 매출: no number in row 5",
    ]
    assert "type text date number (천원)" in lines


def test_json_and_header_row(show):
    table = json.loads(show(REPORT, "--json")[1])
    assert (table["header"], table["total_rows"]) == (["지점", "개점일", "매출"], [3])
    assert [column["kind"] for column in table["columns"]] == ["text", "date", "number"]
    assert json.loads(show(REPORT, "--json", "--header-row", "4")[1])["header"][0] == "강남"


def test_bad_input_is_one_line(show):
    status, output, errors = show(REPORT, "--sheet", "재고")
    assert (status, output, errors.count("\n")) == (2, "", 1)
    assert "no sheet or table '재고'" in errors


@pytest.mark.parametrize("options", [[], ["--json"]])
def test_markup_and_control_codes_stay_text(show, options):
    output = show("[b]title\x1b[2J\n\nname,n\n[red]x[/] :smile: \x1b[31m\x9b\u202e,1\n", *options)[
        1
    ]
    assert "[red]x[/] :smile:" in output
    assert not {"\x1b", "\x9b", "\u202e"} & set(output)
    assert printable("a\nb\x07") == "a b\\x07"


def test_rows_are_aligned_for_hangul_and_nothing_is_cut(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "60")
    print_rows(["이름", "n"], [["한가람솔", "1"], ["Al", "2"]], marked={(1, 1)})
    header, _, first, second = capsys.readouterr().out.splitlines()
    starts = [line.index(text) for line, text in [(header, "n"), (first, "1"), (second, "[2]")]]
    assert (
        len(
            {
                cell_len(line[:start])
                for line, start in zip([header, first, second], starts, strict=True)
            }
        )
        == 1
    )
    cells = [f"{number:,}" for number in range(1_000_000, 1_000_030)]
    print_rows(["열"] * len(cells), [cells])
    assert set(cells) <= set(capsys.readouterr().out.split())
