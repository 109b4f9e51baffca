"""`kqa parse`: print a sentence's program, and its value on a scene."""

import argparse
import json
import sys
from typing import Any

from kqa_hf.cli.files import read_bytes
from kqa_hf.cli.terminal import print_json, printable
from kqa_hf.errors import naming
from kqa_hf.languages.nlvr.scene import Scene, scene_from_json
from kqa_hf.pipelines import pipeline

_MAX_BYTES = 1_000_000
_DOUBTFUL_SCORE = 0.5


def run(args: argparse.Namespace) -> None:
    scene = None if args.scene is None else _read_scene(args.scene)
    result = pipeline("semantic-parsing", args.model)(args.sentence, scene=scene)
    if args.json:
        print_json(result)
    else:
        _show(result, scene)


def _read_scene(name: str) -> Scene:
    data = read_bytes(name, "scene", _MAX_BYTES)
    with naming(name):
        return scene_from_json(data)


def _show(result: dict[str, Any], scene: Scene | None) -> None:
    print(f"program: {printable(result['program'])}")
    if "reason" not in result:
        print(f"value:   {json.dumps(result['denotation'])}")
    elif scene is not None:
        print(f"value:   none, as {printable(result['reason'])}")
    print(f"score:   {result['score']:.2f}")
    if result["score"] < _DOUBTFUL_SCORE:
        read_as = printable(result["read_as"])
        print(f"kqa: this program is only a guess; the parser read: {read_as}", file=sys.stderr)
