"""From stories and questions to the graph network's inputs."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import torch
from transformers import BatchFeature

from kqa_hf.errors import InputError
from kqa_hf.models.hier_gcn.batching import Encoded, join, join_batch
from kqa_hf.models.hier_gcn.configuration_hier_gcn import SPECIAL_ANSWERS
from kqa_hf.models.hier_gcn.labelling import answer_labels, flags
from kqa_hf.models.saving import PortableProcessor
from kqa_hf.stories import GraphSettings, StoryGraph, english, wording
from kqa_hf.stories.examples import check_example, checked_examples

Story = str | Sequence[str] | StoryGraph


class HierKnowledgeGCNProcessor(PortableProcessor):
    """Builds graphs for `HierKnowledgeGCN`, and records how.

    Args:
        tokenizer: Holds the vocabulary, of whole words in lower case.
        answers: The fixed answers, which need not be in the story.
        function_words: Words that name nothing. Any other word, known or not, is a name.
        question_forms: The function words of each kind of question in training, if they are few.
        pronouns: Words that are joined to their antecedents.
        parser: The spaCy pipeline that gives dependency edges, if any.
        lifted_edges: For the paper's network, the kinds of edge to list at every level.
        word_pairs: Which words followed which in the sentences of training, if those are few.
        nouns: The nouns of each kind in `english.NOUNS`, with which a pronoun must agree.
        singulars: Plural endings and their singulars, which overrule the inflection library.
    """

    def __init__(
        self,
        tokenizer: Any,
        answers: Sequence[str] = SPECIAL_ANSWERS,
        function_words: Sequence[str] = (),
        question_forms: Sequence[str] | None = None,
        pronouns: Sequence[str] = english.PRONOUNS,
        parser: str | None = None,
        lifted_edges: Sequence[str] | None = None,
        word_pairs: Sequence[str] | None = None,
        nouns: Mapping[str, Sequence[str]] | None = None,
        singulars: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(tokenizer)
        self.answers = list(answers)
        self.function_words = list(function_words)
        self.question_forms = None if question_forms is None else list(question_forms)
        self.pronouns = list(pronouns)
        self.parser = parser
        self.lifted_edges = None if lifted_edges is None else list(lifted_edges)
        self.word_pairs = None if word_pairs is None else list(word_pairs)
        self.nouns = {kind: list(words) for kind, words in (nouns or {}).items()}
        self.singulars = dict(singulars or {})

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
        can_point = self.lifted_edges is None
        labels, listed = answer_labels(
            example["answer"], self._answer_ids, graph.entities if can_point else {}
        )
        facts, sentences = list(example.get("supporting") or ()), len(graph.sentences)
        if not all(fact in range(sentences) for fact in facts):
            raise InputError(f"supporting {facts} must index {sentences} sentences")
        row.arrays |= {
            "labels": labels,
            "listed_entities": flags(listed, len(graph.entities), len(row.entities)),
            "supporting_sentences": flags(facts, sentences, sentences + 1),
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
        """Whether some question in training had the same function words, articles aside.

        With no record of how its stories were worded, one that had at least these will do.
        """
        if self.question_forms is None:
            return True
        asked = wording.question_form(question, self._settings)
        if self.word_pairs is None:
            return any(asked.issubset(form.split()) for form in self.question_forms)
        return asked - english.ARTICLES in self._bare_forms

    def knows_sentence(self, sentence: str) -> bool:
        """Whether each of its words followed the one before it somewhere in training."""
        pairs = self._word_pairs
        return pairs is None or wording.word_pairs(sentence, self._settings) <= pairs

    @cached_property
    def _settings(self) -> GraphSettings:
        return GraphSettings(
            frozenset(self.function_words),
            frozenset(self.pronouns),
            self.parser,
            {noun: kind for kind, nouns in self.nouns.items() for noun in nouns},
            self.singulars,
        )

    @cached_property
    def _bare_forms(self) -> set[frozenset[str]]:
        return {frozenset(form.split()) - english.ARTICLES for form in self.question_forms or ()}

    @cached_property
    def _word_pairs(self) -> set[str] | None:
        return None if self.word_pairs is None else set(self.word_pairs)

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        return self.tokenizer.get_vocab()

    @cached_property
    def _answer_ids(self) -> dict[str, int]:
        return {answer: index for index, answer in enumerate(self.answers)}
