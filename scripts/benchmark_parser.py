"""The bundled NLVR parser's speed and scores, and the executor against allennlp-semparse's.

For the comparison, `pip install --no-deps --target DIR allennlp-semparse==0.0.4 nltk`, and pass
`--semparse DIR`. Its `NlvrLanguage` needs only two names of allennlp, which are supplied here.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import torch

import kqa_hf
from kqa_hf.languages.nlvr import NLVR, read_scene

# Each program of ours, and the same in their language.
IN_A_BOX = "(quantify some all_boxes (lambda (x) {}))"
PAIRS = {
    "(there_are some (blue (circle all_items)))": "(object_exists (blue (circle all_objects)))",
    "(there_are (exactly 2) (black (top all_items)))": (
        "(object_count_equals (black (top all_objects)) 2)"
    ),
    "(there_are (at_least 3) (yellow (touching_wall all_items)))": (
        "(object_count_greater_equals (yellow (touch_wall all_objects)) 3)"
    ),
    IN_A_BOX.format("(there_are (exactly 4) x)"): "(box_exists (member_count_equals all_boxes 4))",
    IN_A_BOX.format("(there_are (exactly 3) (colors x))"): (
        "(box_exists (member_color_count_equals all_boxes 3))"
    ),
}


def seconds(work: Callable[[], Any], repeats: int = 5) -> float:
    """The median time of `work`, after one warm-up."""
    times = []
    for _ in range(repeats + 1):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times[1:])


def their_module(folder: str) -> Any:
    """Import their language file unchanged, without the package's imports of allennlp's models."""
    sys.path.append(folder)
    for name in ("allennlp_semparse", "allennlp_semparse.domain_languages"):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(Path(folder, *name.split(".")))]
    sys.modules["allennlp.common.util"] = ModuleType("allennlp.common.util")
    vars(sys.modules["allennlp.common.util"]).update(JsonDict=dict, START_SYMBOL="@start@")
    return import_module("allennlp_semparse.domain_languages.nlvr_language")


def compare_executors(folder: str, scenes: list[Any]) -> dict[str, Any]:
    module = their_module(folder)

    def their_scene(scene: Any) -> Any:
        return module.NlvrLanguage({module.Box(box, n) for n, box in enumerate(scene)})

    ours, theirs = list(map(read_scene, scenes)), list(map(their_scene, scenes))
    cases = {
        "a new scene, parsing the program each time": (
            lambda: [NLVR.execute(NLVR.parse(p), s) for s in scenes for p in PAIRS],
            lambda: [their_scene(s).execute(p) for s in scenes for p in PAIRS.values()],
        ),
        "a loaded scene, parsing the program each time": (
            lambda: [NLVR.execute(NLVR.parse(p), s) for s in ours for p in PAIRS],
            lambda: [s.execute(p) for s in theirs for p in PAIRS.values()],
        ),
        "a loaded scene, the same program text again": (
            lambda: [NLVR.execute(p, s) for s in ours for p in PAIRS],
            lambda: [s.execute(p) for s in theirs for p in PAIRS.values()],
        ),
    }
    figures = {}
    for name, (our_work, their_work) in cases.items():
        agree = statistics.fmean(a == b for a, b in zip(our_work(), their_work(), strict=True))
        us, them = (1e6 * seconds(w, 3) / len(scenes) / len(PAIRS) for w in (our_work, their_work))
        figures[name] = {"ours, µs": us, "theirs, µs": them, "ratio": them / us, "agree": agree}
    return figures


arguments = argparse.ArgumentParser(description=__doc__)
arguments.add_argument("--semparse", metavar="DIR")
arguments.add_argument("--data-dir")
options = arguments.parse_args()

rows = list(kqa_hf.load_dataset("nlvr", options.data_dir)["validation"])
parse = kqa_hf.pipeline("semantic-parsing")
questions = kqa_hf.load_dataset("wtq", options.data_dir)["validation"]["question"]


def share_trusted(sentences: list[str]) -> float:
    return statistics.fmean(result["score"] > 0.5 for result in parse(sentences))


singles = sorted(1000 * seconds(partial(parse, row), 1) for row in rows[::4])
report = {
    "threads": torch.get_num_threads(),
    "sentences a second, greedy": len(rows) / seconds(lambda: parse(rows)),
    "sentences a second, beam of 4": len(rows) / seconds(lambda: parse(rows, num_beams=4)),
    "one sentence, median ms": statistics.median(singles),
    "one sentence, slowest ms": singles[-1],
    "NLVR dev sentences scoring over 0.5": share_trusted([row["sentence"] for row in rows]),
    "WTQ dev questions scoring over 0.5": share_trusted(list(questions)),
}
if options.semparse:
    report |= compare_executors(options.semparse, [row["scene"] for row in rows[:200]])
print(json.dumps(report, indent=2, ensure_ascii=False))
