import json
from pathlib import Path

import pytest
from datasets import Dataset

from kqa_hf import InputError, Table, new_table_model
from kqa_hf.training.studies.prompts import (
    TABLE_2,
    WITH_MORPHEMES,
    Study,
    Variant,
    results_table,
    run_study,
)


def example(number, table=None):
    rows = [[f"가{table or number}", "9.1"]]
    return {"question": "기온은?", "header": ["도시", "기온"], "rows": rows, "answers": ["9.1"]}


def test_the_study_pretrains_runs_the_papers_seven_and_resumes(tiny_encoders, tmp_path):
    for split in ("train", "validation"):
        lines = (json.dumps(example(number)) for number in range(4))
        (tmp_path / f"{split}.jsonl").write_text("\n".join(lines))
    data, output = str(tmp_path), tmp_path / "study"
    encoder = str(tiny_encoders["bert"])
    study = Study(data, str(output), pretrain_on=data, encoder=encoder, epochs=1)
    table = run_study(study, TABLE_2)
    assert table.count("\n| ") == 1 + 7

    def setting(path, key):
        return json.loads(Path(path).read_text("utf-8"))[key]

    runs = {
        (setting(run / "config.json", "head"), setting(run / "processor_config.json", "template"))
        for run in output.glob("[1-4]-*/")
    }
    assert len(runs) == 7
    assert setting(output / "pretrained/config.json", "architectures") == ["TapasPromptForMaskedLM"]
    times = [path.stat().st_mtime_ns for path in output.glob("*/model.safetensors")]
    assert run_study(study, TABLE_2) == table
    assert times == [path.stat().st_mtime_ns for path in output.glob("*/model.safetensors")]
    with pytest.raises(InputError, match="other than this study"):
        run_study(Study(data, str(output), encoder=encoder), TABLE_2)


def test_intervals_are_paired_and_draw_whole_tables():
    examples = Dataset.from_list([example(n, table="ab"[n // 50]) for n in range(100)])
    half = ["9.1"] * 50 + ["x"] * 50
    table = results_table({Variant(1, "base"): half, Variant(2, "base"): half}, examples)
    assert "| 2 | base | 50.0 | 50.0 (0.0 to 100.0) | +0.0 (+0.0 to +0.0) |" in table


def test_morphemes_start_words_and_an_answer_keeps_its_text(tiny_encoders, tmp_path):
    pytest.importorskip("kiwipiepy")
    _, processor = new_table_model(tiny_encoders["bert"], "paper", **WITH_MORPHEMES._asdict())
    processor.save_pretrained(tmp_path)
    cell = "서울에서  살았던 😀 사람"
    table = Table(["비고"], [[cell]])
    window = type(processor).from_pretrained(tmp_path).windows(table, "인천의 기온은?")[0]
    tokens = processor.tokenizer.convert_ids_to_tokens(window.inputs["input_ids"])
    assert tokens[1:7] == ["인", "##천", "의", "기", "##온", "은"]
    pieces = [table.rows[0][0][a:b] for a, b in window.offsets[window.inputs["token_cells"] == 1]]
    assert pieces == list(cell.replace(" ", ""))
