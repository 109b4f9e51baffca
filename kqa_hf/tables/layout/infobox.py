"""Infoboxes and forms: labels with their values beside them, and no header."""

from collections import Counter
from itertools import groupby, zip_longest

from kqa_hf.tables.layout.block import Block
from kqa_hf.tables.layout.body import Body
from kqa_hf.tables.layout.captions import is_note, is_sentence
from kqa_hf.tables.layout.shapes import BLANK, is_common_name, is_form_label, is_value, shape

_LONGEST_INFOBOX = 200
_LONGEST_LABEL = 40
_LABEL_HEADERS = ("구분", "항목", "item", "field", "key")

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
    used = _used_columns(block, rows)
    for row in range(rows[0], len(block)):
        if marked and block.counts[row] > 1:
            pairs += _marked_pairs(block, row)
        else:
            own = _alternating(block, row, used)
            pairs += [(row, own[i : i + 1], own[i + 1 : i + 2]) for i in range(0, len(own), 2)]
    return [pair for pair in pairs if any(block.cells[pair[0]][c] for c in pair[1] + pair[2])]


def pairs_body(block: Block, pairs: list[Pair], header: list[str]) -> Body:
    body = Body(header, columns=block.columns[:2])
    for row, label, value in pairs:
        texts = [" ".join(block.cells[row][c] for c in columns) for columns in (label, value)]
        if not value and (is_note(texts[0]) or is_sentence(texts[0])) and block.counts[row] == 1:
            body.notes.append(texts[0])
            continue
        for column, source in enumerate([label[-1], (value or label)[0]]):
            body.moved[len(body.cells), column] = block.corner(row, source)
        body.cells.append([texts[0].rstrip(" :"), texts[1]])
        body.rows.append(block.rows[row])
    return body


def _own_columns(block: Block, row: int, columns: list[int]) -> list[int]:
    return [column for column in columns if not block.continues_left(row, column)]


def _alternating(block: Block, row: int, used: list[int]) -> list[int]:
    """A row's columns as label, value, label, value; with a blank value's, if one is left out."""
    paired = block.counts[row] == 1 or block.counts[row] % 2 == 0
    return _own_columns(block, row, block.filled(row) if paired else used)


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
    """Unmarked, an infobox is known by its labels, or by values of many shapes in one column."""
    used = _used_columns(block, rows)
    if len(used) not in (2, 4, 6) or len(rows) < 2:
        return False
    lines = [[block.cells[row][c] for c in _alternating(block, row, used)] for row in rows]
    labels = [text for line in lines for text in line[::2] if text]
    if len(set(labels)) < len(labels) or not all(map(_may_be_label, labels)):
        return False
    if any(is_common_name(text) or is_form_label(text) for text in lines[0][1::2]):
        return False
    if lines[0][0].replace(" ", "").lower() in _LABEL_HEADERS:
        return False
    if 2 * sum(map(is_form_label, labels)) > len(labels):
        return True
    # A first row of words may yet be a header, so it is no evidence.
    evidence = lines if any(map(is_value, lines[0][1::2])) else lines[1:]
    columns = zip_longest(*(line[1::2] for line in evidence), fillvalue="")
    return all(_is_mixed([shape(text) for text in column]) for column in columns)


def _may_be_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and not is_value(text)


def _is_mixed(shapes: list[str]) -> bool:
    counts = Counter(shapes)
    del counts[BLANK]
    kinds = {name.split()[0] for name in counts}
    return len(counts) > 2 and len(kinds) > 1 and max(counts.values()) <= 0.75 * counts.total()
