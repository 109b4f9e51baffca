from collections.abc import Callable, Set
from typing import NewType, TypeVar

import pytest

from kqa_hf.programs import Context, Language

A, B = TypeVar("A"), TypeVar("B")
Column = NewType("Column", str)


@pytest.fixture(scope="session")
def toy():
    """Sets of numbers from a table's columns. `map` takes its lambda before its set."""
    language = Language("toy", start=int | bool, max_variables=2)

    @language.input
    def column(text: str) -> Column:
        return Column(text)

    @language.function
    def values(table: Context[dict], name: Column) -> Set[int]:
        return frozenset(table[name])

    @language.function
    def digits() -> Set[int]:
        return frozenset(range(4))

    @language.function
    def keep(members: Set[A], test: Callable[[A], bool]) -> Set[A]:
        return frozenset(filter(test, members))

    def map_(change: Callable[[A], B], members: Set[A]) -> Set[B]:
        return frozenset(map(change, members))

    @language.function
    def count(members: Set[A]) -> int:
        return len(members)

    @language.function
    def less(a: int, b: int) -> bool:
        return a < b

    @language.function
    def divide(a: int, b: int) -> int:
        return a // b

    language.function(map_, "map")
    language.constant("0", 0)
    language.constant("2", 2)
    return language
