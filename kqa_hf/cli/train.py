"""`kqa train`: train a model, and print its figures on held-out data."""

import argparse
import json
from dataclasses import fields

from kqa_hf.training import task_module
from kqa_hf.training.runs import Run


def run(args: argparse.Namespace) -> None:
    settings = Run(**{field.name: getattr(args, field.name) for field in fields(Run)})
    print(json.dumps(task_module(args.task, args.dataset).train(settings), ensure_ascii=False))
