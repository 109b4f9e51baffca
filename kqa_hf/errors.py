"""The error that users can act on."""


class InputError(ValueError):
    """Something that the user gave is wrong. The message is one line that names the cause."""
