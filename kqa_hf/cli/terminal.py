"""Drawing users' text in a terminal, where markup and control codes must stay text."""

import io
import json
import re
import sys
from collections.abc import Collection, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

# Control codes, the marks that reorder text, and the lone surrogates of undecodable file names.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST_COLUMN = 12


def printable(text: str) -> str:
    """`text` on one line, with each control code spelled out, as in `\\x1b`."""
    text = re.sub(r"[\t\r\n]+", " ", text)
    return _UNSAFE.sub(lambda code: code[0].encode("unicode_escape").decode(), text)


def console() -> Console:
    """Standard output, with rich's markup, emoji codes and highlighting off."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # Not every terminal has Hangul.
    return Console(markup=False, emoji=False, highlight=False)


def print_json(value: object) -> None:
    """One line of JSON. The controls that JSON itself leaves alone are escaped too."""
    line = json.dumps(value, ensure_ascii=not console().encoding.startswith("utf"))
    print(_UNSAFE.sub(lambda code: json.dumps(code[0])[1:-1], line))


def print_rows(
    header: Sequence[str],
    rows: Sequence[Sequence[str]],
    marked: Collection[tuple[int, int]] = (),
) -> None:
    """Draw rows under a header, aligned for Hangul.

    `marked` holds `(index into rows, column)` pairs, with row -1 for the header. A marked cell is
    put in brackets as well as in colour, so that it shows in a pipe too. A table too wide for the
    terminal continues below.
    """
    output = console()

    def shown(text: str, row: int, column: int) -> Text:
        if (row, column) in marked:
            return Text.assemble((f"[{printable(text)}]", "bold reverse"))
        return Text(printable(text))

    columns = [
        [shown(row[column], index, column) for index, row in enumerate([header, *rows], start=-1)]
        for column in range(len(header))
    ]
    for index, group in enumerate(_fitting_groups(columns, output.width)):
        if index:
            output.print()
        table = Table(box=box.SIMPLE_HEAD, show_edge=False)
        for name, *cells in group:
            widest = max(cell.cell_len for cell in [name, *cells])
            table.add_column(name, overflow="fold", min_width=min(widest, _NARROWEST_COLUMN))
        for line in zip(*(column[1:] for column in group), strict=True):
            table.add_row(*line)
        output.print(table)


def _fitting_groups(columns: list[list[Text]], width: int) -> list[list[list[Text]]]:
    """Runs of columns that fit the terminal, each led by the first column to name its rows."""

    def room(column: list[Text]) -> int:
        return min(max(cell.cell_len for cell in column), 3 * _NARROWEST_COLUMN) + 3

    groups = [columns[:1]]
    for column in columns[1:]:
        if len(groups[-1]) > 1 and sum(map(room, [*groups[-1], column])) > width + 1:
            groups.append(columns[:1])
        groups[-1].append(column)
    return groups
