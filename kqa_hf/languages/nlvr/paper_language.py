"""The language of the paper's experiment, which is that of Goldman et al. (2018)."""

import itertools
import operator
from collections.abc import Callable, Hashable
from collections.abc import Set as Set
from typing import TypeVar

from kqa_hf.languages.nlvr import geometry
from kqa_hf.languages.nlvr.geometry import Side
from kqa_hf.languages.nlvr.scene import Color, Item, Scene, Shape, Size, read_scene
from kqa_hf.programs import Context, Language

T = TypeVar("T", bound=Hashable)
#: An item stands for the set of itself.
Items = Item | Set[Item]
_MAX_SUBSETS = 100_000

NLVR_PAPER = Language("nlvr_paper", start=bool, read_context=read_scene)


def all_items(scene: Context[Scene]) -> Set[Item]:
    return scene.items


def all_boxes(scene: Context[Scene]) -> Set[Set[Item]]:
    return scene.boxes


def count(values: Set[T]) -> int:
    return len(values)


def keep(values: Set[T], test: Callable[[T], bool]) -> Set[T]:
    return frozenset(filter(test, values))


def both(first: bool, second: bool) -> bool:
    return first and second


def either(first: bool, second: bool) -> bool:
    return first or second


def negation(statement: bool) -> bool:
    return not statement


def colors(items: Items) -> Set[Color]:
    return frozenset(item.color for item in _as_set(items))


def shapes(items: Items) -> Set[Shape]:
    return frozenset(item.shape for item in _as_set(items))


def sizes(items: Items) -> Set[Size]:
    return frozenset(item.size for item in _as_set(items))


def every(values: Set[T], test: Callable[[T], bool]) -> bool:
    return bool(values) and all(map(test, values))


def some(values: Set[T], test: Callable[[T], bool]) -> bool:
    return any(map(test, values))


def exist(values: Set[T]) -> bool:
    return bool(values)


def all_same(values: Set[T]) -> bool:
    return len(values) == 1


def equal(first: T, second: T) -> bool:
    if isinstance(first, frozenset) and isinstance(second, frozenset):
        return first <= second <= first  # A box equals only itself, but here its items count.
    return first == second


def select(size: int, values: Set[T]) -> Set[Set[T]]:
    """Every subset of this size."""
    subsets = list(itertools.islice(itertools.combinations(values, size), _MAX_SUBSETS + 1))
    if len(subsets) > _MAX_SUBSETS:
        raise ValueError(f"select would make more than {_MAX_SUBSETS} sets")
    return frozenset(map(frozenset, subsets))


def union_all(sets: Set[Set[Item]]) -> Set[Item]:
    return frozenset[Item]().union(*sets)


def is_touching_corner(item: Item, side: Side) -> bool:
    return geometry.touches_corner(item) and geometry.wall_gap(item, side) <= geometry.TOUCHING


def get_box_inclusive(item: Item) -> Set[Item]:
    return item.box


def get_box_exclusive(item: Item) -> Set[Item]:
    return item.box - {item}


def _as_set(items: Items) -> Set[Item]:
    return {items} if isinstance(items, Item) else items


def _add_test(name: str, read: Callable[[Item], object], value: object) -> None:
    def test(item: Item) -> bool:
        return read(item) == value

    NLVR_PAPER.function(test, f"is_{name}")


def _add_relation(name: str, related: Callable[[Item], list[Item]]) -> None:
    def relation(items: Items) -> Set[Item]:
        return frozenset(other for item in _as_set(items) for other in related(item))

    NLVR_PAPER.function(relation, f"get_{name}")


def _add_comparison(name: str, holds: Callable[[int, int], bool]) -> None:
    def comparison(first: int, second: int) -> bool:
        return holds(first, second)

    NLVR_PAPER.function(comparison, name)


def _define() -> None:
    renamed: dict[str, Callable[..., object]] = {
        "filter": keep,
        "and": both,
        "or": either,
        "not": negation,
        "all": every,
        "any": some,
        "is_touching_wall": geometry.touches_wall,
    }
    for name, function in renamed.items():
        NLVR_PAPER.function(function, name)
    for function in (
        *(all_items, all_boxes, exist, count, all_same, equal, select, union_all),
        *(colors, shapes, sizes, is_touching_corner, get_box_inclusive, get_box_exclusive),
    ):
        NLVR_PAPER.function(function)

    for name in ("le", "ge", "lt", "gt"):
        _add_comparison(name, getattr(operator, name))
    _add_comparison("equal_int", operator.eq)
    _add_relation("above", geometry.above)
    _add_relation("below", geometry.below)
    _add_relation("touching", geometry.neighbours)
    for value in (*Color, *Shape, *Size):
        _add_test(value.name.lower(), operator.attrgetter(type(value).__name__.lower()), value)
    _add_test("top", geometry.is_top, True)
    for level, name in enumerate(("bottom", "second", "third"), 1):
        _add_test(name, geometry.level, level)

    for color in Color:
        NLVR_PAPER.constant(f"Color.{color.name.lower()}", frozenset({color}), Set[Color])
    for shape in Shape:
        NLVR_PAPER.constant(f"Shape.{shape.name.lower()}", frozenset({shape}), Set[Shape])
    for side in Side:
        NLVR_PAPER.constant(f"Side.{side.value}", side)
    for number in range(1, 8):
        NLVR_PAPER.constant(str(number), number)


_define()
