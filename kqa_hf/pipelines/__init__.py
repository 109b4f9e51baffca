"""One pipeline a task: raw input in, an answer and its evidence out."""

import os
from pkgutil import resolve_name
from typing import Any

from kqa_hf.bundled import checkpoint
from kqa_hf.errors import InputError

_PIPELINES = {
    "semantic-parsing": "semantic_parsing:SemanticParsingPipeline",
    "table-question-answering": "table_question_answering:TableQuestionAnsweringPipeline",
}


def pipeline(task: str, model: Any = None, processor: Any = None, **options: Any) -> Any:
    """Build the pipeline of a task.

    `model` is a Hub id, a folder or a loaded model; the bundled one by default. `processor`
    defaults to the one saved beside it. `options`, such as `device`, go to the pipeline.
    """
    from kqa_hf.models.loading import load_model, load_processor

    if task not in _PIPELINES:
        raise InputError(f"unknown task {task!r}; there are: {', '.join(_PIPELINES)}")
    pipeline_class = resolve_name(f"kqa_hf.pipelines.{_PIPELINES[task]}")
    if model is None:
        model = checkpoint(pipeline_class.bundled_model)
    if isinstance(model, str | os.PathLike):
        model = load_model(pipeline_class.model_class, model)
    if processor is None:
        if not model.name_or_path:
            raise InputError("this model was not loaded from a folder, so pass processor= too")
        processor = load_processor(model.name_or_path)
    return pipeline_class(model=model, processor=processor, task=task, **options)
