"""`kqa ask`: answer questions about the tables of a file or folder."""

import argparse
from typing import Any

from rich.text import Text

from kqa_hf.cli.terminal import console, print_json, print_rows, printable
from kqa_hf.languages.table import TABLE
from kqa_hf.pipelines import pipeline
from kqa_hf.tables import Table, TableCollection, as_tables

_SHOWN_ROWS = 8


def run(args: argparse.Namespace) -> None:
    # The file first: a fault in it shows before the seconds that loading a model takes.
    tables = TableCollection(as_tables(args.file, sheet=args.sheet, header_row=args.header_row))
    ask = pipeline("table-question-answering", args.model, parser=args.parser)
    requests = [{"table": tables.best(question), "query": question} for question in args.questions]
    answers = ask(requests, title=args.title, min_score=args.min_score)
    for index, (request, answer) in enumerate(zip(requests, answers, strict=True)):
        question = request["query"]
        if args.json:
            print_json({"question": question} | answer)
            continue
        if len(answers) > 1:
            console().print(("\n" if index else "") + printable(question), style="dim")
        _show(answer, request["table"])


def _show(answer: dict[str, Any], table: Table) -> None:
    output = console()
    if answer["answer"] is None:
        output.print(f"No answer: {printable(answer['reason'])}", soft_wrap=True)
        return
    text, unit = answer["answer"], answer["unit"]
    notes = ([f"unit {unit}"] if unit not in text else []) + [f"score {answer['score']:.2f}"]
    headline = Text.assemble(
        (printable(text), "bold"), (printable(f"  ({', '.join(notes)})"), "dim")
    )
    output.print(headline, soft_wrap=True)
    if "program" in answer and not _is_plain_lookup(answer):
        output.print(printable(answer["explanation"]), soft_wrap=True)
    cells = answer["coordinates"]
    rows = sorted({row for row, _ in cells if row >= 0})
    places = {row: place for place, row in enumerate(rows[:_SHOWN_ROWS])} | {-1: -1}
    marked = {(places[row], column) for row, column in cells if row in places}
    if cells:
        print_rows(table.header, [table.line(row) for row in rows[:_SHOWN_ROWS]], marked)
    if len(rows) > _SHOWN_ROWS:
        output.print(f"and {len(rows) - _SHOWN_ROWS:,} more rows", style="dim")
    source = table.locate(*cells[0]) if "source" in answer else table.name
    output.print(printable(str(source)), style="dim", soft_wrap=True)


def _is_plain_lookup(answer: dict[str, Any]) -> bool:
    """Whether the marked cell in its row says it all."""
    tokens = {node.token for node in TABLE.parse(answer["program"]).nodes()}
    return "source" in answer and tokens <= {"list", "column", "where", "match", "all"}
