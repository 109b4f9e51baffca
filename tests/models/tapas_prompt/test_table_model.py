import json
import subprocess
import sys

import pytest
import torch
from transformers import AutoModel, AutoModelForTableQuestionAnswering, AutoProcessor, AutoTokenizer

import kqa_hf
from kqa_hf import InputError, Table, new_table_model
from kqa_hf.models.tapas_prompt.building import CONFIGURATIONS
from kqa_hf.models.tapas_prompt.windows import Role

QUESTION = "인천의 최저기온은?"


def shaken(model):
    """Move every weight off its start, as training would."""
    torch.manual_seed(0)
    for weights in model.parameters():
        weights.data += 0.05 * torch.randn_like(weights)
    return model.eval()


@pytest.mark.parametrize("family", ["bert", "xlm-roberta", "distilbert"])
@pytest.mark.parametrize("head", ["base", "prompt"])
def test_the_heads_are_the_papers_equations(tiny_encoders, climate, family, head):
    model, processor = new_table_model(tiny_encoders[family], "paper", head=head)
    inputs = processor(climate, QUESTION)
    # A new model must read exactly as its encoder does, so the encoder is the reference.
    encoder = AutoModel.from_pretrained(tiny_encoders[family])
    encoder.resize_token_embeddings(len(processor.tokenizer), mean_resizing=False)
    encoder.get_input_embeddings().weight.data[-1] = model.get_input_embeddings().weight[-1]
    segments = {"token_type_ids": inputs["token_type_ids"]} if family == "bert" else {}
    states = encoder(inputs["input_ids"], **segments).last_hidden_state[0]
    tokens = states[inputs["token_roles"][0] == Role.CELL]
    if head == "prompt":
        tokens = tokens * states[inputs["input_ids"][0] == processor.tokenizer.mask_token_id]

    output = model.eval()(**inputs)
    for logits, s in zip(
        (output.start_logits, output.end_logits), model.span_head.weight, strict=True
    ):
        expected = (tokens @ s).softmax(0)
        torch.testing.assert_close(logits[0].softmax(0)[-len(tokens) :], expected)


def test_the_paper_configuration_adds_only_the_papers_weights(tiny_encoders):
    model, processor = new_table_model(tiny_encoders["bert"], "paper")
    added = {name for name, _ in model.named_parameters() if not name.startswith("encoder.")}
    assert added == {"table_embeddings.weight", "span_head.weight"}
    assert processor.template == "[Q] 다음 테이블에서, 정답은 [MASK] 이다."
    assert CONFIGURATIONS["paper"]["encoder"] == "google-bert/bert-base-multilingual-cased"


def test_the_loss_sums_over_the_cells_that_hold_the_answer(tiny_encoders):
    model, processor = new_table_model(tiny_encoders["bert"])
    example = {"question": "어디", "header": ["가", "나"], "answers": ["서울"]}
    prepared = processor.prepare([example | {"rows": [["서울", "x"], ["y", "서울"]]}])
    output = shaken(model)(**processor.collate(list(prepared)))
    cells = output.cell_logits[0].exp()
    torch.testing.assert_close(cells.sum(), torch.tensor(1.0))
    torch.testing.assert_close(output.loss, -(cells[2] + cells[5]).log() - output.kind_logits[0, 0])


@pytest.mark.parametrize("configuration", ["default", "paper"])
def test_scores_do_not_depend_on_the_rest_of_the_batch(tiny_encoders, climate, configuration):
    model, processor = new_table_model(tiny_encoders["bert"], configuration)
    shaken(model)
    small = processor.windows(Table(climate[0], climate[1:]), QUESTION)
    large = processor.windows(
        Table("가나다라마", [range(n, n + 5) for n in range(9)]), "가가 7인 " * 6
    )
    alone, together = model(**processor.pad(small)), model(**processor.pad(large + small))
    for name, expected in alone.items():
        torch.testing.assert_close(
            together[name][-1:, : expected.shape[1]], expected, atol=1e-4, rtol=1e-4
        )


@pytest.mark.parametrize("configuration", ["default", "paper"])
def test_any_number_of_rows_columns_and_ranks(tiny_encoders, configuration):
    model, processor = new_table_model(tiny_encoders["xlm-roberta"], configuration)
    ask = kqa_hf.pipeline("table-question-answering", model, processor, parser=False)
    long, wide = {"값": list(range(400))}, {f"열{n}": [n] for n in range(300)}
    assert all(ask(table, "값은?")["cells"] for table in (long, wide))


def test_outputs_are_equal_after_a_reload_in_a_new_process(tiny_encoders, climate, tmp_path):
    expected = []
    for configuration in CONFIGURATIONS:
        model, processor = new_table_model(tiny_encoders["xlm-roberta"], configuration, template=3)
        shaken(model).save_pretrained(tmp_path / configuration)
        processor.save_pretrained(tmp_path / configuration)
        output = model(**processor(climate, QUESTION))
        expected.append(torch.cat([scores.flatten() for scores in output.values()]))
    script = f"""
import sys, kqa_hf, torch
from transformers import AutoModel, AutoProcessor
torch.use_deterministic_algorithms(True)  # Uninitialised memory becomes NaN.
for folder in sys.argv[1:]:
    inputs = AutoProcessor.from_pretrained(folder)({climate!r}, {QUESTION!r})
    output = AutoModel.from_pretrained(folder)(**inputs)
    print(torch.cat([scores.flatten() for scores in output.values()]).tolist())
"""
    folders = [tmp_path / name for name in CONFIGURATIONS]
    run = subprocess.run([sys.executable, "-c", script, *folders], capture_output=True, check=True)
    for line, scores in zip(run.stdout.splitlines(), expected, strict=True):
        torch.testing.assert_close(torch.tensor(json.loads(line)), scores)
    saved = "".join(path.read_text("utf-8") for path in tmp_path.glob("*/*config.json"))
    assert str(tiny_encoders["xlm-roberta"]) not in saved


def test_the_bundled_model_is_small_and_loads_ready_to_train():
    from pathlib import Path

    folder = kqa_hf.checkpoint("table")
    model = AutoModelForTableQuestionAnswering.from_pretrained(folder)
    assert isinstance(model, kqa_hf.TapasPromptForQA)
    assert isinstance(AutoProcessor.from_pretrained(folder), kqa_hf.TapasPromptProcessor)
    assert {(w.dtype, w.requires_grad) for w in model.parameters()} == {(torch.float32, True)}
    assert model.config.head == "prompt"
    assert sum(path.stat().st_size for path in Path(folder).iterdir()) <= 44_000_000


def test_the_bundled_vocabulary_tells_every_syllable_and_hanja_apart():
    tokenizer = AutoTokenizer.from_pretrained(kqa_hf.checkpoint("table"))
    letters = [*map(chr, range(ord("가"), ord("힣") + 1)), *map(chr, range(0x4E00, 0x9FA6))]
    encoded = tokenizer(letters, add_special_tokens=False)["input_ids"]
    assert not any(tokenizer.unk_token_id in ids for ids in encoded)
    assert len(set(map(tuple, encoded))) == len(letters)


def test_a_newer_format_is_refused():
    with pytest.raises(InputError, match="upgrade"):
        kqa_hf.TapasPromptConfig(format_version=99)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"configuration": "best"}, "unknown configuration"),
        ({"templat": 2}, "templat"),
        ({"head": "both"}, "head must be"),
        ({"layers": 3}, "1 to 2"),
    ],
)
def test_bad_settings_are_named(tiny_encoders, settings, cause):
    with pytest.raises(InputError, match=cause):
        new_table_model(tiny_encoders["bert"], **settings)


def test_inference_gives_the_scores_of_the_plain_kernels(ask, climate):
    inputs = ask.processor(climate, QUESTION)
    plain = ask.model(**inputs)
    with torch.inference_mode():
        torch.testing.assert_close(dict(ask.model(**inputs)), dict(plain), atol=1e-4, rtol=1e-4)
