"""What `kqa train` and `kqa evaluate` do.

Each task has a module of its name, with the same three functions:

- `load(dataset, data_dir)` gives the dataset's splits.
- `train(run)` trains and saves a model, and gives its figures.
- `score(pipeline, rows)` gives a pipeline's figures.

Its `Trainer` is made in a `*_recipes` module, and its generated examples in a `*_practice` package.
"""

from importlib import import_module
from pathlib import PurePath
from types import ModuleType
from typing import Any

from kqa_hf.pipelines import pipeline
from kqa_hf.training.splits import default_split, rows_of

# By name or by suffix. Any other dataset is taken to hold table questions.
_TASK_OF_DATASET = {
    "babi": "story-question-answering",
    ".txt": "story-question-answering",
    "nlvr": "semantic-parsing",
    "nlvr_abstract": "semantic-parsing",
}


def task_module(task: str | None, dataset: str) -> ModuleType:
    """Return the module of the named task, or of the task that the dataset is for."""
    kind = PurePath(dataset).suffix.lower() or dataset.partition(":")[0]
    task = task or _TASK_OF_DATASET.get(kind, "table-question-answering")
    return import_module(f"{__name__}.{task.replace('-', '_')}")


def evaluate(
    dataset: str,
    split: str | None = None,
    data_dir: str | None = None,
    task: str | None = None,
    **options: Any,
) -> dict[str, Any]:
    """Score a pipeline on one split. `options`, such as `model`, go to `pipeline`."""
    module = task_module(task, dataset)
    splits = module.load(dataset, data_dir)
    split = split or default_split(splits)
    rows = rows_of(splits, split)
    return {"split": split} | module.score(pipeline(module.TASK, **options), rows)
