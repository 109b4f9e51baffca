"""Print bAbI's errors by task, for the bundled model and for variants trained here.

Repeat the command to resume. The variants "paper" and "with-dependency" need the extra [stories].
"""

import argparse
from pathlib import Path

from kqa_hf.training.studies.stories import VARIANTS, harder_sets, run_variant

arguments = argparse.ArgumentParser(description=__doc__)
arguments.add_argument("output", type=Path, help="a folder for the variants")
arguments.add_argument("--only", nargs="+", choices=["bundled", *VARIANTS])
arguments.add_argument("--model", help="in the place of the bundled one")
arguments.add_argument("--split", default="test")
arguments.add_argument("--data-dir", help="where bAbI is (default: $KQA_DATA, or download)")
options = arguments.parse_args()

results = {}
for name in options.only or ["bundled", *VARIANTS]:
    if name == "bundled":
        for change, figures in harder_sets(options.model, options.data_dir, options.split):
            results[f"bundled, {change}"] = figures
    else:
        results[name] = run_variant(name, options.output, options.data_dir, options.split)

print("| model | mean error | failed tasks | evidence F1 |", *(f"{n} |" for n in range(1, 21)))
print("|---" * 24 + "|")
for name, figures in results.items():
    summary = (
        f"{figures['mean_error']:.2f} | {figures['failed_tasks']} | {figures['evidence_f1']:.1f}"
    )
    print(f"| {name} | {summary} |", *(f"{e:.1f} |" for e in figures["error_by_task"].values()))
