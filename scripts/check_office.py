"""Score the table pipeline, with default settings, on a set of office files and questions.

python scripts/check_office.py data/office
"""

import argparse
from collections import Counter, defaultdict
from pathlib import Path

import kqa_hf
from kqa_hf.training.calibration import calibration_error
from kqa_hf.training.table_checking import read_questions, verdict


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="holds questions.jsonl and files/")
    parser.add_argument("--model")
    parser.add_argument("--parser")
    args = parser.parse_args()
    ask = kqa_hf.pipeline("table-question-answering", args.model, parser=args.parser)
    cases = read_questions(args.folder)
    outcomes: dict[str, Counter[str]] = defaultdict(Counter)
    for case, answer in zip(cases, ask(cases), strict=True):
        for kind in (case["kind"], "all"):
            outcomes[kind][verdict(answer, case)] += 1
    for kind, counts in sorted(outcomes.items()):
        print(
            f"{kind:12}", *(f"{counts[name]:3} {name}" for name in ("right", "wrong", "declined"))
        )
    guesses = ask(cases, min_score=0)
    rights = [verdict(guess, case) == "right" for guess, case in zip(guesses, cases, strict=True)]
    print("calibration error:", calibration_error([guess["score"] for guess in guesses], rights))


if __name__ == "__main__":
    main()
