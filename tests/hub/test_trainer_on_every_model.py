import json
import math
import signal
import socket

import pytest
import torch
from model_cases import CASES, TABLE, new_trainer, run_python, weights
from transformers import AutoModel

import kqa_hf

KILLED = """
import os, signal, sys
from model_cases import CASES, new_trainer
from transformers import TrainerCallback

class Kill(TrainerCallback):
    def on_step_end(self, args, state, control, **kwargs):
        if state.global_step == 4:
            os.kill(os.getpid(), signal.SIGKILL)

trainer = new_trainer(CASES[sys.argv[1]], sys.argv[2], **{settings})
trainer.add_callback(Kill())
trainer.train()
"""
TWO_PROCESSES = """
import gc, sys, torch
from model_cases import CASES, new_trainer

for name, case in CASES.items():
    trainer = new_trainer(case, f"{sys.argv[1]}/{name}", per_device_train_batch_size=2)
    assert trainer.args.world_size == 2
    trainer.train()
    trainer.save_metrics("eval", trainer.evaluate())
    trainer.save_model()
torch.distributed.barrier()
del trainer
gc.collect()
torch.distributed.destroy_process_group()
"""


def trained(case, folder, **settings):
    trainer = new_trainer(case, folder, **settings)
    trainer.train()
    return trainer


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def scores(metrics):
    timings = ("_runtime", "_per_second", "_time")
    return {k: v for k, v in metrics.items() if k.startswith("eval_") and not k.endswith(timings)}


@pytest.mark.parametrize("bf16", [False, True])
def test_training_improves_the_loss_and_the_metrics(case, tmp_path, bf16):
    settings = {"optim": "adamw_torch", "learning_rate": 0.03, "max_steps": 30, "bf16": bf16}
    trainer = new_trainer(case, tmp_path, max_grad_norm=1, **settings)
    before = scores(trainer.evaluate())
    trainer.train()
    after = scores(trainer.evaluate())
    assert after.pop("eval_loss") < 0.8 * before["eval_loss"] < math.inf
    assert after
    assert all(value > before[key] for key, value in after.items())
    assert trainer.model.dtype == torch.float32


def test_accumulation_equals_the_larger_batch(case, tmp_path):
    whole = trained(case, tmp_path).model
    halves = {"per_device_train_batch_size": 2, "gradient_accumulation_steps": 2}
    assert (weights(whole) - weights(case.build()[0])).abs().max() > 1e-3
    torch.testing.assert_close(weights(trained(case, tmp_path, **halves).model), weights(whole))


def test_a_killed_run_resumes_to_the_same_weights(name, case, tmp_path):
    settings = {"dropout": True, "optim": "adamw_torch", "max_steps": 6}
    settings |= {"save_strategy": "steps", "save_steps": 3}
    killed = tmp_path / "killed"
    # Rounding differs by thread count, and Adam makes a full step of it where a gradient is zero.
    threads = {"OMP_NUM_THREADS": str(torch.get_num_threads())}
    script = KILLED.format(settings=settings)
    run_python("-c", script, name, killed, env=threads, status=-signal.SIGKILL)
    assert [path.name for path in killed.iterdir()] == ["checkpoint-3"]
    resumed = new_trainer(case, killed, **settings)
    resumed.train(resume_from_checkpoint=True)
    whole = trained(case, tmp_path / "whole", **settings)
    torch.testing.assert_close(weights(resumed.model), weights(whole.model))


@pytest.fixture(scope="module")
def two_processes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    (folder / "train.py").write_text(TWO_PROCESSES)
    launch = ["--nproc-per-node", 2, "--master-addr", "127.0.0.1", "--master-port", free_port()]
    run_python("-m", "torch.distributed.run", *launch, folder / "train.py", folder)
    return folder


def test_two_processes_equal_one(name, case, two_processes, tmp_path):
    one = trained(case, tmp_path)
    two = AutoModel.from_pretrained(two_processes / name)
    torch.testing.assert_close(weights(two), weights(one.model))
    found = scores(json.loads((two_processes / name / "eval_results.json").read_text()))
    expected = scores(one.evaluate())
    # The loss is a mean of batches' means, and the two runs cut their batches differently.
    del found["eval_loss"], expected["eval_loss"]
    assert found == pytest.approx(expected, rel=1e-4)


def test_accelerate_launches_kqa_train_on_two_processes(tmp_path):
    case = CASES["table"]
    kqa_hf.pipeline(case.task, *case.build()).save_pretrained(tmp_path / "start")
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, case.examples)))
    launch = ["--multi_gpu", "--num_processes", 2, "--main_process_port", free_port()]
    launch += ["--main_process_ip", "127.0.0.1", "-m", "kqa_hf"]
    train = ["train", "rows.jsonl", "--model", "start", "--output", "out", "--hold-out", 0.25]
    printed = run_python("-m", "accelerate.commands.launch", *launch, *train, cwd=tmp_path)
    assert json.loads(printed)["model"] == "out"
    assert not (tmp_path / "out" / "in-progress").exists()
    assert not weights(AutoModel.from_pretrained(tmp_path / "out")).equal(weights(case.build()[0]))


def test_lora_trains_only_its_adapter_and_merges_into_a_plain_model(tmp_path):
    from peft import LoraConfig, PeftModel, get_peft_model

    case = CASES["table"]
    lora = LoraConfig(r=2, target_modules=["query", "value"], modules_to_save=["selector"])
    settings = {"optim": "adamw_torch", "max_steps": 10}
    trainer = new_trainer(case, tmp_path, change=lambda m: get_peft_model(m, lora), **settings)
    before = trainer.evaluate()
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < before["eval_loss"]
    assert "eval_exact_match" in before
    trainer.save_model()

    start, processor = case.build()
    inputs = processor(TABLE, "인천의 인구는?")
    merged = PeftModel.from_pretrained(case.build()[0], tmp_path).merge_and_unload()
    kqa_hf.pipeline(case.task, merged).save_pretrained(tmp_path / "merged")
    reloaded = AutoModel.from_pretrained(tmp_path / "merged")
    torch.testing.assert_close(
        reloaded(**inputs).cell_logits, trainer.model.eval()(**inputs).cell_logits
    )
    old = start.encoder.state_dict()
    changed = {key for key, new in reloaded.encoder.state_dict().items() if not new.equal(old[key])}
    assert {key.split(".")[-2] for key in changed} == {"query", "value"}
