"""`kqa parse`: print a sentence's program, and its value on a scene."""

import argparse
import json
import sys
from typing import Any

from kqa_hf.cli.files import read_bytes
from kqa_hf.cli.terminal import printable
from kqa_hf.errors import InputError
from kqa_hf.languages.nlvr import read_scene
from kqa_hf.pipelines import pipeline

_MAX_SCENE_BYTES = 1_000_000
_DOUBTFUL_SCORE = 0.5


def run(args: argparse.Namespace) -> None:
    scene = None if args.scene is None else _load_scene(args.scene)
    result = pipeline("semantic-parsing", args.model)(args.sentence, scene=scene)
    if args.json:
        print(json.dumps(result, default=str))
        return
    print(f"program: {printable(result['program'])}")
    if "reason" not in result:
        print(f"value:   {printable(json.dumps(result['denotation'], default=str))}")
    elif scene is not None:
        print(f"value:   none, as {printable(result['reason'])}")
    print(f"score:   {result['score']:.2f}")
    if result["score"] < _DOUBTFUL_SCORE:
        read_as = printable(result["read_as"])
        print(f"kqa: this program is only a guess; the parser read: {read_as}", file=sys.stderr)


def _load_scene(name: str) -> Any:
    data = read_bytes(name, "scene", _MAX_SCENE_BYTES)
    try:
        return read_scene(json.loads(data))
    except InputError as error:
        raise InputError(f"{name} is not a scene: {error}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not one JSON value: {error}") from error
