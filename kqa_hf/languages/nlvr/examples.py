"""Our own abstract examples for NLVR, and random scenes to run programs on."""

import functools
import random
from importlib.resources import files
from typing import Any

from kqa_hf.languages.nlvr.scene import BOX_COUNT, BOX_SIDE, Color, Shape, Size
from kqa_hf.programs import Phrasebook

_PHRASE_FILES = ("words.txt", "items.txt", "boxes.txt", "sentences.txt")


@functools.cache
def phrasebook() -> Phrasebook:
    """Composable phrases, model-labelled. The kind `SENTENCE` gives whole examples."""
    folder = files(__package__) / "phrases"
    return Phrasebook("\n".join((folder / name).read_text("utf-8") for name in _PHRASE_FILES))


def random_scene(rng: random.Random) -> list[list[dict[str, Any]]]:
    """A `structured_rep` of towers or of scattered items, as NLVR's own are."""
    make_box = rng.choice((_tower, _scatter))
    return [make_box(rng) for _ in range(BOX_COUNT)]


def _tower(rng: random.Random) -> list[dict[str, Any]]:
    levels = range(rng.randint(1, 4))
    return [_item(rng, 40, 80 - 21 * level, Size.MEDIUM, Shape.SQUARE) for level in levels]


def _scatter(rng: random.Random) -> list[dict[str, Any]]:
    items: list[dict[str, Any]] = []
    for _ in range(rng.randint(1, 8)):
        size = rng.choice(list(Size))
        # Positions past a wall are pulled back to it, so that many items touch one.
        x, y = (min(max(rng.randint(-5, BOX_SIDE), 0), BOX_SIDE - size) for _ in "xy")
        item = _item(rng, x, y, size, rng.choice(list(Shape)))
        if not any(_overlap(item, other) for other in items):
            items.append(item)
    return items


def _item(rng: random.Random, x: int, y: int, size: Size, shape: Shape) -> dict[str, Any]:
    color = rng.choice(list(Color))
    return {"x_loc": x, "y_loc": y, "size": size.value, "type": shape.value, "color": color.value}


def _overlap(a: dict[str, Any], b: dict[str, Any]) -> bool:
    return all(a[k] < b[k] + b["size"] and b[k] < a[k] + a["size"] for k in ("x_loc", "y_loc"))
