"""Training and scoring the table reader."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from datasets import Dataset, DatasetDict
from tqdm.auto import tqdm
from transformers import Trainer, TrainingArguments, set_seed

from kqa_hf.bundled import checkpoint
from kqa_hf.errors import InputError
from kqa_hf.loaders import load_dataset
from kqa_hf.metrics import load_metric
from kqa_hf.models.loading import load_model, load_processor
from kqa_hf.models.saving import save_together
from kqa_hf.models.tapas_prompt import TapasPromptForQA, new_table_model
from kqa_hf.models.tapas_prompt.templates import MASK, resolve_template
from kqa_hf.pipelines import pipeline
from kqa_hf.tables import Table
from kqa_hf.training.calibration import calibrate_reader
from kqa_hf.training.holding_out import hold_out
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.table_practice.reader import invented_questions

# Layers that start from nothing need larger steps than a pre-trained encoder.
_NEW_LAYER_SPEED, _NEW_EMBEDDING_SPEED = 15, 5
_FINE_TUNING_EXAMPLES = 1600


def train(run: Run) -> dict[str, Any]:
    """Fine-tune a model, or pre-train one when the dataset has tables but no questions."""
    data = load_dataset(run.dataset, run.data_dir)
    examples = _split(data, "train")
    is_pretraining = not any(examples["question"])
    set_seed(run.seed)
    model, processor = _starting_point(run, is_pretraining)
    if is_pretraining:
        return {"model": run.output, "loss": pretrain(model, processor, examples, run)}
    if run.encoder or run.configuration:
        rest, held_out = _training_and_held_out(data, replace(run, hold_out=run.hold_out or 0))
        fit_reader(model, processor, rest, run, num_train_epochs=3, learning_rate=3e-5)
        return {"model": run.output} | (score(model, processor, held_out) if held_out else {})
    return {"model": run.output} | _fine_tune(model, processor, data, run)


def _fine_tune(model: Any, processor: Any, data: DatasetDict, run: Run) -> dict[str, Any]:
    """Go on training a reader, and return its held-out figures, with those from before."""
    rest, held_out = _training_and_held_out(data, run)
    figures: dict[str, Any] = {}
    if held_out:
        figures = {"trained_on": len(rest), "before": score(model, processor, held_out)}
    companions = pipeline("table-question-answering", model, processor).companions()

    def finish() -> None:
        if held_out:
            figures.update(calibrate_reader(model, processor, held_out))
        for subfolder, (companion, its_processor) in companions.items():
            save_together(companion, its_processor, Path(run.output, subfolder))

    # Three passes over a few hundred questions would be too few steps to learn their words.
    epochs = min(max(_FINE_TUNING_EXAMPLES // len(rest), 3), 10)
    # The bundled reader goes over its old practice too, or it would forget some of it.
    rehearsal = [] if run.model else invented_questions(len(rest), run.seed)
    lessons = [*rest, *rehearsal]
    fit_reader(model, processor, lessons, run, finish, num_train_epochs=epochs, learning_rate=5e-5)
    return figures | (score(run.output, None, held_out) if held_out else {})


def _training_and_held_out(data: DatasetDict, run: Run) -> tuple[Dataset, Dataset | None]:
    if len(data.get("validation", ())) and not run.hold_out:
        return data["train"], data["validation"]
    return hold_out(data["train"], run.hold_out, run.seed)


def pretrain(model: Any, processor: Any, tables: Iterable[Mapping[str, Any]], run: Run) -> float:
    """Train a `TapasPromptForMaskedLM`, save it in `run.output`, and return its mean loss."""
    trainer = Trainer(
        model,
        run.arguments(
            num_train_epochs=1, learning_rate=5e-5, train_sampling_strategy="group_by_length"
        ),
        processor.collate_pretraining,
        processor.prepare_pretraining(_progress(tables, "Encoding")),
        processing_class=processor,
    )
    _choose_attention(model, trainer.args)
    fit(trainer, run)
    return trainer.state.log_history[-1]["train_loss"]


def fit_reader(
    model: Any,
    processor: Any,
    examples: Iterable[Mapping[str, Any]],
    run: Run,
    before_saving: Callable[[], Any] = lambda: None,
    **defaults: Any,
) -> None:
    """Train a reader on examples in the loaders' schema, and save it in `run.output`."""
    defaults = {"per_device_train_batch_size": 16, "weight_decay": 0.01} | defaults
    arguments = run.arguments(train_sampling_strategy="group_by_length", **defaults)
    prepared = processor.prepare(_progress(examples, "Encoding"))
    prepared = prepared.select([row for row, teaches in enumerate(prepared["teaches"]) if teaches])
    if not len(prepared):
        raise InputError("no answer was found in its table, so there is nothing to learn from")
    groups = defaultdict(list)
    for name, weights in model.named_parameters():
        new_speed = _NEW_EMBEDDING_SPEED if "embeddings" in name else _NEW_LAYER_SPEED
        if weights.requires_grad:
            groups[1 if name.startswith("encoder.") else new_speed].append(weights)
    optimizer = torch.optim.AdamW(
        [{"params": group, "lr": arguments.learning_rate * by} for by, group in groups.items()],
        weight_decay=arguments.weight_decay,
        fused=True,
    )
    _choose_attention(model, arguments)
    trainer = Trainer(
        model,
        arguments,
        processor.collate,
        prepared,
        processing_class=processor,
        optimizers=(optimizer, None),
    )
    fit(trainer, run, before_saving)


def evaluate(
    dataset: str, data_dir: str | None, split: str | None, model: str | None
) -> dict[str, Any]:
    data = load_dataset(dataset, data_dir)
    split = split or (next(iter(data)) if len(data) == 1 else "validation")
    return {"split": split} | score(model, None, _split(data, split))


def best_guesses(model: Any, processor: Any, examples: Dataset, **options: Any) -> list[str]:
    """The pipeline's best guess for each example, asked without its table's title."""
    return [answer["answer"] for answer in _answers(model, processor, examples, **options)]


def _answers(model: Any, processor: Any, examples: Dataset, **options: Any) -> list[Any]:
    requests = (
        {"table": Table(example["header"], example["rows"]), "query": example["question"]}
        for example in _progress(examples, "Answering")
    )
    return pipeline("table-question-answering", model, processor, **options)(requests, min_score=0)


def score(model: Any, processor: Any, examples: Dataset, **options: Any) -> dict[str, Any]:
    """Score best guesses. `options` go to the pipeline."""
    answers = _answers(model, processor, examples, **options)
    texts = [" ".join(answer["items"]) for answer in answers]
    items, levels = list(examples["answers"]), list(examples["level"])
    korquad = load_metric("korquad")

    def exact_and_f1(rows: Iterable[int]) -> dict[str, float]:
        predictions, references = zip(*((texts[r], " ".join(items[r])) for r in rows), strict=True)
        return korquad.compute(predictions=predictions, references=references)

    figures = {"questions": len(texts)} | exact_and_f1(range(len(texts)))
    denotation = load_metric("denotation").compute(
        predictions=[answer["items"] for answer in answers], references=items
    )
    figures["denotation_accuracy"] = denotation["accuracy"]
    for level in sorted(set(levels) - {""}):
        rows = [row for row, its_level in enumerate(levels) if its_level == level]
        figures[f"exact_match_level_{level}"] = exact_and_f1(rows)["exact_match"]
    return {name: round(figure, 2) for name, figure in figures.items()}


def set_dropout(model: Any, dropout: float) -> None:
    """Set the encoder's dropout. Its attention gets none, as that costs a CPU the most time."""
    for name, module in model.encoder.named_modules():
        if name.endswith("dropout"):
            module.p = 0.0 if name.endswith("self.dropout") else dropout


def texts_of(examples: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """Every question and cell."""
    for example in examples:
        for line in ([example["question"]], example["header"], *example["rows"]):
            yield from line


def _choose_attention(model: Any, arguments: TrainingArguments) -> None:
    if arguments.use_cpu:
        # On a CPU, fused attention's backward pass in bfloat16 is the slowest step of all.
        model.encoder.set_attn_implementation("eager")


def _starting_point(run: Run, is_pretraining: bool) -> tuple[Any, Any]:
    template: dict[str, Any] = (
        {} if run.template is None else {"template": resolve_template(run.template)}
    )
    if run.encoder or run.configuration or is_pretraining:
        if run.model:
            raise InputError(
                "--model goes on from a reader; a new or pre-trained one needs --encoder"
            )
        configuration = run.configuration or "default"
        return new_table_model(run.encoder, configuration, pretraining=is_pretraining, **template)
    name = run.model or checkpoint("table")
    model, processor = load_model(TapasPromptForQA, name), load_processor(name)
    processor.template = template.get("template", processor.template)
    if MASK not in processor.template:
        model.config.head = "base"
    return model, processor


def _split(data: DatasetDict, name: str) -> Dataset:
    if not len(data.get(name, ())):
        there = ", ".join(split for split in data if len(data[split])) or "none"
        raise InputError(f"the dataset has no {name} examples; its splits: {there}")
    return data[name]


def _progress(examples: Iterable[Any], doing: str) -> Iterable[Any]:
    return tqdm(examples, desc=doing, leave=False, delay=1)
