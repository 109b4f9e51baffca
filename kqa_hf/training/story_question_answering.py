"""`kqa train` and `kqa evaluate` for the story model."""

from collections.abc import Iterable
from typing import Any

from datasets import Dataset
from transformers import Trainer, set_seed

from kqa_hf.bundled import checkpoint
from kqa_hf.loaders import babi, own_path
from kqa_hf.loaders.records import read_records
from kqa_hf.metrics.babi import errors_by_task, evidence_f1
from kqa_hf.models.hier_gcn import HierKnowledgeGCN, extend_story_model, new_story_model
from kqa_hf.models.loading import load_together
from kqa_hf.pipelines import pipeline
from kqa_hf.stories.examples import Example, check_example
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.splits import Splits, rows_of, score_trained
from kqa_hf.training.story_recipes import WithRehearsal, story_trainer

TASK = "story-question-answering"

_DECLINED = "no answer"


def load(dataset: str, data_dir: str | None) -> Splits:
    """The corpus, which may be narrowed as in "babi:hn,1k,3", or a user's files."""
    if _is_babi(dataset):
        return babi.load(data_dir, **_babi_options(dataset))
    path = own_path(dataset, data_dir)
    if path.suffix.lower() == ".jsonl":
        return {"train": read_records(path, check_example)}
    return babi.load(files=path)


def train(run: Run) -> dict[str, Any]:
    """Start anew on bAbI or with a configuration; otherwise fine-tune."""
    run.refuse_table_options()
    splits = load(run.dataset, run.data_dir)
    rows = _as_list(rows_of(splits, "train"))
    set_seed(run.seed)
    if run.starts_anew or (_is_babi(run.dataset) and not run.model):
        fit(_new_trainer(rows, run), run)
    else:
        fit(_fine_tuner(rows, run), run)
    return {"examples": len(rows)} | score_trained(score, pipeline(TASK, run.output), splits)


def score(read: Any, rows: Iterable[Example]) -> dict[str, Any]:
    """The `babi` metric and the evidence's F1. Declining is right only for an answer of None."""
    rows = _as_list(rows)
    results = read(rows)
    tasks = [row.get("task") or 0 for row in rows]
    figures = errors_by_task(
        [result["answer"] or _DECLINED for result in results],
        [row["answer"] or _DECLINED for row in rows],
        tasks if any(tasks) else None,
    )
    labelled = [index for index, row in enumerate(rows) if row.get("supporting")]
    if labelled:
        figures["evidence_f1"] = evidence_f1(
            ([sentence["index"] for sentence in results[index]["evidence"]] for index in labelled),
            (rows[index]["supporting"] for index in labelled),
        )
    return figures


def _new_trainer(rows: list[Example], run: Run) -> Trainer:
    model, processor = new_story_model(rows, run.configuration or "default")
    epochs = _epochs(rows, examples_to_see=200_000)
    return story_trainer((model, processor), processor.prepare(rows), run, num_train_epochs=epochs)


def _fine_tuner(rows: list[Example], run: Run) -> Trainer:
    trained = load_together(HierKnowledgeGCN, run.model or checkpoint("babi"))
    model, processor = extend_story_model(*trained, rows)
    defaults = {"num_train_epochs": _epochs(rows, examples_to_see=10_000), "learning_rate": 0.001}
    prepared = processor.prepare(rows)
    # The bundled model goes over its old practice too, or it would forget some of it.
    dataset = prepared if run.model else WithRehearsal(prepared, processor)
    return story_trainer((model, processor), dataset, run, **defaults)


def _epochs(rows: list[Example], examples_to_see: int) -> int:
    return min(max(examples_to_see // len(rows), 2), 60)


def _as_list(rows: Iterable[Example]) -> list[Example]:
    return rows.to_list() if isinstance(rows, Dataset) else list(rows)


def _is_babi(dataset: str) -> bool:
    return dataset.partition(":")[0] == "babi"


def _babi_options(dataset: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    for part in filter(None, dataset.partition(":")[2].lower().split(",")):
        if part.isdecimal():
            options.setdefault("task", []).append(int(part))
        else:
            options["size" if part[0].isdecimal() else "language"] = part
    return options
