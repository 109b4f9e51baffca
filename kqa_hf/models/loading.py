"""Opening a model and its processor by name, with errors that name the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers import AutoConfig, AutoProcessor, PreTrainedModel

from kqa_hf.errors import InputError


@contextmanager
def opening(name: str | os.PathLike[str]) -> Iterator[None]:
    """Turn the libraries' failures to open the model `name` into one line."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, SafetensorError) as error:
        cause = str(error).strip().split("\n")[0]
        raise InputError(f"cannot load the model {os.fspath(name)!r}: {cause}") from error


def load_model(model_class: type[PreTrainedModel], name: str | os.PathLike[str]) -> Any:
    """Load a Hub id or a folder, which must hold a model of this class."""
    with opening(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if not isinstance(config, model_class.config_class):
            raise InputError(
                f"{os.fspath(name)!r} holds a {config.model_type} model, "
                f"not a {model_class.__name__}"
            )
        return model_class.from_pretrained(name)


def load_processor(name: str | os.PathLike[str]) -> Any:
    """Load the processor that was saved beside a model."""
    with opening(name):
        return AutoProcessor.from_pretrained(name, trust_remote_code=False)
