"""Scoring the table pipeline on a folder of files and questions."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from kqa_hf.training.calibration import matches


def read_questions(folder: Path, kinds: Collection[str] = ()) -> list[dict[str, Any]]:
    """The requests of `questions.jsonl`, each with its `kind` and its `answers` as texts."""
    cases = map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines())
    return [
        {
            "table": str(folder / "files" / case["file"]),
            "query": case["question"],
            "kind": case["kind"],
            "answers": _texts(case["answer"]),
        }
        for case in cases
        if not kinds or case["kind"] in kinds
    ]


def verdict(answer: Mapping[str, Any], case: Mapping[str, Any]) -> str:
    """Right, wrong or declined. Where the table has no answer, declining is right."""
    if answer["answer"] is None:
        return "declined" if case["answers"] else "right"
    return "right" if matches(answer["items"], answer.get("value"), case["answers"]) else "wrong"


def _texts(answer: Any) -> list[str]:
    if isinstance(answer, bool):
        return ["yes" if answer else "no"]
    if answer is None:
        return []
    return list(map(str, answer)) if isinstance(answer, list) else [str(answer)]
