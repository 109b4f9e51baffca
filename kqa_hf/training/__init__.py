"""What `kqa train` and `kqa evaluate` do for each task.

A task's module has `train(run: Run)` and `evaluate(dataset, data_dir, split, model)`. Both
return a dict of figures.
"""

from importlib import import_module
from pathlib import PurePath
from types import ModuleType

TASKS = {
    "semantic-parsing": "semantic_parsing",
    "story-question-answering": "story_question_answering",
    "table-question-answering": "table_question_answering",
}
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
    return import_module(f"kqa_hf.training.{TASKS[task]}")
