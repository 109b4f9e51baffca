"""Bytes to text."""

from charset_normalizer import from_bytes

from kqa_hf.errors import InputError

# Each one more makes the guess worse for these: a short Korean file is valid Chinese too.
_LIKELY_ENCODINGS = ["utf_8", "cp949", "utf_16", "cp1252"]


def decode(data: bytes) -> str:
    # Tables are full of symbols, which the default threshold takes for noise.
    readings = from_bytes(data, cp_isolation=_LIKELY_ENCODINGS, threshold=1.0)
    best = min(readings, key=lambda reading: reading.encoding != "utf_8", default=None)
    text = str(best)
    if best is None or text.count("\0") > 1 + len(text) // 1000:
        raise InputError("a binary file, or text that is not UTF-8, CP949, UTF-16 or Windows-1252")
    return text.replace("\0", "")
