"""The error that users can act on."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager


class InputError(ValueError):
    """Something that the user gave is wrong. The message is one line that names the cause."""


class StorageError(InputError, OSError):
    """A model could not be saved or uploaded. What was there before is unchanged."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put a place, such as a file and its line, before any `InputError` about it."""
    try:
        yield
    except InputError as error:
        raise type(error)(f"{place}: {error}") from error


def naming_example(number: int) -> AbstractContextManager[None]:
    return naming(f"example {number}")
