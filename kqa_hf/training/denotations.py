"""Training a parser from denotations alone: maximum marginal likelihood over a beam."""

import json
import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch
from transformers import Trainer

from kqa_hf.errors import InputError, naming_example
from kqa_hf.models.typed_seq2seq import TypedSeq2SeqProcessor
from kqa_hf.models.typed_seq2seq.batching import Encoded, pad
from kqa_hf.models.typed_seq2seq.beam_search import NO_ACTION
from kqa_hf.programs import Grammar, Language
from kqa_hf.programs.search import Problem

logger = logging.getLogger(__name__)


def read_problems(rows: Iterable[Mapping[str, Any]], language: Language) -> list[Problem]:
    """Group rows of `sentence`, `scene` and `label` (and any `constants`) by their sentence."""
    problems: dict[str, Problem] = {}
    for number, row in enumerate(rows, 1):
        with naming_example(number):
            needed = ["sentence", "label", *["scene"] * language.needs_context]
            if missing := [key for key in needed if row.get(key) is None]:
                raise InputError(f"it has no {missing[0]!r}, which learning from labels needs")
            sentence, given = row["sentence"], row.get("constants") or ()
            if not isinstance(sentence, str):
                raise InputError(f"a sentence must be text, not {type(sentence).__name__}")
            if (key := json.dumps([sentence, given])) not in problems:
                problems[key] = Problem(sentence, [], language.grammar.constants(sentence, given))
            problems[key].cases.append((language.read_context(row.get("scene")), row["label"]))
    if not problems:
        raise InputError("there are no examples")
    return list(problems.values())


class DenotationTrainer(Trainer):
    """Raises the total probability of the beam's programs that give the right denotations.

    `train_dataset` is a list of `Problem`s. Programs that `search_programs` left in them join the
    beam; an untrained model needs those, as its own beam holds nothing right.
    """

    def __init__(
        self,
        model: Any,
        args: Any,
        *,
        train_dataset: Sequence[Problem],
        processing_class: TypedSeq2SeqProcessor,
        language: Language,
        num_beams: int = 8,
        **options: Any,
    ) -> None:
        language.require_support(model.grammar)
        self.language, self.num_beams = language, num_beams
        self._problems = train_dataset
        self._rows: list[Encoded] = []
        for number, problem in enumerate(train_dataset, 1):
            with naming_example(number):
                self._rows.append(processing_class.encode(problem.sentence, problem.constants))
        self._seeds = [_seed_actions(problem, model.grammar) for problem in train_dataset]
        self._verdicts: list[dict[tuple[int, ...], bool]] = [{} for _ in train_dataset]
        super().__init__(
            model,
            args,
            train_dataset=range(len(train_dataset)),
            data_collator=lambda indices: {
                **processing_class.collate([self._rows[index] for index in indices]),
                "problems": torch.tensor(indices),
            },
            processing_class=processing_class,
            **options,
        )

    @property
    def unsolved(self) -> int:
        """How many sentences no program has fitted so far. They teach nothing."""
        pairs = zip(self._seeds, self._verdicts, strict=True)
        return sum(not seeds and not any(verdicts.values()) for seeds, verdicts in pairs)

    def train(self, *args: Any, **kwargs: Any) -> Any:
        result = super().train(*args, **kwargs)
        if self.unsolved:
            logger.warning(
                f"{self.unsolved} of {len(self._problems)} sentences taught nothing: "
                "no program was found that gives their labels"
            )
        return result

    def compute_loss(
        self, model: Any, inputs: dict[str, Any], return_outputs: bool = False, **_: Any
    ) -> Any:
        inputs = dict(inputs)
        indices = inputs.pop("problems").tolist()
        parser = self.accelerator.unwrap_model(model)
        was_training = parser.training
        beams = parser.eval().generate(**inputs, num_beams=self.num_beams).sequences.tolist()
        parser.train(was_training)

        candidates = [self._consistent(*pair) for pair in zip(indices, beams, strict=True)]
        most = max(1, *map(len, candidates))
        labels = pad(
            [each for row in candidates for each in [*row, *[()] * most][:most]], NO_ACTION
        )
        device = inputs["input_ids"].device
        outputs = model(
            **inputs,
            labels=torch.from_numpy(labels).view(len(indices), most, -1).to(device),
            in_domain=torch.ones(len(indices), device=device),
        )
        return (outputs.loss, outputs) if return_outputs else outputs.loss

    def _consistent(self, index: int, beam: list[list[int]]) -> list[tuple[int, ...]]:
        problem, verdicts = self._problems[index], self._verdicts[index]
        found = list(self._seeds[index])
        for padded in beam:
            actions = tuple(action for action in padded if action != NO_ACTION)
            if actions and actions not in verdicts:
                program = self.processing_class.decode(actions, problem.constants)
                is_right = problem.is_solved_by(program, self.language)
                # Rewarding padded programs would teach the decoder to loop until the step limit.
                verdicts[actions] = is_right and not problem.is_padded(program, self.language)
            if actions and verdicts[actions] and actions not in found:
                found.append(actions)
        return found


def _seed_actions(problem: Problem, grammar: Grammar) -> list[tuple[int, ...]]:
    programs = filter(grammar.accepts, problem.programs)
    return [tuple(grammar.encode(program, problem.constants)) for program in programs]
