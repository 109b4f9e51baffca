"""The error that users can act on."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Something that the user gave is wrong. The message is one line that names the cause."""


class StorageError(InputError, OSError):
    """A model could not be saved or uploaded. What was there before is unchanged."""


@contextmanager
def naming_example(number: int) -> Iterator[None]:
    """Put an example's number before any `InputError` about it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"example {number}: {error}") from error
