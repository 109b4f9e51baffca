"""A new, untrained parser for a language and its examples."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import transformers
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from kqa_hf.errors import InputError, naming_example
from kqa_hf.models.typed_seq2seq.configuration_typed_seq2seq import TypedSeq2SeqConfig
from kqa_hf.models.typed_seq2seq.modeling_typed_seq2seq import TypedSeq2SeqParser
from kqa_hf.models.typed_seq2seq.processing_typed_seq2seq import TypedSeq2SeqProcessor
from kqa_hf.models.typed_seq2seq.sampling import concrete_examples, read_examples
from kqa_hf.programs import Grammar, Language
from kqa_hf.programs import restrict as restrict_signatures

_PAD, _UNKNOWN = "[PAD]", "[UNK]"


def new_parser(
    language: Language | Grammar,
    examples: Iterable[Mapping[str, Any]],
    *,
    restrict: bool = True,
    tokenizer: Any = None,
    replacements: Mapping[str, str] | None = None,
    seed: int = 0,
    **settings: Any,
) -> tuple[TypedSeq2SeqParser, TypedSeq2SeqProcessor]:
    """Build a model and its processor.

    Args:
        language: The language to write, or a grammar of it.
        examples: Rows as for `processor.prepare`.
        restrict: Keep only the signatures that the examples' programs use.
        tokenizer: A fast tokenizer; by default, one of the examples' words.
        replacements: For the default tokenizer, regular expressions of whole lower-case words,
            and what to read in their place.
        seed: Seeds the weights.
        settings: Fields of `TypedSeq2SeqConfig`.
    """
    if unknown := settings.keys() - TypedSeq2SeqConfig.__annotations__.keys():
        raise InputError(f"TypedSeq2SeqConfig has no setting {min(unknown)!r}")
    grammar = language if isinstance(language, Grammar) else language.grammar
    rows = read_examples(examples, need_programs=restrict)
    samples = list(concrete_examples(rows))
    sentences = [sentence for _, sentence, _ in samples]
    if restrict:
        programs = []
        for program, index in {program: index for index, _, program in samples}.items():
            with naming_example(index + 1):
                programs.append(grammar.parse(program))
        grammar = restrict_signatures(grammar, programs)

    is_our_own = tokenizer is None
    if is_our_own:
        tokenizer = word_tokenizer(sentences, replacements or {})
    processor = TypedSeq2SeqProcessor(tokenizer, grammar.to_dict(), mend_spelling=is_our_own)
    config = TypedSeq2SeqConfig(
        grammar=grammar.to_dict(),
        vocab_size=len(tokenizer),
        pad_token_id=tokenizer.pad_token_id,
        **settings,
    )
    transformers.set_seed(seed)  # Named late, as its module imports peft.
    model = TypedSeq2SeqParser(config)
    model.new_processor = processor
    return model, processor


def word_tokenizer(
    sentences: Iterable[str],
    replacements: Mapping[str, str],
    pattern: str = r"\d+|[^\W\d]+|\S",
    size: int | None = None,
) -> Any:
    """A tokenizer of the sentences' lower-case words, numbers and marks, commonest first."""
    swaps = [
        normalizers.Replace(Regex(rf"\b(?:{old})\b"), new) for old, new in replacements.items()
    ]
    normalizer = normalizers.Sequence([normalizers.NFKC(), normalizers.Lowercase(), *swaps])
    splitter = pre_tokenizers.Split(Regex(pattern), behavior="removed", invert=True)
    counts = Counter(
        word
        for sentence in sentences
        if isinstance(sentence, str)
        for word, _ in splitter.pre_tokenize_str(normalizer.normalize_str(sentence))
    )
    words = [_PAD, _UNKNOWN, *(word for word, _ in counts.most_common(size))]
    backend = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, _UNKNOWN))
    backend.normalizer, backend.pre_tokenizer = normalizer, splitter
    return PreTrainedTokenizerFast(tokenizer_object=backend, pad_token=_PAD, unk_token=_UNKNOWN)
