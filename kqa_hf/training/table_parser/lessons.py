"""Questions as the parser learns them: linked, encoded, and grouped into padded batches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from kqa_hf.errors import InputError
from kqa_hf.languages.table.linking import Link, Question, link
from kqa_hf.models.typed_seq2seq.batching import Encoded, pad
from kqa_hf.models.typed_seq2seq.beam_search import NO_ACTION
from kqa_hf.training.table_parser.alignment import Unlinked, align, lacks_something
from kqa_hf.training.table_practice.parser import Example

Batch = dict[str, Tensor]

_BATCHES_A_POOL = 40
# People use words that the lexicon lacks, and names that training never showed.
_FORGOTTEN, _HIDDEN_NAME, _HIDDEN_TOKEN, _HIDDEN_HEADER = 0.12, 0.3, 0.04, 0.2
_STORED = {
    "constant_links": torch.uint8,
    "constant_features": torch.float16,
    "constant_ids": torch.int16,
}


class Lesson(NamedTuple):
    """A question, and the programs whose total probability is to rise."""

    row: Encoded
    programs: Sequence[Sequence[int]]


def written_lessons(
    processor: Any, examples: Iterable[Example], random: Random, dropped: Counter[str]
) -> Iterator[Lesson]:
    """A lesson for each example that links. `dropped` counts the others by kind."""
    for example in examples:
        question = Question(example.question)
        if random.random() < _FORGOTTEN:
            question.terms = [term for term in question.terms if random.random() < 0.2]
        constants = link(question, example.table)
        try:
            program = align(example.program, example.table, constants)
            row = processor.encode(example.question, constants, program)
        except (Unlinked, InputError):
            dropped[example.kind] += 1
            continue
        if lacks_something(program) == example.is_answerable:
            dropped[example.kind] += 1
        else:
            yield Lesson(replace(row, actions=None), [row.actions])


def batched(processor: Any, lessons: Iterable[Lesson], size: int, random: Random) -> list[Batch]:
    """Batches of like lengths, stored small."""
    batches, remaining = [], iter(lessons)
    while pool := list(islice(remaining, size * _BATCHES_A_POOL)):
        pool.sort(key=lambda each: (len(each.programs) > 1, _length(each) + random.random()))
        batches += [_batch(processor, pool[at : at + size]) for at in range(0, len(pool), size)]
    return batches


def with_noise(batches: Sequence[Batch], unknown_id: int) -> Batch:
    """The collator for a dataset of batches. It hides some words, so that links must carry them."""
    [batch] = batches
    links, ids, texts = batch["constant_links"], batch["input_ids"], batch["constant_ids"].long()
    is_name = ((links > 0) & (links <= Link.NAME_WORD) & (links != Link.CELL_SHADOWED)).any(1)
    is_hidden = is_name & (torch.rand(len(ids), 1) < _HIDDEN_NAME)
    is_hidden |= torch.rand(ids.shape) < _HIDDEN_TOKEN
    is_blank = (texts >= 0) & (torch.rand(*texts.shape[:2], 1) < _HIDDEN_HEADER)
    return batch | {
        "input_ids": ids.masked_fill(is_hidden, unknown_id),
        "constant_ids": texts.masked_fill(is_blank, unknown_id),
    }


def _length(lesson: Lesson) -> float:
    return len(lesson.row.tokens) + 1.5 * max(map(len, lesson.programs))


def _batch(processor: Any, lessons: Sequence[Lesson]) -> Batch:
    batch = processor.collate([lesson.row for lesson in lessons])
    most = max(len(lesson.programs) for lesson in lessons)
    programs = [each for lesson in lessons for each in [*lesson.programs, *[()] * most][:most]]
    labels = np.reshape(pad(programs, NO_ACTION), (len(lessons), most, -1))
    batch |= {"labels": torch.from_numpy(labels), "in_domain": torch.ones(len(lessons))}
    return {name: tensor.to(_STORED.get(name, tensor.dtype)) for name, tensor in batch.items()}
