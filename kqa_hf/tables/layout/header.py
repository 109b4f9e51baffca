"""Which rows of a block are its header, and the column names that they spell together."""

import re
from itertools import pairwise

from kqa_hf.tables.layout.block import Block
from kqa_hf.tables.layout.captions import is_aside, is_sentence, is_unit_line
from kqa_hf.tables.layout.shapes import (
    BLANK,
    fitting_columns,
    is_common_name,
    is_data,
    is_value,
    naming_columns,
    shape,
    value_columns,
)
from kqa_hf.tables.totals import is_total_label
from kqa_hf.tables.values.units import is_unit

_DEEPEST_HEADER = 4
_LONGEST_PREAMBLE = 50
_PLACEHOLDER = re.compile(r"Unnamed: \d+(?:_level_\d+)?")
_SPACED_OUT = re.compile(r"(?:[가-힣] )+[가-힣]")


def find_header(block: Block) -> range | None:
    """The header's rows: an empty range where the data has none, and None if there is no table."""
    top = _first_full_row(block)
    if top is None:
        return None
    if not block.is_heading_row(top) and is_data(block.cells[top], block.sample_below(top)):
        sparse_header = (
            top > 0 and block.counts[top - 1] > 1 and not _is_caption_row(block, top - 1)
        )
        if not sparse_header:
            return range(top, top)
        top -= 1
    start, stop = top, top + 1
    while start > 0 and top - start < _DEEPEST_HEADER - 1 and _groups_columns(block, start - 1):
        start -= 1
    while stop < len(block) - 1 and stop - start < _DEEPEST_HEADER and _is_subheader(block, stop):
        stop += 1
    return range(start, stop)


def header_from(block: Block, row: int) -> range:
    """The header that the user points at, with the rows that its cells are merged down into."""
    stop = row + 1
    while stop < len(block) and any(block.continues_above(stop, c) for c in block.filled(stop)):
        stop += 1
    return range(row, stop)


def column_names(block: Block, header: range) -> list[str]:
    """Each column's names from the top down, joined: `인구` over `남` is `인구 남`."""
    levels = [[_name(text) for text in block.cells[row]] for row in header]
    for depth in range(len(levels) - 1):
        if not any(block.continues_left(header[depth], c) for c in range(block.width)):
            _spread(levels, depth)
    names = (dict.fromkeys(filter(None, parts)) for parts in zip(*levels, strict=True))
    return [" ".join(parts) for parts in names] or [""] * block.width


def _name(text: str) -> str:
    """Forms space a short name out to fill its cell: `성  명`."""
    if _PLACEHOLDER.fullmatch(text):
        return ""
    return text.replace(" ", "") if _SPACED_OUT.fullmatch(text) else text


def _spread(levels: list[list[str]], depth: int) -> None:
    """Carry a group's name over its columns, as the merged cell did before the file became CSV."""
    names, lower = levels[depth], [any(parts) for parts in zip(*levels[depth + 1 :], strict=True)]
    if all(is_unit(name.strip("()[]")) for name in levels[depth + 1] if name):
        return
    starts = [column for column, name in enumerate(names) if name]
    previous: list[str] = []
    for start, stop in pairwise([*starts, len(names)]):
        members = levels[-1][start:stop]
        if len(previous) > 1 and members[: len(previous)] == previous:
            stop = start + len(previous)  # 남, 여, then 비고: the last is no part of the group.
        previous = members
        for column in range(start + 1, stop):
            if not (lower[start] and lower[column]):
                break
            if any(level[column] != level[start] for level in levels[:depth]):
                break
            names[column] = names[start]


def _first_full_row(block: Block) -> int | None:
    early = range(min(len(block), _LONGEST_PREAMBLE))
    rows = [row for row in early if block.counts[row] > 1 and not _is_caption_row(block, row)]
    if not rows:
        return None
    if block.is_heading_row(rows[0]) and not block.grid.free_form:
        return rows[0]
    widest = max(len(block.filled(row)) for row in rows)
    full = [row for row in rows if 2 * len(block.filled(row)) > widest]
    for row, following in pairwise(full[:_DEEPEST_HEADER]):
        if not _is_form_row(block, row, following):
            return row
    return full[:_DEEPEST_HEADER][-1]


def _is_caption_row(block: Block, row: int) -> bool:
    """A title with a unit or a date beside it."""
    texts = block.texts(row)
    if len(set(texts)) == 1 and len(texts) > 2 and len(texts[0]) > 8 and shape(texts[0]) == "text":
        return True
    asides = sum(map(is_aside, texts))
    labels = sum(text.endswith(":") for text in texts)
    near = max(block.counts[row + 1 : row + 4], default=0)
    return asides > 0 and len(texts) - asides - labels < 2 and len(texts) < near


def _is_form_row(block: Block, row: int, following: int) -> bool:
    """Whether a row such as `작성자, 홍길동, 작성일, 2024-03-02` stands above the real header."""
    usual = value_columns(block.sample_below(following))
    names = block.cells[following]
    if len(block.filled(following)) < len(block.filled(row)) or not names[block.filled(row)[0]]:
        return False
    headed = (
        len(naming_columns(names, usual)) == len(usual) > 0 or sum(map(is_common_name, names)) > 1
    )
    apart = following > row + 1 or block.follows_gap(following)
    first, second = block.texts(row)[:2]
    dated = (
        is_value(second)
        and not is_value(first)
        and block.counts[row] == 2 < block.counts[following]
    )
    return (
        headed
        and not any(map(is_value, names[:1]))
        and (apart or (dated and not _has_groups(block, row)))
    )


def _has_groups(block: Block, row: int) -> bool:
    """Whether some name in this row stands over several names in the next."""
    upper, lower = block.cells[row], block.cells[row + 1]
    names = [name for name in lower if name]
    merged = any(block.continues_left(row, column) for column in range(block.width))
    hollow = any(
        above and (not below or above == below) for above, below in zip(upper, lower, strict=True)
    )
    sure = merged or hollow or not upper[0] or len(set(names)) < len(names)
    return any(
        upper[left]
        and lower[left]
        and lower[right]
        and lower[left] != lower[right]
        and (upper[right] == upper[left] or (sure and not _name(upper[right])))
        for left, right in pairwise(range(block.width))
    )


def _groups_columns(block: Block, row: int) -> bool:
    """Whether a thinly filled row above the header names groups of its columns."""
    if block.follows_gap(row + 1) or _is_caption_row(block, row) or not _has_groups(block, row):
        return False
    if block.counts[row] > 1:
        return True
    text, filled = block.texts(row)[0], block.filled(row)
    partial = filled[0] > block.filled(row + 1)[0] or (
        not block.cells[row + 1][0] and filled[0] > 0
    )
    return (
        partial
        and len(text) < 15
        and not (is_unit_line(text) or is_aside(text) or is_sentence(text))
    )


def _is_subheader(block: Block, row: int) -> bool:
    cells, upper = block.cells[row], block.cells[row - 1]
    texts = block.texts(row)
    if block.follows_gap(row):
        return False
    usual = value_columns(block.sample_below(row))
    named = naming_columns(cells, usual)
    if named and all(is_unit(cells[column].strip("()[]")) for column in named):
        return (
            not cells[0]
            or cells[0] == upper[0]
            or is_unit(cells[0].strip("()[]"))
            or "단위" in cells[0]
        )
    if len(texts) < 2:
        return False
    grouped, fits = _has_groups(block, row - 1), fitting_columns(cells, usual)
    if any(block.continues_above(row, column) for column in block.filled(row)):
        return grouped or not fits
    if block.is_heading_row(row) and block.is_heading_row(row - 1):
        return (
            not (fits and is_total_label(texts[0]))
            and not block.is_heading_row(row + 1)
            or not fits
        )
    hollow = bool(upper[0]) and (not cells[0] or cells[0] == upper[0])
    if grouped:
        return bool(named) or (
            hollow
            and (not fits or not all(map(_name, upper)))
            and not any(is_total_label(t) and fits for t in texts)
        )
    # A second line of names, in English say: every value column has a word of its own.
    words = {cells[column] for column in named if not is_value(cells[column])}
    return len(words) == len(usual) > 2 and BLANK not in map(shape, cells)
