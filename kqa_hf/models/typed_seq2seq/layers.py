"""The parser's encoder and decoder."""

from __future__ import annotations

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

    def select(self, rows: Tensor) -> Memory:
        return Memory(*(tensor[rows] for tensor in self))


#: For each decoder layer, the LSTM's hidden and cell states, each (batch, programs, size).
#: With link types a last pair holds, twice, how much of each token is used up.
DecoderState = list[tuple[Tensor, Tensor]]


_BIGRAM_STRIDE = 7919
_NEEDS = 8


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
        described = self.describe(torch.cat([of_constants, features], dim=2))
        table = (3 * self.strengths.weight).sigmoid().T
        strengths = nn.functional.pad(table[:, 1:], (1, 0)).index_select(1, types.flatten())
        links, pooled, uses = strengths.view(3, *types.shape)
        marks = self.marks(of_tokens) + _mean(pooled.transpose(1, 2), described)
        return marks, described, (links, pooled, uses)


def _mean(weights: Tensor, values: Tensor) -> Tensor:
    return weights / weights.sum(-1, keepdim=True).clamp(min=1) @ values


class DecoderLayer(nn.Module):
    """An LSTM, then attention over the sentence. A second layer so knows what was read before."""

    def __init__(self, width: int, config: TypedSeq2SeqConfig) -> None:
        super().__init__()
        size, memory_size = config.decoder_size, 2 * config.encoder_size
        self.begin = nn.Linear(memory_size, size)
        self.lstm = nn.LSTM(width, size, batch_first=True)
        self.query = nn.Linear(size, memory_size, bias=False)
        self.mix = nn.Linear(size + memory_size, size)

    def forward(
        self, inputs: Tensor, state: tuple[Tensor, Tensor], memory: Memory, bias: Tensor
    ) -> tuple[Tensor, Tensor, tuple[Tensor, Tensor]]:
        """Maps (batch, programs, steps, width) alike; the attention joins the middle two."""
        batch, programs, steps, _ = inputs.shape
        hidden, cell = (part.flatten(0, 1) for part in state)
        if (
            steps == 1
        ):  # The fused kernel repacks its weights on each call, which one step can't repay.
            weights = self.lstm.all_weights[0]
            hidden, cell = torch.lstm_cell(inputs.flatten(0, 2), (hidden, cell), *weights)  # type: ignore[arg-type]
            outputs = hidden
        else:
            outputs, (hidden, cell) = self.lstm(inputs.flatten(0, 1), (hidden[None], cell[None]))
        outputs = outputs.reshape(batch, programs * steps, -1)
        scores = self.query(outputs) @ memory.states.transpose(1, 2) + bias
        attention = scores.softmax(2)
        mixed = self.mix(torch.cat([outputs, attention @ memory.states], dim=2)).tanh()
        after = (hidden.reshape(batch, programs, -1), cell.reshape(batch, programs, -1))
        return (outputs + mixed).unflatten(1, (programs, steps)), attention, after


class Coverage(nn.Module):
    """Tells the decoder what its constants have left unsaid, and which would say a thing twice."""

    def __init__(self, config: TypedSeq2SeqConfig) -> None:
        super().__init__()
        self.needs = nn.Linear(2 * config.encoder_size, _NEEDS)
        self.report = nn.Linear(_NEEDS, config.embedding_size)
        self.gate = nn.Linear(config.decoder_size, 1)

    def remaining(self, spent: Tensor, memory: Memory) -> Tensor:
        needs = (self.needs(memory.states) + memory.padding.transpose(1, 2) - 2).sigmoid()
        return self.report(((1 - spent) @ needs).log1p())

    def overlap(self, outputs: Tensor, spent: Tensor, memory: Memory) -> Tensor:
        return (self.gate(outputs) - 2) * _mean(memory.uses, spent.transpose(1, 2)).transpose(1, 2)


class Decoder(nn.Module):
    def __init__(self, config: TypedSeq2SeqConfig, actions: int, kinds: int) -> None:
        super().__init__()
        width, size = config.embedding_size, config.decoder_size
        self.action_count = actions
        self.actions = nn.Embedding(actions + 1, width)  # The last row starts a program.
        widths = [width] + [size] * (config.decoder_layers - 1)
        self.layers = nn.ModuleList(DecoderLayer(n, config) for n in widths)
        self.output = nn.Linear(size, actions)
        self.dropout = nn.Dropout(config.dropout)
        if kinds:
            self.pointer = nn.Linear(size, width + 1)
        self.coverage = Coverage(config) if config.link_types else None

    def begin(self, memory: Memory, programs: int) -> DecoderState:
        summary = memory.summary.unsqueeze(1).expand(-1, programs, -1)
        cells = [layer.begin(summary) for layer in self.layers]  # type: ignore[operator]
        state = [(cell.tanh(), cell) for cell in cells]
        unused = summary.new_zeros(*summary.shape[:2], memory.states.shape[1])
        return state if self.coverage is None else [*state, (unused, unused)]

    def forward(
        self, previous: Tensor, state: DecoderState, memory: Memory
    ) -> tuple[Tensor, DecoderState]:
        """Score the actions, then the constants, that could follow each of `previous`.

        `previous` is (batch, programs, steps), negative where there was no action.
        """
        count, has_constants = self.action_count, memory.constants.shape[1] > 0
        outputs = self.actions(torch.where(previous < 0, count, previous.clamp(max=count)))
        if has_constants:
            rows = torch.arange(len(previous), device=previous.device)[:, None, None]
            pointed = memory.constants[rows, (previous - count).clamp(min=0)]
            outputs = torch.where((previous >= count).unsqueeze(3), pointed, outputs)

        bias, after = memory.padding, []
        coverage = self.coverage if has_constants else None
        if coverage is not None:
            uses = memory.uses[rows, (previous - count).clamp(min=0)]
            used = state[-1][0].unsqueeze(2) + (uses * (previous >= count).unsqueeze(3)).cumsum(2)
            spent = used.clamp(max=1).flatten(1, 2)
            outputs = outputs + coverage.remaining(spent, memory).view_as(outputs)
            bias = bias - 2 * spent
        for layer, layer_state in zip(self.layers, state, strict=False):
            outputs, attention, layer_state = layer(
                self.dropout(outputs), layer_state, memory, bias
            )
            after.append(layer_state)
        after += state[len(after) :] if coverage is None else [(used[:, :, -1], used[:, :, -1])]
        outputs = self.dropout(outputs)
        logits = self.output(outputs)
        if has_constants:
            # A constant scores by its embedding, and by the attention on the words that name it.
            pointer = self.pointer(outputs).flatten(1, 2)
            query, gate = pointer[..., :-1], pointer[..., -1:]
            attended = attention @ memory.links.transpose(1, 2)
            scores = query @ memory.constants.transpose(1, 2) + (gate + 4) * attended
            if coverage is not None:
                scores = scores + coverage.overlap(outputs.flatten(1, 2), spent, memory)
            logits = torch.cat([logits, scores.unflatten(1, previous.shape[1:])], dim=3)
        return logits, after
