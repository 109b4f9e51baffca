"""From sentences and programs to the parser's inputs, and from its outputs to programs."""

import random
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial
from typing import Any

import torch
from transformers import BatchFeature

from kqa_hf.errors import InputError, naming_example
from kqa_hf.models.saving import PortableProcessor
from kqa_hf.models.typed_seq2seq.batching import Encoded, Token, pad_batch
from kqa_hf.models.typed_seq2seq.noise import garble
from kqa_hf.models.typed_seq2seq.sampling import Example, SampledDataset, read_examples
from kqa_hf.models.typed_seq2seq.spelling import Speller
from kqa_hf.programs import Constant, Grammar, Program

_CHARACTERS_A_TOKEN = 40
_TOKENS_A_CONSTANT = 12
MAX_CONSTANTS = 1024


class TypedSeq2SeqProcessor(PortableProcessor):
    """Prepares sentences for `TypedSeq2SeqParser`.

    Args:
        tokenizer: Any fast tokenizer with padding and unknown tokens.
        grammar: The model's grammar, from `Grammar.to_dict`.
        max_length: The most tokens a sentence may have; a longer one is refused, never cut.
        mend_spelling: Read an unknown word as the known word that is one slip away, if any.
    """

    def __init__(
        self,
        tokenizer: Any,
        grammar: Mapping[str, Any],
        max_length: int = 64,
        mend_spelling: bool = True,
    ) -> None:
        super().__init__(tokenizer)
        self.grammar = grammar
        self.max_length = max_length
        self.mend_spelling = mend_spelling

    @cached_property
    def typed_grammar(self) -> Grammar:
        return Grammar.from_dict(self.grammar)

    def __call__(
        self, text: str | Sequence[str], constants: Any = None, return_tensors: str = "pt"
    ) -> BatchFeature:
        """The model's inputs for a sentence and its constants, or for a list of each."""
        if not isinstance(text, list | tuple):
            rows = [self.encode(text, constants or ())]
        else:
            each = constants or [()] * len(text)
            rows = [self.encode(*pair) for pair in zip(text, each, strict=True)]
        return BatchFeature(self.collate(rows), tensor_type=return_tensors)

    def encode(
        self, sentence: Any, constants: Iterable[Any] = (), program: Program | str | None = None
    ) -> Encoded:
        """One input. `constants`, as `Constant`s or dicts, join those that patterns find."""
        if not isinstance(sentence, str):
            raise InputError(f"a sentence must be text, not {type(sentence).__name__}")
        if len(sentence) > (limit := self.max_length * _CHARACTERS_A_TOKEN):
            raise InputError(
                f"the sentence has {len(sentence):,} characters; the limit is {limit:,}"
            )
        tokens = self._tokenize(sentence)
        if not tokens or not any(map(str.isalnum, sentence)):
            raise InputError("the sentence is empty: it has no letter or digit")
        if len(tokens) > self.max_length:
            raise InputError(
                f"the sentence has {len(tokens)} tokens; the limit is {self.max_length}"
            )

        known = self.typed_grammar.constants(sentence, constants)
        if len(known) > MAX_CONSTANTS:
            raise InputError(f"there are {len(known)} constants; the limit is {MAX_CONSTANTS}")
        texts = [self._constant_ids(constant.text) for constant in known]
        actions = None if program is None else self.typed_grammar.encode(program, known)
        return Encoded(tokens, known, texts, actions)

    def decode(self, actions: Any, constants: Sequence[Constant] = ()) -> Program:
        """The program of one of `generate`'s sequences, given its input's `Encoded.constants`."""
        ids = actions.tolist() if isinstance(actions, torch.Tensor) else actions
        return self.typed_grammar.decode([action for action in ids if action >= 0], constants)

    def batch_decode(self, sequences: Any) -> list[str]:
        """The best program of each input, as text, for a language with no input constants."""
        return [str(self.decode(beams[0])) for beams in sequences]

    def prepare(
        self, dataset: Iterable[Mapping[str, Any]], noise: float = 0, seed: int = 0
    ) -> SampledDataset:
        """A split as `Trainer`'s dataset. A row that cannot be learned is an error, never dropped.

        A row has a `sentence` and a `program`, or a list of equivalent `programs`, and may have
        `constants`. With `phrases`, it is an abstract example, filled in afresh each time.
        `noise` is the share of sentences to garble, which teaches a low score for strange ones.
        """
        examples = read_examples(dataset, need_programs=True)
        checked = None
        for number, example in enumerate(examples, 1):
            if example != checked:
                with naming_example(number):
                    for program in example.programs:
                        alone = example._replace(programs=(program,))
                        sentence, concrete = alone.draw(random.Random(number))
                        self.encode(sentence, example.constants, concrete)
            checked = example
        return SampledDataset(partial(self._draw, examples, noise), len(examples), seed)

    def collate(self, rows: Sequence[Encoded]) -> dict[str, torch.Tensor]:
        """The `data_collator` for rows of `prepare` or `encode`."""
        if not rows:
            raise InputError("there are no sentences")
        return pad_batch(rows, self.typed_grammar, self.tokenizer.pad_token_id)

    def words(self, row: Encoded) -> str:
        """The sentence as the model reads it, with spelling mended and unknown words marked."""
        return " ".join(self.tokenizer.convert_ids_to_tokens([token[0] for token in row.tokens]))

    def _draw(
        self, examples: Sequence[Example], noise: float, index: int, rng: random.Random
    ) -> Encoded:
        sentence, program = examples[index].draw(rng)
        row = self.encode(sentence, examples[index].constants, program)
        if rng.random() < noise:
            return garble(row, rng, self._unknown_id, self.tokenizer.vocab_size)
        return row

    def _tokenize(self, text: str) -> list[Token]:
        # A lone surrogate, as from undecodable bytes, would crash the tokenizer.
        text = text.encode(errors="replace").decode()
        encoding = self.tokenizer.backend_tokenizer.encode(text, add_special_tokens=False)
        unknown_id = self._unknown_id
        tokens = []
        for index, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
            is_mendable = index == unknown_id and self.mend_spelling
            mended = self._speller.mend(text[start:end].lower()) if is_mendable else None
            tokens += [(word, start, end) for word in mended or [index]]
        return tokens

    def _constant_ids(self, text: str) -> list[int]:
        tokens = self._tokenize(text[: _TOKENS_A_CONSTANT * _CHARACTERS_A_TOKEN])
        return [token[0] for token in tokens[:_TOKENS_A_CONSTANT]]

    @cached_property
    def _unknown_id(self) -> int:
        return self.tokenizer.unk_token_id

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.tokenizer.get_vocab())
