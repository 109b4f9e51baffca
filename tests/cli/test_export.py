import json
import re
import runpy
from pathlib import Path

import onnxruntime
import pytest
import torch
from transformers import AutoProcessor

import kqa_hf
from kqa_hf.cli.main import main
from kqa_hf.models.tapas_prompt.decoding import read
from kqa_hf.tables import Table, as_tables

pytest.importorskip("onnxscript", reason="needs the onnx extra")

ROOT = Path(__file__).parents[2]
VALIDATION = ROOT / "tests" / "data" / "validation"


def export(folder, *options):
    assert main(["export", str(folder), *options]) == 0
    session = onnxruntime.InferenceSession(folder / "model.onnx")
    return session, AutoProcessor.from_pretrained(folder)


def both_readings(session, model, processor, windows):
    inputs = processor.pad(windows)
    names = [output.name for output in session.get_outputs()]
    arrays = session.run(names, {name: tensor.numpy() for name, tensor in inputs.items()})
    with torch.no_grad():
        tensors = model(**inputs)
    for scores in (dict(zip(names, arrays, strict=True)), {n: tensors[n].numpy() for n in names}):
        yield [
            read([(window, {name: array[index] for name, array in scores.items()})])[0]
            for index, window in enumerate(windows)
        ]


def assert_same(exported, original):
    assert [(r.text, r.evidence) for r in exported] == [(r.text, r.evidence) for r in original]
    assert [r.score for r in exported] == pytest.approx([r.score for r in original], abs=1e-4)


@pytest.fixture(scope="module")
def exported(tmp_path_factory):
    folder = tmp_path_factory.mktemp("onnx") / "exported"
    return folder, *export(folder)


def test_the_manuals_examples_run(exported, monkeypatch):
    monkeypatch.chdir(exported[0].parent)
    page = (ROOT / "docs" / "performance.md").read_text("utf-8")
    blocks = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    Path("examples.py").write_text("\n".join(blocks), "utf-8")
    assert {"result", "cell_logits"} <= runpy.run_path("examples.py").keys()


def test_the_exported_reader_answers_as_pytorch_does(ask, exported):
    folder, session, processor = exported
    lines = (VALIDATION / "questions.jsonl").read_text("utf-8").splitlines()[::6]
    cases = [
        (as_tables(VALIDATION / "files" / case["file"])[0], case["question"])
        for case in map(json.loads, lines)
    ]
    one_cell = Table(["a"], [["b"]]), "no link"
    wide = Table(range(70), [range(70)] * 2), "64"
    windows = [processor.windows(*case)[0] for case in [one_cell, wide, *cases]]
    for batch in [*([window] for window in windows), windows[2::5]]:
        assert_same(*both_readings(session, ask.model, processor, batch))
    assert str(Path(kqa_hf.__file__).parent).encode() not in (folder / "model.onnx").read_bytes()


def test_the_papers_configuration_exports_too(tiny_encoders, climate, tmp_path):
    model, processor = kqa_hf.new_table_model(tiny_encoders["xlm-roberta"], "paper")
    for part in (model, processor):
        part.save_pretrained(tmp_path / "model")
    session, processor = export(tmp_path / "onnx", "--model", str(tmp_path / "model"))
    windows = processor.windows(as_tables(climate)[0], "인천의 최저기온은?")
    assert_same(*both_readings(session, model.eval(), processor, windows))


def test_a_folder_in_use_is_left_alone(tmp_path, capsys):
    (tmp_path / "config.json").write_text("mine")
    assert main(["export", str(tmp_path)]) == 2
    assert "is not empty" in capsys.readouterr().err
    assert (tmp_path / "config.json").read_text() == "mine"
