"""Score the table pipeline, with default settings, on a set of office files and questions.

python scripts/check_office.py data/office
"""

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path

import kqa_hf
from kqa_hf.metrics.denotation_scores import denotation_match


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds questions.jsonl and files/")
    parser.add_argument("--model")
    args = parser.parse_args()
    ask = kqa_hf.pipeline("table-question-answering", args.model)
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for line in (args.folder / "questions.jsonl").read_text("utf-8").splitlines():
        case = json.loads(line)
        answer = ask(args.folder / "files" / case["file"], case["question"])["answer"]
        expected = case["answer"] if isinstance(case["answer"], list) else [case["answer"]]
        if answer is None:
            outcome = "right" if expected == [None] else "declined"
        else:
            is_right = expected != [None] and denotation_match([answer], list(map(str, expected)))
            outcome = "right" if is_right else "wrong"
        outcomes[case["kind"]][outcome] += 1
    for kind, counts in sorted(outcomes.items()):
        print(
            f"{kind:12}", *(f"{counts[name]:3} {name}" for name in ("right", "wrong", "declined"))
        )


if __name__ == "__main__":
    main()
