"""Why a file in a binary format cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from kqa_hf.errors import InputError


def locked(what: str) -> InputError:
    return InputError(f"the {what} is password-protected: save a copy without the password")


@contextmanager
def reporting_damage(what: str) -> Iterator[None]:
    """Name a damaged file as the cause: format libraries fail on one with errors of any type."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        raise InputError(f"the {what} is corrupt ({str(error) or type(error).__name__})") from error
