"""`kqa evaluate`: print a model's figures on one split of a dataset."""

import argparse

from kqa_hf.cli.terminal import print_json
from kqa_hf.training import evaluate


def run(args: argparse.Namespace) -> None:
    print_json(evaluate(args.dataset, args.split, args.data_dir, args.task, model=args.model))
