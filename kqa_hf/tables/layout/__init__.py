"""From a grid of text to the tables that a person sees in it.

`splitting` cuts a sheet into a `Block` for each table. A block is an `infobox`, or a `header` over
a `body`; `captions` sorts the lines around it into title, unit and notes. All judge a cell by its
shape (`shapes`). A line that belongs to no table becomes a note.
"""

from kqa_hf.tables.conventions import HANGUL
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.layout.block import SAMPLED_ROWS, Block
from kqa_hf.tables.layout.body import Body, read_body
from kqa_hf.tables.layout.captions import read_captions
from kqa_hf.tables.layout.header import choose_header, column_names
from kqa_hf.tables.layout.infobox import find_pairs, pairs_body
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
        body = pairs_body(part, pairs, [names["label"], names["value"]])
        return [_table(part, range(pairs[0][0], pairs[0][0]), body, file)]

    if tables := infobox(block):
        return tables
    if (header := choose_header(block, header_row)) is None:
        return []
    body = read_body(block, header, column_names(block, header), names["section"])
    if not body.cells:
        return []
    return [*infobox(block.part(slice(header.start))), _table(block, header, body, file)]


def _table(block: Block, header: range, body: Body, file: str) -> Table:
    captions = read_captions(block.grid, map(block.texts, range(header.start)), body.notes)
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
        stored=body.stored_numbers(block.grid) if block.grid.numbers else None,
    )
