"""What the pipelines share: real batches, and a processor that is saved with the model."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property, partial
from itertools import islice
from typing import Any, ClassVar

import torch
from accelerate import PartialState
from accelerate.utils import gather_object
from tqdm.auto import tqdm
from transformers import Pipeline, PreTrainedModel

from kqa_hf.errors import InputError
from kqa_hf.models.saving import save_together
from kqa_hf.models.settings import require_counts, require_shares
from kqa_hf.models.sharing import upload
from kqa_hf.models.staging import staged
from kqa_hf.pipelines.threads import one_thread

# Weights outside the embeddings. Above this, one operation is worth splitting among threads.
_SMALL_MODEL = 25_000_000


class BatchedPipeline(Pipeline):
    """A pipeline whose `preprocess` takes, and whose `postprocess` returns, a whole batch."""

    model_class: ClassVar[type[PreTrainedModel]]
    bundled_model: ClassVar[str]
    default_batch_size: ClassVar[int] = 16

    _load_processor = True
    _load_tokenizer = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # `transformers.pipeline` says "auto" when its user says nothing, and so loads as stored.
        if kwargs.get("dtype") == "auto":
            self.model.float()

    def run_batches(
        self, inputs: Iterable[Any], batch_size: int | None = None, **options: Any
    ) -> list[Any]:
        """Return one result for each input, in order."""
        size = self._size(batch_size)
        defaults = (self._preprocess_params, self._forward_params, self._postprocess_params)
        stages = [
            default | given
            for default, given in zip(defaults, self._sanitize_parameters(**options), strict=True)
        ]
        results = []
        with self._running():
            for batch in batches(inputs, size):
                results += self.run_single(batch, *stages)
        return results

    def stream(
        self, rows: Iterable[Any], *, progress: bool = True, **options: Any
    ) -> Iterator[Any]:
        """Yield a result for each row of a dataset, in order, holding one batch at a time.

        Under `accelerate launch` or `torchrun`, every process must call this with the same rows.
        Each answers its share, and each receives all the results.
        """
        is_shared = int(os.environ.get("WORLD_SIZE", 1)) > 1
        state = PartialState(cpu=self.device.type == "cpu") if is_shared else None
        rank, processes = (state.process_index, state.num_processes) if state else (0, 1)
        size = self._size(options.get("batch_size"))
        total = len(rows) if isinstance(rows, Sized) else None
        with tqdm(total=total, unit="row", disable=not progress or rank > 0) as bar:
            for batch in batches(rows, size * processes):
                share = batch[rank * size : (rank + 1) * size]
                results = self(list(map(self.request_of, share)), **options)
                yield from gather_object(results) if state else results
                bar.update(len(batch))

    def request_of(self, row: Any) -> Any:
        """A dataset's row, as the pipeline takes it."""
        return row

    def _running(self) -> AbstractContextManager[None]:
        # A model that comes straight from `Trainer` still has its dropout on.
        for model in (self.model, *(model for model, _ in self.companions().values())):
            if model.training:
                model.eval()
        is_small_job = self.device.type == "cpu" and self._weights < _SMALL_MODEL
        return one_thread() if is_small_job else nullcontext()

    def _size(self, batch_size: int | None) -> int:
        size = batch_size or self._batch_size or self.default_batch_size
        require_counts({"batch_size": size}, "batch_size")
        return size

    @cached_property
    def _weights(self) -> int:
        return self.model.num_parameters(exclude_embeddings=True)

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


def gather_requests(
    source: Any, questions: Any, keys: tuple[str, str]
) -> tuple[Iterator[Mapping[str, Any]], bool]:
    """A call's requests as dicts that hold both `keys`, and whether it expects one result.

    A call gives a source with a question or a list of them, or else a dict or many dicts.
    """
    if questions is not None:
        is_one = not isinstance(questions, list | tuple)
        pairs = ((source, question) for question in ([questions] if is_one else questions))
        return (dict(zip(keys, pair, strict=True)) for pair in pairs), is_one

    def checked(request: Any) -> Mapping[str, Any]:
        if not isinstance(request, Mapping) or not set(keys) <= request.keys():
            raise InputError(f"give a {keys[0]} and a {keys[1]}, or dicts that hold both")
        return request

    is_one = isinstance(source, Mapping | str) or not isinstance(source, Iterable)
    return map(checked, [source] if is_one else source), is_one


def check_min_score(min_score: float | None) -> None:
    """None leaves the choice to the model's config."""
    if min_score is not None:
        require_shares({"min_score": min_score}, "min_score")


def batches(items: Iterable[Any], size: int) -> Iterator[list[Any]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
