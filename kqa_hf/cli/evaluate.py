"""`kqa evaluate`: print a model's figures on one split of a dataset."""

import argparse

from kqa_hf.cli.terminal import print_json
from kqa_hf.training import task_module


def run(args: argparse.Namespace) -> None:
    task = task_module(args.task, args.dataset)
    figures = task.evaluate(args.dataset, args.data_dir, args.split, args.model)
    print_json(figures)
