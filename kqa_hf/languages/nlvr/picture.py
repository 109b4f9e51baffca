"""A scene as SVG."""

from kqa_hf.languages.nlvr.scene import BOX_SIDE, Item, Scene, Shape

_GAP = 25
_SCALE = 1.6


def draw_scene(scene: Scene) -> str:
    """The three boxes side by side. Only checked numbers and our own names reach the markup."""
    width = len(scene.layout) * (BOX_SIDE + _GAP) - _GAP
    boxes = "".join(
        f'<g transform="translate({index * (BOX_SIDE + _GAP)})">'
        f'<rect width="{BOX_SIDE}" height="{BOX_SIDE}" fill="lightgrey"/>'
        f"{''.join(map(_draw_item, items))}</g>"
        for index, items in enumerate(scene.layout)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {BOX_SIDE}" '
        f'width="{width * _SCALE:g}" height="{BOX_SIDE * _SCALE:g}" role="img">'
        f'<rect width="{width}" height="{BOX_SIDE}" fill="grey"/>{boxes}</svg>'
    )


def _draw_item(item: Item) -> str:
    x, y, size = float(item.x), float(item.y), item.size.value
    half = size / 2
    outline = {
        Shape.SQUARE: f'rect x="{x}" y="{y}" width="{size}" height="{size}"',
        Shape.CIRCLE: f'circle cx="{x + half}" cy="{y + half}" r="{half}"',
        Shape.TRIANGLE: f'polygon points="{x},{y + size} {x + half},{y} {x + size},{y + size}"',
    }[item.shape]
    return f'<{outline} fill="{item.color.lower()}"/>'
