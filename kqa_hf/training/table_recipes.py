"""Training the table reader on questions, and pre-training its encoder on tables."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import torch
from transformers import Trainer, TrainingArguments

from kqa_hf.errors import InputError
from kqa_hf.training.runs import Run, fit, with_progress

_WORD_VECTORS = ("word_embeddings.weight", "lexicon.weight")


def usual_speed(name: str) -> float:
    """A parameter's multiple of the learning rate. Our own layers need more than the encoder."""
    return 1 if name.startswith("encoder.") else 5 if "embeddings" in name else 15


def word_learning_speed(name: str) -> float:
    """For a few hundred questions. They teach words; fast layers would forget other subjects."""
    return 60 if name.endswith(_WORD_VECTORS) else 1 if name.startswith("encoder.") else 2


def pretrain(model: Any, processor: Any, tables: Iterable[Mapping[str, Any]], run: Run) -> float:
    """Train a `TapasPromptForMaskedLM`, save it in `run.output`, and return its mean loss."""
    trainer = Trainer(
        model,
        run.arguments(
            num_train_epochs=1, learning_rate=5e-5, train_sampling_strategy="group_by_length"
        ),
        processor.collate_pretraining,
        processor.prepare_pretraining(with_progress(tables, "Encoding")),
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
    speed: Callable[[str], float] = usual_speed,
    **defaults: Any,
) -> None:
    """Train a reader on examples in the loaders' schema, and save it in `run.output`."""
    defaults = {"per_device_train_batch_size": 16, "weight_decay": 0.01} | defaults
    arguments = run.arguments(train_sampling_strategy="group_by_length", **defaults)
    prepared = processor.prepare(with_progress(examples, "Encoding"))
    prepared = prepared.select([row for row, teaches in enumerate(prepared["teaches"]) if teaches])
    if not len(prepared):
        raise InputError("no answer was found in its table, so there is nothing to learn from")
    groups = defaultdict(list)
    for name, weights in model.named_parameters():
        if weights.requires_grad:
            groups[speed(name)].append(weights)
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


def freeze_other_words(model: Any, processor: Any, examples: Iterable[Mapping[str, Any]]) -> None:
    """Give no gradient to the vector of a word that is in none of these questions and headers."""
    texts = {text for example in examples for text in (example["question"], *example["header"])}
    encoded = processor.tokenizer(list(texts), add_special_tokens=False)["input_ids"]
    is_own = torch.zeros(model.config.encoder.vocab_size, 1, dtype=torch.bool)
    is_own[list({word for words in encoded for word in words})] = True
    for name, weights in model.named_parameters():
        if name.endswith(_WORD_VECTORS):
            weights.register_hook(lambda gradient: gradient * is_own.to(gradient.device))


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
