"""NLVR (Suhr et al. 2017, CC BY 4.0), and the abstract examples of Goldman et al. (2018)."""

import re
from collections.abc import Iterator
from pathlib import Path

from datasets import Dataset, DatasetDict

from kqa_hf.errors import InputError
from kqa_hf.languages.nlvr import read_scene
from kqa_hf.languages.nlvr.labels import read_label
from kqa_hf.loaders.archives import reading
from kqa_hf.loaders.records import Record, read_records
from kqa_hf.loaders.sources import Source, find_any, find_files, local_folder

_NLVR = "https://raw.githubusercontent.com/lil-lab/nlvr/18924841aa96d519cfb8584f0945350f07a6d860"
SOURCES = {
    split: Source(f"{name}.json", f"{_NLVR}/nlvr/{name}/{name}.json")
    for split, name in {"train": "train", "validation": "dev", "test": "test"}.items()
}
_ABSTRACT_NAME = "formalized_parsed_sentences_for_supervised_training.txt"
ABSTRACT_SOURCE = Source(
    _ABSTRACT_NAME,
    "https://raw.githubusercontent.com/udiNaveh/nlvr_tau_nlp_final_proj/"
    f"8261b7eb38cb293e5fc0e40c521320ba358cd7ce/data/parsed%20sentences/{_ABSTRACT_NAME}",
)

# The placeholders as their authors fill them. A comparison takes its number first.
_PHRASES = """
COLOR:
    blue => blue
    black => black
    yellow => yellow
SHAPE:
    circle => circle
    square => square
    triangle => triangle
LOC:
    top => top
    bottom => bottom
ONE:
    1 => 1
QUANTITY_COMPARE:
    exactly => equal_int
    at least => le
    at most => ge
    more than => lt
    less than => gt
INT:
""" + "\n".join(f"    {number} => {number}" for number in range(2, 8))
_SLOT = re.compile(r"T_((?:COLOR|SHAPE|LOC|ONE|INT|QUANTITY_COMPARE)(?:_\d)?)")
_OUR_NAMES = {
    r"lambda_(\w)_:": r"lambda (\1)",
    r"query_(color|shape|size)": r"\1s",
    r"\b(ALL_ITEMS|ALL_BOXES|AND|OR|NOT|All|Any)\b": lambda name: name[0].lower(),
    r"\b((?:Color|Shape|Side)\.)([A-Z]+)\b": lambda name: name[1] + name[2].lower(),
}


def load_nlvr(data_dir: str | Path | None = None) -> DatasetDict:
    """Lines of `identifier`, `sentence`, `scene` and `label`. The test split is test-P."""
    files = find_files("nlvr", SOURCES, data_dir)
    return DatasetDict(
        {split: Dataset.from_list(read_records(path, _line)) for split, path in files.items()}
    )


def has_validation(data_dir: str | Path | None = None) -> bool:
    """Whether the dev split can be had. A local folder may hold the abstract examples alone."""
    folder = local_folder("nlvr", data_dir)
    return folder is None or (folder / SOURCES["validation"].name).exists()


def _line(record: Record) -> Record:
    if missing := {"identifier", "sentence", "structured_rep", "label"} - record.keys():
        raise InputError(f"the key {min(missing)!r} is missing")
    read_scene(record["structured_rep"])
    return {
        "identifier": str(record["identifier"]),
        "sentence": str(record["sentence"]),
        "scene": record["structured_rep"],
        "label": read_label(record["label"]),
    }


def read_own_lines(path: Path) -> list[Record]:
    """A user's lines, each with a `sentence`. They may also be written as NLVR's own are."""
    return read_records(path, _own_line)


def _own_line(record: Record) -> Record:
    if "sentence" not in record:
        raise InputError("the key 'sentence' is missing")
    if (scene := record.get("scene", record.get("structured_rep"))) is not None:
        record["scene"] = read_scene(scene)
    if "label" in record:
        record["label"] = read_label(record["label"])
    return record


def load_nlvr_abstract(data_dir: str | Path | None = None) -> DatasetDict:
    """The paper's 106 abstract examples, as a train split of `sentence`, `programs`, `phrases`.

    They have no stated licence, so they are downloaded and never shipped.
    """
    path = find_any("nlvr", [ABSTRACT_SOURCE], data_dir)
    with reading(path):
        examples = list(_abstract_examples(path.read_text("utf-8-sig")))
    if not examples:
        raise InputError(f"{path} holds no line that opens an example with '@'")
    for example in examples:
        if not example["programs"]:
            raise InputError(f"{path} has no '~' line for {example['sentence']!r}")
    return DatasetDict({"train": Dataset.from_list(examples)})


def _abstract_examples(text: str) -> Iterator[Record]:
    programs: list[str] = []
    for line in _SLOT.sub(r"{\1}", text).splitlines():
        mark, rest = line.strip()[:1], " ".join(line.strip()[1:].split())
        if mark in ("@", "$"):  # A sentence that opens with "$" is set aside with its programs.
            programs = []
        if mark == "@":
            sentence = rest.partition("$")[0].strip()
            yield {"sentence": sentence, "programs": programs, "phrases": _PHRASES}
        elif mark == "~":
            for theirs, ours in _OUR_NAMES.items():
                rest = re.sub(theirs, ours, rest)  # type: ignore[call-overload]
            programs.append(rest)
