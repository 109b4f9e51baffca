"""NLVR's labels, which its files write as text."""

from typing import Any

from kqa_hf.errors import InputError


def read_label(value: Any) -> bool:
    """True or false, from a truth value or its name. Any other text would pass for true."""
    truths = {"true": True, "false": False, "1": True, "0": False}
    if (name := str(value).strip().lower()) not in truths:
        raise InputError(f"a label must be true or false, not {value!r}")
    return truths[name]
