"""The paper's Table 2, and what restriction does to the grammar. Repeat the command to resume."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from pathlib import Path

from kqa_hf.training.studies.restriction import (
    VARIANTS,
    paper_run,
    restriction_report,
    results_table,
)

arguments = argparse.ArgumentParser(description=__doc__)
arguments.add_argument("folder", type=Path, help="where each run's figures are kept")
arguments.add_argument("--seeds", type=int, default=10, choices=range(2, 101), metavar="N")
arguments.add_argument("--splits", nargs="+", default=["validation", "test"])
arguments.add_argument("--data-dir")
options = arguments.parse_args()

options.folder.mkdir(parents=True, exist_ok=True)
runs: dict[str, list[dict[str, float]]] = {variant: [] for variant in VARIANTS}
for seed in range(options.seeds):
    for variant in VARIANTS:
        kept = options.folder / f"{variant}-{seed}-{'-'.join(options.splits)}.json"
        if not kept.exists():
            with redirect_stdout(sys.stderr):
                figures = paper_run(variant, seed, options.splits, options.data_dir)
            kept.write_text(json.dumps(figures))
        runs[variant].append(json.loads(kept.read_text()))
print(results_table(runs), restriction_report(options.data_dir, range(2, 21)), sep="\n\n")
