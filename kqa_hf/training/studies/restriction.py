"""The paper's experiment: its 106 abstract examples, with and without restricted signatures."""

import time
from collections.abc import Mapping, Sequence
from statistics import fmean, stdev
from tempfile import TemporaryDirectory
from typing import Any

from kqa_hf.languages.nlvr import NLVR_PAPER
from kqa_hf.loaders import load_dataset
from kqa_hf.pipelines import pipeline
from kqa_hf.programs import count_programs
from kqa_hf.training.parser_recipes import CONFIGURATIONS, PAPER, QUIET
from kqa_hf.training.runs import Run
from kqa_hf.training.semantic_parsing import TASK, score

VARIANTS = ("paper-unrestricted", "paper")


def paper_run(
    configuration: str, seed: int, splits: Sequence[str], data_dir: str | None
) -> dict[str, float]:
    """Train one parser as the paper does, and score it on NLVR's splits."""
    recipe = CONFIGURATIONS[configuration]
    rows = list(load_dataset("nlvr_abstract", data_dir)["train"])
    started = time.perf_counter()
    parser = recipe.start(rows, seed)
    with TemporaryDirectory() as folder:
        recipe.trainer(parser, rows, Run("nlvr_abstract", folder, seed=seed), **QUIET).train()
    figures = {"seconds": time.perf_counter() - started}
    parse, data = pipeline(TASK, *parser), load_dataset("nlvr", data_dir)
    for split in splits:
        figures |= {f"{split} {name}": value for name, value in score(parse, data[split]).items()}
    return figures


def results_table(runs: Mapping[str, Sequence[Mapping[str, float]]]) -> str:
    """Markdown: each variant's mean and standard deviation, and their difference with its error."""
    without, restricted = (runs[variant] for variant in VARIANTS)
    lines = [
        "| | without restriction | with restriction | effect (standard error) |",
        "|---|---|---|---|",
    ]
    for name in without[0]:
        before, after = ([run[name] for run in side] for side in (without, restricted))
        error = (stdev(before) ** 2 / len(before) + stdev(after) ** 2 / len(after)) ** 0.5
        cells = [f"{fmean(side):.1f} ± {stdev(side):.1f}" for side in (before, after)]
        effect = f"{fmean(after) - fmean(before):+.1f} ({error:.1f})"
        lines.append(f"| {name} | {' | '.join(cells)} | {effect} |")
    return "\n".join(lines)


def restriction_report(data_dir: str | None, lengths: Sequence[int]) -> str:
    """Markdown: what restriction does to the actions, and to the programs of each length."""
    rows: Any = load_dataset("nlvr_abstract", data_dir)["train"]
    full, restricted = NLVR_PAPER.grammar, PAPER.start(rows, 0)[0].grammar
    polymorphic = [token for token, each in full.signatures.items() if len(each) > 1]
    kept = [len(restricted.signatures.get(token, ())) for token in polymorphic]
    lines = [
        f"{len(polymorphic)} polymorphic tokens have "
        f"{sum(len(full.signatures[token]) for token in polymorphic)} signatures; the examples use "
        f"{sum(kept)}, of {sum(map(bool, kept))} tokens. "
        f"{len(full.actions)} actions become {len(restricted.actions)}.\n",
        "| length | programs | restricted | times fewer |",
        "|---|---|---|---|",
    ]
    before, after = (count_programs(grammar, max(lengths)) for grammar in (full, restricted))
    lines += [
        f"| {n} | {before[n]:.3g} | {after[n]:.3g} | {before[n] / after[n]:,.1f} |" for n in lengths
    ]
    return "\n".join(lines)
