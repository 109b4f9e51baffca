"""`Trainer`s for the story model: on any examples, and the recipe of the bundled one."""

from collections.abc import Sequence
from random import Random, getrandbits
from typing import Any

from torch.utils.data import Dataset
from transformers import Trainer, set_seed

from kqa_hf.models.hier_gcn import new_story_model
from kqa_hf.models.hier_gcn.batching import Encoded
from kqa_hf.models.hier_gcn.building import StoryModel
from kqa_hf.stories.examples import Example
from kqa_hf.training.muon import MuonWithAdam
from kqa_hf.training.runs import Run
from kqa_hf.training.story_practice import Practice, invented_example
from kqa_hf.training.story_practice.words import FUNCTION_WORDS

_EXAMPLES_TO_SURVEY = 60_000


def story_trainer(story_model: StoryModel, dataset: Any, run: Run, **defaults: Any) -> Trainer:
    """Train on prepared rows. `defaults` are `TrainingArguments` that the user's own replace."""
    model, processor = story_model
    ours = {
        "per_device_train_batch_size": 32,
        "learning_rate": 0.003,
        "warmup_steps": 0.01,
    }
    arguments = run.arguments(**ours | defaults)
    return Trainer(
        model,
        arguments,
        train_dataset=dataset,
        data_collator=processor.collate,
        processing_class=processor,
        optimizers=(MuonWithAdam(model.network, model, arguments.learning_rate), None),
    )


def bundled_trainer(run: Run, rows: Sequence[Example], examples: int) -> Trainer:
    """A new default model, on one pass over `examples` draws of `Practice`."""
    set_seed(run.seed)
    practice, random = Practice(rows), Random(run.seed)
    sample = [practice.example(random) for _ in range(min(examples, _EXAMPLES_TO_SURVEY))]
    model, processor = new_story_model(sample, function_words=FUNCTION_WORDS)
    dataset = _Course(practice, processor, examples, run.seed)
    return story_trainer(
        (model, processor),
        dataset,
        run,
        num_train_epochs=1,
        train_sampling_strategy="sequential",
        save_steps=0.02,
        bf16=False,  # Every batch has new shapes, for each of which bfloat16 compiles a kernel.
    )


class _Course(Dataset[Encoded]):
    """Practice in order, from short stories to long ones. An index always gives the same row."""

    def __init__(self, practice: Practice, processor: Any, size: int, seed: int) -> None:
        self._practice, self._processor, self._size, self._seed = practice, processor, size, seed

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> Encoded:
        random = Random(f"{self._seed} {index}")
        example = self._practice.varied_example(random, index / self._size)
        return self._processor.encode_example(example)


class WithRehearsal(Dataset[Encoded]):
    """Prepared rows, and as many generated ones that are new on every pass."""

    def __init__(self, rows: Sequence[Encoded], processor: Any) -> None:
        self._rows, self._processor = rows, processor

    def __len__(self) -> int:
        return 2 * len(self._rows)

    def __getitem__(self, index: int) -> Encoded:
        if index < len(self._rows):
            return self._rows[index]
        # `Trainer` seeds the global generator, and restores it on resuming.
        return self._processor.encode_example(invented_example(Random(getrandbits(64))))


def story_metrics(predictions: Any) -> dict[str, float]:
    """`Trainer`'s `compute_metrics`: how often the likeliest answer is a right one."""
    logits, labels = predictions.predictions[0], predictions.label_ids
    is_right = (logits.argmax(1)[:, None] == labels).any(1)
    return {"accuracy": 100 * float(is_right.mean())}
