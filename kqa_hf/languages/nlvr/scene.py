"""A scene, read from NLVR's `structured_rep`."""

from __future__ import annotations

import json
import reprlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum
from numbers import Real
from typing import Any

from kqa_hf.errors import InputError

BOX_COUNT = 3
BOX_SIDE = 100
MAX_ITEMS_IN_BOX = 16


class Color(StrEnum):
    BLACK = "Black"
    BLUE = "#0099ff"
    YELLOW = "Yellow"


class Shape(StrEnum):
    CIRCLE = "circle"
    SQUARE = "square"
    TRIANGLE = "triangle"


class Size(int, Enum):
    SMALL = 10
    MEDIUM = 20
    BIG = 30


@dataclass(eq=False, slots=True)
class Item:
    """One shape. `x` and `y` are its top left corner, and `y` grows downward."""

    x: float
    y: float
    size: Size
    shape: Shape
    color: Color
    box: Box = field(init=False, repr=False)


class Box(frozenset[Item]):
    """A set of items that is equal only to itself, so two empty boxes count as two."""

    __eq__ = object.__eq__
    __ne__ = object.__ne__
    __hash__ = object.__hash__


class Scene:
    """Three boxes of items. A notebook shows it as a picture."""

    def __init__(self, boxes: Sequence[Sequence[Item]]) -> None:
        self.layout = boxes
        self.boxes = frozenset(map(Box, boxes))
        self.items = frozenset[Item]().union(*self.boxes)
        for box in self.boxes:
            for item in box:
                item.box = box

    def _repr_svg_(self) -> str:
        from kqa_hf.languages.nlvr.picture import draw_scene

        return draw_scene(self)


_BY_NAME: dict[str, dict[Any, Any]] = {
    "size": {size.value: size for size in Size},
    "type": {shape.value: shape for shape in Shape},
    "color": {name.lower(): color for color in Color for name in (color.name, color.value)},
}


def read_scene(scene: Any) -> Scene:
    """Check and convert a `structured_rep`, or a whole NLVR line that holds one."""
    if isinstance(scene, Scene):
        return scene
    if isinstance(scene, Mapping) and "structured_rep" in scene:
        scene = scene["structured_rep"]
    if not isinstance(scene, list | tuple) or len(scene) != BOX_COUNT:
        raise InputError(
            f"a scene must be a list of {BOX_COUNT} boxes, each a list of items, "
            f"not {reprlib.repr(scene)}"
        )
    return Scene([_read_box(box, number) for number, box in enumerate(scene, 1)])


def scene_from_json(text: str | bytes) -> Scene:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the scene is not one JSON value: {error}") from error
    return read_scene(value)


def _read_box(box: Any, number: int) -> list[Item]:
    if not isinstance(box, list | tuple):
        raise InputError(f"box {number} must be a list of items, not {reprlib.repr(box)}")
    if len(box) > MAX_ITEMS_IN_BOX:
        raise InputError(f"box {number} has {len(box)} items; the limit is {MAX_ITEMS_IN_BOX}")
    items: list[Item] = []
    try:
        for item in box:
            items.append(_read_item(item))
    except InputError as error:
        raise InputError(f"box {number}, item {len(items) + 1}: {error}") from None
    return items


def _read_item(item: Any) -> Item:
    if not isinstance(item, dict | Mapping):
        raise InputError(
            f"expected an object with x_loc, y_loc, size, type and color, not {reprlib.repr(item)}"
        )
    try:
        size = _named(item, "size")
        x, y = _coordinate(item, "x_loc", size), _coordinate(item, "y_loc", size)
        return Item(x, y, size, _named(item, "type"), _named(item, "color"))
    except KeyError as error:
        raise InputError(f"{error} is missing") from None


def _named(item: Mapping[str, Any], key: str) -> Any:
    value = item[key]
    try:
        return _BY_NAME[key][value.lower() if isinstance(value, str) else value]
    except (KeyError, TypeError):
        allowed = ", ".join(map(str, _BY_NAME[key]))
        raise InputError(f"{key} must be one of {allowed}, not {reprlib.repr(value)}") from None


def _coordinate(item: Mapping[str, Any], key: str, size: Size) -> float:
    value: Any = item[key]
    is_number = type(value) is int or (isinstance(value, Real) and not isinstance(value, bool))
    if not is_number or not 0 <= value <= BOX_SIDE - size:
        raise InputError(
            f"{key} must be a number from 0 to {BOX_SIDE - size}, so that the item is inside its "
            f"box, not {reprlib.repr(value)}"
        )
    return value
