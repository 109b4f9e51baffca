"""Batched beam search under type constraints. A beam of one is greedy search."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from kqa_hf.models.typed_seq2seq.constraints import Constraints
from kqa_hf.models.typed_seq2seq.decoder import Decoder
from kqa_hf.models.typed_seq2seq.encoder import Memory
from kqa_hf.programs.automaton import State

NO_ACTION = -100


def beam_search(
    decoder: Decoder,
    memory: Memory,
    constraints: Sequence[Constraints],
    beams: int,
    max_steps: int,
    margin: float | None = None,
) -> tuple[Tensor, Tensor]:
    """The best programs (batch, beams, steps) and their log probabilities (batch, beams).

    An action is allowed only if the program can still finish in time, so every beam ends
    complete. A beam is left empty, scoring -inf, only when the grammar has too few programs,
    or when it falls more than `margin` below the best one.
    """
    device = memory.states.device
    sequences = np.full((len(constraints), beams, max_steps), NO_ACTION)
    results = np.empty((len(constraints), beams), dtype=np.float32)

    # These cover only the inputs with an unfinished beam.
    rows = np.arange(len(constraints))
    states = [[each.start] + [each.complete] * (beams - 1) for each in constraints]
    scores = torch.full((len(rows), beams), -torch.inf, device=device)
    scores[:, 0] = 0
    previous = np.full((len(rows), beams), NO_ACTION)
    context, recurrent = decoder.begin(memory, beams)
    finished = np.array([[state.is_complete for state in beam] for beam in states])

    for step in range(max_steps):
        logits, recurrent = decoder(
            torch.from_numpy(previous[..., None]).to(device), recurrent, context
        )
        costs = np.array([each.costs(beam) for each, beam in zip(constraints, states, strict=True)])
        barred = costs > max_steps - step
        barred[finished, 0] = False  # A finished program stays in the beam through one free action.
        logits = (
            logits[:, :, 0].float().masked_fill(torch.from_numpy(barred).to(device), -torch.inf)
        )
        totals = scores[..., None] + logits.log_softmax(2)
        scores, best = totals.flatten(1).topk(beams)
        if margin is not None:
            scores = scores.masked_fill(scores < scores[:, :1] - margin, -torch.inf)

        parents, previous = np.divmod(best.cpu().numpy(), totals.shape[2])
        results[rows] = scores.cpu().numpy()
        is_empty = results[rows] == -np.inf
        within = np.arange(len(rows))[:, None]
        previous[finished[within, parents] | is_empty] = NO_ACTION
        if beams > 1:
            sequences[rows] = sequences[rows[:, None], parents]
            places = torch.from_numpy((within * beams + parents).ravel()).to(device)
            recurrent = [r.flatten(0, 1).index_select(0, places).view_as(r) for r in recurrent]
        sequences[rows, :, step] = previous
        states = list(map(_advance, constraints, states, parents.tolist(), previous.tolist()))

        finished = np.array([[state.is_complete for state in beam] for beam in states])
        going = np.flatnonzero(~finished.all(1))
        if len(going) == 0:
            break
        if len(going) < len(rows):
            rows, previous, finished = rows[going], previous[going], finished[going]
            states = [states[index] for index in going.tolist()]
            constraints = [constraints[index] for index in going.tolist()]
            kept = torch.from_numpy(going).to(device)
            scores, context = scores[kept], context.select(kept)
            recurrent = [part[kept] for part in recurrent]

    sequences[np.isneginf(results)] = NO_ACTION
    sequences = sequences[:, :, : step + 1]
    return torch.from_numpy(sequences).to(device), torch.from_numpy(results).to(device)


def _advance(
    constraints: Constraints, beam: list[State], parents: list[int], actions: list[int]
) -> list[State]:
    return [
        constraints.complete if action == NO_ACTION else constraints.advance(beam[parent], action)
        for parent, action in zip(parents, actions, strict=True)
    ]
