"""The tasks' scores as `evaluate` metrics."""

from __future__ import annotations

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from kqa_hf.errors import InputError

if TYPE_CHECKING:
    from evaluate import Metric

__all__ = ["METRICS", "load_metric"]

# "module:class" in this package, imported on use because `evaluate` loads torch.
METRICS = {
    "babi": "babi:Babi",
    "denotation": "denotation:Denotation",
    "korquad": "korquad:KorQuAD",
    "nlvr": "nlvr:Nlvr",
}


def load_metric(name: str) -> Metric:
    """Return a new metric; its `compute(predictions=, references=)` gives percentages."""
    if name not in METRICS:
        raise InputError(f"unknown metric '{name}': choose from {', '.join(METRICS)}")
    # On disk, metrics of one name share a cache file and wait on each other's lock.
    return resolve_name(f"{__name__}.{METRICS[name]}")(keep_in_memory=True)
