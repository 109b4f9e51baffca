"""The named ways to start and train a parser: the paper's, and the bundled model's."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from transformers import Trainer, TrainingArguments

from kqa_hf.errors import InputError
from kqa_hf.languages import builtin_language
from kqa_hf.languages.nlvr import NLVR, NLVR_PAPER
from kqa_hf.languages.nlvr.examples import phrasebook
from kqa_hf.languages.nlvr.lemmas import LEMMAS
from kqa_hf.models.typed_seq2seq import TypedSeq2SeqParser, TypedSeq2SeqProcessor, new_parser
from kqa_hf.models.typed_seq2seq.sampling import LengthGrouped, SetEpoch
from kqa_hf.programs import Grammar, Language, restrict
from kqa_hf.programs.search import Problem, search_programs
from kqa_hf.training.denotations import DenotationTrainer
from kqa_hf.training.runs import Run, has_fast_bfloat16

Rows = Iterable[Mapping[str, Any]]
Parser = tuple[TypedSeq2SeqParser, TypedSeq2SeqProcessor]

#: Arguments for a short run in a study, which needs no checkpoints or progress.
QUIET = {"save_strategy": "no", "logging_strategy": "no", "disable_tqdm": True}


@dataclass(frozen=True)
class Recipe:
    """`model` goes to `new_parser`, and `arguments` to `TrainingArguments`."""

    language: Language
    model: Mapping[str, Any] = field(default_factory=dict)
    arguments: Mapping[str, Any] = field(default_factory=dict)
    noise: float = 0.2
    num_beams: int = 8

    def start(self, rows: Rows, seed: int) -> Parser:
        return new_parser(self.language, rows, seed=seed, **self.model)

    def training_arguments(self, run: Run, **changes: Any) -> TrainingArguments:
        return run.arguments(**{"bf16": False, **self.arguments, **changes})

    def trainer(self, parser: Parser, rows: Rows, run: Run, **changes: Any) -> Trainer:
        """A trainer for rows with programs."""
        model, processor = parser
        args = self.training_arguments(run, **changes)
        dataset: Any = processor.prepare(rows, noise=self.noise, seed=run.seed)
        callbacks = [SetEpoch(dataset)]
        if args.train_sampling_strategy == "sequential":
            dataset = LengthGrouped(dataset, args.per_device_train_batch_size)
        return Trainer(
            model,
            args,
            train_dataset=dataset,
            data_collator=processor.collate,
            callbacks=callbacks,
            processing_class=processor,
        )

    def start_by_search(self, problems: Sequence[Problem], grammar: Grammar, seed: int) -> Parser:
        """A new parser, restricted to the signatures of programs that fit the denotations."""
        search_programs(self.language, problems, grammar, seed=seed)
        found = [problem.programs[0] for problem in problems if problem.programs]
        if not found:
            raise InputError("search found no program that gives any sentence's labels")
        sentences = [{"sentence": problem.sentence} for problem in problems]
        if self.model.get("restrict", True):
            grammar = restrict(grammar, found)
        return new_parser(grammar, sentences, seed=seed, **{**self.model, "restrict": False})

    def denotation_trainer(
        self, parser: Parser, problems: Sequence[Problem], run: Run, **changes: Any
    ) -> DenotationTrainer:
        model, processor = parser
        return DenotationTrainer(
            model,
            self.training_arguments(run, **changes),
            train_dataset=problems,
            processing_class=processor,
            num_beams=self.num_beams,
            language=builtin_language(model.grammar.language),
        )


PAPER = Recipe(
    NLVR_PAPER,
    model={"replacements": LEMMAS, "encoder_size": 32, "decoder_size": 48},
    arguments={"num_train_epochs": 300, "per_device_train_batch_size": 8, "learning_rate": 1e-2},
    noise=0,
)
BUNDLED = Recipe(
    NLVR,
    model={
        "embedding_size": 64,
        "encoder_size": 96,
        "encoder_layers": 2,
        "decoder_size": 128,
        "decoder_layers": 2,
        "dropout": 0.0,
    },
    arguments={
        "num_train_epochs": 1,
        "per_device_train_batch_size": 64,
        "learning_rate": 4e-3,
        "warmup_steps": 0.02,
        "weight_decay": 0.05,
        "bf16": has_fast_bfloat16(),
        "train_sampling_strategy": "sequential",
    },
)
SMALL = Recipe(
    NLVR,
    model={"encoder_size": 48, "decoder_size": 64},
    arguments={"num_train_epochs": 20, "per_device_train_batch_size": 16, "learning_rate": 1e-2},
)
FINE_TUNING = Recipe(
    NLVR,
    arguments={"num_train_epochs": 10, "per_device_train_batch_size": 16, "learning_rate": 5e-4},
    num_beams=64,  # A confident model ranks a new reading far down.
)
CONFIGURATIONS = {
    "paper": PAPER,
    "paper-unrestricted": replace(PAPER, model={**PAPER.model, "restrict": False}),
    "small": SMALL,
}


def bundled_trainer(run: Run, examples: int) -> Trainer:
    """Train the bundled NLVR parser on fresh samples of our own phrases, and nothing else."""
    rows = phrasebook().examples("SENTENCE", examples)
    signatures_to_keep = phrasebook().examples("PAPER_STYLE", 20)
    return BUNDLED.trainer(BUNDLED.start(rows + signatures_to_keep, run.seed), rows, run)
