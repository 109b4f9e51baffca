"""The paper's Table 2: four templates by two heads, after pre-training on tables."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from datasets import Dataset, concatenate_datasets
from transformers import set_seed

from kqa_hf.errors import InputError
from kqa_hf.loaders import load_dataset
from kqa_hf.loaders.splitting import split_by_table
from kqa_hf.metrics.text_scores import character_f1, exact_match
from kqa_hf.models.tapas_prompt.building import CONFIGURATIONS, new_table_model
from kqa_hf.pipelines import pipeline
from kqa_hf.training.runs import Run
from kqa_hf.training.table_question_answering import TASK, best_guesses
from kqa_hf.training.table_recipes import fit_reader, pretrain, set_dropout, texts_of
from kqa_hf.training.vocabulary import prune_encoder

_RESAMPLES = 2000


class Variant(NamedTuple):
    template: int
    head: str
    morphemes: bool = False

    @property
    def name(self) -> str:
        return f"{self.template}-{self.head}" + "-morphemes" * self.morphemes


# Template 1 has no [MASK], so its two heads are one model.
TABLE_2 = (Variant(1, "base"), *(Variant(n, h) for n in (2, 3, 4) for h in ("base", "prompt")))
WITH_MORPHEMES = Variant(4, "prompt", morphemes=True)


@dataclass(frozen=True)
class Study:
    """The settings that every run shares. See `scripts/prompt_study.py --help`."""

    dataset: str
    output: str
    data_dir: str | None = None
    split: str = "validation"
    hold_out: float = 0.0
    pretrain_on: str | None = None
    encoder: str | None = None
    configuration: str = "paper"
    layers: int | None = None
    vocabulary: int | None = None
    dropout: float | None = None
    epochs: float = 3
    batch_size: int = 16
    learning_rate: float = 3e-5
    limit: int | None = None
    seed: int = 0


def run_study(study: Study, variants: Sequence[Variant]) -> str:
    """Train and score each variant that is not done yet, and return the results in Markdown."""
    _claim(study)
    training, scored = _examples(study)
    encoder = _encoder(study, training)
    guesses = {each: _guesses(study, each, encoder, training, scored) for each in variants}
    return results_table(guesses, scored)


def results_table(guesses: Mapping[Variant, Sequence[str]], examples: Dataset) -> str:
    """Each run's scores and its gain on the first, with 95% intervals from resampling tables.

    Questions on one table stand or fall together, so whole tables are drawn, and the same ones for
    every run. The intervals leave out what another seed would change.
    """
    answers = [" ".join(items) for items in examples["answers"]]
    _, tables = np.unique([_content(example) for example in examples], return_inverse=True)
    count = tables.max() + 1
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), _RESAMPLES)

    def with_interval(scores: Any, sign: str = "") -> str:
        means = draws @ np.bincount(tables, scores) / (draws @ np.bincount(tables))
        low, high = np.percentile(means, [2.5, 97.5])
        return f"{scores.mean():{sign}.1f} ({low:{sign}.1f} to {high:{sign}.1f})"

    def percent(metric: Any, texts: Sequence[str]) -> Any:
        return 100.0 * np.array([metric(*pair) for pair in zip(texts, answers, strict=True)])

    first = percent(character_f1, next(iter(guesses.values())))
    lines = [
        f"{len(answers)} questions on {count} tables.\n",
        "| template | head | exact match | F1 | F1 less the first row's |",
        "|---|---|--:|--:|--:|",
    ]
    for row, (variant, texts) in enumerate(guesses.items()):
        f1 = percent(character_f1, texts)
        cells = [
            f"{variant.template}" + ", morphemes" * variant.morphemes,
            variant.head,
            f"{percent(exact_match, texts).mean():.1f}",
            with_interval(f1),
            with_interval(f1 - first, "+") if row else "",
        ]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def _claim(study: Study) -> None:
    folder, settings = Path(study.output), asdict(study) | {"output": None}
    record = folder / "study.json"
    is_ours = record.is_file() and json.loads(record.read_text("utf-8")) == settings
    if not is_ours and folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} holds something other than this study: choose another")
    folder.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(settings), "utf-8")


def _examples(study: Study) -> tuple[Dataset, Dataset]:
    data = load_dataset(study.dataset, study.data_dir)
    if missing := {"train", study.split} - data.keys():
        raise InputError(f"{study.dataset} has no {' or '.join(sorted(missing))} split")
    training, scored = data["train"], data[study.split]
    if study.hold_out:
        training, held_out = split_by_table(training, study.hold_out)
        scored = concatenate_datasets([scored, held_out])
    return _limited(study, training), _limited(study, scored)


def _limited(study: Study, examples: Dataset) -> Dataset:
    return examples.take(min(study.limit, len(examples))) if study.limit else examples


def _encoder(study: Study, training: Dataset) -> str:
    """Return the encoder that every run starts from: pruned and pre-trained, if asked for."""
    name = study.encoder or CONFIGURATIONS[study.configuration]["encoder"]
    pruned, pretrained = Path(study.output, "pruned"), Path(study.output, "pretrained")
    if study.vocabulary:
        if not (pruned / "model.safetensors").exists():
            prune_encoder(name, texts_of(training), study.vocabulary, pruned)
        name = str(pruned)
    if not study.pretrain_on:
        return name
    if not _is_trained(pretrained):
        tables = training
        if study.pretrain_on != study.dataset:
            tables = _limited(study, load_dataset(study.pretrain_on, study.data_dir)["train"])
        model, processor = _new_model(study, name, pretraining=True)
        pretrain(model, processor, _distinct(tables), replace(_run(study, pretrained), epochs=1))
    return str(pretrained)


def _guesses(
    study: Study, variant: Variant, encoder: str, training: Dataset, scored: Dataset
) -> list[str]:
    folder = Path(study.output, variant.name)
    record = folder.with_suffix(".json")
    if not record.exists():
        if not _is_trained(folder):
            model, processor = _new_model(study, encoder, **variant._asdict())
            fit_reader(model, processor, training, _run(study, folder))
        guesses = best_guesses(pipeline(TASK, folder, parser=False), scored)
        record.write_text(json.dumps([guess["answer"] for guess in guesses]), "utf-8")
    return json.loads(record.read_text("utf-8"))


def _new_model(study: Study, encoder: str, **settings: Any) -> tuple[Any, Any]:
    set_seed(study.seed)
    model, processor = new_table_model(
        encoder, study.configuration, layers=study.layers, **settings
    )
    if study.dropout is not None:
        set_dropout(model, study.dropout)
    return model, processor


def _run(study: Study, folder: Path) -> Run:
    return Run(
        study.dataset,
        str(folder),
        epochs=study.epochs,
        batch_size=study.batch_size,
        learning_rate=study.learning_rate,
        seed=study.seed,
    )


def _is_trained(folder: Path) -> bool:
    return (folder / "processor_config.json").exists()


def _content(example: Mapping[str, Any]) -> str:
    return sha256(repr((example["header"], example["rows"])).encode()).hexdigest()


def _distinct(examples: Dataset) -> Iterable[Mapping[str, Any]]:
    seen = set()
    for example in examples:
        if (content := _content(example)) not in seen:
            seen.add(content)
            yield example
