"""What `kqa train` and `kqa evaluate` do for each task.

A task's module has `train(run: Run)` and `evaluate(dataset, data_dir, split, model)`. Both
return a dict of figures.
"""

from importlib import import_module
from types import ModuleType

TASKS = {
    "semantic-parsing": "semantic_parsing",
    "table-question-answering": "table_question_answering",
}
# Any other dataset, a user's file included, is taken to hold table questions.
_TASK_OF_DATASET: dict[str, str] = {"nlvr": "semantic-parsing", "nlvr_abstract": "semantic-parsing"}


def task_module(task: str | None, dataset: str) -> ModuleType:
    """Return the module of the named task, or of the task that the dataset is for."""
    task = task or _TASK_OF_DATASET.get(dataset, "table-question-answering")
    return import_module(f"kqa_hf.training.{TASKS[task]}")
