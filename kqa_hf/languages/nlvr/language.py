"""The bundled parser's language: the paper's, with tokens that keep a sentence's order.

"There is a tower with exactly 2 blue blocks" is

    (quantify some all_boxes (lambda (x) (there_are (exactly 2) (blue x))))

An adjective narrows a set of items, and a preposition leads to other items of the same box, so
"a black block on a blue block" is `(black (on (blue x)))`.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Hashable
from collections.abc import Set as Set
from typing import NamedTuple, TypeVar

from kqa_hf.languages.nlvr import geometry
from kqa_hf.languages.nlvr.geometry import Side
from kqa_hf.languages.nlvr.paper_language import NLVR_PAPER
from kqa_hf.languages.nlvr.scene import Color, Item, Shape, Size, read_scene
from kqa_hf.programs import Language

T = TypeVar("T", bound=Hashable)
Trait = TypeVar("Trait", int, Set[Color], Set[Shape], Set[Size])
ItemTest = Callable[[Item], bool]

NLVR = Language("nlvr", start=bool, read_context=read_scene)
NLVR.include(NLVR_PAPER)


class Quantity(NamedTuple):
    """A test of how many things qualify, out of how many there are."""

    holds: Callable[[int, int], bool]


@NLVR.function
def there_are(quantity: Quantity, values: Set[T]) -> bool:
    return quantity.holds(len(values), len(values))


@NLVR.function
def quantify(quantity: Quantity, values: Set[T], test: Callable[[T], bool]) -> bool:
    return quantity.holds(sum(map(test, values)), len(values))


@NLVR.function
def only(values: Set[T], allowed: Set[T]) -> bool:
    """There are values, and all are among those allowed."""
    return bool(values) and values <= allowed


@NLVR.function
def union(first: Set[T], second: Set[T]) -> Set[T]:
    return first | second


@NLVR.function
def alike(values: Set[T], trait: Callable[[T], Trait]) -> Set[T]:
    """The largest group that shares a trait, such as towers of one height."""
    groups: defaultdict[tuple[object, ...], list[T]] = defaultdict(list)
    for value in values:
        found = trait(value)
        groups[tuple(sorted(found)) if isinstance(found, Set) else (found,)].append(value)
    # Ties are broken by the trait, so that the result does not depend on the order of a set.
    return frozenset(max((groups[key] for key in sorted(groups)), key=len, default=()))


@NLVR.function
def smallest(boxes: Set[Set[Item]]) -> Set[Set[Item]]:
    fewest = min(map(len, boxes), default=0)
    return frozenset(box for box in boxes if len(box) == fewest)


@NLVR.function
def largest(boxes: Set[Set[Item]]) -> Set[Set[Item]]:
    most = max(map(len, boxes), default=0)
    return frozenset(box for box in boxes if len(box) == most)


@NLVR.function
def stacked(items: Set[Item]) -> Set[Item]:
    """Those of the items that touch another of them."""
    return frozenset(item for item in items if not items.isdisjoint(geometry.neighbours(item)))


@NLVR.function
def between(items: Set[Item]) -> Set[Item]:
    """Whatever has one of the items below it and another above."""
    return _related(items, geometry.above) & _related(items, geometry.below)


def _related(items: Set[Item], relation: Callable[[Item], list[Item]]) -> frozenset[Item]:
    return frozenset(other for item in items for other in relation(item))


def _add_preposition(name: str, relation: Callable[[Item], list[Item]]) -> None:
    def preposition(items: Set[Item]) -> Set[Item]:
        return _related(items, relation)

    NLVR.function(preposition, name)


def _add_adjective(name: str, test: ItemTest, opposite: str | None = None) -> None:
    def adjective(items: Set[Item]) -> Set[Item]:
        return frozenset(filter(test, items))

    NLVR.function(adjective, name)
    if opposite:
        _add_adjective(opposite, lambda item: not test(item))


def _add_comparison(name: str, holds: Callable[[int, int], bool]) -> None:
    def comparison(number: int) -> Quantity:
        return Quantity(lambda found, _: holds(found, number))

    NLVR.function(comparison, name)


def _add_sameness(attribute: str) -> None:
    read = operator.attrgetter(attribute)

    def same(items: Set[Item]) -> Set[Item]:
        return alike(items, read)

    NLVR.function(same, f"same_{attribute}")


def _is(read: Callable[[Item], object], value: object) -> ItemTest:
    return lambda item: read(item) == value


def _by_wall(side: Side) -> ItemTest:
    return lambda item: geometry.touches_wall(item, side)


def _has_color(relation: Callable[[Item], list[Item]], *, same: bool) -> ItemTest:
    return lambda item: any((other.color is item.color) == same for other in relation(item))


def _is_between_same_color(item: Item) -> bool:
    return any(a.color is b.color for a in geometry.above(item) for b in geometry.below(item))


def _define_quantities() -> None:
    for name, holds in {
        "some": lambda found, _: found > 0,
        "no": lambda found, _: found == 0,
        "every": lambda found, total: 0 < found == total,
        "several": lambda found, _: found > 1,
        "even": lambda found, _: found % 2 == 0,
        "odd": lambda found, _: found % 2 == 1,
    }.items():
        NLVR.constant(name, Quantity(holds))
    _add_comparison("exactly", operator.eq)
    _add_comparison("at_least", operator.ge)
    _add_comparison("at_most", operator.le)
    _add_comparison("more_than", operator.gt)
    _add_comparison("less_than", operator.lt)
    for number in (8, 9):
        NLVR.constant(str(number), number)


def _define_looks() -> None:
    for value in (*Color, *Shape, *Size):
        name, attribute = value.name.lower(), type(value).__name__.lower()
        _add_adjective(name, _is(operator.attrgetter(attribute), value), f"not_{name}")
    for attribute in ("color", "shape", "size"):
        _add_sameness(attribute)


def _define_places() -> None:
    _add_adjective("touching_wall", _by_wall(Side.ANY), "off_wall")
    for side in (Side.LEFT, Side.RIGHT, Side.TOP, Side.BOTTOM):
        _add_adjective(f"touching_{side.value}", _by_wall(side), f"off_{side.value}")
    _add_adjective("in_corner", geometry.touches_corner, "off_corner")
    _add_adjective("near_wall", lambda item: 0 < geometry.wall_gap(item, Side.ANY) <= 5)
    _add_adjective("near_corner", lambda item: geometry.corner_gap(item) <= geometry.NEARBY)

    _add_adjective("top", geometry.is_top, "not_top")
    _add_adjective("bottom", _is(geometry.level, 1), "not_bottom")
    for level, name in enumerate(("second", "third", "fourth"), 2):
        _add_adjective(name, _is(geometry.level, level))
    _add_adjective("middle", lambda item: geometry.level(item) > 1 and not geometry.is_top(item))

    _add_preposition("on", geometry.above)
    _add_preposition("under", geometry.below)
    _add_preposition("anywhere_above", geometry.higher)
    _add_preposition("anywhere_below", geometry.lower)
    _add_preposition("touching", geometry.neighbours)
    _add_preposition("near", lambda item: geometry.neighbours(item, geometry.NEARBY))
    _add_adjective("on_other_color", _has_color(geometry.below, same=False))
    _add_adjective("under_other_color", _has_color(geometry.above, same=False))
    _add_adjective("touching_same_color", _has_color(geometry.neighbours, same=True))
    _add_adjective("between_same_color", _is_between_same_color)


_define_quantities()
_define_looks()
_define_places()
