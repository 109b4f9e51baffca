"""Train the bundled table reader. Repeat the command to resume.

    KQA_DATA=data python scripts/train_table.py runs/table

The first stage holds a quarter of KorWikiTQ's training tables out, and is scored on them. A short
second stage then learns from those too. The result is in the folder's `bundled`.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from transformers import set_seed

import kqa_hf
from kqa_hf.loaders.splitting import split_by_table
from kqa_hf.models.tapas_prompt.building import CONFIGURATIONS
from kqa_hf.training.practice import english_lookups, practice_questions
from kqa_hf.training.runs import Run
from kqa_hf.training.table_question_answering import fit_reader, score
from kqa_hf.training.vocabulary import prune_encoder

VOCABULARY, LAYERS, MIN_SCORE = 28_000, 4, 0.2


def new_reader(folder: Path, examples: list[dict[str, Any]]) -> tuple[Any, Any]:
    texts = (
        text
        for example in examples
        for line in ([example["question"]], example["header"], *example["rows"])
        for text in line
    )
    prune_encoder(CONFIGURATIONS["default"]["encoder"], texts, VOCABULARY, folder)
    return kqa_hf.new_table_model(folder, layers=LAYERS, min_score=MIN_SCORE)


def load(folder: Path) -> tuple[Any, Any]:
    model = kqa_hf.TapasPromptForQA.from_pretrained(folder)
    return model, kqa_hf.TapasPromptProcessor.from_pretrained(folder)


def train(reader: tuple[Any, Any], examples: Any, folder: Path, learning_rate: float) -> None:
    model, processor = reader
    # Words that training never shows stay comparable with those that it does.
    model.get_input_embeddings().requires_grad_(False)
    # Every example is new, so dropout in the encoder would only cost time.
    for name, module in model.encoder.named_modules():
        if name.endswith("dropout"):
            module.p = 0.0
    run = Run("practice", str(folder), epochs=1, learning_rate=learning_rate)
    fit_reader(model, processor, examples, run)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--examples", type=int, default=150_000, help="for the first stage")
    args = parser.parse_args()
    first, second, bundled = (args.folder / name for name in ("first", "second", "bundled"))

    korean = kqa_hf.load_dataset("korwikitq")
    rest, check = split_by_table(korean["train"], 0.25)
    english = english_lookups(kqa_hf.load_dataset("wtq")["train"])
    set_seed(0)
    if not (first / "processor_config.json").exists():
        reader = new_reader(args.folder / "encoder", [*rest, *english])
        train(reader, practice_questions(list(rest), english, args.examples), first, 1e-4)
    print("first stage, held-out tables:", json.dumps(score(first, None, check)), flush=True)
    if not (second / "processor_config.json").exists():
        # The new questions come up three times as often as those already learned.
        examples = practice_questions([*rest, *3 * list(check)], english, args.examples // 5, 1)
        train(load(first), examples, second, 4e-5)

    model, processor = load(second)
    model.half().save_pretrained(bundled)
    processor.save_pretrained(bundled)
    print("bundled, dev:", json.dumps(score(bundled, None, korean["validation"])))


if __name__ == "__main__":
    main()
