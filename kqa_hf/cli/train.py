"""`kqa train`: train a model, and print its figures on held-out data."""

import argparse
from dataclasses import fields

from kqa_hf.cli.terminal import print_json
from kqa_hf.training import task_module
from kqa_hf.training.runs import Run


def run(args: argparse.Namespace) -> None:
    settings = Run(**{field.name: getattr(args, field.name) for field in fields(Run)})
    print_json(task_module(args.task, args.dataset).train(settings))
