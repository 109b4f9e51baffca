"""One pipeline a task: raw input in, an answer and its evidence out."""

import os
from pkgutil import resolve_name
from typing import Any

from kqa_hf.bundled import checkpoint
from kqa_hf.errors import InputError

TASKS = {
    "semantic-parsing": "semantic_parsing:SemanticParsingPipeline",
    "story-question-answering": "story_question_answering:StoryQuestionAnsweringPipeline",
    "table-question-answering": "table_question_answering:TableQuestionAnsweringPipeline",
}
_PLACEMENT = ("dtype", "device_map")


def pipeline(task: str, model: Any = None, processor: Any = None, **options: Any) -> Any:
    """Build the pipeline of a task.

    `model` is a Hub id, a folder or a loaded model; the bundled one by default. `processor`
    defaults to the one that came with it. Of `options`, `dtype`, `device_map`, `revision`, `token`
    and their like go to `from_pretrained`, and the rest, such as `device`, to the pipeline.
    """
    from kqa_hf.models.loading import HUB_OPTIONS, load_model, processor_of

    if task not in TASKS:
        raise InputError(f"unknown task {task!r}; there are: {', '.join(TASKS)}")
    pipeline_class = resolve_name(f"kqa_hf.pipelines.{TASKS[task]}")
    if model is None:
        model = checkpoint(pipeline_class.bundled_model)
    loading = {key: options.pop(key) for key in options.keys() & {*HUB_OPTIONS, *_PLACEMENT}}
    if isinstance(model, str | os.PathLike):
        model = load_model(pipeline_class.model_class, model, **loading)
        if "device_map" in loading and not getattr(model, "hf_device_map", None):
            options.setdefault("device", model.device)
    elif loading:
        raise InputError(f"{min(loading)} is for loading a model, and this one is loaded already")
    processor = processor or processor_of(model)
    return pipeline_class(model=model, processor=processor, task=task, **options)
