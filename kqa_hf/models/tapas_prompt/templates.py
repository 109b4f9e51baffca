"""Prompt templates: the text that is put around a question."""

import re
from functools import lru_cache

from kqa_hf.errors import InputError

QUESTION, MASK = "[Q]", "[MASK]"
PAPER_TEMPLATES = {
    "1": "[Q]",
    "2": "[Q] 정답은 [MASK] 이다.",
    "3": "[Q] 다음 표에서, 정답은 [MASK] 이다.",
    "4": "[Q] 다음 테이블에서, 정답은 [MASK] 이다.",
}


def resolve_template(template: str | int) -> str:
    """Return the text of a template, given as text or by its number in the paper."""
    text = PAPER_TEMPLATES.get(str(template), str(template))
    # The paper writes its templates out to the table, which always comes last.
    text = re.sub(r"\s*\[SEP\]\s*\[T\]\s*$", "", text)
    if text.count(QUESTION) != 1:
        raise InputError(
            f"a template is 1 to 4, or text with one {QUESTION} for the question; "
            f"{text!r} has {text.count(QUESTION)}"
        )
    if text.count(MASK) > 1:
        raise InputError(f"a template may hold one {MASK}; {text!r} has {text.count(MASK)}")
    return text


@lru_cache
def template_parts(template: str) -> tuple[str, ...]:
    """Split a template into its text, `QUESTION` and `MASK`, in order."""
    parts = re.split(f"({re.escape(QUESTION)}|{re.escape(MASK)})", template)
    return tuple(part.strip() for part in parts if part.strip())
