"""The paper's network: Kipf and Welling's convolution, average pooling and a Hadamard product."""

from collections.abc import Iterator

import torch
from torch import Tensor, nn

from kqa_hf.models.hier_gcn.configuration_hier_gcn import HierKnowledgeGCNConfig
from kqa_hf.models.hier_gcn.gated import Reading
from kqa_hf.models.hier_gcn.graphs import Graphs, average, gather, pool


class GraphConvolution(nn.Module):
    """Equation 1 before its ReLU: `D^-1/2 (A + I) D^-1/2 H W`, with `edges` each given once."""

    def __init__(self, size: int) -> None:
        super().__init__()
        self.linear = nn.Linear(size, size, bias=False)

    def forward(self, nodes: Tensor, edges: Tensor) -> Tensor:
        sources, targets = edges.T.flatten(), edges.T.flip(0).flatten()
        nodes = self.linear(nodes)
        scale = (1 + torch.bincount(targets, minlength=len(nodes))).rsqrt()[:, None].to(nodes.dtype)
        nodes = nodes * scale
        return nodes.index_add(0, targets, gather(nodes, sources)) * scale


class PaperNetwork(nn.Module):
    """The story's graph and the question's share no edge, and pass through the same layers."""

    def __init__(self, config: HierKnowledgeGCNConfig) -> None:
        super().__init__()
        size = self.answer_size = config.hidden_size
        self.levels = nn.ModuleList(
            nn.ModuleList(GraphConvolution(size) for _ in range(config.word_layers))
            for _ in range(3 if config.hierarchy else 1)
        )
        self.attention = nn.Linear(size, size) if config.attention else None
        self.document = nn.Linear(size, size, bias=False)
        self.question = nn.Linear(size, size, bias=False)

    def forward(self, words: Tensor, graphs: Graphs, every_step: bool) -> Iterator[Reading]:
        words = self._convolve(0, words, graphs.word_edges)
        sentence_count = len(graphs.sentence_paragraph)
        attention = words.new_ones(len(words))
        if self.attention is not None:
            asked = average(words, graphs.word_sentence, sentence_count)[graphs.question_sentence]
            attention = (words * gather(self.attention(asked), graphs.word_example)).sum(-1)
            attention = attention.sigmoid().masked_fill(graphs.is_question[graphs.word_sentence], 1)
        sentences = average(words * attention[:, None], graphs.word_sentence, sentence_count)
        sentences = self._convolve(1, sentences, graphs.sentence_edges)
        paragraphs = average(sentences, graphs.sentence_paragraph, len(graphs.paragraph_example))
        paragraphs = self._convolve(2, paragraphs, graphs.paragraph_edges)

        question = gather(paragraphs, graphs.question_paragraph)
        told = paragraphs.index_fill(0, graphs.question_paragraph, 0)
        counts = torch.bincount(graphs.paragraph_example)[:, None] - 1
        document = pool(told, graphs.paragraph_example, graphs.size) / counts
        yield Reading(self.document(document) * self.question(question), None, None, attention)

    def _convolve(self, level: int, nodes: Tensor, edges: Tensor | None) -> Tensor:
        if level < len(self.levels):
            for layer in self.levels[level].children():
                nodes = layer(nodes, edges).relu()
        return nodes
