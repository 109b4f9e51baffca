"""`kqa train` and `kqa evaluate` for the semantic parser."""

from collections.abc import Iterable, Mapping
from typing import Any

from transformers import Trainer

from kqa_hf.bundled import checkpoint
from kqa_hf.errors import InputError, naming_example
from kqa_hf.languages import builtin_language
from kqa_hf.loaders import LOADERS, load_dataset, nlvr, own_path
from kqa_hf.metrics.base import percentage
from kqa_hf.metrics.nlvr import accuracy_and_consistency
from kqa_hf.models.loading import load_together
from kqa_hf.models.typed_seq2seq import TypedSeq2SeqParser
from kqa_hf.models.typed_seq2seq.sampling import concrete_examples, read_examples
from kqa_hf.pipelines import pipeline
from kqa_hf.training.denotations import read_problems
from kqa_hf.training.parser_recipes import CONFIGURATIONS, FINE_TUNING
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.splits import Splits, rows_of, score_trained

TASK = "semantic-parsing"

Row = Mapping[str, Any]


def load(dataset: str, data_dir: str | None) -> Splits:
    """A corpus, or a user's JSON Lines."""
    if dataset in LOADERS:
        return load_dataset(dataset, data_dir)
    return {"train": nlvr.read_own_lines(own_path(dataset, data_dir))}


def train(run: Run) -> dict[str, Any]:
    """Start anew on the abstract examples or with a configuration; otherwise fine-tune."""
    run.refuse_table_options()
    splits = load(run.dataset, run.data_dir)
    rows = list(rows_of(splits, "train"))
    if run.starts_anew or (run.dataset == "nlvr_abstract" and not run.model):
        fit(_new_trainer(rows, run), run)
    else:
        fit(_fine_tuner(rows, run), run)
    if run.dataset == "nlvr_abstract" and nlvr.has_validation(run.data_dir):
        splits = load("nlvr", run.data_dir)
    return {"examples": len(rows)} | score_trained(score, pipeline(TASK, run.output), splits)


def score(parse: Any, rows: Iterable[Row]) -> dict[str, Any]:
    """Accuracy and consistency if the rows have labels; otherwise how many programs match."""
    rows = list(rows)
    has_labels = all("label" in row for row in rows)
    return _score_labels(parse, rows) if has_labels else _score_programs(parse, rows)


def _score_labels(parse: Any, rows: list[Row]) -> dict[str, float]:
    if parse.language is None or parse.language.needs_context:
        for number, row in enumerate(rows, 1):
            if row.get("scene") is None:
                raise InputError(f"example {number} has a label, but no 'scene' to run on")
    found = [result["denotation"] for result in parse(rows)]
    names = [row["identifier"] for row in rows if "identifier" in row]
    return accuracy_and_consistency(found, [row["label"] for row in rows], names or None)


def _score_programs(parse: Any, rows: list[Row]) -> dict[str, float]:
    accepted: dict[str, set[str]] = {}
    inputs = []
    for index, sentence, program in concrete_examples(read_examples(rows, need_programs=True)):
        if sentence not in accepted:
            inputs.append({"sentence": sentence, "constants": rows[index].get("constants")})
        with naming_example(index + 1):
            accepted.setdefault(sentence, set()).add(str(parse.model.grammar.parse(program)))
    found = [result["program"] for result in parse(inputs)]
    return {"exact_match": percentage(lambda one, all_: one in all_, found, [*accepted.values()])}


def _new_trainer(rows: list[Row], run: Run) -> Trainer:
    name = run.configuration or "paper"
    if name not in CONFIGURATIONS:
        raise InputError(f"unknown configuration {name!r}; there are: {', '.join(CONFIGURATIONS)}")
    recipe = CONFIGURATIONS[name]
    if _has_programs(rows):
        return recipe.trainer(recipe.start(rows, run.seed), rows, run)
    problems = read_problems(rows, recipe.language)
    parser = recipe.start_by_search(problems, recipe.language.grammar, run.seed)
    return recipe.denotation_trainer(parser, problems, run)


def _fine_tuner(rows: list[Row], run: Run) -> Trainer:
    model, processor = load_together(TypedSeq2SeqParser, run.model or checkpoint("nlvr"))
    if _has_programs(rows):
        return FINE_TUNING.trainer((model, processor), rows, run)
    problems = read_problems(rows, builtin_language(model.grammar.language))
    return FINE_TUNING.denotation_trainer((model, processor), problems, run)


def _has_programs(rows: list[Row]) -> bool:
    return any(row.get("program") or row.get("programs") for row in rows)
