"""Part of benchmark.py: the NLVR parser, and its executor beside allennlp-semparse's.

For that peer, `pip install --no-deps --target DIR allennlp-semparse==0.0.4 nltk`, and set
`KQA_SEMPARSE=DIR`. Its `NlvrLanguage` needs only two names of allennlp, which are supplied here.
"""

import os
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from timing import Line, Timings, apart, epoch_seconds, in_new_process, median_seconds

import kqa_hf

TRAINED, BATCH = 512, 32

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


def lines() -> Iterator[Line]:
    rows = in_new_process(dev_rows)
    ours = apart(time_parser, rows)
    yield Line("**Scenes.** One sentence, to its truth value", ours["one"], limit=0.01)
    yield Line("Each of a list", ours["greedy"], limit=0.001)
    yield Line("Each of a list, with a beam of 4", ours["beam"])
    yield Line(f"A `Trainer` epoch of {TRAINED}", ours["epoch"])

    scenes = [row["scene"] for row in rows[:200]]
    ours, folder = apart(time_our_executor, scenes), os.environ.get("KQA_SEMPARSE")
    theirs = apart(time_their_executor, scenes, folder) if folder else {}
    name = "allennlp-semparse" if folder else ""
    for case, what, target in [
        ("new", "Read a scene, parse a program and run it", 10),
        ("read", "Parse and run, on a scene already read", None),
        ("again", "The same, for a program parsed before", None),
    ]:
        yield Line(what, ours[case], theirs.get(case), name, target if folder else None)


def dev_rows() -> list[dict[str, Any]]:
    return list(kqa_hf.load_dataset("nlvr")["validation"])


def time_parser(rows: list[dict[str, Any]]) -> Timings:
    parse = kqa_hf.pipeline("semantic-parsing")
    yield "one", median_seconds(parse, rows[::4])
    yield "greedy", median_seconds(parse, [rows] * 4) / len(rows)
    yield "beam", median_seconds(partial(parse, num_beams=4), [rows] * 4) / len(rows)
    parsed = zip(rows, parse(rows[:TRAINED]), strict=False)
    prepared = parse.processor.prepare(
        [{"sentence": row["sentence"], "program": result["program"]} for row, result in parsed]
    )
    yield "epoch", epoch_seconds(parse.model, prepared, parse.processor.collate, BATCH)


def run_seconds(run: Callable[[Any, str], object], scenes: list[Any], programs: list[str]) -> float:
    def run_all(_: int) -> object:
        return [run(scene, program) for scene in scenes for program in programs]

    return median_seconds(run_all, range(4)) / len(scenes) / len(programs)


def time_our_executor(scenes: list[Any]) -> Timings:
    from kqa_hf.languages.nlvr import NLVR, read_scene

    def parse_and_run(scene: Any, program: str) -> object:
        return NLVR.execute(NLVR.parse(program), scene)

    read, programs = list(map(read_scene, scenes)), list(PAIRS)
    yield "new", run_seconds(parse_and_run, scenes, programs)
    yield "read", run_seconds(parse_and_run, read, programs)
    yield "again", run_seconds(lambda scene, program: NLVR.execute(program, scene), read, programs)


def time_their_executor(scenes: list[Any], folder: str) -> Timings:
    module = their_module(folder)

    def read_scene(scene: Any) -> Any:
        return module.NlvrLanguage({module.Box(box, n) for n, box in enumerate(scene)})

    read, programs = list(map(read_scene, scenes)), list(PAIRS.values())
    yield "new", run_seconds(lambda scene, text: read_scene(scene).execute(text), scenes, programs)
    for case in ("read", "again"):
        yield case, run_seconds(module.NlvrLanguage.execute, read, programs)


def their_module(folder: str) -> Any:
    """Import their language file unchanged, without the package's imports of allennlp's models."""
    sys.path.append(folder)
    for name in ("allennlp_semparse", "allennlp_semparse.domain_languages"):
        sys.modules[name] = ModuleType(name)
        sys.modules[name].__path__ = [str(Path(folder, *name.split(".")))]
    sys.modules["allennlp.common.util"] = ModuleType("allennlp.common.util")
    vars(sys.modules["allennlp.common.util"]).update(JsonDict=dict, START_SYMBOL="@start@")
    return import_module("allennlp_semparse.domain_languages.nlvr_language")
