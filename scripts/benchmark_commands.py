"""Part of benchmark.py: each command from start to exit, beside a bare import of its libraries."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from timing import Figure, Line, megabytes

ROUNDS = 3
TABLE = str(Path(__file__).parents[1] / "docs" / "examples" / "libraries.csv")
BARE = ["-c", "import torch; from transformers import BertModel"]


def lines() -> Iterator[Line]:
    with tempfile.TemporaryDirectory() as folder:
        story = Path(folder, "story.txt")
        story.write_text("Mary went to the garden. John went to the office.", "utf-8")
        commands = {
            "ask": ["ask", TABLE, "솔바람도서관의 휴관일은?"],
            "parse": ["parse", "There is a tower with exactly 2 blue blocks."],
            "story": ["story", str(story), "Where is Mary?"],
            "show": ["show", TABLE],
            "help": ["--help"],
            "error": ["ask"],
        }
        runs = {"bare": BARE} | {name: ["-m", "kqa_hf", *each] for name, each in commands.items()}
        rounds = [
            [run(arguments, 2 if name == "error" else 0) for name, arguments in runs.items()]
            for _ in range(ROUNDS)
        ]
    medians = {
        name: Figure(*map(statistics.median, zip(*figures, strict=True)))
        for name, *figures in zip(runs, *rounds, strict=True)
    }
    bare = medians["bare"], "importing `BertModel`"
    yield Line("**Commands.** `kqa ask`", medians["ask"], *bare, speed_up=1 / 1.2)
    yield Line("`kqa parse`", medians["parse"], *bare)
    yield Line("`kqa story`", medians["story"], *bare)
    yield Line("`kqa show`", medians["show"])
    yield Line("`kqa --help`", medians["help"], limit=0.2)
    yield Line("An error in the arguments", medians["error"], limit=0.2)


def run(arguments: list[str], expected_status: int) -> Figure:
    start = time.perf_counter()
    command = [sys.executable, *arguments]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    if os.waitstatus_to_exitcode(status) != expected_status:
        raise AssertionError(f"{' '.join(arguments)} failed")
    return Figure(time.perf_counter() - start, megabytes(usage))
