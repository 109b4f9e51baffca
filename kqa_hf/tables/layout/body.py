"""The rows under a header, put as a clean copy of the table would have them."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from kqa_hf.tables.grid import Grid
from kqa_hf.tables.layout.block import SAMPLED_ROWS, Block
from kqa_hf.tables.layout.captions import is_aside, is_note, is_sentence, is_unit_caption
from kqa_hf.tables.layout.shapes import (
    BULLETS,
    NUMBER,
    fitting_columns,
    is_value,
    shape,
    stands_out,
    value_columns,
)
from kqa_hf.tables.totals import is_grand_total_label, is_total_label, may_be_total_label

_DITTO = frozenset(["〃", '"', "″", "“", "”", "''"])
# The shape of a bare number or an amount. 20대 and 3학년 are names.
_AMOUNT = re.compile(rf"{NUMBER}(?:[ -~€£¥₩]*|[원개명건])")
# Words of the short remarks that close a table.
_REMARK = re.compile(
    r"(?:별도|포함|제외|기준|현재|사항|범례|이상|잠정치?|대외비|귀하|드림|올림|\(인\))$"
    r"|\b(?:VAT|(?:in|ex)cl(?:\.|ud)|confidential|provisional|legend$|remarks$|end of)|[©=]"
    r"|(?-i: (?:is|are|in|per|may) )",
    re.IGNORECASE,
)
_SAMPLED_NAMES = 200


@dataclass
class Body:
    """Rows of text, and for each the grid row that it came from."""

    header: list[str]
    cells: list[list[str]] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)
    moved: dict[tuple[int, int], tuple[int, int]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def source(self, row: int, column: int) -> tuple[int, int]:
        return self.moved.get((row, column)) or (self.rows[row], self.columns[column])

    def stored_numbers(self, grid: Grid) -> NDArray[np.float64]:
        """For each column, the numbers that the grid stores behind its cells; else NaN."""
        numbers = np.full((len(self.header), len(self.cells)), np.nan)
        for column, line in enumerate(numbers):
            for row, cells in enumerate(self.cells):
                top, left = source = self.source(row, column)
                if grid.cells[top][left] == cells[column]:
                    line[row] = grid.numbers.get(source, np.nan)
                elif grid.cells[top][left] in _DITTO:
                    line[row] = line[row - 1]
        return numbers


def read_body(block: Block, header: range, names: list[str], section_name: str) -> Body:
    body = Body(names, columns=list(block.columns))
    kept = _data_rows(block, header, body.notes)
    sections = _section_rows(block, kept)
    for row in kept:
        if row not in sections:
            _append(body, block, row)
    _drop_empty_columns(body)
    _fill_groups(body)
    if sections:
        _add_sections(body, block, kept, sections, section_name)
    _unfold(body)
    return body


def _data_rows(block: Block, header: range, notes: list[str]) -> list[int]:
    """The body's rows, less notes and the header that a printout repeats on each page."""
    above = block.cells[: header.stop] if block.width > 1 else []
    openings = {cells[0] for cells in above}
    footer = _footer_start(block, header.stop) if block.width > 1 else len(block)
    kept = []
    for row in range(header.stop, len(block)):
        cells = block.cells[row]
        if cells[0] in openings and cells in above:
            continue
        lone = block.counts[row] == 1 and block.width > 1
        if row >= footer or (lone and _is_inner_note(block.texts(row)[0])):
            notes.append(" ".join(dict.fromkeys(block.texts(row))))
        else:
            kept.append(row)
    return kept


def _is_inner_note(text: str) -> bool:
    """Inside a table, `*` and `1)` begin names and sections too."""
    return (is_note(text) and not text[0].isdigit() and text[0] != "*") or is_unit_caption(text)


def _footer_start(block: Block, first: int) -> int:
    """Where the closing notes begin. A lone name under the table is a row without data."""
    start = len(block)
    for row in reversed(range(first, len(block))):
        texts = block.texts(row)
        if len(texts) > 1:
            if _has_figures(block, row, first) or not _is_note_row(block, row):
                break
        elif is_value(texts[0]) and block.filled(row)[0] > 0 and not block.follows_gap(row):
            break  # A sum without a label.
        elif not (_is_remark(block, row) or _is_set_apart(block, range(row, start), first)):
            continue
        start = row
    return start


def _has_figures(block: Block, row: int, first: int) -> bool:
    """`Page 2` and `문의` begin notes too, but a note has no figures in the table's columns."""
    above = block.cells[max(first, row - SAMPLED_ROWS) : row] or [block.cells[row]]
    is_labelled = any(colon in block.texts(row)[0] for colon in ":：")
    return not is_labelled and bool(fitting_columns(block.cells[row], value_columns(above)))


def _is_note_row(block: Block, row: int) -> bool:
    """Whether a row of several cells is a note, spread out or cut up by its commas."""
    first, *rest = texts = block.texts(row)
    short, wordy = len(texts) < block.width, not any(map(is_value, rest))
    if short and all(map(is_aside, texts)):
        return True
    if wordy and block.follows_gap(row) + is_note(first) + (short and is_sentence(rest[-1])) > 1:
        return True
    # A bare 비고 or Source may also be the label of a row.
    return _is_inner_note(first) and (not first.isalpha() or 2 * len(texts) <= block.width)


def _is_remark(block: Block, row: int) -> bool:
    text = block.texts(row)[0]
    across = len(block.filled(row)) == block.width or row in block.echoes
    return across or is_note(text) or is_sentence(text) or is_aside(text)


def _is_set_apart(block: Block, lines: range, first: int) -> bool:
    """Whether closing lines follow a blank row, and are not all like the names above them."""
    top = lines[0]
    double_spaced = top > 2 and all(map(block.follows_gap, range(top - 2, top)))
    if not block.follows_gap(top) or double_spaced:
        return False
    above = block.cells[max(first, top - _SAMPLED_NAMES) : top]

    def is_name(row: int) -> bool:
        column = block.filled(row)[0]
        text, names = block.cells[row][column], [cells[column] for cells in above]
        if stands_out(text, names) or _REMARK.search(text) or (column and is_value(text)):
            return False
        return text.count(" ") <= max(name.count(" ") for name in names) + 2

    return not all(map(is_name, lines))


def _section_rows(block: Block, kept: list[int]) -> set[int]:
    """Lines such as `■ 수도권` that head the rows below them, if the body is cut up that way."""
    lone = [row for row in kept if block.counts[row] == 1]
    full = len(kept) - len(lone)
    if len(lone) < 2 or not full or any(a + 1 == b for a, b in pairwise(lone)):
        return set()
    opening = [
        row for row in kept[: kept.index(lone[0])] if not may_be_total_label(block.texts(row)[0])
    ]
    merged = all(len(block.filled(row)) > 1 for row in lone)
    ordinary = merged or (block.width > 2 and full > len(lone))
    if not ordinary or opening or lone[-1] == kept[-1]:
        return set()
    return set(lone) if merged or _are_headings(block, kept, lone) else set()


def _are_headings(block: Block, kept: list[int], lone: list[int]) -> bool:
    """Whether more than their blanks tells these rows from rows that have only a name."""
    full = [row for row in kept if block.counts[row] > 1]
    spaced = all(map(block.follows_gap, lone[1:])) and not any(map(block.follows_gap, full))
    if spaced or all(is_total_label(block.texts(row - 1)[0]) for row in lone[1:]):
        return True

    def is_heading(row: int) -> bool:
        column = block.filled(row)[0]
        if row in block.echoes or block.is_heading(row, column) > block.is_heading(full[0], column):
            return True
        if block.cells[row][column] == block.cells[row + 1][column]:  # Its rows restate it.
            return True
        names = [block.cells[other][column] for other in full[:_SAMPLED_NAMES]]
        return stands_out(block.cells[row][column], [n for n in names if not is_total_label(n)])

    return all(map(is_heading, lone))


def _append(body: Body, block: Block, row: int) -> None:
    cells = block.cells[row]
    if block.rows[row] in block.grid.merged_rows:
        for column in block.filled(row):
            if (corner := block.corner(row, column)) != (block.rows[row], block.columns[column]):
                body.moved[len(body.cells), column] = corner
        if block.counts[row] == 1:  # A heading across the table is no value of each column.
            cells = [text * (not block.continues_left(row, c)) for c, text in enumerate(cells)]
    if body.cells and not _DITTO.isdisjoint(cells):
        cells = [
            up if text in _DITTO else text for up, text in zip(body.cells[-1], cells, strict=True)
        ]
    body.cells.append(cells)
    body.rows.append(block.rows[row])


def _drop_empty_columns(body: Body) -> None:
    """Margins and spacers, and the copies that a column merged in every row leaves."""

    def says_nothing(column: int) -> bool:
        copied = column > 0 and body.header[column] == body.header[column - 1]
        if copied and all(
            body.source(r, column) == body.source(r, column - 1) or not cells[column]
            for r, cells in enumerate(body.cells)
        ):
            return True
        return not body.header[column] and not any(cells[column] for cells in body.cells)

    used = [column for column in range(len(body.header)) if not says_nothing(column)]
    if len(used) < len(body.header):
        position = {column: index for index, column in enumerate(used)}
        body.header = [body.header[column] for column in used]
        body.columns = [body.columns[column] for column in used]
        body.cells = [[cells[column] for column in used] for cells in body.cells]
        body.moved = {(r, position[c]): at for (r, c), at in body.moved.items() if c in position}


def _fill_groups(body: Body) -> None:
    """Repeat a group's name down the blanks that its merged cell left, in the leftmost columns."""
    first = 1 if [cells[0] for cells in body.cells[:3]] == ["1", "2", "3"] else 0
    for column in range(first, len(body.header) - 2):
        blanks = sum(not cells[column] for cells in body.cells)
        if not blanks:
            return
        rows = [
            row
            for row, cells in enumerate(body.cells)
            if not any(map(is_grand_total_label, cells[: column + 1]))
        ]
        if rows and _closes_table(body.cells[rows[-1]][column:], blanks):
            rows.pop()
        if not _is_grouped([body.cells[row][column] for row in rows]):
            return
        for above, row in pairwise(rows):
            cells = body.cells[row]
            if not cells[column] and cells[first:column] == body.cells[above][first:column]:
                body.cells[row] = [*cells[:column], body.cells[above][column], *cells[column + 1 :]]
                body.moved[row, column] = body.source(above, column)


def _closes_table(cells: list[str], blanks: int) -> bool:
    """Whether the last row is the whole table's total, labelled or not, and so in no group."""
    figures_only = all(is_value(text) for text in cells if text)
    unlabelled = figures_only and (blanks == 1 or not cells[1])
    return not cells[0] and (unlabelled or is_grand_total_label(cells[1]))


def _is_grouped(texts: list[str]) -> bool:
    """Whether the blanks of a column stand for the name above them."""
    names = list(filter(None, texts))
    # Where names mostly stand alone, the few blanks are names that are missing.
    groups = sum(bool(text and not below) for text, below in pairwise(texts))
    if len(names) < 2 or not texts[0] or 3 * groups < len(names):
        return False
    if len(names) > 2 and len(texts) - len(names) == 1:
        return False
    if _are_amounts(names[:SAMPLED_ROWS]):
        return False
    # A name written twice running shows that a blank means something else.
    restated = any(a == b and not may_be_total_label(a) for a, b in pairwise(names))
    return not restated and any(map(str.isalnum, "".join(names[:50])))


def _are_amounts(texts: list[str]) -> bool:
    """Numbers name groups only where they count, as classes and order numbers do."""
    if not any(_AMOUNT.fullmatch(shape(text)) for text in texts) or not all(map(is_value, texts)):
        return False
    counts = [int(text) for text in texts if text.isdecimal()]
    return not any(abs(a - b) == 1 for a, b in pairwise(counts))


def _add_sections(body: Body, block: Block, kept: list[int], sections: set[int], name: str) -> None:
    """Give each row its section in a new last column."""
    section, index = None, 0
    for row in kept:
        if row in sections:
            section = row
            continue
        cells = body.cells[index]
        closing = row == kept[-1] and is_grand_total_label(block.texts(row)[0])
        label = "" if section is None or closing else block.texts(section)[0]
        body.cells[index] = [*cells, label.strip(f" {BULLETS}[]<>")]
        source = row if section is None else section
        body.moved[index, len(cells)] = block.corner(source, block.filled(source)[0])
        index += 1
    body.header.append(name)
    body.columns.append(block.columns[0])


def _unfold(body: Body) -> None:
    """Stack the halves of a table that was folded to fit its page: `지역, 인구, 지역, 인구`."""
    names = body.header
    width = names.index(names[0], 1) if names and names[0] in names[1:] else 0
    if (
        width < 2
        or len(set(names)) < width
        or "" in names
        or names != names[:width] * (len(names) // width)
    ):
        return
    places = [
        (row, start)
        for start in range(0, len(names), width)
        for row, cells in enumerate(body.cells)
        if any(cells[start : start + width])
    ]
    body.moved = {
        (index, column): body.source(row, start + column)
        for index, (row, start) in enumerate(places)
        for column in range(width)
    }
    body.cells = [body.cells[row][start : start + width] for row, start in places]
    body.rows = [body.rows[row] for row, _ in places]
    body.header, body.columns = names[:width], body.columns[:width]
