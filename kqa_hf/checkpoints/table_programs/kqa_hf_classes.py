"""Lets `trust_remote_code=True` find a saved model's classes in the installed kqa_hf package."""

try:
    from kqa_hf import __getattr__  # noqa: F401
except ModuleNotFoundError as error:
    raise ImportError("this model needs kqa_hf: run `pip install .` in a clone of it") from error
