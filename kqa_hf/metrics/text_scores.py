"""KorQuAD's exact match and character F1, for one answer."""

import html
import re
import string
import unicodedata
from collections import Counter

_TAG = re.compile(r"<!--.*?-->|</?[A-Za-z][^<>]*>", re.DOTALL)
_IGNORED = str.maketrans("", "", string.punctuation + "《》〈〉\u2018\u2019")


def normalize_answer(text: str) -> str:
    """Drop tags, case, quotation marks, ASCII punctuation and white space."""
    plain = unicodedata.normalize("NFC", html.unescape(_TAG.sub("", text)))
    return "".join(plain.lower().translate(_IGNORED).split())


def exact_match(prediction: str | None, reference: str) -> bool:
    """Tell whether the two answers are the same once normalised. None is always wrong."""
    return prediction is not None and normalize_answer(prediction) == normalize_answer(reference)


def character_f1(prediction: str | None, reference: str) -> float:
    """Return the F1, from 0 to 1, of the answers' characters as multisets."""
    predicted = Counter(normalize_answer(prediction or ""))
    expected = Counter(normalize_answer(reference))
    shared = (predicted & expected).total()
    return 2 * shared / (predicted.total() + expected.total()) if shared else 0.0
