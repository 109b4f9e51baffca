"""Muon for a model's hidden matrices and Adam for the rest, as one optimizer for `Trainer`."""

from typing import Any

import torch
from torch import nn

_NARROWEST = 16
_EMBEDDING_FACTOR = 4


class MuonWithAdam(torch.optim.Optimizer):
    """Muon takes the wide layers of `body`. Embeddings learn at a multiple of the rate."""

    def __init__(self, body: nn.Module, model: nn.Module, learning_rate: float) -> None:
        matrices = [
            layer.weight
            for layer in body.modules()
            if isinstance(layer, nn.Linear) and layer.out_features >= _NARROWEST
        ]
        embeddings = [layer.weight for layer in model.modules() if isinstance(layer, nn.Embedding)]
        taken = set(map(id, matrices + embeddings))
        rest = [each for each in model.parameters() if id(each) not in taken]
        self._parts = (
            torch.optim.Muon(matrices, learning_rate, weight_decay=0.01),
            torch.optim.Adam(embeddings, _EMBEDDING_FACTOR * learning_rate, (0.9, 0.98)),
            torch.optim.Adam(rest, learning_rate / 2, (0.9, 0.98)),
        )
        super().__init__([part.param_groups[0] for part in self._parts], {})

    def step(self, closure: Any = None) -> Any:
        # Loading a state replaces our groups and state, so the parts get them at every step.
        for part, group in zip(self._parts, self.param_groups, strict=True):
            part.param_groups, part.state = [group], self.state
            part.step()
