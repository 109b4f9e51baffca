"""What people write around a value, or in place of one."""

import re

_MISSING = frozenset(
    ["", "-", "--", "–", "—", "―", "ㅡ", "−", "－", ".", "..", "...", "…", "·", "?", ":", "x"]
    + ["n/a", "n.a.", "na", "nan", "null", "none", "tbd", "tba", "unknown", "k.a.", "#n/a"]
    + ["없음", "해당없음", "해당 없음", "미정", "미상", "불명", "미집계", "자료없음", "자료 없음"]
)
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN = FULL_WIDTH | str.maketrans("−–—‐‑’‘￦\u00a0\u202f\u2009", "-----''₩   ")
_FANCY = re.compile(f"[{''.join(map(chr, _PLAIN))}]")
_FOOTNOTE = re.compile(
    r"(?:\s?(?:\[[^\[\]]{1,12}\]|[*†‡]|[¹²³⁴⁵⁶⁷⁸⁹]+[)⁾]|주\d\)|(?<=\d) ?[pe]\)))+$"
)
_REMARK = re.compile(r"(?<=[^\s(+-])\s*\([^()]*\)$")
_LONGEST_VALUE = 80


def is_missing(text: str) -> bool:
    """Whether a cell is blank, or says that it has no value."""
    return text.strip().lower() in _MISSING


def bare_value(text: str) -> str:
    """A cell in ASCII digits and signs, less its footnote marks and closing remark in brackets.

    Prose, too long to be a value, gives the empty string.
    """
    if len(text) > _LONGEST_VALUE:
        return ""
    if _FANCY.search(text):
        text = text.translate(_PLAIN)
    text = text.strip().lstrip("'")
    if text.endswith((")", "]", "*", "†", "‡", "⁾")):
        text = _FOOTNOTE.sub("", text)
        without_remark = _REMARK.sub("", text)
        if any(map(str.isdigit, without_remark)):
            return without_remark
    return text
