"""bAbI by task for the paper's configuration and ours, an ablation, and harder test sets."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from transformers import set_seed

from kqa_hf.loaders import babi
from kqa_hf.models.hier_gcn import new_story_model
from kqa_hf.pipelines import pipeline
from kqa_hf.stories import text
from kqa_hf.stories.examples import Example
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.story_practice import Practice
from kqa_hf.training.story_practice.variation import among_others, renamed
from kqa_hf.training.story_practice.words import PLACES
from kqa_hf.training.story_question_answering import TASK, score
from kqa_hf.training.story_recipes import story_trainer

Figures = dict[str, Any]


class Variant(NamedTuple):
    """A model trained on bAbI's own rows alone."""

    settings: dict[str, Any]
    size: str = "1k"
    epochs: float = 2
    language: str = "en"


VARIANTS = {
    "paper": Variant({"configuration": "paper"}, "10k", 1),
    "answers-alone": Variant({"evidence_weight": 0.0}, "10k", 1),
    "default": Variant({}),
    "with-dependency": Variant({"edge_kinds": ["sequence", "dependency", "coreference"]}),
    "no-coreference": Variant({"edge_kinds": ["sequence"]}),
    "no-sequence": Variant({"edge_kinds": ["coreference"]}),
    "no-hierarchy": Variant({"hierarchy": False}),
    "no-attention": Variant({"attention": False}),
    "hn": Variant({}, language="hn"),
    "shuffled": Variant({}, language="shuffled"),
}

# Not names, though the examples treat them so: task 20 turns on what they mean.
_MEANINGFUL = {"afraid", "bored", "hungry", "thirsty", "tired"}
_MOTIVES_TASK = 20
_CROWD, _CROWDED_EVERY = 500, 10
_OTHERS = {"he": ("Alice", "Nora"), "she": ("Oscar", "Tom"), "they": ("Alice", "Tom")}
_MOST_INTERRUPTIONS = 5


def run_variant(name: str, folder: Path, data_dir: str | None, split: str) -> Figures:
    """Train a variant in its own subfolder, or go on with it, and score it."""
    variant, output = VARIANTS[name], folder / name
    splits = _splits(data_dir, variant.size, variant.language)
    if not (output / "config.json").exists():
        set_seed(0)
        # With no list of nouns, the edges and the network are all that tells the variants apart.
        model, processor = new_story_model(splits["train"], agreement=False, **variant.settings)
        run = Run(name, str(output), epochs=variant.epochs)
        fit(story_trainer((model, processor), processor.prepare(splits["train"]), run), run)
    if not (record := output / f"{split}.json").exists():
        record.write_text(json.dumps(score(pipeline(TASK, output), splits[split].to_list())))
    return json.loads(record.read_text())


def harder_sets(
    model: str | None, data_dir: str | None, split: str
) -> Iterator[tuple[str, Figures]]:
    """Score a model on a split as it is, and changed in ways that leave each answer true."""
    splits, read, random = _splits(data_dir, "10k", "en"), pipeline(TASK, model), Random(0)
    rows, practice = splits[split].to_list(), Practice(splits["validation"].to_list())
    names = practice.names - _MEANINGFUL
    yield "as it is", score(read, rows)
    yield "unseen names", score(read, [_with_unseen_names(row, names, random) for row in rows])
    some = rows[::_CROWDED_EVERY]
    crowded = [among_others(row, practice.others, names, _CROWD, random) for row in some]
    yield f"among {_CROWD} other sentences", score(read, crowded)
    joined = [_between_others(row, practice.others, names, random) for row in some]
    yield "as one paragraph of five", score(read, joined)
    interrupted = [_before_pronouns(row, random) for row in rows]
    yield "with others before each pronoun", score(read, interrupted)


def _with_unseen_names(row: Example, names: set[str], random: Random) -> Example:
    names = names - set(PLACES) if row["task"] == _MOTIVES_TASK else names
    *story, question, answer = renamed(
        [*row["story"], row["question"], row["answer"]], names, random
    )
    return {**row, "story": story, "question": question, "answer": answer}


def _between_others(
    row: Example, others: Sequence[Example], names: set[str], random: Random
) -> Example:
    stories = [renamed(o["story"], names - set(PLACES), random) for o in random.sample(others, 4)]
    stories.insert(position := random.randrange(5), row["story"])
    start = sum(map(len, stories[:position]))
    lines = [line for story in stories for line in (*story, "")]
    return {**row, "story": lines, "supporting": [start + fact for fact in row["supporting"]]}


def _before_pronouns(row: Example, random: Random) -> Example:
    """Put sentences about things, and about people whom it cannot mean, before each pronoun."""
    story: list[str] = []
    positions = []
    for sentence in row["story"]:
        for pronoun in sorted(_OTHERS.keys() & set(text.words(sentence))):
            for _ in range(random.randint(1, _MOST_INTERRUPTIONS)):
                subject = random.choice((*_OTHERS[pronoun], "The lamp", "The piano"))
                verb = "is in" if subject.startswith("The") else "went to"
                story.append(f"{subject} {verb} the {random.choice(PLACES)}.")
        positions.append(len(story))
        story.append(sentence)
    return {**row, "story": story, "supporting": [positions[fact] for fact in row["supporting"]]}


@cache
def _splits(data_dir: str | None, size: str, language: str) -> Any:
    return babi.load(data_dir, size=size, language=language)
