"""Train the bundled story model on bAbI and generated stories. Repeat the command to resume."""

import argparse

import kqa_hf
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.story_recipes import bundled_trainer

arguments = argparse.ArgumentParser(description=__doc__)
arguments.add_argument("output", help="a new folder")
arguments.add_argument("--data-dir", help="where bAbI is (default: $KQA_DATA, or download)")
arguments.add_argument("--examples", type=int, default=416_000, help="how many to draw")
arguments.add_argument("--seed", type=int, default=0)
options = arguments.parse_args()

rows = kqa_hf.load_dataset("babi", options.data_dir)["train"].to_list()
run = Run(f"{options.examples} draws of bAbI practice", options.output, seed=options.seed)
fit(bundled_trainer(run, rows, options.examples), run)
