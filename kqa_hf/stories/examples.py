"""What a training example must hold."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from kqa_hf.errors import InputError, naming_example
from kqa_hf.stories.text import answer_items

Example = Mapping[str, Any]
T = TypeVar("T")


def check_example(example: Any) -> Example:
    """Return an example that has a `story`, a `question` and an `answer`, which may be None."""
    if not isinstance(example, Mapping):
        raise InputError("expected a row; if this is a DatasetDict, pass one split of it")
    for key in ("story", "question", "answer"):
        if key not in example:
            raise InputError(f"the key {key!r} is missing")
    question, answer = example["question"], example["answer"]
    if not isinstance(question, str):
        raise InputError(f"a question must be text, not {type(question).__name__}")
    if answer is not None and not (isinstance(answer, str) and answer_items(answer)):
        raise InputError(f"an answer must be some words or None, not {answer!r}")
    return example


def checked_examples(dataset: Iterable[Any], convert: Callable[[Any], T]) -> list[T]:
    """Convert every example. An `InputError` gains the example's number."""
    # A `datasets.Dataset` gives its rows several times as fast all at once.
    rows = dataset.to_list() if hasattr(dataset, "to_list") else dataset
    converted = []
    for number, example in enumerate(rows, 1):
        with naming_example(number):
            converted.append(convert(example))
    if not converted:
        raise InputError("there are no examples")
    return converted
