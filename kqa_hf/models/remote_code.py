"""What a saved folder needs to load in a process that has not imported this package."""

import shutil
from pathlib import Path
from typing import Any, NamedTuple

_SHIM = Path(__file__).with_name("kqa_hf_classes.py")


class Family(NamedTuple):
    """One paper's task, and the public names of its classes."""

    task: str
    pipeline: str
    auto_classes: dict[str, str]


FAMILIES = {
    "tapas_prompt": Family(
        "table-question-answering",
        "TableQuestionAnsweringPipeline",
        {
            "AutoConfig": "TapasPromptConfig",
            "AutoModel": "TapasPromptForQA",
            "AutoModelForTableQuestionAnswering": "TapasPromptForQA",
        },
    ),
    "typed_seq2seq": Family(
        "semantic-parsing",
        "SemanticParsingPipeline",
        {"AutoConfig": "TypedSeq2SeqConfig", "AutoModel": "TypedSeq2SeqParser"},
    ),
    "hier_gcn": Family(
        "story-question-answering",
        "StoryQuestionAnsweringPipeline",
        {"AutoConfig": "HierKnowledgeGCNConfig", "AutoModel": "HierKnowledgeGCN"},
    ),
}


def reference(public_name: str) -> str:
    return f"{_SHIM.stem}.{public_name}"


def config_entries(model_type: str) -> dict[str, Any]:
    """The keys of config.json that name the classes. A type of the user's own gets none."""
    if (family := FAMILIES.get(model_type)) is None:
        return {}
    return {
        "auto_map": {auto: reference(name) for auto, name in family.auto_classes.items()},
        "custom_pipelines": {
            family.task: {"impl": reference(family.pipeline), "pt": ["AutoModel"]}
        },
    }


def write_shim(folder: Path) -> None:
    shutil.copyfile(_SHIM, folder / _SHIM.name)


class InstalledClass:
    """A class that stays in the package when its objects are saved."""

    @classmethod
    def register_for_auto_class(cls, auto_class: Any = None) -> None:
        """Do nothing. Loading through the shim calls this, and saving would then copy sources."""
