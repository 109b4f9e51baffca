"""An encoded sentence, and the padding of several into tensors."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch

from kqa_hf.errors import InputError
from kqa_hf.models.typed_seq2seq.beam_search import NO_ACTION
from kqa_hf.programs import Constant, Grammar

#: A token's id, and its start and end in the sentence.
Token = tuple[int, int, int]


@dataclass(frozen=True)
class Encoded:
    """One input. Not a dict, so that `Trainer` hands it to the collator whole.

    `actions` is None without a label, and empty for a garbled sentence that has no program.
    """

    tokens: Sequence[Token]
    constants: Sequence[Constant] = ()
    constant_ids: Sequence[Sequence[int]] = ()
    actions: Sequence[int] | None = None
    in_domain: bool = True


def pad_batch(rows: Sequence[Encoded], grammar: Grammar, pad_id: int) -> dict[str, torch.Tensor]:
    ids = pad([[token[0] for token in row.tokens] for row in rows], -1)
    batch = {"input_ids": np.where(ids < 0, pad_id, ids), "attention_mask": (ids >= 0).astype(int)}
    if any(row.constants for row in rows):
        batch |= _constant_arrays(rows, list(grammar.inputs), ids.shape[1])
    if any(row.actions is not None for row in rows):
        batch["labels"] = pad([row.actions or () for row in rows], NO_ACTION)
        batch["in_domain"] = np.array([row.in_domain for row in rows], dtype=np.float32)
    return {name: torch.from_numpy(array) for name, array in batch.items()}


def pad(rows: Sequence[Sequence[int]], filler: int) -> np.ndarray:
    """The rows as an array at least one column wide."""
    padded = np.full((len(rows), max(1, *map(len, rows))), filler, dtype=np.int64)
    for index, row in enumerate(rows):
        padded[index, : len(row)] = row
    return padded


def _constant_arrays(
    rows: Sequence[Encoded], kind_names: list[str], length: int
) -> dict[str, np.ndarray]:
    kinds = pad([[kind_names.index(c.kind) for c in row.constants] for row in rows], -1)
    sizes = {len(constant.features) for row in rows for constant in row.constants}
    if len(sizes) > 1:
        raise InputError(f"all constants must bring equally many features, not {sorted(sizes)}")
    features = np.zeros((*kinds.shape, sizes.pop()), dtype=np.float32)
    links = np.zeros((*kinds.shape, length), dtype=np.float32)
    for index, row in enumerate(rows):
        starts, ends = _ascending_bounds(row.tokens)
        for number, constant in enumerate(row.constants):
            features[index, number] = constant.features
            for start, end, *link_type in constant.spans:
                first, stop = bisect_right(ends, start), bisect_left(starts, end)
                links[index, number, first:stop] = link_type[0] if link_type else 1

    texts = pad([ids for row in rows for ids in row.constant_ids], -1)
    ids = np.full((*kinds.shape, texts.shape[1]), -1, dtype=np.int64)
    ids[kinds >= 0] = texts
    return {
        "constant_kinds": kinds,
        "constant_ids": ids,
        "constant_links": links,
        "constant_features": features,
    }


def _ascending_bounds(tokens: Sequence[Token]) -> tuple[list[int], list[int]]:
    """Where each token starts and ends. One that noise put in takes its neighbour's place."""
    starts = list(accumulate((start for _, start, _ in tokens), max))
    return starts, list(accumulate((end for _, _, end in tokens), max))
