"""An LSTM encoder and decoder that writes only well-typed programs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import initialization
from transformers.utils import ModelOutput

from kqa_hf.errors import InputError
from kqa_hf.models.saving import Float32Model
from kqa_hf.models.typed_seq2seq.beam_search import NO_ACTION, beam_search
from kqa_hf.models.typed_seq2seq.configuration_typed_seq2seq import TypedSeq2SeqConfig
from kqa_hf.models.typed_seq2seq.constraints import Constraints
from kqa_hf.models.typed_seq2seq.decoder import Decoder
from kqa_hf.models.typed_seq2seq.encoder import Constants, Encoder, Memory
from kqa_hf.programs import Grammar

MAX_BEAMS = 1024


@dataclass
class ParserOutput(ModelOutput):
    """What `forward` gives for labelled programs.

    Args:
        loss: The mean over the batch.
        logits: (*labels.shape, actions + constants), with ill-typed actions at -inf.
        log_likelihood: (batch,), of the labelled program, or of all the candidates together.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    log_likelihood: Tensor | None = None


@dataclass
class ParserSearchOutput(ModelOutput):
    """What `generate` gives, best first.

    Args:
        sequences: (batch, beams, steps) action ids, padded with -100.
        log_probs: (batch, beams), of each program given the sentence.
        scores: (batch, beams) from 0 to 1: the program's probability, times the probability
            that the sentence is of the kind the parser was trained on.
    """

    sequences: Tensor | None = None
    log_probs: Tensor | None = None
    scores: Tensor | None = None


class TypedSeq2SeqParser(Float32Model):
    """Picks, at each step, among the actions that fit the rightmost open argument."""

    config_class = TypedSeq2SeqConfig
    _no_split_modules = ["Encoder", "Decoder"]

    def __init__(self, config: TypedSeq2SeqConfig) -> None:
        super().__init__(config)
        if config.grammar is None:
            raise InputError("the config has no grammar: start a model with new_parser")
        self.grammar = Grammar.from_dict(config.grammar)
        self.encoder = Encoder(config, len(self.grammar.inputs))
        self.decoder = Decoder(config, len(self.grammar.actions), len(self.grammar.inputs))
        self.domain = nn.Linear(2 * config.encoder_size, 1)
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        # The library's 0.02 suits deep transformers, and leaves a small LSTM slow to start.
        if isinstance(module, nn.Embedding):
            initialization.normal_(module.weight, std=0.5)
        elif isinstance(module, nn.Linear | nn.LSTM):
            for parameter in module.parameters():
                fill = (
                    initialization.xavier_uniform_ if parameter.ndim > 1 else initialization.zeros_
                )
                fill(parameter)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.words

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        labels: Tensor | None = None,
        in_domain: Tensor | None = None,
        constant_kinds: Tensor | None = None,
        constant_ids: Tensor | None = None,
        constant_links: Tensor | None = None,
        constant_features: Tensor | None = None,
    ) -> ParserOutput | ParserSearchOutput:
        """Score labelled programs; with no labels, decode greedily as `generate` does.

        `labels` holds action ids padded with -100, as (batch, steps), or as (batch, candidates,
        steps) to maximise the marginal likelihood of the candidates. A row with no program adds
        no loss but that of `in_domain`, which is 0 for a garbled sentence and otherwise 1.
        """
        constants = (constant_kinds, constant_ids, constant_links, constant_features)
        memory, constraints = self._read(input_ids, attention_mask, *constants)
        if labels is None:
            return self._search(memory, constraints, 1)

        targets = labels if labels.ndim == 3 else labels.unsqueeze(1)
        previous = nn.functional.pad(targets, (1, -1), value=NO_ACTION)
        context, state = self.decoder.begin(memory, targets.shape[1])
        logits, _ = self.decoder(previous, state, context)
        allowed = _allowed_actions(targets, constraints, logits.shape[3])
        logits = logits.float().masked_fill(~allowed, -torch.inf)
        steps = nn.functional.cross_entropy(
            logits.flatten(0, 2), targets.flatten(), reduction="none"
        )

        is_given = targets[:, :, 0] != NO_ACTION
        candidates = -steps.view_as(targets).sum(2).masked_fill(~is_given, 1e9)
        log_likelihood = candidates.logsumexp(1) * is_given.any(1)
        loss = -log_likelihood.mean()
        if in_domain is not None:
            familiarity = self.domain(memory.summary).squeeze(1).float()
            loss = loss + nn.functional.binary_cross_entropy_with_logits(familiarity, in_domain)
        return ParserOutput(loss, logits.view(*labels.shape, -1), log_likelihood)

    @torch.no_grad()
    def generate(
        self, num_beams: int = 1, margin: float | None = None, **inputs: Any
    ) -> ParserSearchOutput:
        """The `num_beams` best programs for each of `inputs`, all complete and well typed.

        With a `margin`, a program is given up once its log probability is so far below the best.
        """
        if not 1 <= num_beams <= MAX_BEAMS:
            raise InputError(f"num_beams must be from 1 to {MAX_BEAMS}, not {num_beams}")
        inputs = {k: v for k, v in inputs.items() if k not in ("labels", "in_domain")}
        return self._search(*self._read(**inputs), num_beams, margin)

    def _read(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        constant_kinds: Any = None,
        constant_ids: Any = None,
        constant_links: Any = None,
        constant_features: Any = None,
    ) -> tuple[Memory, list[Constraints]]:
        limit = self.config.max_program_length
        if constant_kinds is None:
            memory = self.encoder(input_ids, attention_mask.bool(), None)
            return memory, [Constraints(self.grammar, [], limit)] * len(input_ids)
        if constant_features.shape[2] != self.config.constant_features:
            raise InputError(
                f"each constant must bring {self.config.constant_features} features, "
                f"not {constant_features.shape[2]}"
            )
        constants = Constants(constant_kinds, constant_ids, constant_links, constant_features)
        constraints = [Constraints(self.grammar, kinds, limit) for kinds in constant_kinds.tolist()]
        return self.encoder(input_ids, attention_mask.bool(), constants), constraints

    def _search(
        self,
        memory: Memory,
        constraints: list[Constraints],
        beams: int,
        margin: float | None = None,
    ) -> ParserSearchOutput:
        with torch.no_grad():
            limit = self.config.max_program_length
            sequences, log_probs = beam_search(
                self.decoder, memory, constraints, beams, limit, margin
            )
            familiarity = self.domain(memory.summary).float().sigmoid()
        return ParserSearchOutput(sequences, log_probs, log_probs.exp() * familiarity)


def _allowed_actions(targets: Tensor, constraints: list[Constraints], width: int) -> Tensor:
    """Each step's mask. Padding allows everything, which keeps its ignored loss finite."""
    allowed = np.ones((*targets.shape, width), dtype=bool)
    for row, candidates in enumerate(targets.tolist()):
        for number, padded in enumerate(candidates):
            if actions := [action for action in padded if action != NO_ACTION]:
                allowed[row, number, : len(actions)] = constraints[row].masks(actions)
    return torch.from_numpy(allowed).to(targets.device)
