"""Time every feature beside its peer, and print the table of docs/performance.md.

KQA_DATA=data python scripts/benchmark.py [PART...]
"""

import argparse
import os
from importlib import import_module

from timing import Figure, Line

PARTS = ("commands", "table", "reading", "parser", "stories", "loaders")
HEADER = """\
| what | ours | MB | peer | its time | its MB | speed-up | target |
|---|--:|--:|---|--:|--:|--:|---|"""


def duration(seconds: float) -> str:
    scale, unit = (1, "s") if seconds >= 1 else (1e3, "ms") if seconds >= 1e-4 else (1e6, "µs")
    return f"{float(f'{seconds * scale:.3g}'):g} {unit}"


def cells(figure: Figure | None) -> list[str]:
    return [duration(figure.seconds), f"{figure.megabytes:,.0f}"] if figure else ["", ""]


def row(line: Line) -> str:
    speed_up = line.peer.seconds / line.ours.seconds if line.peer else 0
    target = ""
    if line.speed_up:
        target = f"{line.speed_up:.2g}×, {'met' if speed_up >= line.speed_up else '**missed**'}"
    elif line.limit:
        verdict = "met" if line.ours.seconds < line.limit else "**missed**"
        target = f"under {duration(line.limit)}, {verdict}"
    ratio = f"{speed_up:.3g}×" if line.peer else ""
    parts = [line.what, *cells(line.ours), line.peer_name, *cells(line.peer), ratio, target]
    return f"| {' | '.join(parts)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"of: {', '.join(PARTS)}")
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}")
    os.environ.update(HF_HUB_DISABLE_PROGRESS_BARS="1", TRANSFORMERS_VERBOSITY="error")
    print(HEADER)
    for part in parts:
        for line in import_module(f"benchmark_{part}").lines():
            print(row(line), flush=True)


if __name__ == "__main__":
    main()
