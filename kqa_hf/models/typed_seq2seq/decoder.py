"""The parser's decoder: which action follows the ones so far."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor, nn

from kqa_hf.models.typed_seq2seq.configuration_typed_seq2seq import TypedSeq2SeqConfig
from kqa_hf.models.typed_seq2seq.encoder import Memory, shares

#: Each layer's hidden and cell states, then how much of each token is used up if the model has
#: link types; all are (batch, programs, size).
DecoderState = list[Tensor]

_NEEDS = 8


class Context(NamedTuple):
    """What every step reads of a batch of inputs, worked out once. Every tensor is batch-first.

    The choices are the start of a program, the grammar's actions, then the input's constants.
    """

    states: Tensor  # (batch, tokens, size)
    padding: Tensor  # (batch, 1, tokens), added to attention scores
    choices: Tensor  # (batch, choices, width): their embeddings
    uses: Tensor  # (batch, choices, tokens): how much of each token a choice uses up
    constants: Tensor  # (batch, width, constants)
    links: Tensor  # (batch, tokens, constants)
    claims: Tensor  # (batch, tokens, constants): each token's share in a constant's uses
    needs: Tensor  # (batch, tokens, _NEEDS): what a token leaves to be said, while unused

    def select(self, rows: Tensor) -> Context:
        return Context(*(tensor[rows] for tensor in self))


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
        self, inputs: Tensor, hidden: Tensor, cell: Tensor, states: Tensor, bias: Tensor
    ) -> tuple[Tensor, Tensor, DecoderState]:
        """Maps (batch, programs x steps, width) alike. Also gives the attention and the state."""
        shape, lstm = hidden.shape, self.lstm
        state = hidden.flatten(0, 1), cell.flatten(0, 1)
        if inputs.shape[1] == shape[1]:
            # The fused kernel repacks its weights on each call, which one step cannot repay.
            weights = lstm.weight_ih_l0, lstm.weight_hh_l0, lstm.bias_ih_l0, lstm.bias_hh_l0
            hidden, cell = torch.lstm_cell(inputs.flatten(0, 1), state, *weights)  # type: ignore[arg-type]
            outputs = hidden
        else:
            by_program = inputs.reshape(len(state[0]), -1, inputs.shape[2])
            outputs, (hidden, cell) = lstm(by_program, (state[0][None], state[1][None]))
        outputs = outputs.reshape(shape[0], -1, shape[2])
        attention = torch.baddbmm(bias, self.query(outputs), states.mT).softmax(2)
        mixed = self.mix(torch.cat([outputs, attention.bmm(states)], dim=2)).tanh()
        return outputs + mixed, attention, [hidden.view(shape), cell.view(shape)]


class Coverage(nn.Module):
    """Tells the decoder what its constants have left unsaid, and which would say a thing twice."""

    def __init__(self, config: TypedSeq2SeqConfig) -> None:
        super().__init__()
        self.needs = nn.Linear(2 * config.encoder_size, _NEEDS)
        self.report = nn.Linear(_NEEDS, config.embedding_size)
        self.gate = nn.Linear(config.decoder_size, 1)

    def needs_of(self, memory: Memory) -> Tensor:
        return (self.needs(memory.states) + memory.padding.mT - 2).sigmoid()

    def remaining(self, spent: Tensor, context: Context) -> Tensor:
        return self.report((1 - spent).bmm(context.needs).log1p())

    def overlap(self, outputs: Tensor, spent: Tensor, context: Context) -> Tensor:
        return (self.gate(outputs) - 2) * spent.bmm(context.claims)


class Decoder(nn.Module):
    def __init__(self, config: TypedSeq2SeqConfig, actions: int, kinds: int) -> None:
        super().__init__()
        width, size = config.embedding_size, config.decoder_size
        self.actions = nn.Embedding(actions + 1, width)  # The last row starts a program.
        widths = [width] + [size] * (config.decoder_layers - 1)
        self.layers = nn.ModuleList(DecoderLayer(n, config) for n in widths)
        self.output = nn.Linear(size, actions)
        self.dropout = nn.Dropout(config.dropout)
        if kinds:
            self.pointer = nn.Linear(size, width + 1)
        self.coverage = Coverage(config) if config.link_types else None

    def begin(self, memory: Memory, programs: int) -> tuple[Context, DecoderState]:
        """What the steps will read, and the state before the first."""
        states, count = memory.states, self.actions.num_embeddings
        actions = self.actions(torch.arange(-1, count - 1, device=states.device) % count)
        context = Context(
            states,
            memory.padding,
            choices=torch.cat([actions.expand(len(states), -1, -1), memory.constants], dim=1),
            uses=nn.functional.pad(memory.uses, (0, 0, count, 0)),
            constants=memory.constants.mT,
            links=memory.links.mT,
            claims=shares(memory.uses).mT,
            needs=self.coverage.needs_of(memory) if self.coverage else states[..., :0],
        )
        summary = memory.summary.unsqueeze(1).expand(-1, programs, -1)
        cells = [layer.begin(summary) for layer in self.layers]  # type: ignore[operator]
        state = [part for cell in cells for part in (cell.tanh(), cell)]
        if self.coverage and memory.constants.shape[1]:
            state.append(summary.new_zeros(*summary.shape[:2], states.shape[1]))
        return context, state

    def forward(
        self, previous: Tensor, state: DecoderState, context: Context
    ) -> tuple[Tensor, DecoderState]:
        """Score the actions, then the constants, that could follow each of `previous`.

        `previous` is (batch, programs, steps), negative where there was no action.
        """
        has_constants = context.constants.shape[2] > 0
        coverage = self.coverage if has_constants else None
        chosen = (previous + 1).clamp(min=0).flatten(1)
        outputs, bias = _take(context.choices, chosen), context.padding
        if coverage:
            uses = _take(context.uses, chosen).view(*previous.shape, -1)
            used = state[-1].unsqueeze(2) + uses.cumsum(2)
            spent = used.clamp(max=1).flatten(1, 2)
            outputs, bias = outputs + coverage.remaining(spent, context), bias - 2 * spent

        after: DecoderState = []
        for layer, hidden, cell in zip(self.layers, state[::2], state[1::2], strict=False):
            inputs = self.dropout(outputs)
            outputs, attention, own = layer(inputs, hidden, cell, context.states, bias)
            after += own
        outputs = self.dropout(outputs)
        logits = self.output(outputs)
        if has_constants:
            # A constant scores by its embedding, and by the attention on the words that name it.
            pointer = self.pointer(outputs)
            scores = (pointer[..., -1:] + 4) * attention.bmm(context.links)
            scores = scores.baddbmm(pointer[..., :-1], context.constants)
            if coverage:
                scores = scores + coverage.overlap(outputs, spent, context)
                after.append(used[:, :, -1])
            logits = torch.cat([logits, scores], dim=2)
        return logits.view(*previous.shape, -1), after


def _take(vectors: Tensor, index: Tensor) -> Tensor:
    return vectors.gather(1, index.unsqueeze(2).expand(-1, -1, vectors.shape[2]))
