"""Bytes to text."""

from charset_normalizer import from_bytes

from kqa_hf.errors import InputError

_LIKELY_ENCODINGS = ["utf_8", "cp949", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]


def decode(data: bytes) -> str:
    best = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS).best()
    if best is None:
        raise InputError("not a text file in UTF-8, CP949, UTF-16 or Windows-1252")
    return str(best)
