"""The parser's encoder: a sentence and its constants, as vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn

from kqa_hf.models.typed_seq2seq.configuration_typed_seq2seq import TypedSeq2SeqConfig


class Constants(NamedTuple):
    """The constants that each input of a batch brings.

    Shapes: `kinds` (batch, constants), an index into the grammar's inputs or -1 for padding;
    `ids` (batch, constants, tokens), the text's tokens or -1; `links` (batch, constants, sentence),
    the link's type (or 1) where the sentence mentions the constant, else 0; `features`
    (batch, constants, features).
    """

    kinds: Tensor
    ids: Tensor
    links: Tensor
    features: Tensor


class Memory(NamedTuple):
    """All that the decoder reads of a batch of inputs; every tensor is batch-first."""

    states: Tensor
    padding: Tensor  # Added to attention scores.
    summary: Tensor
    constants: Tensor  # One embedding each, like an action's.
    links: Tensor
    uses: Tensor  # With link types: how much of each token a constant uses up.


_BIGRAM_STRIDE = 7919


class Encoder(nn.Module):
    def __init__(self, config: TypedSeq2SeqConfig, kinds: int) -> None:
        super().__init__()
        width, size = config.embedding_size, config.encoder_size
        self.words = nn.Embedding(config.vocab_size, width)
        widths = [width] + [2 * size] * (config.encoder_layers - 1)
        # One LSTM for each direction: packed sequences would miss the fused CPU kernel.
        self.forwards = nn.ModuleList(nn.LSTM(n, size, batch_first=True) for n in widths)
        self.backwards = nn.ModuleList(nn.LSTM(n, size, batch_first=True) for n in widths)
        self.dropout = nn.Dropout(config.dropout)
        if kinds:
            self.kinds = nn.Embedding(kinds, width)
            self.constant = nn.Linear(2 * width + 2 * size + config.constant_features, width)
        self.bigrams = nn.Embedding(config.bigram_buckets, width) if config.bigram_buckets else None
        self.typed_links = TypedLinks(config) if config.link_types else None

    def forward(self, input_ids: Tensor, mask: Tensor, constants: Constants | None) -> Memory:
        states = self.words(input_ids)
        if self.bigrams is not None:
            pairs = nn.functional.pad(input_ids, (1, -1)) * _BIGRAM_STRIDE + input_ids
            states = states + self.bigrams(pairs % self.bigrams.num_embeddings)
        if constants is not None:
            kinds = self.kinds(constants.kinds.clamp(min=0))
            if self.typed_links is None:
                links = pooled = uses = constants.links.to(states.dtype)
                states = states + _mean(links.transpose(1, 2), kinds)
            else:
                marks, described, (links, pooled, uses) = self.typed_links(constants)
                states, kinds = states + marks, kinds + described

        steps = torch.arange(mask.shape[1], device=mask.device)
        mirror = torch.where(mask, mask.sum(1, keepdim=True) - 1 - steps, steps).unsqueeze(2)
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            states = self.dropout(states)
            reversed_states = backwards(states.gather(1, mirror.expand_as(states)))[0]
            restored = reversed_states.gather(1, mirror.expand_as(reversed_states))
            states = torch.cat([forwards(states)[0], restored], dim=2)

        padding = torch.zeros_like(mask, dtype=states.dtype).masked_fill(~mask, -torch.inf)
        summary = (states + padding.unsqueeze(2)).max(1).values
        if constants is None:
            embedded = states.new_zeros(len(states), 0, self.words.embedding_dim)
            links = uses = states.new_zeros(len(states), 0, states.shape[1])
        else:
            is_token = (constants.ids >= 0).unsqueeze(2).to(kinds.dtype)
            text = _mean(is_token, self.words(constants.ids.clamp(min=0))).squeeze(2)
            parts = [kinds, text, _mean(pooled, states), constants.features.to(kinds.dtype)]
            embedded = self.constant(torch.cat(parts, dim=2))
        return Memory(states, padding.unsqueeze(1), summary, embedded, links, uses)


class TypedLinks(nn.Module):
    """Learns what each type of link says of a token, and of a constant."""

    def __init__(self, config: TypedSeq2SeqConfig) -> None:
        super().__init__()
        types, width = config.link_types + 1, config.embedding_size
        self.strengths = nn.Embedding(types, 3)
        self.marks = nn.Linear(types, width)
        self.describe = nn.Sequential(
            nn.Linear(types + config.constant_features, width), nn.ReLU(), nn.Linear(width, width)
        )

    def forward(self, constants: Constants) -> tuple[Tensor, Tensor, Sequence[Tensor]]:
        """Additions to each token's and constant's embedding, and the links' three strengths."""
        types, features = constants.links.long(), constants.features.to(self.marks.weight.dtype)
        of_tokens, of_constants = (
            features.new_zeros(*each.shape[:2], self.marks.in_features).scatter_(2, each, 1)
            for each in (types.transpose(1, 2), types)
        )
        # Padding reads as "no link", so that must not depend on whether there is any.
        of_tokens[..., 0] = of_constants[..., 0] = 1
        described = self.describe(torch.cat([of_constants, features], dim=2))
        table = (3 * self.strengths.weight).sigmoid().T
        strengths = nn.functional.pad(table[:, 1:], (1, 0)).index_select(1, types.flatten())
        links, pooled, uses = strengths.view(3, *types.shape)
        marks = self.marks(of_tokens) + _mean(pooled.transpose(1, 2), described)
        return marks, described, (links, pooled, uses)


def shares(weights: Tensor) -> Tensor:
    """Weights scaled down, where need be, to add up to 1."""
    return weights / weights.sum(-1, keepdim=True).clamp(min=1)


def _mean(weights: Tensor, values: Tensor) -> Tensor:
    return shares(weights) @ values
