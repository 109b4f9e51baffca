"""The arguments of `kqa`. Nothing heavy is imported until they are known to be good."""

import argparse
import atexit
import gc
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from kqa_hf import __version__
from kqa_hf.errors import InputError
from kqa_hf.pipelines import TASKS


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not 0 < kind(text) < float("inf"):
            raise argparse.ArgumentTypeError(f"must be above 0, not {text}")
        return kind(text)

    return positive_number


def _text(argument: str) -> str:
    """An ASCII locale hands UTF-8 arguments over undecoded."""
    return argument.encode(errors="surrogateescape").decode(errors="replace")


def _add_file(command: argparse.ArgumentParser) -> None:
    command.add_argument("file", metavar="FILE", help="a file, a folder, or - for standard input")
    command.add_argument("--sheet", help="read only this sheet or table")
    command.add_argument("--header-row", type=int, metavar="N", help="the header's row, from 1")
    command.add_argument("--json", action="store_true", help="print one JSON object a line")


def _add_model(command: argparse.ArgumentParser) -> None:
    command.add_argument("--model", help="a Hub id or a folder (default: the bundled model)")


def _add_dataset(command: argparse.ArgumentParser) -> None:
    command.add_argument("dataset", metavar="DATASET", help="a corpus, your sheet or JSON Lines")
    command.add_argument("--data-dir", help="where the corpus is (default: $KQA_DATA, or download)")
    command.add_argument("--task", choices=TASKS, help="default: the task that the dataset is for")
    _add_model(command)


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="kqa", description="Answers from structured knowledge, with evidence.")
    parser.add_argument("--version", action="version", version=f"kqa {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    ask = commands.add_parser("ask", help="answer questions about a table")
    _add_file(ask)
    ask.add_argument("questions", nargs="+", type=_text, metavar="QUESTION")
    _add_model(ask)
    ask.add_argument("--parser", help="likewise, the model that writes programs")
    ask.add_argument("--title", type=_text, help="what the table is about")
    ask.add_argument("--min-score", type=float, help="give no answer below this score, 0 to 1")

    _add_file(commands.add_parser("show", help="show how a file is read"))

    parse = commands.add_parser("parse", help="turn a sentence into a program, and run it")
    parse.add_argument("sentence", type=_text, metavar="SENTENCE")
    parse.add_argument("--scene", metavar="FILE", help="an NLVR scene as JSON")
    parse.add_argument("--json", action="store_true", help="print one JSON object")
    _add_model(parse)

    story = commands.add_parser("story", help="answer questions about a story")
    story.add_argument("file", metavar="FILE", help="a text file, or - for standard input")
    story.add_argument("questions", nargs="+", type=_text, metavar="QUESTION")
    story.add_argument("--json", action="store_true", help="print one JSON object a line")
    story.add_argument("--min-score", type=float, help="give no answer below this score, 0 to 1")
    _add_model(story)

    train = commands.add_parser("train", help="train a model; repeat the command to resume")
    _add_dataset(train)
    train.add_argument("--output", required=True, help="a new folder for the model")
    train.add_argument("--encoder", help="start anew from this BERT- or XLM-R-style encoder")
    train.add_argument("--configuration", help="start anew from this one, such as paper")
    train.add_argument("--template", help="the table prompt: 1 to 4, or your own")
    train.add_argument("--epochs", type=_positive(float))
    train.add_argument("--batch-size", type=_positive(int))
    train.add_argument("--learning-rate", type=_positive(float))
    train.add_argument("--hold-out", type=float, metavar="SHARE", help="of table questions: 0.2")
    train.add_argument("--seed", type=int, default=0)

    evaluate = commands.add_parser("evaluate", help="score a model on a dataset")
    _add_dataset(evaluate)
    evaluate.add_argument("--split", help="default: validation, or the only split")

    export = commands.add_parser("export", help="write the table reader as ONNX")
    export.add_argument("output", metavar="FOLDER", help="a new folder for the graph and processor")
    _add_model(export)

    demo = commands.add_parser("demo", help="open a page to try the models on, on this machine")
    demo.add_argument("--port", type=int, help="default: the first free one from 7860")
    _add_model(demo)
    return parser


def _tune_own_process() -> None:
    # Walking torch's objects, as they load and again at exit, is a quarter of a short run.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # On a busy machine, a thread that spins for long keeps the one it waits for off the core.
    if "OMP_WAIT_POLICY" not in os.environ:
        os.environ.setdefault("GOMP_SPINCOUNT", "3000")


def main(arguments: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    if arguments is None:
        _tune_own_process()
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    try:
        import_module(f"kqa_hf.cli.{args.command}").run(args)
    except InputError as error:
        from kqa_hf.cli.terminal import printable

        print(f"kqa: {printable(str(error))}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
