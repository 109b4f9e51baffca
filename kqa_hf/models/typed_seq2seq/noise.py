"""Garbled sentences for training."""

import random
from dataclasses import replace
from itertools import compress

from kqa_hf.models.typed_seq2seq.batching import Encoded


def garble(row: Encoded, rng: random.Random, unknown_id: int, vocab_size: int) -> Encoded:
    """Damage a sentence, to teach the parser both to bear slips and to know a strange sentence."""
    if row.constants and rng.random() < 0.5:
        return _with_unknown_constants(row, rng, unknown_id)
    tokens = list(row.tokens)
    place = rng.randrange(len(tokens))
    luck = rng.random()
    if luck < 0.4:  # A slip, such as people make.
        if rng.random() < 0.4 and len(tokens) > 4:
            del tokens[place]
        else:
            extra = rng.choice([tokens[place][0], rng.randrange(vocab_size)])
            tokens.insert(place, (extra, 0, 0))
        return replace(row, tokens=tokens)
    if luck < 0.7:  # An unknown word: the program is still the best guess, but only a guess.
        tokens[place : place + (rng.random() < 0.3)] = [(unknown_id, 0, 0)]
        return replace(row, tokens=tokens, in_domain=False)

    if luck < 0.8:
        rng.shuffle(tokens)
    else:
        share = rng.uniform(0.3, 1)
        strange = [rng.choice([unknown_id, rng.randrange(vocab_size)]) for _ in tokens]
        tokens = [
            (s, 0, 0) if rng.random() < share else t for s, t in zip(strange, tokens, strict=True)
        ]
    if rng.random() < 0.3:
        tokens = tokens[: place + 1]
    return row if tokens == row.tokens else replace(row, tokens=tokens, actions=(), in_domain=False)


def _with_unknown_constants(row: Encoded, rng: random.Random, unknown_id: int) -> Encoded:
    """A new number or column name is no sign of a strange sentence."""
    hidden = [rng.random() < 0.7 for _ in row.constants]
    spans = [span for constant in compress(row.constants, hidden) for span in constant.spans]
    tokens = [
        (unknown_id if any(start < b and a < end for a, b, *_ in spans) else word, start, end)
        for word, start, end in row.tokens
    ]
    texts = [
        [unknown_id] * len(ids) if is_hidden else ids
        for ids, is_hidden in zip(row.constant_ids, hidden, strict=True)
    ]
    return replace(row, tokens=tokens, constant_ids=texts)
