"""One example as arrays, and a batch of them as one graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise

import numpy as np
import torch

from kqa_hf.models.hier_gcn.configuration_hier_gcn import UNKNOWN_ID
from kqa_hf.stories import StoryGraph
from kqa_hf.stories.graph import LEVELS

# What each column of an array numbers, and so what is added to it in a batch.
_NUMBERS = {
    "question_sentence": ("sentence",),
    "word_sentence": ("sentence",),
    "sentence_paragraph": ("paragraph",),
    "paragraph_example": ("example",),
    "entity_example": ("example",),
    "mentions": ("word", "word", None, "entity"),
    "dependency_edges": ("word", "word"),
    **{f"{level}_edges": (level, level) for level in LEVELS},
}
_COUNTED_BY = {
    "example": "question_sentence",
    "word": "word_sentence",
    "sentence": "sentence_paragraph",
    "paragraph": "paragraph_example",
    "entity": "entity_example",
}


@dataclass
class Encoded:
    """A story and its question. `entities` is in the order of the model's scores for names."""

    entities: list[str]
    arrays: dict[str, np.ndarray] = field(repr=False)


def join(
    story: StoryGraph,
    question: StoryGraph,
    vocabulary: Mapping[str, int],
    lifted_edges: Sequence[str] | None,
) -> Encoded:
    """Put the question after the story, as one more sentence and paragraph."""
    words, sentences = len(story.words), len(story.sentences)
    paragraphs = story.paragraph_of_sentence[-1] + 1
    entities = dict(story.entities)
    renumbered = [entities.setdefault(name, len(entities)) for name in question.entities]
    asked = [(w + words, p + words, kind, renumbered[e]) for w, p, kind, e in question.mentions]
    lookup = vocabulary.get
    arrays = {
        "question_sentence": np.array([sentences]),
        "input_ids": np.array([lookup(word, UNKNOWN_ID) for word in story.words + question.words]),
        "word_sentence": np.array(story.sentence_of_word + [sentences] * len(question.words)),
        "sentence_paragraph": np.array([*story.paragraph_of_sentence, paragraphs]),
        "paragraph_example": np.zeros(paragraphs + 1, np.int64),
        "entity_example": np.zeros(len(entities), np.int64),
        "mentions": _rows(story.mentions + asked, 4),
    }
    if lifted_edges is not None:
        for level, start in zip(LEVELS, (words, sentences, paragraphs), strict=True):
            told, posed = (_undirected(graph, lifted_edges, level) for graph in (story, question))
            arrays[f"{level}_edges"] = np.concatenate([told, posed + start])
    elif story.settings.parser:
        told, posed = _rows(story.dependencies, 2), _rows(question.dependencies, 2)
        arrays["dependency_edges"] = np.concatenate([told, posed + words])
    return Encoded(list(entities), arrays)


def join_batch(rows: Sequence[Encoded]) -> dict[str, torch.Tensor]:
    """Concatenate the examples, numbering their nodes on from one to the next."""
    lengths = {name: np.array([len(row.arrays[name]) for row in rows]) for name in rows[0].arrays}
    starts = {node: np.cumsum(lengths[name]) - lengths[name] for node, name in _COUNTED_BY.items()}
    batch = {}
    for name, counts in lengths.items():
        batch[name] = np.concatenate([row.arrays[name] for row in rows])
        columns = batch[name] if batch[name].ndim == 2 else batch[name][:, None]
        for column, node in enumerate(_NUMBERS.get(name, ())):
            if node is not None:
                columns[:, column] += np.repeat(starts[node], counts)
    batch["mentions"] = batch["mentions"][np.argsort(batch["mentions"][:, 3], kind="stable")]
    # Training hides other names in each copy of a sentence, and a parse tells unknown words apart.
    if batch.keys().isdisjoint({"labels", "dependency_edges", "word_edges"}):
        batch["original_word"] = _original_words(batch)
    return {name: torch.from_numpy(array) for name, array in batch.items()}


def _original_words(batch: Mapping[str, np.ndarray]) -> np.ndarray:
    """For each word, the same one in the first sentence that the network reads alike."""
    sentence = batch["word_sentence"]
    marks = (2 * batch["input_ids"] + np.isin(sentence, batch["question_sentence"])).tolist()
    bounds = pairwise([0, *np.bincount(sentence).cumsum().tolist()])
    first: dict[tuple[int, ...], int] = {}
    shifts = [first.setdefault(tuple(marks[start:end]), start) - start for start, end in bounds]
    return np.arange(len(sentence)) + np.array(shifts)[sentence]


def _undirected(graph: StoryGraph, kinds: Sequence[str], level: str) -> np.ndarray:
    return _rows(sorted({(min(edge), max(edge)) for edge in graph.edges(kinds, level)}), 2)


def _rows(tuples: Sequence[Sequence[int]], width: int) -> np.ndarray:
    flat = np.fromiter(chain.from_iterable(tuples), np.int64, len(tuples) * width)
    return flat.reshape(-1, width)
