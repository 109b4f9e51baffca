"""`kqa show`: how a file was read."""

import argparse
from typing import Any

from kqa_hf.cli.terminal import console, print_json, print_rows, printable
from kqa_hf.tables import Table, as_tables

_FIRST_ROWS, _LAST_ROWS = 5, 2
_LISTED = 10


def run(args: argparse.Namespace) -> None:
    for index, table in enumerate(
        as_tables(args.file, sheet=args.sheet, header_row=args.header_row)
    ):
        if args.json:
            print_json(_description(table))
        else:
            print(end="\n" * (index > 0))
            _draw(table)


def _description(table: Table) -> dict[str, Any]:
    return {
        "name": table.name,
        "sheet": table.origin.place,
        "title": table.title,
        "unit": table.unit,
        "header": table.header,
        "header_row": table.locate(-1, 0).row,
        "columns": [
            {"name": c.name, "kind": c.kind, "unit": c.unit, "ambiguity": c.ambiguity}
            for c in table.columns
        ],
        "rows": table.rows,
        "total_rows": table.total_rows,
        "notes": table.notes,
    }


def _draw(table: Table) -> None:
    def file_rows(rows: list[int]) -> str:
        listed = ", ".join(str(table.origin.source_row(row)) for row in rows[:_LISTED])
        return listed + (f" and {len(rows) - _LISTED:,} more" if len(rows) > _LISTED else "")

    first, last = table.origin.source_row(0), max(map(table.origin.source_row, range(len(table))))
    header_row = table.locate(-1, 0).row
    facts = [
        ("title", table.title),
        ("unit", table.unit),
        ("header", f"row {header_row}" if 0 < header_row < first else "not a row of the file"),
        ("rows", f"{len(table):,}, in rows {first} to {last}"),
        ("totals", file_rows(table.total_rows) and f"row {file_rows(table.total_rows)}"),
        *(("note", note) for note in table.notes),
    ]
    totals = set(table.total_rows)
    for column in table.columns:
        facts.append(("ambiguous", column.ambiguity or ""))
        if unreadable := [row for row in column.unreadable_rows if row not in totals]:
            facts.append(
                ("unread", f"{column.name}: no {column.kind} in row {file_rows(unreadable)}")
            )
    output = console()
    output.print(printable(table.name), style="bold", soft_wrap=True)
    for label, text in facts:
        if text:
            output.print(f"{label + ':':<11}{printable(text)}", soft_wrap=True)
    output.print()
    print_rows(["row", *table.header], _preview(table))


def _preview(table: Table) -> list[list[str]]:
    """Each column's type, then the table's first and last rows."""
    types = [f"{c.kind} ({c.unit})" if c.unit else c.kind for c in table.columns]
    rows = range(len(table))
    lines = [["type", *types]]
    for row in sorted({*rows[:_FIRST_ROWS], *rows[-_LAST_ROWS:]}):
        if row == len(table) - _LAST_ROWS > _FIRST_ROWS:
            lines.append(["…"] * len(lines[0]))
        lines.append([str(table.origin.source_row(row)), *table.line(row)])
    return lines
