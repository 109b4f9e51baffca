"""The callback that keeps a sampled dataset in step with `Trainer`."""

from typing import Any

from transformers import TrainerCallback


class SetEpoch(TrainerCallback):
    """Tells the dataset its epoch, which accelerate omits after a resume or in many processes."""

    def __init__(self, dataset: Any) -> None:
        self._dataset = dataset

    def on_epoch_begin(self, args: Any, state: Any, control: Any, **kwargs: Any) -> None:
        self._dataset.set_epoch(int(state.epoch or 0))
