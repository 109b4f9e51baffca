"""Where an item is, relative to its box and to the box's other items."""

from enum import Enum

from kqa_hf.languages.nlvr.scene import BOX_SIDE, Item

#: A tower's blocks are stacked with this gap, and still touch.
TOUCHING = 1
NEARBY = 10


class Side(Enum):
    LEFT = "left"
    RIGHT = "right"
    TOP = "top"
    BOTTOM = "bottom"
    ANY = "any"


def wall_gap(item: Item, side: Side) -> float:
    """The distance to one wall, or to the nearest."""
    if side is Side.ANY:
        return min(_gaps(item))
    return _gaps(item)[(Side.LEFT, Side.RIGHT, Side.TOP, Side.BOTTOM).index(side)]


def corner_gap(item: Item) -> float:
    """The distance to the farther wall of the nearest corner."""
    left, right, top, bottom = _gaps(item)
    return max(min(left, right), min(top, bottom))


def touches_wall(item: Item, side: Side) -> bool:
    """NLVR's labels count a gap of 1 from a wall as not touching it."""
    return wall_gap(item, side) == 0


def touches_corner(item: Item) -> bool:
    return corner_gap(item) <= TOUCHING


def _gaps(item: Item) -> tuple[float, float, float, float]:
    room = BOX_SIDE - item.size
    return item.x, room - item.x, item.y, room - item.y


def is_top(item: Item) -> bool:
    return all(item.y <= other.y for other in item.box)


def level(item: Item) -> int:
    """1 for the lowest items of a box, 2 for the next, and so on."""
    base = item.y + item.size
    return 1 + sum(other.y + other.size > base for other in item.box)


def neighbours(item: Item, distance: float = TOUCHING) -> list[Item]:
    """The other items of the box whose bounding squares come this close."""
    return [other for other in item.box if other is not item and _gap(item, other) <= distance]


def _gap(a: Item, b: Item) -> float:
    return max(a.x - b.x - b.size, b.x - a.x - a.size, a.y - b.y - b.size, b.y - a.y - a.size)


def higher(item: Item) -> list[Item]:
    return [other for other in item.box if other.y + other.size <= item.y]


def lower(item: Item) -> list[Item]:
    return [other for other in item.box if other.y >= item.y + item.size]


def above(item: Item) -> list[Item]:
    """In a tower, the next block up; among scattered items, all that are higher."""
    return _adjacent_in_tower(item, higher(item))


def below(item: Item) -> list[Item]:
    """In a tower, the next block down; among scattered items, all that are lower."""
    return _adjacent_in_tower(item, lower(item))


def _adjacent_in_tower(item: Item, others: list[Item]) -> list[Item]:
    if any(other.x != item.x for other in item.box):
        return others
    return sorted(others, key=lambda other: abs(other.y - item.y))[:1]
