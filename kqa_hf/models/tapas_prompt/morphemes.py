"""Splitting Korean text between its morphemes, which the paper leaves to future work."""

from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from tokenizers import Tokenizer

from kqa_hf.errors import InputError
from kqa_hf.models.tapas_prompt.windows import Tokens


def encode_morphemes(tokenizer: Tokenizer, text: str) -> Tokens:
    """Encode each morpheme as a word of its own. Offsets still point into `text`."""
    parts = _parts(text)
    words = [text[start:stop] for start, stop in parts]
    encoding = tokenizer.encode(words, is_pretokenized=True, add_special_tokens=False)
    starts = [parts[word][0] for word in encoding.word_ids if word is not None]
    offsets = [(at + a, at + b) for at, (a, b) in zip(starts, encoding.offsets, strict=True)]
    return Tokens(encoding.ids, offsets)


@lru_cache(maxsize=1 << 16)
def _parts(text: str) -> list[tuple[int, int]]:
    """Cut the text as written: an answer must be found in it, so nothing is restored."""
    starts = {morpheme.start for morpheme in _analyser().tokenize(text)}
    cuts = pairwise(sorted({0, len(text), *starts}))
    return [
        (start, start + len(word)) for start, stop in cuts if (word := text[start:stop].rstrip())
    ]


@cache
def _analyser() -> Any:
    try:
        from kiwipiepy import Kiwi
    except ImportError:
        raise InputError("morphemes=True needs: pip install 'kqa_hf[morphemes]'") from None
    return Kiwi()
