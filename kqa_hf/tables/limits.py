"""Sizes past which a file is refused at once. Each is far above what offices save."""

from kqa_hf.errors import InputError

FILE_BYTES = 500_000_000
UNPACKED_BYTES = 1_000_000_000
CELLS = 20_000_000
SPANNED_CELLS = 2_000_000
NESTED_TABLES = 20
FOLDER_FILES = 5_000


def check(amount: int, limit: int, what: str) -> None:
    """Refuse an input that holds more than `limit` of `what`."""
    if amount > limit:
        raise InputError(f"too large: {amount:,} {what}, and the limit is {limit:,}")
