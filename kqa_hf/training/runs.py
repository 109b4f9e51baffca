"""A training run that shows its progress and goes on from where it was stopped."""

import json
import shutil
import sys
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from transformers import Trainer, TrainingArguments

from kqa_hf.errors import InputError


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

    def claim_output(self) -> None:
        """Take the output folder, unless it holds anything but an unfinished start of this run."""
        folder = Path(self.output)
        record = _progress_folder(self.output) / "run.json"
        settings = asdict(self) | {"output": None}
        if record.is_file():
            if json.loads(record.read_text("utf-8")) != settings:
                raise InputError(
                    f"{folder} holds an unfinished run with other settings (see {record}): "
                    "repeat its command, or choose another --output"
                )
        elif folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise InputError(f"{folder} is not an empty folder: choose another --output")
        record.parent.mkdir(parents=True, exist_ok=True)
        record.write_text(json.dumps(settings), "utf-8")

    def arguments(self, **task_defaults: Any) -> TrainingArguments:
        """Claim the output, and return `Trainer`'s arguments: ours, the task's, the user's."""
        self.claim_output()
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
        chosen = {name: value for name, value in users.items() if value is not None}
        return TrainingArguments(**ours | task_defaults | chosen)


def has_fast_bfloat16() -> bool:
    """Whether this machine computes bfloat16 in hardware; emulating it is slower than float32."""
    if torch.cuda.is_available():
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return not torch.accelerator.is_available() and torch.cpu._is_avx512_bf16_supported()


def fit(trainer: Trainer, run: Run) -> None:
    """Train from the last whole checkpoint, if any, then save the model in `run.output`."""
    progress = _progress_folder(run.output)
    # `Trainer` writes its state last, so a checkpoint without one was cut short.
    whole = [state.parent for state in progress.glob("checkpoint-*/trainer_state.json")]
    last = max(whole, key=lambda folder: int(folder.name.split("-")[1]), default=None)
    with redirect_stdout(sys.stderr):
        trainer.train(resume_from_checkpoint=str(last) if last else None)
    if trainer.is_world_process_zero():
        trainer.model.save_pretrained(run.output)
        trainer.processing_class.save_pretrained(run.output)
        shutil.rmtree(progress)


def _progress_folder(output: str) -> Path:
    return Path(output) / "in-progress"
