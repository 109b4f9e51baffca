"""Commands that need more than a plain install."""

from importlib.util import find_spec

from kqa_hf.errors import InputError


def require_extra(extra: str, module: str) -> None:
    if find_spec(module) is None:
        raise InputError(f"this needs {module}: in the clone, run pip install '.[{extra}]'")
