import json
import unicodedata

import pytest

from kqa_hf import InputError, load_dataset
from kqa_hf.loaders.schema import TABLE_FEATURES

GRID = [["도시", "기온"], ["서울", "8.9"], ["인천", "9.1"]]
TRAIN = "KorWikiTQ_ko_train.json"


def question(answer="9.1", grid=GRID):
    pair = {"qid": "12_3", "question": "인천의 기온은?", "answer": answer}
    return {"T": "기후", "U": "", "QAS": pair, "TBL": grid}


def table(cell, caption="기후_지역별 기온"):
    return {"T": "기후", "Description": "", "Caption": caption, "TBL": [["도시"], [cell]]}


def write(path, *records):
    path.write_text(json.dumps({"data": records}, ensure_ascii=False), encoding="utf-8")


def test_a_question_in_the_shared_schema(tmp_path):
    write(tmp_path / TRAIN, question())
    write(tmp_path / "KorWikiTQ_ko_test.json", question())
    data = load_dataset("korwikitq", tmp_path)
    assert list(data) == ["train", "test"]
    assert data["train"].features == TABLE_FEATURES
    assert data["train"][0] == {
        "id": "12_3",
        "question": "인천의 기온은?",
        "title": "기후",
        "header": GRID[0],
        "rows": GRID[1:],
        "answers": ["9.1"],
        "coordinates": [],
        "answer_start": -1,
        "level": "3",
    }


def test_ragged_rows_are_padded_and_hangul_is_composed(tmp_path):
    grid = [["도시"], [unicodedata.normalize("NFD", "서울"), "8.9"], ["인천"]]
    write(tmp_path / TRAIN, question(grid=grid))
    row = load_dataset("korwikitq", tmp_path)["train"][0]
    assert (row["header"], row["rows"]) == (["도시", ""], [["서울", "8.9"], ["인천", ""]])


def test_what_is_skipped_is_counted(tmp_path, caplog):
    write(tmp_path / TRAIN, question(), question(" "), question(grid=[]), question(grid=GRID[:1]))
    summary = load_dataset("korwikitq", tmp_path)["train"].info.description
    assert summary == (
        "korwikitq train: kept 1, skipped 3 "
        "(table without body rows: 2; blank question or answer: 1)"
    )
    assert summary in caplog.messages


def test_an_edited_file_gives_its_new_rows(tmp_path):
    for answer in "9.1", "8.9":
        write(tmp_path / TRAIN, question(answer))
        data = load_dataset("korwikitq", tmp_path)["train"]
        assert data.map(lambda row: {"first": row["answers"][0]})[0]["first"] == answer


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (json.dumps({"data": [question()] * 2})[:-30].encode(), "is cut, corrupt"),
        (b"", "is cut, corrupt"),
        (b"\x00\xff\x10", "is cut, corrupt"),
        (b"version https://git-lfs.github.com/spec/v1\n", "is cut, corrupt"),
        (b'{"rows": []}', "lacks 'data'"),
        (b'{"data": [{"T": ""}]}', "lacks 'TBL'"),
        (b'{"data": [7]}', "not in the corpus's format"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (tmp_path / TRAIN).write_bytes(content)
    with pytest.raises(InputError, match=f"{TRAIN}.*{cause}"):
        load_dataset("korwikitq", tmp_path)


def test_the_real_sample_loses_no_question_or_answer(data_folder):
    data = load_dataset("korwikitq", data_folder)["validation"]
    path = data_folder / "korwikitq/KorWikiTQ_ko_dev.json"
    assert len(data) == len(json.loads(path.read_bytes())["data"])
    assert set(data["level"]) == set("12345")


def test_pretraining_tables_pass_the_papers_character_filter(tmp_path):
    kept = ["서울 (12.8°C)", "Seoul", "漢城", "ソウルの", "1998년~2015년 · 5%"]
    write(tmp_path / "tables.json", *map(table, [*kept, "Москва", "กรุงเทพ", "🙂"]))
    data = load_dataset("korwikitabular", tmp_path)["train"]
    assert [rows[0][0] for rows in data["rows"]] == kept
    assert "character outside the paper's filter: 3" in data.info.description
    assert (data[0]["question"], data[0]["answers"]) == ("", [])
    assert len(load_dataset("korwikitabular", tmp_path, filter_characters=False)["train"]) == 8
    assert len(load_dataset("korwikitabular", tmp_path, limit=2)["train"]) == 2


def test_a_pretraining_title_names_the_page_once(tmp_path):
    write(tmp_path / "t.json", table("서울"), table("서울", "1월 평균"), table("서울", None))
    titles = load_dataset("korwikitabular", tmp_path / "t.json")["train"]["title"]
    assert list(titles) == ["기후 지역별 기온", "기후 1월 평균", "기후"]


def test_the_pretraining_file_is_not_guessed(tmp_path):
    with pytest.raises(InputError, match="download its JSON file"):
        load_dataset("korwikitabular")
    for name in "a.json", "b.json":
        write(tmp_path / name, table("서울"))
    with pytest.raises(InputError, match="several JSON files"):
        load_dataset("korwikitabular", tmp_path)
