"""The card that goes with a model's weights.

A card with results names the weights that they were measured on, by a digest. Any other weights
get a card with no results, which keeps the licence and the credits.
"""

import hashlib
import re
from typing import Any

import torch
from huggingface_hub import ModelCard, ModelCardData
from yaml import YAMLError

from kqa_hf.models.remote_code import FAMILIES

DIGEST_KEY = "weights_sha256"
PROCEDURE = "Training procedure"
TAG = "kqa_hf"
LOCATION = "path/to/this/folder"

_INHERITED = ("language", "license", "pipeline_tag")
_TEXT = """\
# {name}

A `{name}` that was trained with the `kqa_hf` package, which it needs installed.

```python
import kqa_hf

pipe = kqa_hf.pipeline("{task}", model="{location}")
```

{credits}"""


def sections(*headings: str) -> re.Pattern[str]:
    return re.compile(rf"^## (?:{'|'.join(headings)})\n.*?(?=^## |\Z)", re.MULTILINE | re.DOTALL)


def weights_digest(model: Any) -> str:
    """A digest of the weights as float32, which is how a model holds them once it is loaded."""
    digest = hashlib.sha256()
    for name, tensor in sorted(model.state_dict().items()):
        digest.update(name.encode())
        if not tensor.is_meta:
            digest.update(tensor.detach().to("cpu", torch.float32).contiguous().numpy())
    return digest.hexdigest()


def read_card(text: str) -> ModelCard:
    """Parse a README. One with broken metadata must not stop a model from being saved."""
    try:
        return ModelCard(text, ignore_metadata_errors=True)
    except (ValueError, YAMLError):
        return ModelCard("---\n{}\n---\n")


def card_for(model: Any) -> ModelCard:
    """The card that the model was loaded with if its weights are unchanged, or else a new one."""
    source = read_card(model.source_card or "---\n{}\n---\n")
    if (digest := source.data.get(DIGEST_KEY)) and digest == weights_digest(model):
        return source
    family = FAMILIES.get(model.config.model_type)
    task = family.task if family else "its-task"
    data = ModelCardData(
        library_name="transformers",
        tags=[TAG, task],
        **{key: source.data.get(key) for key in _INHERITED},
    )
    text = _TEXT.format(
        name=type(model).__name__,
        task=task,
        location=LOCATION,
        credits="".join(sections("Credits", "Citation").findall(source.text)),
    )
    return ModelCard(f"---\n{data.to_yaml()}\n---\n\n{text}")
