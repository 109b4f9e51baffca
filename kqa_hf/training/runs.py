"""A training run that shows its progress and goes on from where it was stopped."""

import json
import shutil
import sys
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from tqdm.auto import tqdm
from transformers import Trainer, TrainingArguments

from kqa_hf.errors import InputError
from kqa_hf.models.saving import save_together
from kqa_hf.models.staging import staged, storing_in


@dataclass(frozen=True)
class Run:
    """What the user asked `kqa train` for. `None` leaves the choice to the task."""

    dataset: str
    output: str
    data_dir: str | None = None
    model: str | None = None
    encoder: str | None = None
    configuration: str | None = None
    template: str | None = None
    epochs: float | None = None
    batch_size: int | None = None
    learning_rate: float | None = None
    seed: int = 0
    hold_out: float | None = None

    def __post_init__(self) -> None:
        if self.model and self.starts_anew:
            raise InputError(
                "give --model to fine-tune, or --configuration or --encoder to start anew, not both"
            )

    @property
    def starts_anew(self) -> bool:
        return bool(self.configuration or self.encoder)

    def refuse_table_options(self) -> None:
        if (self.encoder, self.template, self.hold_out) != (None, None, None):
            raise InputError("--encoder, --template and --hold-out are for the table model")

    def claim_output(self) -> None:
        """Take the output folder, unless it holds anything but an unfinished start of this run."""
        folder = Path(self.output)
        record = _progress_folder(self.output) / "run.json"
        settings = _given(asdict(self) | {"output": None})
        if record.is_file():
            if _given(json.loads(record.read_text("utf-8"))) != settings:
                raise InputError(
                    f"{folder} holds an unfinished run with other settings (see {record}): "
                    "repeat its command, or choose another --output"
                )
        elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is not an empty folder: choose another --output")
        else:
            with staged(record.parent) as stage:
                (stage / record.name).write_text(json.dumps(settings), "utf-8")

    def arguments(self, **task_defaults: Any) -> TrainingArguments:
        """Claim the output, and return `Trainer`'s arguments: ours, the task's, the user's."""
        ours = {
            "output_dir": str(_progress_folder(self.output)),
            "seed": self.seed,
            "bf16": has_fast_bfloat16(),
            "use_cpu": not torch.accelerator.is_available(),
            "dataloader_pin_memory": torch.accelerator.is_available(),
            "warmup_steps": 0.06,
            "logging_steps": 0.05,
            "save_steps": 0.1,
            "save_total_limit": 2,
            "report_to": "none",
            "disable_tqdm": False,
        }
        users = {
            "num_train_epochs": self.epochs,
            "per_device_train_batch_size": self.batch_size,
            "learning_rate": self.learning_rate,
        }
        arguments = TrainingArguments(**ours | task_defaults | _given(users))
        with arguments.main_process_first(local=False, desc="claiming the output"):
            self.claim_output()
        return arguments


def has_fast_bfloat16() -> bool:
    """Whether this machine computes bfloat16 in hardware; emulating it is slower than float32."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return not torch.accelerator.is_available() and torch.cpu._is_avx512_bf16_supported()


def fit(trainer: Trainer, run: Run, before_saving: Callable[[], Any] = lambda: None) -> None:
    """Train from the last whole checkpoint, if any, then save the model in `run.output`."""
    progress = _progress_folder(run.output)
    whole = filter(_is_whole, progress.glob("checkpoint-*"))
    last = max(whole, key=lambda folder: int(folder.name.split("-")[1]), default=None)
    with redirect_stdout(sys.stderr), storing_in(run.output):
        trainer.train(resume_from_checkpoint=str(last) if last else None)
    if trainer.is_world_process_zero():
        before_saving()
        save_together(trainer.model, trainer.processing_class, run.output)
        shutil.rmtree(progress)
    trainer.accelerator.wait_for_everyone()


def with_progress(rows: Iterable[Any], doing: str) -> Iterable[Any]:
    return tqdm(rows, desc=doing, leave=False, delay=1)


def _is_whole(checkpoint: Path) -> bool:
    """`Trainer` writes its state last, so a checkpoint without all of it was cut short."""
    try:
        return bool(json.loads((checkpoint / "trainer_state.json").read_bytes()))
    except (OSError, ValueError):
        return False


def _given(settings: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _progress_folder(output: str) -> Path:
    return Path(output) / "in-progress"
