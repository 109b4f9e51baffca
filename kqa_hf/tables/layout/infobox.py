"""Infoboxes and forms: labels with their values beside them, and no header."""

from itertools import groupby

from kqa_hf.tables.layout.block import Block
from kqa_hf.tables.layout.shapes import BLANK, TEXT, is_common_name, is_value, shape

_LONGEST_INFOBOX = 200
_LONGEST_LABEL = 30

Pair = tuple[int, list[int], list[int]]  # A row, its label's columns and its value's columns.


def find_pairs(block: Block) -> list[Pair] | None:
    """Every label and value, if the block is an infobox. Leading lines of text are left out."""
    rows = [row for row, count in enumerate(block.counts) if count > 1]
    if not rows or len(block) > _LONGEST_INFOBOX:
        return None
    marked = any(block.is_heading(row, column) for row in rows for column in block.filled(row))
    if not (_is_marked_infobox(block, rows) if marked else _looks_like_pairs(block, rows)):
        return None
    pairs: list[Pair] = []
    for row in range(rows[0], len(block)):
        if marked and block.counts[row] > 1:
            pairs += _marked_pairs(block, row)
        else:
            own = _own_columns(
                block,
                row,
                _used_columns(block, rows) if block.counts[row] > 1 else block.filled(row),
            )
            pairs += [(row, own[i : i + 1], own[i + 1 : i + 2]) for i in range(0, len(own), 2)]
    return [pair for pair in pairs if any(block.cells[pair[0]][c] for c in pair[1] + pair[2])]


def _own_columns(block: Block, row: int, columns: list[int]) -> list[int]:
    return [column for column in columns if not block.continues_left(row, column)]


def _used_columns(block: Block, rows: list[int]) -> list[int]:
    return sorted({c for row in rows for c in _own_columns(block, row, block.filled(row))})


def _marked_pairs(block: Block, row: int) -> list[Pair]:
    pairs: list[Pair] = []
    columns = _own_columns(block, row, list(range(block.width)))
    for heading, group in groupby(columns, lambda column: block.is_heading(row, column)):
        run = list(group)
        if heading:
            pairs.append((row, run, []))
        elif pairs:
            pairs[-1][2].extend(column for column in run if block.cells[row][column])
        else:
            pairs.append((row, run[:1], run[1:]))
    return pairs


def _is_marked_infobox(block: Block, rows: list[int]) -> bool:
    if block.is_heading_row(rows[0]) or not block.is_heading(rows[0], block.filled(rows[0])[0]):
        return False
    values = [value for row in rows for _, _, value in _marked_pairs(block, row)]
    return sum(len(value) <= 1 for value in values) >= 0.7 * len(values)


def _looks_like_pairs(block: Block, rows: list[int]) -> bool:
    """Unmarked, an infobox is known by values of many shapes, where a table's column has one."""
    used = _used_columns(block, rows)
    lines = [[block.cells[row][c] for c in _own_columns(block, row, used)] for row in rows]
    if len(used) not in (2, 4, 6) or len(rows) < 2 or all(map(is_common_name, lines[0][1::2])):
        return False
    labels = [text for line in lines for text in line[::2] if text]
    if len(set(labels)) < len(labels) or any(
        is_value(t) or len(t) > _LONGEST_LABEL for t in labels
    ):
        return False
    if all(label.endswith(":") for label in labels):
        return True
    shapes = [s for line in lines for s in map(shape, line[1::2]) if s != BLANK]
    starts_with_value = any(map(is_value, lines[0][1::2]))
    if not starts_with_value:
        shapes = shapes[len(used) // 2 :]  # The first row may yet be a header.
    kinds = {kind.split()[0] for kind in shapes}
    if len(used) > 2:
        columns = [
            {shape(line[c]) for line in lines[1:] if c < len(line)} - {BLANK}
            for c in range(1, len(used), 2)
        ]
        return (
            TEXT in kinds
            and len(kinds) > 1
            and all(len(column) > 1 for column in columns)
            and len(set(shapes)) > 2
        )
    mixed = len(set(shapes)) > 2 and len(kinds) > 1
    return (
        mixed
        and max(map(shapes.count, set(shapes))) <= 0.75 * len(shapes)
        and (TEXT in kinds or len(kinds) > 2 or starts_with_value)
    )
