"""From a grid of text to the tables that a person sees in it."""

from bisect import bisect_left

from kqa_hf.errors import InputError
from kqa_hf.tables.conventions import HANGUL
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.layout.block import SAMPLED_ROWS, Block
from kqa_hf.tables.layout.body import Body, read_body
from kqa_hf.tables.layout.captions import Captions, is_aside, is_note, is_sentence, is_unit_line
from kqa_hf.tables.layout.header import column_names, find_header, header_from
from kqa_hf.tables.layout.infobox import Pair, find_pairs
from kqa_hf.tables.layout.shapes import is_form_label
from kqa_hf.tables.layout.splitting import split_tables
from kqa_hf.tables.origin import Origin
from kqa_hf.tables.table import Table

# For the columns that a layout implies without naming them.
_KOREAN_NAMES = {"label": "항목", "value": "내용", "section": "구분"}
_ENGLISH_NAMES = {"label": "Field", "value": "Value", "section": "Section"}


def lay_out(grid: Grid, file: str, header_row: int | None = None) -> list[Table]:
    """The tables of a grid. `header_row` counts from 1, and 0 says that there is no header."""
    if not any(map(any, grid.cells)):
        return []
    if grid.named_columns and header_row is None:
        header, *rows = grid.cells
        origin = Origin(file, grid.sheet, header_row=0)
        return [Table(header, rows, origin=origin, hints=grid.hints)] if rows else []
    whole = Block(grid, range(len(grid.cells)), range(len(grid.cells[0])))
    blocks = split_tables(whole) if grid.free_form and header_row is None else [whole]
    tables: list[Table] = []
    loose: list[str] = []  # Lines that are part of no table become notes of a neighbour.
    for block in blocks:
        found = _read_tables(block, file, header_row)
        tables += found
        if not found:
            loose += (" ".join(block.texts(row)) for row in range(len(block)))
        if tables:
            tables[-1].notes += loose
            loose = []
    return tables


def _read_tables(block: Block, file: str, header_row: int | None) -> list[Table]:
    """A block's table, after the form that stands right above its header, if one does."""
    korean = any(HANGUL.search(text) for cells in block.cells[:SAMPLED_ROWS] for text in cells)
    names = _KOREAN_NAMES if korean else _ENGLISH_NAMES

    def infobox(part: Block) -> list[Table]:
        if header_row is not None or not (pairs := find_pairs(part)):
            return []
        body = _pairs_body(part, pairs, [names["label"], names["value"]])
        return [_table(part, range(pairs[0][0], pairs[0][0]), body, file)]

    if tables := infobox(block):
        return tables
    if (header := _header(block, header_row)) is None:
        return []
    body = read_body(block, header, column_names(block, header), names["section"])
    if not body.cells:
        return []
    return [*infobox(block.part(slice(header.start))), _table(block, header, body, file)]


def _table(block: Block, header: range, body: Body, file: str) -> Table:
    captions = _captions(block, header.start, body.notes)
    origin = Origin(
        file,
        block.grid.sheet,
        header_row=block.rows[header[-1] if header else header.start] + 1,
        rows=[row + 1 for row in body.rows],
        columns=[column + 1 for column in body.columns],
        moved={cell: (row + 1, column + 1) for cell, (row, column) in body.moved.items()},
    )
    return Table(
        body.header,
        body.cells,
        " / ".join(captions.titles),
        unit=captions.unit,
        notes=captions.notes,
        origin=origin,
        hints=block.grid.hints,
    )


def _header(block: Block, header_row: int | None) -> range | None:
    if header_row is None:
        return find_header(block) if max(block.counts, default=0) > 1 else _list_header(block)
    if header_row == 0:
        return range(0)
    position = bisect_left(block.rows, header_row - 1)
    if position == len(block):
        return None
    if block.rows[position] != header_row - 1:
        raise InputError(f"row {header_row} is blank, so it cannot be the header")
    return header_from(block, position)


def _list_header(block: Block) -> range | None:
    """The header of a single column, unless it is prose: a cover sheet, or a letter."""
    lines = [block.texts(row)[0] for row in range(min(len(block), SAMPLED_ROWS))]
    prose = 3 * sum(is_sentence(line) or is_note(line) for line in lines) >= len(lines)
    if prose or len({block.filled(row)[0] for row in range(len(lines))}) > 1:
        return None
    top = int(len(lines) > 2 and block.follows_gap(1) and not block.follows_gap(2))
    return range(top, top + 1)


def _pairs_body(block: Block, pairs: list[Pair], header: list[str]) -> Body:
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


def _captions(block: Block, header_start: int, notes: list[str]) -> Captions:
    captions = Captions()
    captions.add_title(block.grid.title)
    captions.add_above(
        line for line in block.grid.lead_in if is_unit_line(line) or not is_note(line)
    )
    for row in range(header_start):
        texts = block.texts(row)
        plain = list(dict.fromkeys(text for text in texts if not is_unit_line(text)))
        captions.add_above(filter(is_unit_line, texts))
        if len(plain) > 2 or (len(plain) == 2 and (captions.titles or is_form_label(plain[0]))):
            captions.add_below(" ".join(plain))
        elif any(map(is_aside, plain)):
            captions.add_above(plain)
        else:
            captions.add_above([", ".join(plain)])
    for note in notes:
        captions.add_below(note)
    return captions
