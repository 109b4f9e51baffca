"""The ways a language or a program can be wrong."""

from kqa_hf.errors import InputError


class LanguageError(InputError):
    """A language, or its saved grammar, is badly defined."""


class ProgramError(InputError):
    """A program is malformed or ill-typed."""


class ExecutionError(InputError):
    """A well-typed program has no value on this input, as with a division by zero."""
