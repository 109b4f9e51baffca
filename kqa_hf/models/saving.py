"""What every saved model shares: a format version, and float32 weights once loaded."""

from typing import Any

import torch
from transformers import PreTrainedConfig, PreTrainedModel

from kqa_hf.errors import InputError

FORMAT_VERSION = 1


class VersionedConfig(PreTrainedConfig):
    """A config that records the format it was saved in, and refuses a newer one."""

    format_version: int = FORMAT_VERSION

    def __post_init__(self, **kwargs: Any) -> None:
        if self.format_version > FORMAT_VERSION:
            raise InputError(
                f"this model was saved in format {self.format_version}, and this release reads "
                f"up to format {FORMAT_VERSION}: upgrade kqa_hf"
            )
        super().__post_init__(**kwargs)


class Float32Model(PreTrainedModel):
    """A model that loads ready to train, however small its stored weights are."""

    # Our losses are means over the batch, so `Trainer` must divide by the accumulation steps.
    accepts_loss_kwargs = False

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        if kwargs.get("dtype") is None:
            kwargs["dtype"] = torch.float32
        return super().from_pretrained(*args, **kwargs)
