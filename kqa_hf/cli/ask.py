"""`kqa ask`: answer questions about the tables of a file or folder."""

import argparse
from typing import Any

from rich.text import Text

from kqa_hf.cli.terminal import console, print_json, print_rows, printable
from kqa_hf.pipelines import pipeline
from kqa_hf.tables import Location, TableCollection, as_tables


def run(args: argparse.Namespace) -> None:
    # The file first: a fault in it shows before the seconds that loading a model takes.
    tables = TableCollection(as_tables(args.file, sheet=args.sheet, header_row=args.header_row))
    ask = pipeline("table-question-answering", args.model)
    answers = ask(tables, args.questions, title=args.title, min_score=args.min_score)
    for index, (question, answer) in enumerate(zip(args.questions, answers, strict=True)):
        if args.json:
            print_json({"question": question} | answer)
            continue
        if len(answers) > 1:
            console().print(("\n" if index else "") + printable(question), style="dim")
        _show(answer)


def _show(answer: dict[str, Any]) -> None:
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
    row = answer["coordinates"][0][0]
    marked = {(min(r, 0), column) for r, column in answer["coordinates"] if r == row}
    print_rows(answer["header"], [answer["row"]] * (row >= 0), marked)
    output.print(printable(str(Location(**answer["source"]))), style="dim", soft_wrap=True)
