"""The `semantic-parsing` pipeline: a sentence in, its program and the program's value out."""

from collections.abc import Iterable, Mapping
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.languages import LANGUAGES, builtin_language
from kqa_hf.models.settings import require_counts
from kqa_hf.models.typed_seq2seq import TypedSeq2SeqParser
from kqa_hf.pipelines.base import BatchedPipeline
from kqa_hf.programs import ExecutionError, Language, Program

Result = dict[str, Any]


class SemanticParsingPipeline(BatchedPipeline):
    """Parses sentences, and runs each program on the scene given with it.

    A model for a language of your own gives programs as it is; pass `language=` to run them.
    """

    model_class = TypedSeq2SeqParser
    bundled_model = "nlvr"
    default_batch_size = 256

    def __init__(self, *args: Any, language: Language | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        grammar = self.model.grammar
        if grammar != getattr(self.processor, "typed_grammar", None):
            raise InputError("the processor is not this model's: their grammars differ")
        if language is None and grammar.language in LANGUAGES:
            language = builtin_language(grammar.language)
        if language is not None:
            language.require_support(grammar)
        self.language = language

    def __call__(
        self, sentence: Any, scene: Any = None, constants: Any = None, **options: Any
    ) -> Result | list[Result]:
        """Parse a sentence, a dict with `sentence`, `scene` and `constants`, or a list of either.

        Args:
            scene: What the program runs on: for NLVR, a `structured_rep`.
            constants: What the input brings for the program to point at.
            num_beams: 1 for greedy search.
            top_k: Above 1, the next best programs come as `alternatives`.

        Returns:
            `program`; `score`, from 0 to 1; `read_as`, the words that the model saw; and
            `denotation`, which is None, with a `reason`, if the program was not or cannot be run.
        """
        is_single = isinstance(sentence, str | bytes | Mapping) or not isinstance(
            sentence, Iterable
        )
        shared = {"scene": scene, "constants": constants}
        inputs = (
            shared | (dict(item) if isinstance(item, Mapping) else {"sentence": item})
            for item in ([sentence] if is_single else sentence)
        )
        results = self.run_batches(inputs, **options)
        return results[0] if is_single else results

    def _sanitize_parameters(self, **options: Any) -> tuple[Result, Result, Result]:
        if unknown := options.keys() - {"num_beams", "top_k"}:
            raise InputError(f"unknown option {min(unknown)!r}; there are: num_beams, top_k")
        require_counts(options, *options)
        return {}, options, {name: options[name] for name in options.keys() & {"top_k"}}

    def preprocess(self, batch: list[Result]) -> Result:
        if any("sentence" not in item for item in batch):
            raise InputError("each dict needs the key 'sentence'")
        rows = [self.processor.encode(item["sentence"], item["constants"] or ()) for item in batch]
        contexts = [self._read_context(item["scene"]) for item in batch]
        # In a closure, as the library would otherwise search them for tensors to move.
        return {"inputs": self.processor.collate(rows), "sources": lambda: (rows, contexts)}

    def _forward(self, batch: Result, num_beams: int = 1, top_k: int = 1) -> Result:
        found = self.model.generate(**batch["inputs"], num_beams=max(num_beams, top_k))
        return {"sequences": found.sequences, "scores": found.scores, "sources": batch["sources"]}

    def postprocess(self, batch: Result, top_k: int = 1) -> list[Result]:
        sequences, scores = (batch[name][:, :top_k].tolist() for name in ("sequences", "scores"))
        results = []
        for row, context, beams, beam_scores in zip(
            *batch["sources"](), sequences, scores, strict=True
        ):
            best, *others = (
                self._run(self.processor.decode(actions, row.constants), context) | {"score": score}
                for actions, score in zip(beams, beam_scores, strict=True)
                if actions[0] >= 0
            )
            best["read_as"] = self.processor.words(row)
            results.append(best | {"alternatives": others} if top_k > 1 else best)
        return results

    def _read_context(self, scene: Any) -> Any:
        if scene is None:
            return None
        return (self.language or builtin_language(self.model.grammar.language)).read_context(scene)

    def _run(self, program: Program, context: Any) -> Result:
        result: Result = {"program": str(program), "denotation": None}
        if self.language is None:
            return result | {"reason": "pass language= to run programs of your own language"}
        if context is None and self.language.needs_context:
            return result | {"reason": "no scene was given"}
        try:
            return result | {"denotation": self.language.compile(program)(context)}
        except ExecutionError as error:
            return result | {"reason": str(error)}
