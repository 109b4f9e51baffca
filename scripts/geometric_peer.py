"""The story network on PyTorch Geometric, with the same weights, as a peer to time.

Reading the text, the dense layers and the decoding are ours on both sides. What differs is what
that library provides: batching graphs, and passing messages along edges. Its messages go one edge
a call, so the peer doubles the edges' reach each time rather than walk a chain node by node. Only
our batches share a repeated sentence.
"""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch_geometric.data import Data
from torch_geometric.loader import DataLoader
from torch_geometric.nn import MessagePassing

from kqa_hf.models.hier_gcn.chains import ChainConvolution, Chains
from kqa_hf.models.hier_gcn.decoding import read_answer, read_evidence


class Story(Data):
    def __inc__(self, key: str, value: Any, *args: Any, **kwargs: Any) -> Any:
        if key == "mentions":
            return torch.tensor([self.num_nodes, self.num_nodes, 0, len(self.entity_example)])
        if key.endswith("_sentence"):
            return len(self.sentence_paragraph)
        if key.endswith("_paragraph"):
            return len(self.paragraph_example)
        return int(key.endswith("_example"))


class GeometricChain(MessagePassing):
    def __init__(self, ours: ChainConvolution) -> None:
        super().__init__(aggr="add")
        self.linear = ours.message

    def forward(self, nodes: Tensor, chains: Chains) -> Tensor:
        earlier = chains.is_linked[1:, 0, 0].nonzero()[:, 0]
        edges = torch.stack([earlier, earlier + 1])
        onward, back = self.linear(nodes).chunk(2, -1)
        return torch.cat([self._along(onward, edges), self._along(back, edges.flip(0))], -1)

    def _along(self, messages: Tensor, edges: Tensor) -> Tensor:
        gate, value = messages.chunk(2, -1)
        gate = functional.hardsigmoid(gate)
        keep, state = 1 - gate, gate * value
        source = torch.full((len(state),), -1).index_put((edges[1],), edges[0])
        while len(targets := (source >= 0).nonzero()[:, 0]):
            far = torch.stack([source[targets], targets])
            far_keep, far_state = self.propagate(far, x=torch.cat([keep, state], -1)).chunk(2, -1)
            keep, state = keep * far_keep, state + keep * far_state
            source = torch.where(source >= 0, source[source], source)
        return self.propagate(edges, x=state)


class GeometricReader:
    """Takes our pipeline, and answers a list of dicts as it does."""

    def __init__(self, read: Any) -> None:
        self.processor, self.model = read.processor, deepcopy(read.model).eval()
        for parent in list(self.model.modules()):
            for name, child in parent.named_children():
                if isinstance(child, ChainConvolution):
                    setattr(parent, name, GeometricChain(child))

    @torch.inference_mode()
    def __call__(self, rows: Sequence[Mapping[str, Any]], batch_size: int) -> list[Any]:
        graphs = [self.processor.graph(row["story"]) for row in rows]
        stories = []
        for graph, row in zip(graphs, rows, strict=True):
            arrays = self.processor.encode(graph, row["question"]).arrays
            tensors = {name: torch.from_numpy(array) for name, array in arrays.items()}
            stories.append(Story(**tensors, num_nodes=len(arrays["input_ids"])))
        answers: list[Any] = []
        for batch in DataLoader(stories, batch_size):
            batch.mentions = batch.mentions[batch.mentions[:, 3].argsort(stable=True)]
            scores = self.model(**{name: batch[name] for name in arrays})
            for logits, listed, evidence in zip(*(t.numpy() for t in scores[:3]), strict=True):
                graph = graphs[len(answers)]
                answer, _ = read_answer(logits, listed, self.processor.answers, graph)
                answers.append((answer, read_evidence(evidence, graph)))
        return answers
