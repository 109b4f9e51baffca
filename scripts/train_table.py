"""Train the bundled table reader. Repeat the command to resume.

    KQA_DATA=data python scripts/train_table.py runs/table

The reader first practises on written questions, and only then learns from people's, for about four
passes: shown more often, a few thousand questions are learned by heart. The result is in the
folder's `bundled`. Last, the second stage is run again without a quarter of KorWikiTQ's training
tables, which the first stage never sees, and is scored on those.
"""

import argparse
import json
from pathlib import Path
from typing import Any

from transformers import set_seed

import kqa_hf
from kqa_hf.loaders.splitting import split_by_table
from kqa_hf.models.loading import load_together
from kqa_hf.models.saving import save_together
from kqa_hf.models.tapas_prompt import TapasPromptForQA
from kqa_hf.models.tapas_prompt.building import CONFIGURATIONS
from kqa_hf.training.calibration import calibrate_reader
from kqa_hf.training.runs import Run
from kqa_hf.training.table_checking import read_questions
from kqa_hf.training.table_practice.reader import english_lookups, practice_questions
from kqa_hf.training.table_question_answering import TASK, score
from kqa_hf.training.table_recipes import fit_reader, set_dropout, texts_of
from kqa_hf.training.vocabulary import prune_encoder

VOCABULARY, LAYERS, PRACTICE, MIN_SCORE = 28_000, 4, 80_000, 0.1
VALIDATION = Path(__file__).parents[1] / "tests" / "data" / "validation"
READ_KINDS = ("lookup", "extreme", "none")


def new_reader(folder: Path, examples: list[dict[str, Any]]) -> tuple[Any, Any]:
    prune_encoder(CONFIGURATIONS["default"]["encoder"], texts_of(examples), VOCABULARY, folder)
    return kqa_hf.new_table_model(folder, layers=LAYERS, min_score=MIN_SCORE)


def train(
    reader: tuple[Any, Any], examples: Any, folder: Path, learning_rate: float, dropout: float
) -> None:
    model, processor = reader
    # Words that training never shows stay comparable with those that it does.
    model.get_input_embeddings().requires_grad_(False)
    set_dropout(model, dropout)
    run = Run("practice", str(folder), epochs=1, learning_rate=learning_rate)
    fit_reader(model, processor, examples, run)


def report(name: str, folder: Path, examples: Any) -> None:
    figures = score(kqa_hf.pipeline(TASK, folder, parser=False), examples)
    print(f"{name}:", json.dumps(figures), flush=True)


def is_done(folder: Path) -> bool:
    return (folder / "processor_config.json").exists()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    korean = kqa_hf.load_dataset("korwikitq")
    rest, held_out = split_by_table(korean["train"], 0.25)
    english = english_lookups(kqa_hf.load_dataset("wtq")["train"])

    set_seed(0)
    if not is_done(folder / "practised"):
        reader = new_reader(folder / "encoder", [*rest, *english])
        examples = practice_questions(list(rest), english, PRACTICE, people=0.02)
        # Nearly every example is new, so dropout in the encoder would only cost time.
        train(reader, examples, folder / "practised", learning_rate=1e-4, dropout=0.0)

    def learn_from_people(questions: Any, output: Path) -> None:
        if not is_done(output):
            examples = practice_questions(list(questions), english, 8 * len(questions), 1, 0.5)
            reader = load_together(TapasPromptForQA, str(folder / "practised"))
            train(reader, examples, output, learning_rate=5e-5, dropout=0.1)

    learn_from_people(korean["train"], folder / "all")
    model, processor = load_together(TapasPromptForQA, str(folder / "all"))
    processor.row_tokens = 16  # Half as many as in training cost no accuracy, and save time.
    calibrate_reader(model, processor, read_questions(VALIDATION, READ_KINDS), refer=False)
    save_together(model.half(), processor, folder / "bundled")
    report("dev", folder / "bundled", korean["validation"])

    learn_from_people(rest, folder / "check")
    report("held-out tables", folder / "check", held_out)


if __name__ == "__main__":
    main()
