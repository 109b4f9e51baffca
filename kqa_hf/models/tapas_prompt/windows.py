"""Laying a prompt and a table's cells out as the encoder's tokens."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from kqa_hf.models.tapas_prompt.grid import Grid

Array = NDArray[Any]


class Role(IntEnum):
    """What a token is there for."""

    OTHER = 0
    QUESTION = 1
    MASK = 2
    CELL = 3
    ELSEWHERE = 4  # the first token, which stands for the other windows of a long table


class Tokens(NamedTuple):
    ids: list[int]
    offsets: list[tuple[int, int]]


class Prompt(NamedTuple):
    """All that comes before the table."""

    ids: list[int]
    roles: list[int]
    question_ends: list[int]  # where each token of the question ends in its text


class Piece(NamedTuple):
    """Tokens `start` to `stop` of a cell."""

    cell: int
    start: int
    stop: int


@dataclass
class Window:
    """One pass of the encoder, and what it takes to read an answer from its scores.

    `inputs` holds the model's arguments, unpadded:

    - for each token: `input_ids`, `token_type_ids`, `token_roles`, `table_ids` (row, column, rank
      and inverse rank) and `token_cells` (-1 outside the table);
    - for the cell selector, for each row and column: `cell_places` (see `Ordering.places`),
      `cell_token_ids` and `cell_features`; and for each link: `link_cells`, `link_tokens` and
      `link_features`.
    """

    inputs: dict[str, Array]
    texts: list[str]  # of each cell
    coordinates: Array  # of each cell, in the table
    offsets: Array  # of each token, in its cell's text
    whole_cells: list[int] = field(default_factory=list)  # cells with all their tokens here
    focus: int = -1  # the cell that this window reads again, for a span


def lay_out(prompt: Prompt, grid: Grid, cells: Sequence[Tokens], pieces: list[Piece]) -> Window:
    """Put the pieces of cells after the prompt."""
    before, width = len(prompt.ids), len(grid.columns)
    ids, offsets, owners, whole = list(prompt.ids), [(0, 0)] * before, [-1] * before, []
    for cell, start, stop in pieces:
        ids += cells[cell].ids[start:stop]
        offsets += cells[cell].offsets[start:stop]
        owners += [cell] * (stop - start)
        whole += [cell] if stop - start == len(cells[cell].ids) else []
    token_cells = np.array(owners, np.int32)
    rows, columns = np.divmod(token_cells[before:], width)
    table_ids = np.zeros((len(ids), 4), np.int32)
    # Rows count from the window's own first, so that a late window looks like an early one.
    window_rows = np.array(sorted({0, *(piece.cell // width for piece in pieces)}))
    table_ids[before:, 0], table_ids[before:, 1] = window_rows.searchsorted(rows), columns + 1
    table_ids[before:, 2:] = grid.ranks[:, rows, columns].T
    inputs: dict[str, Array] = {
        "input_ids": np.array(ids, np.int32),
        "token_type_ids": (token_cells >= 0).astype(np.int8),
        "token_roles": np.fromiter(prompt.roles + [Role.CELL] * len(rows), np.int8),
        "table_ids": table_ids,
        "token_cells": token_cells,
    }
    return Window(inputs, grid.texts, grid.coordinates(), np.array(offsets, np.int32), whole)


def every_window(prompt: Prompt, grid: Grid, cells: Sequence[Tokens], size: int) -> list[Window]:
    """Cover every token of the table with windows of at most `size` tokens."""
    groups = list(_cover(cells, len(grid.columns), size - len(prompt.ids)))
    if len(groups) > 1:
        prompt = prompt._replace(roles=[Role.ELSEWHERE, *prompt.roles[1:]])
    windows = []
    for pieces in groups:
        # Each window keeps only its own rows, so that the cost follows the table's size.
        width = len(grid.columns)
        rows = sorted({0} | {piece.cell // width for piece in pieces})
        part = Grid.of(grid.table, grid.rows[rows[1:]].tolist(), grid.columns.tolist())
        kept = [cells[row * width + column] for row in rows for column in range(width)]
        moved = [
            Piece(rows.index(cell // width) * width + cell % width, start, stop)
            for cell, start, stop in pieces
        ]
        windows.append(lay_out(prompt, part, kept, moved))
    return windows


def _cover(cells: Sequence[Tokens], width: int, room: int) -> Iterator[list[Piece]]:
    """Cut between rows where a row fits, else between cells, else inside a cell."""
    sizes = [len(cell.ids) for cell in cells]
    repeats_header = sum(sizes[:width]) <= room // 2
    header = [Piece(cell, 0, sizes[cell]) for cell in range(width * repeats_header)]
    room -= sum(piece.stop for piece in header)
    pieces: list[Piece] = []
    used = 0
    for cell in range(len(header), len(cells)):
        row_size = sum(sizes[cell : cell + width]) if cell % width == 0 else 0
        for start in range(0, sizes[cell], room):
            stop = min(start + room, sizes[cell])
            if pieces and used + max(stop - start, row_size) > room:
                yield header + pieces
                pieces, used = [], 0
            pieces.append(Piece(cell, start, stop))
            used += stop - start
    yield header + pieces


def sample_pieces(
    cells: Sequence[Tokens], width: int, rows: Sequence[int], room: int, budget: int, cap: int
) -> list[Piece]:
    """The header, then as many of `rows` as the budget allows, each cell cut to `cap` tokens."""
    pieces: list[Piece] = []
    for row in (0, *rows):
        # The header and the first row always go in, cut to fit if need be.
        needed = len(pieces) < 2 * width
        limit = min(2 * cap if row == 0 else cap, max(room // (2 * width), 1))
        line = [
            Piece(cell, 0, min(len(cells[cell].ids), limit))
            for cell in range(row * width, (row + 1) * width)
        ]
        size = sum(piece.stop for piece in line)
        if not needed and size > min(budget, room):
            break
        pieces += line
        room -= size
        budget -= size * (row > 0)
    return pieces
