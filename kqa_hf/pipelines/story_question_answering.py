"""Questions over stories: a story and a question in; the answer and its sentences out."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from kqa_hf.errors import InputError
from kqa_hf.models.hier_gcn import HierKnowledgeGCN
from kqa_hf.models.hier_gcn.batching import Encoded
from kqa_hf.models.hier_gcn.decoding import read_answer, read_evidence
from kqa_hf.pipelines.base import BatchedPipeline, check_min_score, gather_requests
from kqa_hf.pipelines.threads import all_threads, side_by_side
from kqa_hf.stories import StoryGraph
from kqa_hf.stories.doubts import find_doubt
from kqa_hf.stories.picture import Picture, draw

Answer = dict[str, Any]

# A pass of this size stays in the processor's cache, and bounds the memory of any batch.
_WORDS_A_PASS = 6_000
# The network is as sure of a sentence that it may have misread as of any other.
_SHARE_IN_DOUBT = 0.5


@dataclass
class _Question:
    story: StoryGraph
    text: str
    encoded: Encoded
    scores: dict[str, np.ndarray] = field(default_factory=dict)


class StoryQuestionAnsweringPipeline(BatchedPipeline):
    """Answers questions about a story, and names the sentences. See docs/stories.md."""

    model_class = HierKnowledgeGCN
    bundled_model = "babi"
    default_batch_size = 1024

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sizes = len(getattr(self.processor, "answers", ())), len(self.processor.tokenizer)
        if sizes != (self.model.config.num_answers, self.model.config.vocab_size):
            raise InputError("the processor is not this model's: their words or answers differ")

    def __call__(
        self, story: Any = None, question: str | Sequence[str] | None = None, **options: Any
    ) -> Any:
        """Answer `question`, or a list of them, or else dicts of `story` and `question`.

        A story is text, a list of sentences, or a graph from `processor.graph`. Below `min_score`
        the answer is None, with a `reason`; 0 always gives the best guess.
        """
        requests, is_one = gather_requests(story, question, ("story", "question"))
        answers = self.run_batches(self._with_graphs(requests), **options)
        return answers[0] if is_one else answers

    def picture(self, story: Any, question: str) -> Picture:
        """The story's graph, with the attention on its words and the evidence, for a notebook."""
        graph = self.processor.graph(story)
        answer = self(graph, question, return_attention=True)
        evidence = [sentence["index"] for sentence in answer["evidence"]]
        return draw(graph, question, answer["answer"], answer["attention"], evidence)

    def _with_graphs(self, requests: Iterable[Any]) -> Iterator[tuple[StoryGraph, Any]]:
        """A text that comes again at once is read only once."""
        story, graph = None, None
        for request in requests:
            if graph is None or request["story"] != story:
                graph = self.processor.graph(story := request["story"])
                story = list(story) if isinstance(story, list) else story
            yield graph, request["question"]

    def _sanitize_parameters(self, **options: Any) -> tuple[Answer, Answer, Answer]:
        if unknown := options.keys() - {"min_score", "return_attention"}:
            raise InputError(
                f"unknown option {min(unknown)!r}; there are: min_score, return_attention"
            )
        check_min_score(options.get("min_score"))
        return {}, {}, options

    def preprocess(self, batch: list[tuple[StoryGraph, Any]]) -> list[_Question]:
        return [_Question(*request, self.processor.encode(*request)) for request in batch]

    def _forward(self, questions: list[_Question]) -> list[_Question]:
        passes: dict[int, list[_Question]] = {}
        words = 0
        for asked in sorted(questions, key=lambda asked: len(asked.story.words)):
            words += len(asked.story.words)
            passes.setdefault(words // _WORDS_A_PASS, []).append(asked)
        is_one_long_pass = len(passes) == 1 and words > _WORDS_A_PASS
        with all_threads() if is_one_long_pass else nullcontext():
            side_by_side(self._score, list(passes.values()))
        return questions

    def _score(self, questions: list[_Question]) -> None:
        inputs = self.processor.collate([asked.encoded for asked in questions])
        for name, tensor in self.model(**self.ensure_tensor_on_device(**inputs)).items():
            for asked, row in zip(questions, tensor.float().cpu().numpy(), strict=True):
                asked.scores[name] = row

    def postprocess(
        self,
        questions: list[_Question],
        min_score: float | None = None,
        return_attention: bool = False,
    ) -> list[Answer]:
        least = self.model.config.min_score if min_score is None else min_score
        answers = [self._answer(asked, least) for asked in questions]
        if return_attention:
            for asked, answer in zip(questions, answers, strict=True):
                words = len(asked.encoded.arrays["input_ids"])
                answer["attention"] = asked.scores["word_attention"][:words].tolist()
        return answers

    def _answer(self, asked: _Question, min_score: float) -> Answer:
        scores, story = asked.scores, asked.story
        text, score = read_answer(
            scores["logits"], scores["list_logits"], self.processor.answers, story
        )
        evidence = read_evidence(scores["evidence_logits"], story)
        doubt = find_doubt(
            story, asked.text, text, [index for index, _ in evidence], self.processor.knows_sentence
        )
        score *= _SHARE_IN_DOUBT if doubt else 1
        if min_score > 0 and (reason := self._refusal(asked, score < min_score, doubt)):
            return {"answer": None, "score": score, "evidence": [], "reason": reason}
        sentences = [
            {"index": index, "text": story.sentences[index], "score": weight}
            for index, weight in evidence
        ]
        answer: Answer = {"answer": text, "score": score, "evidence": sentences}
        return answer | {"doubt": doubt} if doubt else answer

    def _refusal(self, asked: _Question, is_weak: bool, doubt: str | None) -> str | None:
        """A score says nothing of a new kind of question, or one with no edge to the story."""
        if not self.processor.knows_question(asked.text):
            return "the model was not trained on this kind of question"
        absent = asked.encoded.entities[len(asked.story.entities) :]
        if not absent and not is_weak:
            return None
        question = self.processor.graph([asked.text])
        unseen = [word for word in dict.fromkeys(question.words) if word in absent]
        if unseen and (is_weak or len(absent) == len(question.entities)):
            names = " or ".join(repr(question.spelling(word)) for word in unseen)
            return f"the story never mentions {names}"
        return (doubt or "the story does not seem to say") if is_weak else None
