"""What every config, model and processor shares in being saved, loaded and uploaded."""

import os
from dataclasses import fields
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from transformers import PreTrainedConfig, PreTrainedModel, ProcessorMixin
from transformers.utils import cached_file

from kqa_hf.errors import InputError
from kqa_hf.models.cards import TAG, card_for
from kqa_hf.models.loading import HUB_OPTIONS, processor_of
from kqa_hf.models.remote_code import InstalledClass, config_entries, reference, write_shim
from kqa_hf.models.settings import refuse_misspellings, refuse_wrong_types
from kqa_hf.models.sharing import upload
from kqa_hf.models.staging import staged

FORMAT_VERSION = 1

Folder = str | os.PathLike[str]

_UPLOAD_OPTIONS = ("repo_id", "commit_message", "create_pr", "private", "token")


class _Saved(InstalledClass):
    """Saves all of its files or none."""

    def save_pretrained(
        self, save_directory: Folder, *args: Any, push_to_hub: bool = False, **options: Any
    ) -> None:
        uploading = {name: options.pop(name) for name in _UPLOAD_OPTIONS if name in options}
        with staged(save_directory) as stage:
            super().save_pretrained(str(stage), *args, **options)  # type: ignore[misc]
            self._add_files(stage)
        if push_to_hub:
            self.push_to_hub(**{"repo_id": Path(save_directory).resolve().name} | uploading)

    def push_to_hub(self, repo_id: str, **options: Any) -> Any:
        return upload(self.save_pretrained, repo_id, **options)

    def _add_files(self, folder: Path) -> None:
        write_shim(folder)


class VersionedConfig(_Saved, PreTrainedConfig):
    """A config that records its format, and refuses a newer one and slips in its settings."""

    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        _refuse_newer(self.format_version)
        refuse_misspellings(type(self), kwargs, self._settings())
        refuse_wrong_types(vars(self), self._settings())
        super().__post_init__(**kwargs)

    @classmethod
    def from_dict(cls, config_dict: dict[str, Any], **kwargs: Any) -> Any:
        if (found := config_dict.get("model_type", cls.model_type)) != cls.model_type:
            raise InputError(f"this is a {found} model, not a {cls.model_type} model")
        _refuse_newer(config_dict.get("format_version", FORMAT_VERSION))
        refuse_misspellings(cls, kwargs, cls._settings())
        # The library would set these after the checks.
        given = (kwargs.keys() & cls._settings().keys()) - cls.sub_configs.keys()
        return super().from_dict(config_dict | {name: kwargs.pop(name) for name in given}, **kwargs)

    def save_pretrained(self, save_directory: Folder, *args: Any, **options: Any) -> None:
        self.update(config_entries(self.model_type))
        super().save_pretrained(save_directory, *args, **options)

    @classmethod
    def _settings(cls) -> dict[str, Any]:
        inherited = {field.name for field in fields(PreTrainedConfig)}
        return {each.name: each.type for each in fields(cls) if each.name not in inherited}  # type: ignore[arg-type]


class Float32Model(_Saved, PreTrainedModel):
    """A model that loads ready to train, however small its stored weights are."""

    # Our losses are means over the batch, so `Trainer` must divide by the accumulation steps.
    accepts_loss_kwargs = False

    hub_options: dict[str, Any] = {}  # how it was found, for finding the files beside it
    source_card = ""
    new_processor: Any = None  # that of a model which was built, not loaded

    def post_init(self) -> None:
        super().post_init()
        self.add_model_tags(TAG)

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        name = pretrained_model_name_or_path
        kwargs["dtype"] = kwargs.get("dtype") or kwargs.pop("torch_dtype", None) or torch.float32
        found_by = {key: kwargs[key] for key in HUB_OPTIONS if kwargs.get(key)}
        try:
            loaded = super().from_pretrained(name, *args, **kwargs)
        except SafetensorError as error:
            raise InputError(
                f"cannot load the model {os.fspath(name)!r}: "
                f"its weights file is cut short or damaged ({error})"
            ) from error
        model = loaded[0] if isinstance(loaded, tuple) else loaded
        model.hub_options = found_by
        model.source_card = _readme(name, found_by) if name is not None else ""
        return loaded

    def push_to_hub(
        self, repo_id: str, *, processor: Any = None, max_shard_size: Any = "50GB", **options: Any
    ) -> Any:
        """Upload the model, its card, and `processor`: by default, the one that it came with."""
        processor = processor or processor_of(self)
        save = partial(save_together, self, processor, max_shard_size=max_shard_size)
        return upload(save, repo_id, card_of=self, **{"tags": self.model_tags} | options)

    def _add_files(self, folder: Path) -> None:
        # Of several processes, only the one that wrote the weights adds the card.
        if any(folder.iterdir()):
            card_for(self).save(folder / "README.md")


class PortableProcessor(_Saved, ProcessorMixin):
    """A processor whose folder loads anywhere, and that refuses slips in its settings."""

    @classmethod
    def get_processor_dict(cls, name: Folder, **kwargs: Any) -> Any:
        settings, unused = super().get_processor_dict(name, **kwargs)
        # The library would go on with default settings, which may not be the model's.
        if not settings:
            raise InputError(f"{os.fspath(name)!r} has no processor: save it beside the model")
        return settings, unused

    @classmethod
    def from_dict(cls, processor_dict: dict[str, Any], **kwargs: Any) -> Any:
        types = {name: each.annotation for name, each in signature(cls).parameters.items()}
        refuse_misspellings(cls, processor_dict | kwargs, types)
        refuse_wrong_types(processor_dict | kwargs, types)
        return super().from_dict(processor_dict, **kwargs)

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"auto_map": {"AutoProcessor": reference(type(self).__name__)}}

    def _add_files(self, folder: Path) -> None:
        super()._add_files(folder)
        # `Trainer` would upload this pickle, which holds local paths. The Hub heeds the file.
        (folder / ".gitignore").write_text("training_args.bin\n", "utf-8")


def save_together(model: Any, processor: Any, folder: Folder, **options: Any) -> None:
    """Save a model and its processor: both, or neither."""
    with staged(folder) as stage:
        model.save_pretrained(stage, **options)
        processor.save_pretrained(stage)


def _refuse_newer(version: Any) -> None:
    refuse_wrong_types({"format_version": version}, {"format_version": int})
    if version > FORMAT_VERSION:
        raise InputError(
            f"this model was saved in format {version}, and this release reads "
            f"up to format {FORMAT_VERSION}: upgrade kqa_hf"
        )


def _readme(name: Folder, hub_options: dict[str, Any]) -> str:
    try:
        return Path(cached_file(name, "README.md", **hub_options)).read_text("utf-8", "replace")
    except (OSError, TypeError):
        return ""
