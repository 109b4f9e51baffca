"""The error that users can act on."""


class InputError(ValueError):
    """Something that the user gave is wrong. The message is one line that names the cause."""


class StorageError(InputError, OSError):
    """A model could not be saved or uploaded. What was there before is unchanged."""
