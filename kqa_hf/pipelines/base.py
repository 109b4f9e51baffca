"""What the pipelines share: real batches, and a processor that is saved with the model."""

import os
from collections.abc import Iterable
from functools import partial
from itertools import islice
from typing import Any, ClassVar

import torch
from transformers import Pipeline, PreTrainedModel

from kqa_hf.errors import InputError
from kqa_hf.models.saving import save_together
from kqa_hf.models.sharing import upload
from kqa_hf.models.staging import staged


class BatchedPipeline(Pipeline):
    """A pipeline whose `preprocess` takes, and whose `postprocess` returns, a whole batch."""

    model_class: ClassVar[type[PreTrainedModel]]
    bundled_model: ClassVar[str]
    default_batch_size: ClassVar[int] = 16

    _load_processor = True
    _load_tokenizer = False

    def run_batches(
        self, inputs: Iterable[Any], batch_size: int | None = None, **options: Any
    ) -> list[Any]:
        """Return one result for each input, in order."""
        size = batch_size or self._batch_size or self.default_batch_size
        if size < 1:
            raise InputError(f"batch_size must be 1 or more, not {size}")
        defaults = (self._preprocess_params, self._forward_params, self._postprocess_params)
        stages = [
            default | given
            for default, given in zip(defaults, self._sanitize_parameters(**options), strict=True)
        ]
        # A model that comes straight from `Trainer` still has its dropout on.
        if self.model.training:
            self.model.eval()
        remaining = iter(inputs)
        results = []
        while batch := list(islice(remaining, size)):
            results += self.run_single(batch, *stages)
        return results

    def get_inference_context(self) -> Any:
        return torch.inference_mode

    def companions(self) -> dict[str, tuple[Any, Any]]:
        """Further models and their processors, by the subfolder that `load_companion` reads."""
        return {}

    def save_pretrained(self, save_directory: str | os.PathLike[str], **options: Any) -> None:
        """Save every model and processor: all, or none."""
        with staged(save_directory) as stage:
            for subfolder, pair in {"": (self.model, self.processor), **self.companions()}.items():
                save_together(*pair, stage / subfolder, **options)

    def push_to_hub(self, repo_id: str, *, max_shard_size: Any = "50GB", **options: Any) -> Any:
        """Upload every model and processor, and a card, in one commit."""
        save = partial(self.save_pretrained, max_shard_size=max_shard_size)
        return upload(save, repo_id, card_of=self.model, **options)
