import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf import InputError, load_dataset
from kqa_hf.loaders.html_answers import Page
from kqa_hf.loaders.korquad2 import SOURCES
from kqa_hf.loaders.schema import Skipped

TRAIN = "KorQuAD_2.1_train_00.zip"
PAGE = """<html><body><p>가온항은 항구다.</p>
<table><caption>여객선</caption><tbody>
<tr><th>선사</th><th>배</th><th>항로</th></tr>
<tr><td rowspan="2">한빛</td><td>갈매기호</td><td>가온 &amp; 솔섬<br/>
  <a>가온</a> 직항</td></tr>
<tr><td colspan="2">운항 중단</td></tr>
<tr><td>누리</td><td>갈매기호</td><td>요금표<table>
  <tr><th>구분</th><th>요금</th></tr><tr><td>어른</td><td>9,000원</td></tr></table></td></tr>
</tbody></table><p>끝.</p></body></html>"""


def locate(text, after="", html=PAGE):
    start = html.index(text, html.index(after))
    return Page(html).locate(start, start + len(text))


def answer_of(found):
    return found.answers, found.coordinates, found.answer_start


def test_spans_are_expanded_and_listed_once():
    found = locate("운항 중단")
    assert found.header == ["선사", "배", "항로"]
    assert found.rows[:2] == [
        ["한빛", "갈매기호", "가온 & 솔섬 가온 직항"],
        ["한빛", "운항 중단", "운항 중단"],
    ]
    assert answer_of(found) == (["운항 중단"], [[1, 1]], 0)
    assert answer_of(locate("한빛")) == (["한빛"], [[0, 0]], 0)


def test_the_offset_chooses_among_equal_cells_and_equal_words():
    assert locate("갈매기호").coordinates == [[0, 1]]
    assert locate("갈매기호", after="누리").coordinates == [[2, 1]]
    assert answer_of(locate("<a>가온</a>")) == (["가온"], [[0, 2]], 8)


def test_an_answer_with_its_tags_or_in_the_header():
    assert answer_of(locate("<td>누리</td>")) == (["누리"], [[2, 0]], 0)
    assert answer_of(locate("항로")) == (["항로"], [[-1, 2]], 0)


def test_an_answer_across_cells_is_those_cells():
    found = locate("리</td><td>갈매기")
    assert answer_of(found) == (["리", "갈매기"], [[2, 0], [2, 1]], 1)


def test_a_whole_table_is_all_its_cells_without_the_caption():
    found = Page(PAGE).locate(PAGE.index("<table>"), PAGE.index("<p>끝"))
    assert found.answers[:4] == ["선사", "배", "항로", "한빛"]
    assert len(found.answers) == len(found.coordinates) == 10


def test_a_nested_answer_takes_the_innermost_table_that_has_rows():
    found = locate("9,000원")
    assert (found.header, found.rows) == (["구분", "요금"], [["어른", "9,000원"]])
    assert found.coordinates == [[0, 1]]
    assert locate("요금표").coordinates == [[2, 2]]
    html = "<table><tr><th>배</th><tr><td><table><tr><td>큰<td>고래호</table></table>"
    assert answer_of(locate("고래호", html=html)) == (["고래호"], [[0, 0]], 2)


def test_private_characters_of_the_page_are_not_taken_for_marks():
    html = "<table><tr><th>말</th><tr><td>\ue000\U000f0000<tr><td>나라</table>"
    assert answer_of(locate("나라", html=html)) == (["나라"], [[1, 0]], 0)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("항구", "answer outside the tables"),
        (PAGE[PAGE.index("9,000") :], "answer reaches outside its table"),
        ("여객선", "answer in a table but not in its cells"),
        ("<br/>", "blank answer"),
    ],
)
def test_an_answer_that_no_cells_hold_has_a_reason(text, reason):
    assert locate(text) == Skipped(reason)


CELL = st.tuples(st.text("가나 ", max_size=6), st.integers(1, 3))


@given(st.lists(st.lists(CELL, min_size=1, max_size=3), min_size=2, max_size=4), st.data())
def test_any_span_of_any_cell_is_found_where_it_was_put(rows, data):
    row = data.draw(st.integers(0, len(rows) - 1))
    index = data.draw(st.integers(0, len(rows[row]) - 1))
    before, width = rows[row][index]
    rows[row][index] = (f"{before}답{before}", width)
    html = "".join(
        "<tr>" + "".join(f'<td colspan="{span}">{text}</td>' for text, span in cells) + "</tr>"
        for cells in rows
    )
    found = locate("답", html=f"<table>{html}</table>")
    column = sum(span for _, span in rows[row][:index])
    assert found.coordinates == [[row - 1, column]]
    assert found.answer_start == [found.header, *found.rows][row][column].index("답")


def write_archive(path):
    answers = [("누리", PAGE.index("누리")), ("항구", PAGE.index("항구")), ("누리", 3)]
    pairs = [
        {"id": str(index), "question": "어디?", "answer": {"text": text, "answer_start": start}}
        for index, (text, start) in enumerate(answers)
    ]
    content = json.dumps({"data": [{"title": "가온_항", "context": PAGE, "qas": pairs}]})
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("korquad2.1_train_00.json", content)
        archive.writestr("__MACOSX/._korquad2.1_train_00.json", b"\x00\x05")
    return path


def test_archives_become_splits_with_the_skipped_counted(tmp_path, caplog):
    for name in TRAIN, "KorQuAD_2.1_train_07.zip", "KorQuAD_2.1_dev_01.zip":
        write_archive(tmp_path / name)
    data = load_dataset("korquad2_tables", tmp_path)
    assert data.num_rows == {"train": 2, "validation": 1}
    row = data["validation"][0]
    assert (row["id"], row["title"], row["question"]) == ("0", "가온 항", "어디?")
    assert (row["answers"], row["coordinates"], row["answer_start"]) == (["누리"], [[2, 0]], 0)
    assert data["train"].info.description.endswith(
        "kept 2, skipped 4 (answer outside the tables: 2; answer is not at its offset: 2)"
    )
    assert "korquad2_tables train: found 2 of 13 archives" in caplog.messages


@pytest.mark.parametrize(
    "damage",
    [lambda whole: whole[:-40], lambda whole: whole.replace(b"rowspan", b"rowspun")],
    ids=["cut", "changed"],
)
def test_a_damaged_archive_is_named(tmp_path, damage):
    path = write_archive(tmp_path / TRAIN)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=f"{TRAIN} is cut, corrupt"):
        load_dataset("korquad2_tables", tmp_path)


def test_an_archive_of_something_else_is_named(tmp_path):
    with zipfile.ZipFile(tmp_path / TRAIN, "w") as archive:
        archive.writestr("notes.txt", "")
    with pytest.raises(InputError, match="holds no JSON file"):
        load_dataset("korquad2_tables", tmp_path)


def test_the_addresses_and_checksums_are_the_official_ones(data_folder):
    lines = (data_folder / "korquad2/checksums.tsv").read_text().splitlines()[1:]
    official = {url: sha256 for url, _, sha256 in map(str.split, lines)}
    assert {source.url: source.sha256 for source in SOURCES.values()} == official


def test_real_offsets_point_at_their_answers(data_folder):
    for split in load_dataset("korquad2_tables", data_folder).values():
        assert "answer outside the tables" in split.info.description
        assert "not at its offset" not in split.info.description
