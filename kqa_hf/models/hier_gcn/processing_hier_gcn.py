"""From stories and questions to the graph network's inputs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from transformers import BatchFeature

from kqa_hf.errors import InputError
from kqa_hf.models.hier_gcn.batching import Encoded, join, join_batch
from kqa_hf.models.hier_gcn.configuration_hier_gcn import (
    NO_ANSWER,
    SEVERAL_NAMES,
    SPECIAL_ANSWERS,
)
from kqa_hf.models.saving import PortableProcessor
from kqa_hf.stories import GraphSettings, StoryGraph
from kqa_hf.stories.examples import check_example, checked_examples
from kqa_hf.stories.graph import ENGLISH_PRONOUNS
from kqa_hf.stories.text import answer_items, words

Story = str | Sequence[str] | StoryGraph

_NO_LOSS = -100


class HierKnowledgeGCNProcessor(PortableProcessor):
    """Builds graphs for `HierKnowledgeGCN`, and records how.

    Args:
        tokenizer: Holds the vocabulary, of whole words in lower case.
        answers: The fixed answers, which need not be in the story.
        function_words: Words that name nothing. Any other word, known or not, is a name.
        question_forms: The function words of each kind of question in training, if they are few.
        pronouns: Words that are joined to their candidate antecedents.
        parser: The spaCy pipeline that gives dependency edges, if any.
        lifted_edges: For the paper's network, the kinds of edge to list at every level.
    """

    def __init__(
        self,
        tokenizer: Any,
        answers: Sequence[str] = SPECIAL_ANSWERS,
        function_words: Sequence[str] = (),
        question_forms: Sequence[str] | None = None,
        pronouns: Sequence[str] = ENGLISH_PRONOUNS,
        parser: str | None = None,
        lifted_edges: Sequence[str] | None = None,
    ) -> None:
        super().__init__(tokenizer)
        self.answers = list(answers)
        self.function_words = list(function_words)
        self.question_forms = None if question_forms is None else list(question_forms)
        self.pronouns = list(pronouns)
        self.parser = parser
        self.lifted_edges = None if lifted_edges is None else list(lifted_edges)

    def __call__(
        self, story: Any, question: str | Sequence[str], return_tensors: str = "pt"
    ) -> BatchFeature:
        """The model's inputs for a story and a question, or for a list of each."""
        is_batch = isinstance(question, list | tuple)
        pairs = zip(story, question, strict=True) if is_batch else [(story, question)]
        rows = [self.encode(*pair) for pair in pairs]
        return BatchFeature(self.collate(rows), tensor_type=return_tensors)

    def graph(self, story: Story) -> StoryGraph:
        """A story's graph, which `add` extends and which serves for any number of questions."""
        if not isinstance(story, StoryGraph):
            return StoryGraph(story, self._settings)
        if story.settings != self._settings:
            raise InputError("this graph was built for another model: use processor.graph(story)")
        return story

    def encode(self, story: Story, question: Any) -> Encoded:
        """One input."""
        graph = self.graph(story)
        if not graph.sentences:
            raise InputError("the story is empty")
        if not isinstance(question, str):
            raise InputError(f"a question must be text, not {type(question).__name__}")
        if not any(map(str.isalnum, question)):
            raise InputError("the question is empty")
        return join(graph, self.graph([question]), self._vocabulary, self.lifted_edges)

    def encode_example(self, example: Mapping[str, Any]) -> Encoded:
        """One input with its labels: `answer`, None if there is none, and maybe `supporting`."""
        check_example(example)
        graph = self.graph(example["story"])
        row = self.encode(graph, example["question"])
        labels, listed = self._answer_labels(example["answer"], graph)
        flags = np.full(len(row.entities), _NO_LOSS)
        if listed:
            flags[: len(graph.entities)] = 0
            flags[listed] = 1
        supporting = np.full(len(graph.sentences) + 1, _NO_LOSS)
        if facts := list(example.get("supporting") or ()):
            if not all(fact in range(len(graph.sentences)) for fact in facts):
                raise InputError(f"supporting {facts} must index {len(graph.sentences)} sentences")
            supporting[:-1] = 0
            supporting[facts] = 1
        row.arrays |= {
            "labels": np.array([[*labels, _NO_LOSS][:2]]),
            "listed_entities": flags,
            "supporting_sentences": supporting,
        }
        return row

    def prepare(self, dataset: Iterable[Mapping[str, Any]]) -> list[Encoded]:
        """A split as `Trainer`'s dataset. A row that cannot be learned is an error."""
        return checked_examples(dataset, self.encode_example)

    def collate(self, rows: Sequence[Encoded]) -> dict[str, torch.Tensor]:
        """The `data_collator` for rows of `prepare` or `encode`."""
        if not rows:
            raise InputError("there are no questions")
        return join_batch(rows)

    def knows_question(self, question: str) -> bool:
        """Whether some question in training had all the function words of this one."""
        asked = self._settings.function_words.intersection(words(question))
        return self._forms is None or any(map(asked.issubset, self._forms))

    def _answer_labels(self, answer: str | None, graph: StoryGraph) -> tuple[list[int], list[int]]:
        """The right places in the logits, and the entities that the answer lists."""
        if answer is None:
            return [NO_ANSWER], []
        items = answer_items(answer)
        fixed = self._answer_ids.get(",".join(items))
        labels = [] if fixed is None else [fixed]
        can_point = self.lifted_edges is None and all(item in graph.entities for item in items)
        listed = [graph.entities[item] for item in items] if can_point else []
        if len(listed) == 1:
            return [*labels, len(self.answers) + listed[0]], listed
        if labels:
            return labels, []
        if listed:
            return [SEVERAL_NAMES], listed
        raise InputError(
            f"the answer {answer!r} is neither a name in its story nor one that the model knows: "
            "add it with kqa_hf.extend_story_model"
        )

    @cached_property
    def _settings(self) -> GraphSettings:
        return GraphSettings(frozenset(self.function_words), frozenset(self.pronouns), self.parser)

    @cached_property
    def _forms(self) -> list[set[str]] | None:
        forms = self.question_forms
        return None if forms is None else [set(form.split()) for form in forms]

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return self.tokenizer.get_vocab()

    @cached_property
    def _answer_ids(self) -> dict[str, int]:
        return {answer: index for index, answer in enumerate(self.answers)}
