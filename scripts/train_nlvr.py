"""Train the bundled NLVR parser, on our own phrases alone. Repeat the command to resume."""

import argparse

from kqa_hf.training.parser_recipes import bundled_trainer
from kqa_hf.training.runs import Run, fit

arguments = argparse.ArgumentParser(description=__doc__)
arguments.add_argument("output", help="a new folder")
arguments.add_argument("--examples", type=int, default=800_000, help="how many to sample")
options = arguments.parse_args()

run = Run(f"{options.examples} samples of our NLVR phrases", options.output)
fit(bundled_trainer(run, options.examples), run)
