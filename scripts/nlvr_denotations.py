"""Train on generated NLVR sentences with their programs hidden, and with them shown."""

import argparse
import json
import sys
from contextlib import redirect_stdout
from tempfile import TemporaryDirectory

from kqa_hf.training.studies.weak_supervision import compare_supervision

arguments = argparse.ArgumentParser(description=__doc__)
arguments.add_argument("--sentences", type=int, default=2000)
arguments.add_argument("--seed", type=int, default=0)
options = arguments.parse_args()

with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
    figures = compare_supervision(options.sentences, options.seed, folder)
print(json.dumps(figures, indent=2))
