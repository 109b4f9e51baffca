"""`kqa train` and `kqa evaluate` for the story model."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from transformers import set_seed

from kqa_hf.bundled import checkpoint
from kqa_hf.errors import InputError
from kqa_hf.loaders import babi
from kqa_hf.loaders.records import read_records
from kqa_hf.metrics.babi import errors_by_task, evidence_f1
from kqa_hf.models.hier_gcn import HierKnowledgeGCN, extend_story_model, new_story_model
from kqa_hf.models.loading import load_model, load_processor
from kqa_hf.pipelines import pipeline
from kqa_hf.stories.examples import Example, check_example
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.story_recipes import story_trainer

TASK = "story-question-answering"

# By default, a run sees about this many examples, in a number of passes between these two.
_EXAMPLES_TO_SEE = {"anew": 200_000, "fine-tuning": 10_000}
_FEWEST_PASSES, _MOST_PASSES = 2, 60
_FINE_TUNING_RATE = 0.001
_DECLINED = "no answer"


def train(run: Run) -> dict[str, Any]:
    """Start anew on bAbI or with a configuration; otherwise teach a trained model more."""
    if run.encoder or run.template:
        raise InputError("--encoder and --template are for the table model, not the story model")
    if run.configuration and run.model:
        raise InputError("give --model to fine-tune, or --configuration to start anew, not both")
    splits = _load(run.dataset, run.data_dir)
    rows = _split(splits, "train", run.dataset)
    set_seed(run.seed)
    defaults: dict[str, Any] = {}
    if is_anew := run.configuration or (_is_babi(run.dataset) and not run.model):
        model, processor = new_story_model(rows, run.configuration or "default")
    else:
        start = run.model or checkpoint("babi")
        loaded = load_model(HierKnowledgeGCN, start), load_processor(start)
        model, processor = extend_story_model(*loaded, rows)
        defaults["learning_rate"] = _FINE_TUNING_RATE
    passes = _EXAMPLES_TO_SEE["anew" if is_anew else "fine-tuning"] // len(rows)
    defaults["num_train_epochs"] = min(max(passes, _FEWEST_PASSES), _MOST_PASSES)
    fit(story_trainer((model, processor), processor.prepare(rows), run, **defaults), run)

    read = pipeline(TASK, run.output)
    if "validation" in splits:
        return {"examples": len(rows)} | score(read, _split(splits, "validation", run.dataset))
    return {"examples": len(rows), "training_set": score(read, rows)}


def evaluate(
    dataset: str, data_dir: str | None, split: str | None, model: str | None
) -> dict[str, Any]:
    splits = _load(dataset, data_dir)
    split = split or ("validation" if "validation" in splits else next(iter(splits)))
    return score(pipeline(TASK, model), _split(splits, split, dataset))


def score(read: Any, rows: Sequence[Example]) -> dict[str, Any]:
    """The `babi` metric and the evidence's F1. Declining is right only for an answer of None."""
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


def _is_babi(dataset: str) -> bool:
    return dataset.partition(":")[0] == "babi"


def _load(dataset: str, data_dir: str | None) -> Mapping[str, Any]:
    """The corpus, which may be narrowed as in "babi:hn,1k,3", or a user's files."""
    if not _is_babi(dataset):
        path = Path(data_dir or "").expanduser() / Path(dataset).expanduser()
        if path.suffix.lower() == ".jsonl":
            return {"train": read_records(path, check_example)}
        return babi.load(files=path)
    options: dict[str, Any] = {}
    for part in filter(None, dataset.partition(":")[2].lower().split(",")):
        if part.isdecimal():
            options.setdefault("task", []).append(int(part))
        else:
            options["size" if part[0].isdecimal() else "language"] = part
    return babi.load(data_dir, **options)


def _split(splits: Mapping[str, Any], split: str, dataset: str) -> list[Example]:
    if split not in splits:
        raise InputError(f"{dataset} has no {split} split, only: {', '.join(splits)}")
    rows = splits[split]
    return rows if isinstance(rows, list) else rows.to_list()
