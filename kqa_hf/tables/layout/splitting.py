"""Several tables on one sheet, below or beside one another.

Blank rows and columns also stand inside tables, and a wrong cut would hide rows from a sum, so a
cut needs a second sign that another table begins.
"""

from collections.abc import Iterator
from itertools import pairwise

from kqa_hf.tables.layout.block import SAMPLED_ROWS, Block
from kqa_hf.tables.layout.captions import is_aside, is_note, is_sentence, is_unit_line
from kqa_hf.tables.layout.shapes import (
    TEXT,
    fitting_columns,
    is_common_name,
    is_data,
    is_value,
    naming_columns,
    shape,
    value_columns,
)
from kqa_hf.tables.totals import may_be_total_label


def split_tables(sheet: Block) -> list[Block]:
    blocks = []
    for band in _stacked(sheet):
        beside = _side_by_side(band)
        blocks += beside if len(beside) == 1 else [b for side in beside for b in _stacked(side)]
    return blocks


def _stacked(block: Block) -> list[Block]:
    cuts = list(_cuts(block))
    if not cuts:
        return [block]
    return [block.part(slice(*bounds)) for bounds in pairwise([0, *cuts, len(block)])]


def _cuts(block: Block) -> Iterator[int]:
    start = 0
    rows: list[int] = []  # Those of the current table that are more than a line of text.
    for row, count in enumerate(block.counts):
        interrupted = not rows or block.rows[row] != block.rows[rows[-1]] + 1
        if interrupted and len(rows) > 3 and row == rows[-1] + 1 and count == block.counts[row - 1]:
            # Some exports put a blank line after every row.
            steps = {block.rows[index] - block.rows[index - 1] for index in range(row - 2, row + 1)}
            interrupted = len(steps) > 1
        if count < 2 or (interrupted and sum(not is_aside(text) for text in block.texts(row)) < 2):
            continue
        if interrupted and len(rows) > 1:
            cut = _title_start(block, rows[-1], row)
            # A printout repeats its title on each page.
            known = block.cells[start : rows[0]]
            titled = any(block.cells[line] not in known for line in range(cut, row))
            if (titled or block.follows_gap(row)) and _begins_table(block, rows, row, titled):
                yield cut
                start, rows = cut, []
        rows.append(row)


def _title_start(block: Block, last: int, header: int) -> int:
    """Of the lines between two tables, the first that belongs to the second."""
    between = range(last + 1, header)
    first_gap = next((row for row in between if block.follows_gap(row)), last + 1)
    for row in range(first_gap, header):
        text = block.texts(row)[0]
        if is_unit_line(text) or not (is_note(text) or is_sentence(text)):
            return row
    return header


def _begins_table(block: Block, rows: list[int], row: int, titled: bool) -> bool:
    """Whether `row`, after a break in the table made of `rows`, is the top of another."""
    cells, below = block.cells[row], block.sample_below(row)
    if any(cells == block.cells[early] and _is_header(block, early) for early in rows[:3]):
        return titled
    recent = rows[max(1, len(rows) - SAMPLED_ROWS) :]
    usual = value_columns([block.cells[index] for index in recent])
    apart = any(map(block.follows_gap, range(rows[-1] + 1, row + 1)))
    if apart and _is_side_note(block, recent, row, usual):
        return True
    if not below or may_be_total_label(block.texts(row)[0]):
        return False
    used = {column for index in rows[:3] + recent for column in block.filled(index)}
    wider = len(set(block.filled(row)) - used)
    named = naming_columns(cells, value_columns(below[:4]))
    familiar = sum(map(is_common_name, cells))
    if fitting_columns(cells, usual) and not (named and wider):
        return False
    if not named:
        return familiar + titled > 1 or (wider > 1 and titled and apart)
    narrower = max(block.filled(row)) < max(used) and not below[0][max(used)]
    retyped = any(column not in usual for column in named)
    several = len({cells[column] for column in named}) > 1
    return bool(familiar or several or (apart and (titled or wider or narrower or retyped)))


def _is_header(block: Block, row: int) -> bool:
    return not is_data(block.cells[row], block.sample_below(row))


def _is_side_note(block: Block, recent: list[int], row: int, usual: dict[int, str]) -> bool:
    """Whether a few `label, value` pairs begin here, out of line with the wider table above."""
    if min(block.counts[index] for index in recent[-3:]) < 4:
        return False
    if max(block.counts[row : row + 4]) > 2:
        return False
    label, value = (c for c in block.filled(row) if not block.continues_left(row, c))
    cells = block.cells[row]
    if value not in usual:
        return is_value(cells[value]) or is_note(cells[label])
    return label in usual and not (is_value(cells[label]) or may_be_total_label(cells[label]))


def _side_by_side(block: Block) -> list[Block]:
    lines = [cells for cells, count in zip(block.cells, block.counts, strict=True) if count > 1]
    used = [column for column in range(block.width) if any(cells[column] for cells in lines)]
    cuts = [0]
    for left, right in pairwise(used):
        enough = sum(cuts[-1] <= column <= left for column in used) > 1 and right + 1 in used
        if right > left + 1 and enough and _stands_alone(lines, cuts[-1], right):
            cuts.append(right)
    if len(cuts) == 1:
        return [block]
    return [block.part(columns=slice(*bounds)) for bounds in pairwise([*cuts, block.width])]


def _stands_alone(lines: list[list[str]], start: int, cut: int) -> bool:
    """Whether the columns from `cut` on are a table of their own, not more of the same rows."""
    left = [index for index, cells in enumerate(lines) if any(cells[start:cut])]
    right = [index for index, cells in enumerate(lines) if any(cells[cut : cut + 2])]
    if len(right) < 2:
        return False
    names = lines[right[0]]
    if left[0] == right[0] and names[cut : cut + 2] == names[start : start + 2]:
        return False  # One table, folded to fit the page.
    labels = [lines[index][cut] for index in right[1 : 1 + SAMPLED_ROWS]]
    labelled = all(shape(label) == TEXT for label in labels) and len(set(labels)) == len(labels)
    has_values = bool(value_columns([lines[i][cut + 1 :] for i in right[1 : 1 + SAMPLED_ROWS]]))
    unbroken = right[-1] - right[0] + 1 == len(right)
    if not set(right) <= set(left):
        return True
    return (labelled and has_values) or (
        all(labels) and unbroken and abs(len(left) - len(right)) > 1
    )
