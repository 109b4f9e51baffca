"""Catching slips in settings, which transformers would keep or drop without a word."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from numbers import Integral, Real
from typing import Any

from kqa_hf.errors import InputError

_KINDS: dict[Any, tuple[type, str]] = {
    bool: (bool, "true or false"),
    int: (Integral, "a whole number"),
    float: (Real, "a number"),
    str: (str, "text"),
}


def refuse_misspellings(owner: type, names: Iterable[str], known: Collection[str]) -> None:
    """Refuse a name that is nearly a setting's. Any other may be a note of the user's own."""
    for name in sorted(set(names) - set(known)):
        if meant := get_close_matches(name, known, n=1, cutoff=0.8):
            raise InputError(
                f"{owner.__name__} has no setting {name!r}: did you mean {meant[0]!r}?"
            )


def refuse_wrong_types(values: Mapping[str, Any], types: Mapping[str, Any]) -> None:
    for name, value in values.items():
        kind, wanted = _KINDS.get(types.get(name), (object, ""))
        if not isinstance(value, kind):
            raise InputError(f"{name} must be {wanted}, not {value!r}")


def require_counts(values: Mapping[str, Any], *names: str) -> None:
    for name in names:
        if not isinstance(values[name], Integral) or values[name] < 1:
            raise InputError(f"{name} must be a whole number from 1 up, not {values[name]!r}")


def require_shares(values: Mapping[str, Any], *names: str) -> None:
    for name in names:
        if not 0 <= values[name] <= 1:
            raise InputError(f"{name} must lie between 0 and 1, not {values[name]!r}")
