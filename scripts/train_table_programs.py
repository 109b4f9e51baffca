"""Train the bundled table parser. Repeat the command to resume.

    KQA_DATA=data python scripts/train_table_programs.py runs/table_programs

The parser first learns from written examples. In each later stage its own beam is searched for
programs that answer people's questions, and those join the examples. Last, the choice between its
answers, the reader's and none is fitted on tables that it never trained on. The result is in the
folder's `bundled`. `--share 0.005` tries every step in a few minutes.
"""

import argparse
from math import ceil
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

import kqa_hf
from kqa_hf.loaders.splitting import split_by_table
from kqa_hf.models.loading import load_model, processor_of
from kqa_hf.models.saving import save_together
from kqa_hf.training.calibration import calibrate_parser
from kqa_hf.training.runs import Run
from kqa_hf.training.table_checking import read_questions
from kqa_hf.training.table_parser.people import read_corpus
from kqa_hf.training.table_parser.recipe import (
    learn,
    new_table_parser,
    people_batches,
    written_batches,
)
from kqa_hf.training.table_practice.parser import Corpus, table_examples

VALIDATION = Path(__file__).parents[1] / "tests" / "data" / "validation"
MIN_SCORE = 0.5
FOR_VOCABULARY = 20_000  # written examples


class Stage(NamedTuple):
    written: int  # examples, each shown twice
    passes: int  # over people's questions
    learning_rate: float
    dropout: float


STAGES = [
    Stage(80_000, 0, 4e-3, 0.0),
    Stage(160_000, 3, 4e-3, 0.05),
    Stage(240_000, 2, 2.5e-3, 0.1),
    Stage(100_000, 2, 1e-3, 0.1),
]


def split(corpus: str, held_out: float, share: float) -> list[list[Any]]:
    """The first `share` of a corpus's training questions, and of those on held-out tables."""
    parts = split_by_table(kqa_hf.load_dataset(corpus)["train"], held_out)
    return [list(part.take(ceil(share * len(part)))) for part in parts]


def start(korean: Corpus, english: Corpus, count: int, folder: Path) -> None:
    written = list(table_examples(korean, english, count))
    texts = [each.question for each in written] + [" ".join(e.table.header) for e in written[::8]]
    texts += [each["question"] for each in (*korean, *english)] * 2
    texts += [" ".join(each["header"]) for each in english[::3]]
    save_together(*new_table_parser(texts), folder)


def train(korean: Corpus, english: Corpus, stage: Stage, source: Path, folder: Path) -> None:
    random = Random(folder.name)
    model = load_model(kqa_hf.TypedSeq2SeqParser, source, dropout=stage.dropout)
    parser = model, processor_of(model)
    batches = 2 * written_batches(parser[1], korean, english, stage.written, random)
    if stage.passes:
        in_korean, in_english = (read_corpus(parser[1], corpus) for corpus in (korean, english))
        batches += stage.passes * people_batches(parser, in_korean, in_english, random)
    learn(parser, batches, Run("written", str(folder), learning_rate=stage.learning_rate))


def bundle(source: Path, held_out: Corpus, folder: Path) -> None:
    ask = kqa_hf.pipeline("table-question-answering", parser=source)
    # Office questions count five times: they are what the scores are for.
    cases: list[Any] = 5 * read_questions(VALIDATION)
    cases += [ask.request_of(e) | {"title": None, "answers": e["answers"]} for e in held_out]
    calibrate_parser(ask.parser, ask.choices(cases), [case["answers"] for case in cases])
    ask.parser.config.min_score = MIN_SCORE
    save_together(ask.parser.half(), ask.parser_processor, folder)


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("folder", type=Path)
    arguments.add_argument("--share", type=float, default=1, help="of the examples (default: 1)")
    args = arguments.parse_args()
    folder, share = args.folder, args.share
    korean, korean_held_out = split("korwikitq", 0.12, share)
    english, english_held_out = split("wtq", 0.04, share)

    folders = [folder / f"stage-{number}" for number in range(len(STAGES) + 1)]
    if not (folders[0] / "config.json").exists():
        start(korean, english, ceil(share * FOR_VOCABULARY), folders[0])
    for stage, source, output in zip(STAGES, folders, folders[1:], strict=False):
        if not (output / "config.json").exists():
            stage = stage._replace(written=ceil(share * stage.written))
            train(korean, english, stage, source, output)
    bundle(folders[-1], korean_held_out + english_held_out, folder / "bundled")


if __name__ == "__main__":
    main()
