"""A gated convolution along chains of edges, which reaches any distance in one step.

Words in a sentence, sentences in a story and the mentions of an entity each form a chain. Every
node passes on a mix of its own message and the one that it received, in both directions. An open
gate overwrites, so "the latest mention that is a move" takes one step however far away it is.
"""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional

from kqa_hf.models.kernels import Dense


def scan(keep: Tensor, add: Tensor) -> Tensor:
    """Solve `state[i] = keep[i] * state[i - 1] + add[i]` in linear work and logarithmic depth."""
    length = len(add)
    if length < 2:
        return add
    keep_odd, paired = keep[1::2], length - length % 2
    odd = scan(keep_odd * keep[:paired:2], torch.addcmul(add[1::2], keep_odd, add[:paired:2]))
    state = add.clone()
    state[1::2] = odd
    state[2::2].addcmul_(keep[2::2], odd[: (length - 1) // 2])
    return state


class _Scan(torch.autograd.Function):
    """The gradient of a scan is a scan the other way, so its steps need not be recorded."""

    @staticmethod
    def forward(context: Any, keep: Tensor, add: Tensor) -> Tensor:
        state = scan(keep, add)
        context.save_for_backward(keep, state)
        return state

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:  # type: ignore[override]
        keep, state = context.saved_tensors
        total = scan(keep.roll(-1, 0).flip(0), gradient.flip(0)).flip(0)
        return total * functional.pad(state[:-1], (0, 0, 0, 0, 1, 0)), total


class Chains:
    """The edges between neighbouring nodes that have the same `chain` number."""

    def __init__(self, chain: Tensor, is_cut: bool = False) -> None:
        rows = torch.arange(len(chain), device=chain.device)
        # Row i holds node i of the forward pass, and node i from the end of the backward pass.
        node = torch.stack([rows, rows.flip(0)], 1)
        sender = node.roll(1, 0)
        is_linked = (chain[node] == chain[sender]) & (rows[:, None] > 0) & (not is_cut)
        direction = torch.arange(2, device=chain.device)
        self.is_linked = is_linked[..., None]
        self.senders = (2 * sender + direction).flatten()
        self.receivers = (2 * node + direction).flatten()


class ChainConvolution(nn.Module):
    """What each node receives: half from the nodes before it, and half from those after it."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.message = Dense(size, 2 * size)

    def forward(self, nodes: Tensor, chains: Chains) -> Tensor:
        count, size = nodes.shape
        sent = self.message(nodes).view(2 * count, size).index_select(0, chains.senders)
        gate, value = sent.view(count, 2, size).chunk(2, -1)
        # A hard gate shuts exactly, so nothing fades over thousands of other sentences.
        linked = chains.is_linked.to(gate.dtype)
        gate = functional.hardsigmoid(gate) * linked
        received = _Scan.apply(linked - gate, gate * value)
        return received.view(2 * count, size // 2).index_select(0, chains.receivers).view_as(nodes)
