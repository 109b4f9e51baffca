"""Score bundled models, and write the results into their cards and into the manual.

    KQA_DATA=data python scripts/model_cards.py [NAME...]

A card's one source is model_cards/NAME.md. Its text is written by hand; this script owns the
`model-index` and the weights' digest in its metadata, and the checkpoint's link to it.
"""

import argparse
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from huggingface_hub import EvalResult, ModelCard
from transformers import AutoModel

import kqa_hf
from kqa_hf.bundled import bundled_names
from kqa_hf.models.cards import DIGEST_KEY, weights_digest
from kqa_hf.training import evaluate

ROOT = Path(__file__).parents[1]
TABLES = "table-question-answering"


class Evaluation(NamedTuple):
    task: str
    dataset: str
    split: str
    title: str
    metrics: tuple[str, ...]
    options: Mapping[str, Any] = {}  # for the pipeline


KORWIKITQ = Evaluation(
    TABLES, "korwikitq", "validation", "KorWikiTQ sample, dev (unofficial)", ("exact_match", "f1")
)
WTQ = Evaluation(
    TABLES, "wtq", "validation", "WikiTableQuestions, random-split-1 dev", ("denotation_accuracy",)
)
NLVR = Evaluation(
    "semantic-parsing", "nlvr", "test", "NLVR, structured, test-P", ("accuracy", "consistency")
)
BABI = Evaluation("story-question-answering", "babi", "test", "bAbI, 20 tasks, test", ("accuracy",))
EVALUATIONS = {
    "table": [KORWIKITQ._replace(options={"parser": False})],
    "table_programs": [KORWIKITQ, WTQ],
    "nlvr": [NLVR],
    "babi": [BABI],
}


def card_path(name: str) -> Path:
    return ROOT / "model_cards" / f"{name}.md"


def results_of(each: Evaluation) -> list[EvalResult]:
    figures = evaluate(each.dataset, each.split, **each.options)
    return [
        EvalResult(
            task_type=each.task,
            dataset_type=each.dataset,
            dataset_name=each.title,
            dataset_split=each.split,
            metric_type=metric,
            metric_value=round(float(figures[metric]), 2),
        )
        for metric in each.metrics
    ]


def write_card(name: str) -> None:
    card = ModelCard.load(card_path(name))
    card.data.model_name = f"kqa-{name.replace('_', '-')}"
    card.data.eval_results = [result for each in EVALUATIONS[name] for result in results_of(each)]
    card.data[DIGEST_KEY] = weights_digest(AutoModel.from_pretrained(kqa_hf.checkpoint(name)))
    card.save(card_path(name))
    link = Path(kqa_hf.checkpoint(name), "README.md")
    link.unlink(missing_ok=True)
    link.symlink_to(Path("../../..") / card_path(name).relative_to(ROOT))


def write_summary(page: Path) -> None:
    """Replace the page's first table by what the cards say."""
    lines = ["| model | data | metric | % |", "|---|---|---|--:|"]
    for name in filter(bundled_names().__contains__, EVALUATIONS):
        for result in ModelCard.load(card_path(name)).data.eval_results or []:
            link = Path(os.path.relpath(card_path(name), page.parent)).as_posix()
            cells = [f"[{name}]({link})", result.dataset_name, result.metric_type.replace("_", " ")]
            lines.append(f"| {' | '.join(cells)} | {result.metric_value:.2f} |")
    text = re.sub(r"(?m)(^\|.*\n)+", "\n".join(lines) + "\n", page.read_text("utf-8"), count=1)
    page.write_text(text, "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="default: every bundled model")
    for name in parser.parse_args().names or bundled_names():
        if name not in EVALUATIONS:
            parser.error(f"there is no model {name!r}, only: {', '.join(EVALUATIONS)}")
        write_card(name)
    for page in ("README.md", "docs/results.md"):
        write_summary(ROOT / page)


if __name__ == "__main__":
    main()
