"""`kqa train` and `kqa evaluate` for the semantic parser."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from kqa_hf.bundled import checkpoint
from kqa_hf.errors import InputError, naming_example
from kqa_hf.languages import builtin_language
from kqa_hf.languages.nlvr import read_scene
from kqa_hf.languages.nlvr.labels import read_label
from kqa_hf.loaders import LOADERS, load_dataset
from kqa_hf.loaders.nlvr import SOURCES
from kqa_hf.loaders.records import read_records
from kqa_hf.loaders.sources import local_folder
from kqa_hf.metrics.base import percentage
from kqa_hf.metrics.nlvr import accuracy_and_consistency
from kqa_hf.models.loading import load_model, load_processor
from kqa_hf.models.typed_seq2seq import TypedSeq2SeqParser
from kqa_hf.models.typed_seq2seq.sampling import concrete_examples, read_examples
from kqa_hf.pipelines import pipeline
from kqa_hf.training.denotations import read_problems
from kqa_hf.training.parser_recipes import CONFIGURATIONS, FINE_TUNING, Parser, Recipe
from kqa_hf.training.runs import Run, fit

Row = Mapping[str, Any]


def train(run: Run) -> dict[str, Any]:
    """Train on programs, concrete or abstract, or on labels alone where the rows have none."""
    if run.encoder or run.template:
        raise InputError("--encoder and --template are for the table model, not the parser")
    recipe = _recipe(run)
    rows = _load_split(run.dataset, run.data_dir, "train")
    fit(_trainer(recipe, rows, run), run)

    figures: dict[str, Any] = {"examples": len(rows)}
    if run.dataset not in LOADERS:
        return figures | {"training_set": score(pipeline("semantic-parsing", run.output), rows)}
    if _has_nlvr(run.data_dir):
        figures |= evaluate("nlvr", run.data_dir, "validation", run.output)
    return figures


def evaluate(
    dataset: str, data_dir: str | None, split: str | None, model: str | None
) -> dict[str, Any]:
    rows = _load_split(dataset, data_dir, split)
    return score(pipeline("semantic-parsing", model), rows)


def score(parse: Any, rows: Iterable[Row]) -> dict[str, Any]:
    """Accuracy and consistency if the rows have labels; otherwise how many programs match."""
    rows = list(rows)
    if all("label" in row for row in rows):
        if parse.language is None or parse.language.needs_context:
            for number, row in enumerate(rows, 1):
                if row.get("scene") is None:
                    raise InputError(f"example {number} has a label, but no 'scene' to run on")
        found = [result["denotation"] for result in parse(rows)]
        names = [row["identifier"] for row in rows if "identifier" in row]
        return accuracy_and_consistency(found, [row["label"] for row in rows], names or None)

    accepted: dict[str, set[str]] = {}
    inputs = []
    for index, sentence, program in concrete_examples(read_examples(rows, need_programs=True)):
        if sentence not in accepted:
            inputs.append({"sentence": sentence, "constants": rows[index].get("constants")})
        with naming_example(index + 1):
            accepted.setdefault(sentence, set()).add(str(parse.model.grammar.parse(program)))
    found = [result["program"] for result in parse(inputs)]
    return {"exact_match": percentage(lambda one, all_: one in all_, found, [*accepted.values()])}


def _trainer(recipe: Recipe, rows: list[Row], run: Run) -> Any:
    parser = _load_parser(run.model or checkpoint("nlvr")) if recipe is FINE_TUNING else None
    if any(row.get("program") or row.get("programs") for row in rows):
        return recipe.trainer(parser or recipe.start(rows, run.seed), rows, run)
    language = builtin_language(parser[0].grammar.language) if parser else recipe.language
    problems = read_problems(rows, language)
    parser = parser or recipe.start_by_search(problems, language.grammar, run.seed)
    return recipe.denotation_trainer(parser, problems, run)


def _has_nlvr(data_dir: str | None) -> bool:
    """A local folder may hold the abstract examples alone."""
    folder = local_folder("nlvr", data_dir)
    return folder is None or (folder / SOURCES["validation"].name).exists()


def _recipe(run: Run) -> Recipe:
    if run.configuration and run.model:
        raise InputError("give --model to fine-tune, or --configuration to start anew, not both")
    name = run.configuration or (
        "paper" if run.dataset == "nlvr_abstract" and not run.model else ""
    )
    if name and name not in CONFIGURATIONS:
        raise InputError(f"unknown configuration {name!r}; there are: {', '.join(CONFIGURATIONS)}")
    return CONFIGURATIONS.get(name, FINE_TUNING)


def _load_parser(name: str) -> Parser:
    return load_model(TypedSeq2SeqParser, name), load_processor(name)


def _load_split(dataset: str, data_dir: str | None, split: str | None) -> list[Row]:
    if dataset not in LOADERS:
        if split not in (None, "train"):
            raise InputError(f"{dataset} is one file, so it has no split {split!r}")
        return list(read_records(Path(data_dir or "").expanduser() / dataset, _user_row))
    splits = load_dataset(dataset, data_dir)
    split = split or ("validation" if "validation" in splits else next(iter(splits)))
    if split not in splits:
        raise InputError(f"{dataset} has no {split} split here, only: {', '.join(splits)}")
    return list(splits[split])


def _user_row(record: dict[str, Any]) -> Row:
    """A user's line, which may also be written as NLVR's own are."""
    if "sentence" not in record:
        raise InputError("the key 'sentence' is missing")
    if (scene := record.get("scene", record.get("structured_rep"))) is not None:
        record["scene"] = read_scene(scene)
    if "label" in record:
        record["label"] = read_label(record["label"])
    return record
