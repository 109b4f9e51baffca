"""`kqa train`: train a model, and print its figures on held-out data."""

import argparse
import gc
from dataclasses import fields

from torch import distributed

from kqa_hf.cli.terminal import print_json
from kqa_hf.training import task_module
from kqa_hf.training.runs import Run


def run(args: argparse.Namespace) -> None:
    settings = Run(**{field.name: getattr(args, field.name) for field in fields(Run)})
    figures = task_module(args.task, args.dataset).train(settings)
    if not distributed.is_initialized() or distributed.get_rank() == 0:
        print_json({"model": settings.output} | figures)
    if distributed.is_initialized():
        # A process that exits while its model still holds the group often aborts.
        distributed.barrier()
        gc.collect()
        distributed.destroy_process_group()
