"""`kqa train` and `kqa evaluate` for the table reader."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from datasets import Dataset
from transformers import set_seed

from kqa_hf.bundled import checkpoint
from kqa_hf.errors import InputError
from kqa_hf.loaders import load_dataset
from kqa_hf.metrics import load_metric
from kqa_hf.models.loading import load_together
from kqa_hf.models.saving import save_together
from kqa_hf.models.tapas_prompt import TapasPromptForQA, new_table_model
from kqa_hf.models.tapas_prompt.templates import MASK, resolve_template
from kqa_hf.pipelines import pipeline
from kqa_hf.tables import Table
from kqa_hf.training.calibration import calibrate_reader, fit_referral
from kqa_hf.training.holding_out import hold_out
from kqa_hf.training.runs import Run, with_progress
from kqa_hf.training.splits import Splits, rows_of
from kqa_hf.training.table_practice.reader import invented_questions
from kqa_hf.training.table_recipes import (
    fit_reader,
    freeze_other_words,
    pretrain,
    word_learning_speed,
)

TASK = "table-question-answering"

_SHORT_SHEET = 1600  # questions
_REFERRAL_QUESTIONS = 200


def load(dataset: str, data_dir: str | None) -> Splits:
    """A corpus, or a user's sheet or JSON Lines."""
    return load_dataset(dataset, data_dir)


def train(run: Run) -> dict[str, Any]:
    """Fine-tune a reader or start one anew. Tables with no questions pre-train an encoder."""
    splits = load(run.dataset, run.data_dir)
    rows = rows_of(splits, "train")
    set_seed(run.seed)
    if not any(rows["question"]):
        if run.model:
            raise InputError("tables with no questions pre-train an --encoder, not a --model")
        loss = pretrain(*_new_model(run, pretraining=True), rows, run)
        return {"examples": len(rows), "loss": loss}

    rows, held_out = _set_aside(splits, run)
    figures: dict[str, Any] = {"examples": len(rows)}
    if run.starts_anew:
        fit_reader(*_new_model(run), rows, run, num_train_epochs=3, learning_rate=3e-5)
    else:
        figures |= _fine_tune(rows, held_out, run)
    return figures | (score(pipeline(TASK, run.output), held_out) if held_out else {})


def score(ask: Any, rows: Dataset) -> dict[str, Any]:
    """The `korquad` and `denotation` metrics of the best guesses, and exact match by level."""
    guesses = [guess["items"] for guess in best_guesses(ask, rows)]
    answers, levels = list(rows["answers"]), list(rows["level"])
    korquad, denotation = load_metric("korquad"), load_metric("denotation")

    def exact_and_f1(chosen: Sequence[int]) -> dict[str, float]:
        return korquad.compute(
            predictions=[" ".join(guesses[index]) for index in chosen],
            references=[" ".join(answers[index]) for index in chosen],
        )

    figures = {"questions": len(rows)} | exact_and_f1(range(len(rows)))
    by_items = denotation.compute(predictions=guesses, references=answers)
    figures["denotation_accuracy"] = by_items["accuracy"]
    for level in sorted(set(levels) - {""}):
        chosen = [index for index, its_level in enumerate(levels) if its_level == level]
        figures[f"exact_match_level_{level}"] = exact_and_f1(chosen)["exact_match"]
    return {name: round(figure, 2) for name, figure in figures.items()}


def best_guesses(ask: Any, rows: Dataset) -> list[dict[str, Any]]:
    """The pipeline's best answer to each row, asked without its table's title."""
    requests = (
        {"table": Table(row["header"], row["rows"]), "query": row["question"]}
        for row in with_progress(rows, "Answering")
    )
    return ask(requests, min_score=0)


def _set_aside(splits: Splits, run: Run) -> tuple[Dataset, Dataset | None]:
    """The rows to train on, and those to score on. A new reader needs all that it can get."""
    if splits.get("validation") and not run.hold_out:
        return splits["train"], splits["validation"]
    share = (run.hold_out or 0) if run.starts_anew else run.hold_out
    return hold_out(splits["train"], share, run.seed)


def _new_model(run: Run, **settings: Any) -> tuple[Any, Any]:
    if run.template is not None:
        settings["template"] = resolve_template(run.template)
    return new_table_model(run.encoder, run.configuration or "default", **settings)


def _trained_model(run: Run) -> tuple[Any, Any]:
    model, processor = load_together(TapasPromptForQA, run.model or checkpoint("table"))
    if run.template is not None:
        processor.template = resolve_template(run.template)
    if MASK not in processor.template:
        model.config.head = "base"
    return model, processor


def _fine_tune(rows: Dataset, held_out: Dataset | None, run: Run) -> dict[str, Any]:
    """Train and calibrate a reader, and save it with its parser."""
    model, processor = _trained_model(run)
    ask = pipeline(TASK, model, processor)
    figures: dict[str, Any] = {"before": score(ask, held_out)} if held_out else {}

    def finish() -> None:
        if held_out:
            figures.update(calibrate_reader(model, processor, held_out))
        elif model.config.calibration:  # A reader with none is left every lookup.
            some = rows.shuffle(run.seed).take(min(len(rows), _REFERRAL_QUESTIONS))
            fit_referral(model, processor, list(some))
        for subfolder, (parser, its_processor) in ask.companions().items():
            save_together(parser, its_processor, Path(run.output, subfolder))

    # The bundled reader goes over its old practice too, or it would forget some of it.
    rehearsal = [] if run.model else invented_questions(len(rows), run.seed)
    # Three passes over a few hundred questions would be too few steps to learn their words.
    epochs = min(max(_SHORT_SHEET // len(rows), 3), 10)
    defaults: dict[str, Any] = {"num_train_epochs": epochs, "learning_rate": 5e-5}
    if len(rows) <= _SHORT_SHEET:
        freeze_other_words(model, processor, rows)
        defaults |= {"speed": word_learning_speed, "weight_decay": 0}
    fit_reader(model, processor, [*rows, *rehearsal], run, finish, **defaults)
    return figures
