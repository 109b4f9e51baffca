"""A batch as one graph with no padding, and the moves between its levels."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor


@dataclass
class Graphs:
    """Nodes are numbered through the whole batch, and each names its parent.

    An example's question is its last sentence, and a paragraph of its own. Mentions are in order
    of entity and then of position, so that each entity's mentions form a chain. A word's original
    is itself, or the same word in the batch's first copy of its sentence.
    """

    question_sentence: Tensor
    word_sentence: Tensor
    sentence_paragraph: Tensor
    paragraph_example: Tensor
    entity_example: Tensor
    mentions: Tensor
    dependency_edges: Tensor | None = None
    word_edges: Tensor | None = None
    sentence_edges: Tensor | None = None
    paragraph_edges: Tensor | None = None
    original_word: Tensor | None = None

    def __post_init__(self) -> None:
        self.size = len(self.question_sentence)
        self.mention_word, self.mention_partner, self.mention_kind, self.mention_entity = (
            self.mentions.T.contiguous()
        )
        self.mention_sentence = self.word_sentence[self.mention_word]
        self.sentence_example = self.paragraph_example[self.sentence_paragraph]
        self.mention_example = self.entity_example[self.mention_entity]
        self.question_paragraph = self.sentence_paragraph[self.question_sentence]

    @cached_property
    def word_example(self) -> Tensor:
        return self.sentence_example[self.word_sentence]

    @cached_property
    def is_question(self) -> Tensor:
        """By sentence."""
        flags = torch.zeros_like(self.sentence_paragraph, dtype=torch.bool)
        return flags.index_fill(0, self.question_sentence, True)


def gather(values: Tensor, index: Tensor) -> Tensor:
    """`values[index]`, whose gradient is several times quicker this way on a CPU."""
    return values.index_select(0, index)


def pool(values: Tensor, parent: Tensor, parents: int) -> Tensor:
    """Sum the rows that share a parent."""
    return values.new_zeros(parents, *values.shape[1:]).index_add_(0, parent, values)


def average(values: Tensor, parent: Tensor, parents: int) -> Tensor:
    """Average the rows that share a parent."""
    return pool(values, parent, parents) / torch.bincount(parent, minlength=parents)[:, None]


def by_example(values: Tensor, example: Tensor, examples: int, padding: float) -> Tensor:
    """Lay out values that are in order of example as one padded row for each."""
    position = torch.arange(len(example), device=example.device)
    position = position - torch.searchsorted(example, example)
    width = int(position.max()) + 1 if len(position) else 0
    rows = values.new_full((examples, width, *values.shape[1:]), padding)
    return rows.index_put((example, position), values)
