"""Training examples that are drawn afresh in each epoch."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from torch.utils.data import Dataset

from kqa_hf.errors import InputError, naming_example
from kqa_hf.models.typed_seq2seq.batching import Encoded
from kqa_hf.programs.phrases import phrasebook_for

_BATCHES_A_POOL = 64
_DRAWS_A_ROW = 20
_MOST_DRAWS = 50_000


class Example(NamedTuple):
    """A sentence with equivalent programs. It is abstract if it has `phrases` to fill its slots."""

    sentence: str
    programs: tuple[str, ...]
    phrases: str | None
    constants: Sequence[Any]

    def draw(self, rng: random.Random) -> tuple[str, str]:
        """A concrete sentence and one of its programs."""
        if not self.phrases:
            return self.sentence, rng.choice(self.programs)
        return phrasebook_for(self.phrases).fill(self.sentence, self.programs, rng)


def read_examples(rows: Iterable[Mapping[str, Any]], *, need_programs: bool) -> list[Example]:
    if isinstance(rows, Mapping):
        raise InputError(f"expected one split, such as data['train'], not all of {list(rows)}")
    examples = []
    for number, row in enumerate(rows, 1):
        with naming_example(number):
            if not isinstance(row, Mapping) or "sentence" not in row:
                raise InputError("expected a dict with the key 'sentence'")
            given = row.get("programs") or row.get("program") or ()
            programs = tuple(given) if isinstance(given, list) or given == () else (given,)
            if need_programs and not programs:
                raise InputError(
                    "it has no 'program' or 'programs'; to learn from labels, see DenotationTrainer"
                )
            constants = row.get("constants") or ()
            examples.append(Example(row["sentence"], programs, row.get("phrases"), constants))
    if not examples:
        raise InputError("there are no examples")
    return examples


def concrete_examples(examples: Sequence[Example]) -> Iterator[tuple[int, str, str]]:
    """Each example's index, sentence and programs, one at a time; if abstract, many samples."""
    rng = random.Random(0)
    drawn: Counter[tuple[str, str]] = Counter()
    for index, example in enumerate(examples):
        for program in example.programs or ("",):
            if not example.phrases:
                yield index, example.sentence, program
            elif drawn[example.sentence, program] < _MOST_DRAWS:
                drawn[example.sentence, program] += _DRAWS_A_ROW
                alone = example._replace(programs=(program,))
                yield from ((index, *alone.draw(rng)) for _ in range(_DRAWS_A_ROW))


class SampledDataset(Dataset[Encoded]):
    """What `processor.prepare` returns.

    Each look at an item draws it afresh. The draw depends only on the seed, the epoch and the
    looks since the epoch was set, so with `SetEpoch` a run can be repeated, resumed or shared out.
    """

    def __init__(
        self, draw: Callable[[int, random.Random], Encoded], size: int, seed: int = 0
    ) -> None:
        self._draw, self._size, self._seed = draw, size, seed
        self.set_epoch(0)

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch
        self._looks = [0] * self._size

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, index: int) -> Encoded:
        index = range(self._size)[index]
        self._looks[index] += 1
        rng = random.Random(f"{self._seed} {self.epoch} {index} {self._looks[index]}")
        with naming_example(index + 1):
            return self._draw(index, rng)


def __getattr__(name: str) -> Any:
    """`SetEpoch` loads on first use: its base imports peft, which may be what is importing us."""
    if name != "SetEpoch":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from kqa_hf.models.typed_seq2seq.epochs import SetEpoch

    return SetEpoch


class LengthGrouped(Dataset[Encoded]):
    """Reorders a dataset into batches of like lengths, which halves the work spent on padding.

    It is for `train_sampling_strategy="sequential"`, over rows that need no shuffling. The
    library's own grouping measures every row first, and so cannot follow fresh samples.
    """

    def __init__(self, dataset: SampledDataset, batch_size: int) -> None:
        self._dataset, self._batch_size = dataset, batch_size
        self._pool: tuple[tuple[int, int] | None, list[Encoded]] = (None, [])

    def __len__(self) -> int:
        return len(self._dataset)

    def __getitem__(self, index: int) -> Encoded:
        size = self._batch_size
        number, place = divmod(index, size * _BATCHES_A_POOL)
        if self._pool[0] != (key := (self._dataset.epoch, number)):
            members = range(len(self))[index - place :][: size * _BATCHES_A_POOL]
            rows = [self._dataset[member] for member in members]
            rows.sort(key=lambda row: len(row.tokens) + len(row.actions or row.tokens))
            batches = [rows[start : start + size] for start in range(0, len(rows), size)]
            random.Random(str(key)).shuffle(batches)
            self._pool = key, [row for batch in batches for row in batch]
        return self._pool[1][place]
