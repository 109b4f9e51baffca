"""A tiny model of each kind with its data, for the tests here and the processes they start."""

import os
import random
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pytest
import torch
from transformers import AutoModel, AutoProcessor, Trainer, TrainingArguments, set_seed

import kqa_hf
from kqa_hf.languages.nlvr.examples import phrasebook

HERE = Path(__file__).parent
FORMAT_1 = HERE / "format_1"
TABLE = [["도시", "인구"], ["서울", "938만 명"], ["인천", "300만 명"], ["부산", "329만 명"]]


class Case(NamedTuple):
    task: str
    bundled: str
    build: Callable
    examples: list
    request: dict
    answer_key: str
    metrics: Callable  # from a prepared split to `compute_metrics`
    setting: str  # a whole number in the config


def saved(name):
    folder = FORMAT_1 / name
    return AutoModel.from_pretrained(folder), AutoProcessor.from_pretrained(folder)


def _new_story_model():
    set_seed(0)
    return kqa_hf.new_story_model(_STORIES, hidden_size=8, steps=2, name_dropout=0.0)


_QUESTIONS = [
    {"question": question, "header": TABLE[0], "rows": rows, "answers": [answer]}
    for rows in (TABLE[1:], TABLE[2:0:-1])
    for city, people in TABLE[1:3]
    for question, answer in [(f"{city}의 인구는?", people), (f"인구가 {people}인 도시는?", city)]
]
_SENTENCES = [
    {"sentence": sentence, "program": program}
    for rng in [random.Random(0)]
    for sentence, program in (phrasebook().sample("SENTENCE", rng) for _ in range(8))
]
_STORIES = [
    {
        "story": ["Sandra took the milk."] * extra + [f"{name} went to the {place}."],
        "question": f"Where is {name}?",
        "answer": place,
        "supporting": [extra],
    }
    for name in ("Mary", "John")
    for place in ("garden", "office")
    for extra in (0, 2)
]

CASES = {
    "table": Case(
        "table-question-answering",
        "table",
        lambda: saved("table"),
        _QUESTIONS,
        {"table": TABLE, "query": "인천의 인구는?"},
        "answer",
        kqa_hf.table_metrics,
        "selector_size",
    ),
    "parser": Case(
        "semantic-parsing",
        "nlvr",
        lambda: saved("parser"),
        _SENTENCES,
        {"sentence": "There is a blue block on the top."},
        "program",
        lambda _: lambda output: {"log_likelihood": output.predictions[1].mean()},
        "decoder_size",
    ),
    "story": Case(
        "story-question-answering",
        "babi",
        _new_story_model,
        _STORIES,
        {
            "story": "Mary went to the garden. John went to the office.",
            "question": "Where is Mary?",
        },
        "answer",
        lambda _: kqa_hf.story_metrics,
        "steps",
    ),
}


def new_trainer(case, folder, dropout=False, trainer_class=Trainer, change=None, **settings):
    """Plain gradient descent, so that a gradient of the wrong size shows in the weights."""
    model, processor = case.build()
    for module in model.modules():
        if isinstance(module, torch.nn.Dropout) and not dropout:
            module.p = 0.0
    defaults = {
        "optim": "sgd",
        "learning_rate": 0.02,
        "max_grad_norm": 0,
        "max_steps": 4,
        "per_device_train_batch_size": 4,
        "per_device_eval_batch_size": 3,
        "save_strategy": "no",
        "use_cpu": True,
        "disable_tqdm": True,
        "report_to": "none",
    }
    data = processor.prepare(case.examples)
    return trainer_class(
        change(model) if change else model,
        TrainingArguments(str(folder), **defaults | settings),
        processor.collate,
        data,
        data,
        processor,
        compute_metrics=case.metrics(data),
    )


def weights(model):
    return torch.cat([tensor.detach().flatten() for tensor in model.parameters()])


def nearly(value):
    """Equal to the same answer with its scores off by rounding."""
    if isinstance(value, dict):
        return {key: nearly(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(nearly, value))
    return pytest.approx(value, rel=1e-5) if isinstance(value, float) else value


def run_python(*arguments, env=None, cwd=None, status=0):
    """Run Python with these modules importable, and return its last line of output."""
    ours = {"PYTHONPATH": str(HERE), "OMP_NUM_THREADS": "1", "GLOO_SOCKET_IFNAME": "lo"}
    done = subprocess.run(
        [sys.executable, *map(str, arguments)],
        env=os.environ | ours | {"HF_HUB_OFFLINE": "1"} | (env or {}),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == status, done.stderr[-4000:]
    return done.stdout.strip().rpartition("\n")[2]
