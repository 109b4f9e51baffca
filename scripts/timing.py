"""What the parts of benchmark.py share: clocks, separate processes, and the line of its table."""

import resource
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

Timings = Iterator[tuple[str, float]]  # a name, and seconds


class Figure(NamedTuple):
    seconds: float
    megabytes: float  # the peak of its process, up to then


class Line(NamedTuple):
    what: str
    ours: Figure
    peer: Figure | None = None
    peer_name: str = ""
    speed_up: float | None = None  # the target, as the peer's time over ours
    limit: float | None = None  # the target, in seconds


def seconds(work: Callable[..., object], *args: Any, **kwargs: Any) -> float:
    start = time.perf_counter()
    work(*args, **kwargs)
    return time.perf_counter() - start


def median_seconds(work: Callable[[Any], object], inputs: Iterable[Any]) -> float:
    """The median time of `work` on one input. The first input only warms up."""
    return statistics.median([seconds(work, each) for each in inputs][1:])


def epoch_seconds(model: Any, rows: Any, collate: Callable[..., Any], batch_size: int) -> float:
    """One epoch of the stock `Trainer`, on rows that are already encoded."""
    from transformers import PrinterCallback, Trainer, TrainingArguments

    with tempfile.TemporaryDirectory() as folder:
        arguments = TrainingArguments(
            folder,
            num_train_epochs=1,
            per_device_train_batch_size=batch_size,
            save_strategy="no",
            disable_tqdm=True,
            use_cpu=True,
        )
        trainer = Trainer(model, arguments, collate, rows)
        trainer.remove_callback(PrinterCallback)
        return seconds(trainer.train)


def apart(timings: Callable[..., Timings], *args: Any) -> dict[str, Figure]:
    """Run a generator of timings in a new process, so that the peak memory is its own."""
    return in_new_process(_collect, timings, *args)


def in_new_process(work: Callable[..., Any], *args: Any) -> Any:
    """A child's peak starts at its parent's size, so nothing heavy may load in the parent."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *args).result()


def megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def _collect(timings: Callable[..., Timings], *args: Any) -> dict[str, Figure]:
    warnings.simplefilter("ignore")
    return {
        name: Figure(taken, megabytes(resource.getrusage(resource.RUSAGE_SELF)))
        for name, taken in timings(*args)
    }
