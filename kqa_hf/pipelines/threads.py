"""Running a small network on a CPU that other work may be using too.

torch splits each operation among its threads and waits for them all. A small network is hundreds
of short operations, so one thread that has lost its core stalls every one of them. Here a pass
stays on one thread, and whole passes run side by side.
"""

import ctypes
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import torch
from threadpoolctl import ThreadpoolController

Item = TypeVar("Item")
Result = TypeVar("Result")

_threads_given_up = ContextVar("threads_given_up", default=1)


@cache
def _openmp() -> Any:
    return ThreadpoolController().select(user_api="openmp")


@cache
def _limit_mkl() -> Callable[[int], int]:
    """MKL's setter of this thread's limit, which returns the last. threadpoolctl cannot see it."""
    return getattr(ctypes.CDLL(torch._C.__file__), "MKL_Set_Num_Threads_Local", int)


@contextmanager
def _at_most(threads: int) -> Iterator[None]:
    """Limit the calling thread alone. `torch.set_num_threads` would also reach later threads."""
    mkl_limit = _limit_mkl()(threads)  # Once that has been called, MKL no longer follows OpenMP.
    try:
        with _openmp().limit(limits=threads):
            yield
    finally:
        _limit_mkl()(mkl_limit)


@contextmanager
def one_thread() -> Iterator[None]:
    """Keep the caller's torch operations on its own thread."""
    # Asking first also sets torch up for a new thread, which would otherwise undo the limit.
    token = _threads_given_up.set(torch.get_num_threads())
    try:
        with _at_most(1):
            yield
    finally:
        _threads_given_up.reset(token)


def all_threads() -> AbstractContextManager[None]:
    """Undo an enclosing `one_thread`, for a lone pass whose operations are long."""
    return _at_most(_threads_given_up.get()) if has_spare_thread() else nullcontext()


def has_spare_thread() -> bool:
    """Whether an enclosing `one_thread` left a thread unused."""
    return _threads_given_up.get() > 1


def in_background(work: Callable[..., Result], *args: Any) -> Future[Result]:
    """Start `work` on a thread that ends with it, so that a later fork finds none to lose."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work, *args)
    pool.shutdown(wait=False)
    return future


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Map inference over `items`, on as many threads as an enclosing `one_thread` gave up."""
    workers = min(_threads_given_up.get(), len(items))
    if workers < 2 or torch.is_autocast_enabled("cpu"):  # New threads would not inherit it.
        return list(map(work, items))

    def alone(item: Item) -> Result:
        with one_thread(), torch.inference_mode():
            return work(item)

    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(alone, items))
