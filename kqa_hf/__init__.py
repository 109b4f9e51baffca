"""Answers from structured knowledge, with the evidence."""

from importlib import import_module
from typing import Any

from wrapt import register_post_import_hook

__version__ = "0.3.0"

# Names load on first use, so that reading a file or printing help does not import torch.
_HOMES = {
    "HierKnowledgeGCN": "models.hier_gcn",
    "HierKnowledgeGCNConfig": "models.hier_gcn",
    "HierKnowledgeGCNProcessor": "models.hier_gcn",
    "InputError": "errors",
    "SemanticParsingPipeline": "pipelines.semantic_parsing",
    "StoryGraph": "stories",
    "StoryQuestionAnsweringPipeline": "pipelines.story_question_answering",
    "Table": "tables",
    "TableQuestionAnsweringPipeline": "pipelines.table_question_answering",
    "TapasPromptConfig": "models.tapas_prompt",
    "TapasPromptForMaskedLM": "models.tapas_prompt",
    "TapasPromptForQA": "models.tapas_prompt",
    "TapasPromptProcessor": "models.tapas_prompt",
    "Trainer": "training.trainer",
    "TypedSeq2SeqConfig": "models.typed_seq2seq",
    "TypedSeq2SeqParser": "models.typed_seq2seq",
    "TypedSeq2SeqProcessor": "models.typed_seq2seq",
    "checkpoint": "bundled",
    "extend_story_model": "models.hier_gcn",
    "load_dataset": "loaders",
    "load_metric": "metrics",
    "new_parser": "models.typed_seq2seq",
    "new_story_model": "models.hier_gcn",
    "new_table_model": "models.tapas_prompt",
    "pipeline": "pipelines",
    "story_metrics": "training.story_recipes",
    "table_metrics": "training.table_metrics",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kqa_hf' has no attribute {name!r}")
    return getattr(import_module(f"kqa_hf.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(__all__)


# The models join the Auto classes as soon as transformers is imported, before us or after.
register_post_import_hook(lambda _: import_module("kqa_hf.models"), "transformers")
