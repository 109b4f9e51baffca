"""Which rows of a block are its header, and the column names that they spell together."""

import re
from bisect import bisect_left
from itertools import pairwise

from kqa_hf.errors import InputError
from kqa_hf.tables.conventions import HANGUL
from kqa_hf.tables.layout.block import SAMPLED_ROWS, Block
from kqa_hf.tables.layout.captions import is_aside, is_note, is_sentence, is_unit_line
from kqa_hf.tables.layout.shapes import (
    fitting_columns,
    is_common_name,
    is_data,
    is_form_label,
    is_value,
    naming_columns,
    value_columns,
)
from kqa_hf.tables.totals import is_total_label
from kqa_hf.tables.values.marks import is_missing
from kqa_hf.tables.values.units import is_unit, is_unit_header

_DEEPEST_HEADER = 4
_LONGEST_PREAMBLE = 50
_PLACEHOLDER = re.compile(r"Unnamed: \d+(?:_level_\d+)?|[-=–—]+")
_SPACED_OUT = re.compile(r"(?:[가-힣] )+[가-힣]")


def choose_header(block: Block, header_row: int | None) -> range | None:
    """The header's rows: an empty range where the data has none, and None if there is no table."""
    if header_row is None:
        return _find_header(block) if max(block.counts, default=0) > 1 else _list_header(block)
    if header_row == 0:
        return range(0)
    position = bisect_left(block.rows, header_row - 1)
    if position == len(block):
        return None
    if block.rows[position] != header_row - 1:
        sheet = f" of sheet {block.grid.sheet!r}" * bool(block.grid.sheet)
        raise InputError(f"row {header_row}{sheet} is blank, so it cannot be the header")
    return _header_from(block, position)


def _list_header(block: Block) -> range | None:
    """The header of a single column, unless it is prose: a cover sheet, or a letter."""
    lines = [block.texts(row)[0] for row in range(min(len(block), SAMPLED_ROWS))]
    prose = 3 * sum(is_sentence(line) or is_note(line) for line in lines) >= len(lines)
    if prose or len({block.filled(row)[0] for row in range(len(lines))}) > 1:
        return None
    top = int(len(lines) > 2 and block.follows_gap(1) and not block.follows_gap(2))
    return range(top, top + 1)


def _find_header(block: Block) -> range | None:
    top = _first_full_row(block)
    if top is None:
        return None
    opening = range(top, min(top + _DEEPEST_HEADER, len(block)))
    below, unmarked = block.sample_below(top), not block.is_heading_row(top)
    wordy = all(is_sentence(block.texts(row)[-1]) for row in opening) and not value_columns(below)
    if unmarked and wordy:
        return None  # Prose that its commas have cut up.
    if unmarked and is_data(block.cells[top], below):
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


def _header_from(block: Block, row: int) -> range:
    """The header that the user points at, with the rows that its cells are merged down into."""
    stop = row + 1
    while stop < len(block) and any(block.continues_above(stop, c) for c in block.filled(stop)):
        stop += 1
    return range(row, stop)


def column_names(block: Block, header: range) -> list[str]:
    """Each column's names from the top down, joined: `인구` over `남` is `인구 남`."""
    levels = [[_name(text) for text in block.cells[row]] for row in header]
    last = [name for name in levels[-1][1:] if not is_missing(name)] if len(levels) > 1 else []
    units = any(last) and all(_is_unit_cell(name) for name in last if name)
    if units:
        levels[-1] = list(map(_as_unit, levels[-1]))
    for depth in range(len(levels) - 1 - units):
        if not any(block.continues_left(header[depth], c) for c in range(block.width)):
            _spread(levels, depth)
    names = (dict.fromkeys(filter(None, parts)) for parts in zip(*levels, strict=True))
    return [" ".join(parts) for parts in names] or [""] * block.width


def _name(text: str) -> str:
    if _PLACEHOLDER.fullmatch(text):
        return ""
    # Forms space a short name out to fill its cell: "성  명".
    return text.replace(" ", "") if _SPACED_OUT.fullmatch(text) else text


def _is_unit_cell(text: str) -> bool:
    return is_unit(text.strip("()[]"))


def _as_unit(text: str) -> str:
    if is_missing(text) or is_unit_header(text):
        return ""
    return f"({text.strip('()[]')})" if _is_unit_cell(text) else text


def _spread(levels: list[list[str]], depth: int) -> None:
    """Carry a group's name over its columns, as the merged cell did before the file became CSV."""
    names, lower = levels[depth], [any(parts) for parts in zip(*levels[depth + 1 :], strict=True)]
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
    asides = sum(map(is_aside, texts))
    labels = sum(text.endswith(":") for text in texts)
    near = max(block.counts[row + 1 : row + 4], default=0)
    return asides > 0 and len(texts) - asides - labels < 2 and len(texts) < near


def _is_form_row(block: Block, row: int, following: int) -> bool:
    """Whether a row such as `작성자, 한가람, 작성일, 2024-03-02` stands above the real header."""
    texts, filled, names = block.texts(row), block.filled(row), block.cells[following]
    if len(block.filled(following)) < len(filled) or names[filled[0]] in ("", texts[0]):
        return False
    usual = value_columns(block.sample_below(following))
    familiar = sum(map(is_common_name, names))
    if familiar < 2 and not len(naming_columns(names, usual)) == len(usual) > 0:
        return False
    labels, values = texts[::2], texts[1::2]
    if all(map(is_form_label, labels)) and len(labels) == len(values):
        return not any(is_form_label(text) or is_common_name(text) for text in values)
    if sum(map(is_common_name, texts)) > familiar:
        return False
    cut_up_title = filled[0] == 0 and len(texts) < block.counts[following]
    apart = following > row + 1 or block.follows_gap(following)
    return apart or (cut_up_title and not _has_groups(block, row))


def _has_groups(block: Block, row: int) -> bool:
    """Whether some name in this row stands over several names in the next."""
    upper, lower = list(map(_name, block.cells[row])), block.cells[row + 1]
    names = [name for name in lower if name]
    # A blank may be a group's, or a column's that has no name. Only these signs tell.
    hollow = any(above and below in ("", above) for above, below in zip(upper, lower, strict=True))
    blanks_continue = hollow or not upper[0] or len(set(names)) < len(names)
    group, members = "", set[str]()
    for above, below in zip(upper, lower, strict=True):
        if above != group and (above or not blanks_continue):
            group, members = above, set()
        members.add(below)
        if group and len(members - {""}) > 1:
            return True
    return False


def _groups_columns(block: Block, row: int) -> bool:
    """Whether a thinly filled row above the header names groups of its columns."""
    if block.follows_gap(row + 1) or _is_caption_row(block, row) or not _has_groups(block, row):
        return False
    texts, filled = block.texts(row), block.filled(row)
    if len(texts) > 1:
        return not is_form_label(texts[0]) or block.cells[row + 1][filled[0]] in ("", texts[0])
    merged_over_part = len(filled) > 1 and filled[0] > block.filled(row + 1)[0]
    return merged_over_part and not (is_unit_line(texts[0]) or is_aside(texts[0]))


def _is_subheader(block: Block, row: int) -> bool:
    """Whether the row under a header is more of the header."""
    if block.follows_gap(row):
        return False
    cells, upper = block.cells[row], block.cells[row - 1]
    first = min(block.filled(row)[0], block.filled(row - 1)[0])
    unlabelled = cells[first] in ("", upper[first])
    below = block.sample_below(row)
    usual = value_columns(below)
    named, fits = naming_columns(cells, usual), fitting_columns(cells, usual)
    if not any(map(_name, cells)):  # A rule, or a row of units with none to state.
        return True
    if named and all(_is_unit_cell(cells[column]) for column in named):
        return unlabelled or is_unit_header(cells[first])
    if block.counts[row] < 2 or (fits and any(map(is_total_label, cells[: fits[0]]))):
        return False
    grouped = _has_groups(block, row - 1)
    if any(block.continues_above(row, column) for column in block.filled(row)):
        return grouped or not fits
    if block.is_heading_row(row) and not block.is_heading_row(row + 1):
        return grouped or not fits
    if grouped:
        return bool(named) or (unlabelled and bool(upper[first] and below and below[0][first]))
    # The names again in another language: every value column has a word of its own.
    words = {cells[column] for column in named if not is_value(cells[column])}
    translated = len({bool(HANGUL.search("".join(line))) for line in (upper, cells)}) == 2
    return translated and len(words) == len(usual) > 2 and all(cells[first:])
