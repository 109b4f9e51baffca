import json
import runpy
import sys
from pathlib import Path

import openpyxl
import pytest
from datasets import Dataset
from transformers import AutoConfig, AutoModel

import kqa_hf
from kqa_hf import InputError
from kqa_hf.cli.main import main
from kqa_hf.training.holding_out import hold_out

ROOT = Path(__file__).parents[2]


@pytest.fixture
def folder(tmp_path):
    book = openpyxl.Workbook()
    book.active.title = "기후"
    for row in (["도시", "최저기온"], ["서울", 8.9], ["인천", 9.1]):
        book.active.append(row)
    prices = book.create_sheet("가격")
    for row in (["품목", "단가"], ["사과", 1200], ["배", 3000]):
        prices.append(row)
    book.save(tmp_path / "자료.xlsx")
    return tmp_path


def load(folder, text, encoding="utf-8"):
    (folder / "questions.csv").write_text(text, encoding)
    return kqa_hf.load_dataset(folder / "questions.csv")["train"]


def test_a_korean_sheet_finds_each_questions_table(folder):
    lines = ["질문,정답,파일,시트", "사과의 단가는?,1200,자료.xlsx,", "인천은?,9.1,자료.xlsx,기후"]
    data = load(folder, "\n".join(lines), "cp949")
    assert [(row["id"], row["header"][0], row["answers"]) for row in data] == [
        ("questions-2", "품목", ["1200"]),
        ("questions-3", "도시", ["9.1"]),
    ]


@pytest.mark.parametrize("answers", [["007"], ["합계", "총계", "1.50"], ["서울", "2020", "2021"]])
def test_every_row_of_a_sheet_is_kept_as_written(folder, answers):
    rows = [f"자료.xlsx,※ 질문 {number}?,{answer}" for number, answer in enumerate(answers)]
    data = load(folder, "\n".join(["File,Question,Answer", *rows]))
    assert [row["answers"][0] for row in data] == answers


@pytest.mark.parametrize("blank", [0, 1, 2])
def test_a_row_with_no_answer_is_counted(folder, blank):
    rows = [f"자료.xlsx,질문 {number}?,{'' if number == blank else '배'}" for number in range(3)]
    data = load(folder, "\n".join(["file,question,answer", *rows]))
    assert "kept 2, skipped 1" in data.info.description


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,question\n자료.xlsx,왜?", "no answer column; its header: file, question"),
        ("file,question,answer\n자료.xlsx,배는?,1\nlost.csv,왜?,1", "row 3: .*lost.csv"),
        ("file,question,answer\n자료.xlsx,배는?,1\n,왜?,1", "row 3: the file's name is blank"),
        ("file,question,answer\n자료.xlsx,배는?,1\n자료.xlsx,,1", "row 3: the question must"),
    ],
)
def test_a_bad_sheet_names_its_row(folder, text, cause):
    with pytest.raises(InputError, match=cause):
        load(folder, text)


@pytest.mark.parametrize("tables", [1, 2, 10])
def test_about_a_fifth_is_held_out_and_none_of_it_is_examples(tables):
    rows = [{"question": f"q{n // 2}", "rows": [[f"t{n * tables // 100}"]]} for n in range(100)]
    rest, held_out = hold_out(Dataset.from_list(rows), None, seed=0)
    assert (len(rest), len(held_out)) == (80, 20)
    assert set(rest["question"]).isdisjoint(held_out["question"])
    if tables == 10:
        assert {str(t) for t in rest["rows"]}.isdisjoint(map(str, held_out["rows"]))


@pytest.fixture
def trained_on_plant(tmp_path, monkeypatch):
    def train(logs, epochs):
        plant, output = tmp_path / "plant", tmp_path / "model"
        monkeypatch.setattr(sys, "argv", ["example_sheet", str(plant), "--logs", str(logs)])
        runpy.run_path(str(ROOT / "scripts" / "example_sheet.py"), run_name="__main__")
        options = ["--output", str(output), "--epochs", str(epochs)]
        assert main(["train", str(plant / "questions.csv"), *options]) == 0
        return output, kqa_hf.load_dataset(plant / "questions.csv")["train"]

    return train


def test_kqa_train_learns_a_new_domain_and_leaves_other_words_alone(trained_on_plant, ask, capsys):
    output, _ = trained_on_plant(logs=15, epochs=5)
    figures = json.loads(capsys.readouterr().out)
    assert (figures["examples"], figures["questions"]) == (120, 30)
    assert figures["exact_match"] >= figures["before"]["exact_match"] + 10
    bundled = AutoConfig.from_pretrained(kqa_hf.checkpoint("table")).calibration
    assert AutoConfig.from_pretrained(output).calibration not in (None, bundled)
    assert "license: cc-by-sa-4.0" in (output / "README.md").read_text("utf-8")

    models = map(AutoModel.from_pretrained, (output, kqa_hf.checkpoint("table")))
    new, old = (model.get_input_embeddings().weight for model in models)
    moved = set((new != old).any(1).nonzero().flatten().tolist())
    own, other = map(ask.processor.tokenizer.tokenize, ("잔류염소", "최근 우승 팀"))
    words = set(ask.processor.tokenizer.convert_ids_to_tokens(list(moved)))
    assert words.issuperset(own) and words.isdisjoint(other)


def test_a_sheet_too_short_to_hold_any_out_is_not_declined_afterwards(trained_on_plant):
    output, rows = trained_on_plant(logs=2, epochs=15)
    answers = kqa_hf.pipeline("table-question-answering", output).stream(rows, progress=False)
    rights = [[found["answer"]] == row["answers"] for found, row in zip(answers, rows, strict=True)]
    assert len(rights) == 20 and sum(rights) >= 17


def test_kqa_train_leaves_a_folder_that_it_did_not_make(folder, capsys):
    load(folder, "file,question,answer\n자료.xlsx,배의 단가는?,3000")
    before = sorted(folder.rglob("*"))
    assert main(["train", str(folder / "questions.csv"), "--output", str(folder)]) == 2
    assert "not an empty folder" in capsys.readouterr().err
    assert sorted(folder.rglob("*")) == before
