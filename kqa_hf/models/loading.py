"""Opening a model and its processor by name, with errors that name the cause."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from safetensors import SafetensorError
from transformers import AutoConfig, AutoProcessor, PreTrainedModel, ProcessorMixin
from transformers.utils import cached_file

from kqa_hf.errors import InputError

# The arguments of `from_pretrained` that say where the files are.
HUB_OPTIONS = ("revision", "token", "subfolder", "cache_dir", "local_files_only")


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


def load_model(
    model_class: type[PreTrainedModel], name: str | os.PathLike[str], **options: Any
) -> Any:
    """Load a Hub id or a folder, which must hold the whole of a model of this class."""
    found_by = {key: options[key] for key in HUB_OPTIONS if key in options}
    with opening(name):
        config = AutoConfig.from_pretrained(name, trust_remote_code=False, **found_by)
        if not isinstance(config, model_class.config_class):
            raise InputError(
                f"{os.fspath(name)!r} holds a {config.model_type} model, "
                f"not a {model_class.__name__}"
            )
        model, report = model_class.from_pretrained(
            name, output_loading_info=True, ignore_mismatched_sizes=True, **options
        )
    if unfit := [*report["missing_keys"], *(key for key, *_ in report["mismatched_keys"])]:
        raise InputError(
            f"the weights in {os.fspath(name)!r} do not make the {model_class.__name__} that its "
            f"config describes: {min(unfit)} is missing or of another shape"
        )
    return model


def load_processor(name: str | os.PathLike[str], **hub_options: Any) -> Any:
    """Load the processor that was saved beside a model."""
    with opening(name):
        processor = AutoProcessor.from_pretrained(name, trust_remote_code=False, **hub_options)
    if not isinstance(processor, ProcessorMixin):
        raise InputError(f"{os.fspath(name)!r} has no processor: save it beside the model")
    return processor


def load_together(model_class: type[PreTrainedModel], name: str) -> tuple[Any, Any]:
    """Load a model and its processor."""
    return load_model(model_class, name), load_processor(name)


def processor_of(model: Any) -> Any:
    """The processor that a model was built with, or that was saved beside it."""
    if model.new_processor is not None:
        return model.new_processor
    if not model.name_or_path:
        raise InputError("this model was not loaded from a folder, so pass processor= too")
    return load_processor(model.name_or_path, **model.hub_options)


def load_companion(model: Any, subfolder: str, model_class: type[PreTrainedModel]) -> Any:
    """The second model of a pipeline, if one was saved in a subfolder of `model`'s; else None."""
    if not model.name_or_path:
        return None
    parent = model.hub_options.get("subfolder")
    options = model.hub_options | {"subfolder": f"{parent}/{subfolder}" if parent else subfolder}
    with opening(model.name_or_path):
        config = cached_file(
            model.name_or_path,
            "config.json",
            _raise_exceptions_for_missing_entries=False,
            _raise_exceptions_for_connection_errors=False,
            **options,
        )
    return load_model(model_class, model.name_or_path, **options) if config else None
