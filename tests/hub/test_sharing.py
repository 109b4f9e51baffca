"""The client reads its address when it is imported, so each upload is made in a new process."""

import json
from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from model_cases import CASES, FORMAT_1, nearly, run_python
from safetensors.torch import load

import kqa_hf

ROOT = Path(__file__).parents[2]
PUSH = """
import json, pathlib, kqa_hf, peft, transformers
from huggingface_hub import upload_file
from model_cases import CASES, new_trainer

results = {}
for name, case in CASES.items():
    model, processor = case.build()
    model.push_to_hub(f"me/{name}-model", private=True, tags="mine")
    model.save_pretrained(f"{name}-saved", push_to_hub=True, repo_id=f"me/{name}-saved")
    pipe = kqa_hf.pipeline(case.task, model)
    pipe.push_to_hub(f"me/{name}-pipeline")
    results[name] = {"answer": pipe(case.request)}

    for kind, trainer_class in [("stock", transformers.Trainer), ("trainer", kqa_hf.Trainer)]:
        folder = pathlib.Path(name, kind).resolve()
        repo = f"me/{name}-{kind}"
        trainer = new_trainer(case, folder, trainer_class=trainer_class, hub_model_id=repo)
        trainer.train()
        trainer.evaluate()
        if kind == "trainer":
            (folder / "rows.json").write_text(json.dumps(case.examples))
        trainer.push_to_hub()
    trainer.push_to_hub()
    try:
        trainer.model.push_to_hub(f"me/{name}-model", commit_message="fail")
    except kqa_hf.InputError as error:
        results[name]["failure"] = str(error)

lora = lambda model: peft.get_peft_model(model, peft.LoraConfig(target_modules=["value"]))
trainer = new_trainer(CASES["table"], "lora", False, kqa_hf.Trainer, lora, hub_model_id="me/lora")
trainer.train()
trainer.push_to_hub()

bundled = transformers.AutoModel.from_pretrained(kqa_hf.checkpoint("nlvr"))
bundled.push_to_hub("me/unchanged")
bundled.push_to_hub("me/changed")
upload_file(path_or_fileobj=b"My own words.", path_in_repo="README.md", repo_id="me/parser-saved")
bundled.get_input_embeddings().weight.data += 0.01
bundled.push_to_hub("me/changed")
bundled.push_to_hub("me/parser-saved")
print(json.dumps(results))
"""
LOAD = """
import json, sys, transformers
results = {}
for repo, request in json.loads(sys.argv[1]).items():
    results[repo] = transformers.pipeline(model=repo, trust_remote_code=True)(request)
print(json.dumps(results))
"""
WAYS = ["model", "saved", "pipeline", "stock", "trainer"]


@pytest.fixture(scope="module")
def pushed(hub, tmp_path_factory):
    folder = tmp_path_factory.mktemp("pushing")
    return json.loads(run_python("-c", PUSH, env=hub.environment(folder / "home"), cwd=folder))


def ask_elsewhere(hub, home, requests):
    return json.loads(run_python("-c", LOAD, json.dumps(requests), env=hub.environment(home)))


@pytest.fixture(scope="module")
def answers(hub, pushed, tmp_path_factory):
    requests = {f"me/{name}-{way}": CASES[name].request for name in CASES for way in WAYS}
    requests["me/lora"] = CASES["table"].request
    return ask_elsewhere(hub, tmp_path_factory.mktemp("elsewhere"), requests)


def card(hub, repo):
    return ModelCard(hub.repos[repo]["README.md"].decode())


def test_what_was_pushed_answers_elsewhere(name, case, pushed, answers):
    for way in ("model", "pipeline"):
        assert answers[f"me/{name}-{way}"] == nearly(pushed[name]["answer"])
    assert answers[f"me/{name}-stock"] == nearly(answers[f"me/{name}-trainer"])
    assert case.answer_key in answers[f"me/{name}-saved"]


@pytest.mark.parametrize("way", WAYS)
def test_no_training_row_or_local_path_is_uploaded(name, case, way, hub, pushed, tmp_path_factory):
    question = case.examples[0].get("question") or case.examples[0]["sentence"]
    private = [str(tmp_path_factory.getbasetemp()), str(ROOT), question, json.dumps(question)]
    files = hub.repos[f"me/{name}-{way}"]
    assert "kqa_hf" in card(hub, f"me/{name}-{way}").data.tags
    assert not [path for path in files if path.endswith((".bin", ".pt"))]
    assert not [path for path in files for text in private if text.encode() in files[path]]


def test_the_card_says_how_to_load_the_model(name, case, hub, pushed):
    for way in ("model", "pipeline", "trainer"):
        repo = f"me/{name}-{way}"
        assert f'kqa_hf.pipeline("{case.task}", model="{repo}")' in card(hub, repo).text
    assert card(hub, f"me/{name}-trainer").text.count("learning_rate: 0.02") == 1
    assert "mine" in card(hub, f"me/{name}-model").data.tags
    assert f"me/{name}-model" in hub.private


def test_a_failed_upload_says_why_and_changes_nothing(name, hub, pushed):
    assert pushed[name]["failure"].startswith(f"cannot upload to me/{name}-model")
    assert "quota is used up" in pushed[name]["failure"]
    kept, first = (hub.repos[f"me/{name}-{way}"] for way in ("model", "pipeline"))
    assert kept["model.safetensors"] == first["model.safetensors"]


def test_results_go_only_with_the_weights_that_they_were_measured_on(hub, pushed):
    ours = ModelCard.load(ROOT / "model_cards" / "nlvr.md")
    unchanged, changed = card(hub, "me/unchanged"), card(hub, "me/changed")
    assert (unchanged.text, unchanged.data.eval_results) == (ours.text, ours.data.eval_results)
    assert changed.data.eval_results is None
    assert changed.data.license == ours.data.license
    assert "Daehwan Nam" in changed.text


def test_a_card_written_on_the_hub_is_kept(hub, pushed):
    assert card(hub, "me/parser-saved").text.strip() == "My own words."


def test_lora_is_uploaded_merged(hub, answers):
    merged = load(hub.repos["me/lora"]["model.safetensors"])
    start = load((FORMAT_1 / "table" / "model.safetensors").read_bytes())
    assert merged.keys() == start.keys()
    assert [key.split(".")[-2] for key in start if not merged[key].equal(start[key])] == ["value"]
    assert "answer" in answers["me/lora"]


def test_the_script_publishes_every_bundled_model(hub, tmp_path):
    run_python(ROOT / "scripts" / "publish.py", "our-lab", env=hub.environment(tmp_path / "home"))
    for source in (ROOT / "model_cards").glob("*.md"):
        repo = f"our-lab/kqa-{source.stem.replace('_', '-')}"
        assert hub.repos[repo]["README.md"] == source.read_bytes()
        stored = Path(kqa_hf.checkpoint(source.stem), "model.safetensors").read_bytes()
        assert hub.repos[repo]["model.safetensors"] == stored
    requests = {f"our-lab/kqa-{case.bundled}": case.request for case in CASES.values()}
    found = ask_elsewhere(hub, tmp_path / "elsewhere", requests)
    for case, answer in zip(CASES.values(), found.values(), strict=True):
        assert answer[case.answer_key] == kqa_hf.pipeline(case.task)(case.request)[case.answer_key]
