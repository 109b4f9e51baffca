"""bAbI 1.2 (Weston et al. 2015, CC BY 3.0), and users' files in its format."""

import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from datasets import Dataset, DatasetDict, Features, List, Value

from kqa_hf.errors import InputError
from kqa_hf.loaders.archives import read_texts
from kqa_hf.loaders.records import read_text
from kqa_hf.loaders.sources import Source, find_any

ARCHIVE = Source(
    "tasks_1-20_v1-2.tar.gz",
    "http://www.thespermwhale.com/jaseweston/babi/tasks_1-20_v1-2.tar.gz",
    "0364ebde659f14d11bc21744516c5ec49d3d06cb692733f66680771244998898",
)
LANGUAGES = ("en", "hn", "shuffled")
TASKS = range(1, 21)
FEATURES = Features(
    {
        "task": Value("int8"),
        "story": List(Value("string")),
        "question": Value("string"),
        "answer": Value("string"),
        "supporting": List(Value("int32")),
    }
)

Row = dict[str, Any]

_SPLITS = {"train": "train", "validation": "valid", "test": "test"}
_LINE = re.compile(r"([0-9]{1,9})\s+(\S.*)")


def load(
    data_dir: str | Path | None = None,
    task: int | Iterable[int] | None = None,
    size: str = "10k",
    language: str = "en",
    files: str | Path | None = None,
) -> DatasetDict:
    """One row a question: `task`, `story`, `question`, `answer` and `supporting`.

    `story` lists the sentences before the question, and `supporting` indexes it.

    Args:
        task: A number from 1 to 20, or several; all by default.
        size: "1k" or "10k" training questions a task.
        language: "en", "hn" (Hindi) or "shuffled" (English with its letters permuted).
        files: A file of your own in bAbI's format, or a folder of them, in place of the corpus.
            A name that ends in `valid` or `test` gives that split, and any other `train`.
    """
    if files is not None:
        return _datasets(_own_files(Path(files).expanduser()))
    tasks = list(TASKS if task is None else task if isinstance(task, Iterable) else [task])
    if not tasks or not all(number in TASKS for number in tasks):
        raise InputError(f"bAbI's tasks are the numbers 1 to 20, not {task!r}")
    if size not in ("1k", "10k") or language not in LANGUAGES:
        raise InputError(f"bAbI's sizes are 1k and 10k, and its languages {', '.join(LANGUAGES)}")

    small = "en-valid" if language == "en" else language
    folder = small if size == "1k" else f"{small}-10k"
    path = find_any("babi", [ARCHIVE, Source(ARCHIVE.name.removesuffix(".tar.gz"))], data_dir)
    found = read_texts(path, rf"(?:{folder}|{small})/qa\d+_[^/]*\.txt")
    texts = {(Path(name).parent.name, _task(name), _split(name)): name for name in found}
    splits: dict[str, list[Row]] = {split: [] for split in _SPLITS}
    for number in tasks:
        if (folder, number, "test") not in texts:
            raise InputError(f"{path} has no task {number} in {folder}")
        for split, rows in splits.items():
            name = texts.get((folder, number, split))
            if name is None and split == "train" and (name := texts.get((small, number, split))):
                warnings.warn(
                    f"{path} has no 10k training file of task {number}: using its 1k file",
                    stacklevel=3,
                )
            if name is not None:
                rows += read_questions(found[name], name)
        if (folder, number, "validation") not in texts:
            _hold_out(splits, number)
    return _datasets(splits)


def read_questions(text: str, name: str) -> Iterator[Row]:
    """The questions of one file's text."""
    task = _task(name)
    story: list[str] = []
    index_of_line: dict[int, int] = {}
    last = 0
    for position, line in enumerate(text.splitlines(), 1):
        if not line.strip():
            continue
        try:
            number, content = _numbered(line, last)
            if (last := number) == 1:
                story, index_of_line = [], {}
            if "\t" in content:
                yield {"task": task, "story": list(story), **_question(content, index_of_line)}
            elif re.search(r"\?(?:$|\s+\w)", content):
                raise InputError("a question needs a tab and then its answer")
            else:
                index_of_line[number] = len(story)
                story.append(content)
        except InputError as error:
            raise InputError(f"{name}, line {position}: {error}") from error


def _numbered(line: str, last: int) -> tuple[int, str]:
    if not (match := _LINE.fullmatch(line.strip())):
        raise InputError("expected a number, a space and a sentence")
    if int(match[1]) not in (1, last + 1):
        raise InputError(f"expected the number {last + 1}, or 1 for a new story, not {match[1]}")
    return int(match[1]), match[2]


def _question(content: str, index_of_line: dict[int, int]) -> Row:
    question, answer, *rest = (part.strip() for part in content.split("\t"))
    if not answer:
        raise InputError("the question has no answer")
    if not index_of_line:
        raise InputError("the question comes before any sentence")
    supporting = []
    for number in " ".join(rest).split():
        if not re.fullmatch("[0-9]{1,9}", number) or int(number) not in index_of_line:
            raise InputError(f"the supporting fact {number!r} is no earlier sentence's number")
        supporting.append(index_of_line[int(number)])
    return {"question": question, "answer": answer, "supporting": supporting}


def _hold_out(splits: dict[str, list[Row]], task: int) -> None:
    """Move a task's last tenth to validation, as `en-valid` does, without cutting a story."""
    train = splits["train"]
    start = next(index for index, row in enumerate(train) if row["task"] == task)
    cut = len(train) - (len(train) - start) // 10
    while cut < len(train) and train[cut]["story"][: len(told := train[cut - 1]["story"])] == told:
        cut += 1
    splits["validation"] += train[cut:]
    del train[cut:]


def _own_files(path: Path) -> dict[str, list[Row]]:
    splits: dict[str, list[Row]] = {split: [] for split in _SPLITS}
    for file in sorted(path.glob("*.txt")) if path.is_dir() else [path]:
        if not (rows := list(read_questions(read_text(file), str(file)))):
            raise InputError(f"{file} holds no question")
        splits[_split(file.name)] += rows
    if not any(splits.values()):
        raise InputError(f"{path} holds no .txt file")
    return splits


def _task(name: str) -> int:
    """0 for a file that is not named as bAbI's are."""
    match = re.match(r"qa(\d\d?)_", Path(name).name)
    return int(match[1]) if match else 0


def _split(name: str) -> str:
    stem = Path(name).stem.lower()
    return next((s for s, ending in _SPLITS.items() if stem.endswith((s, ending))), "train")


def _datasets(splits: dict[str, list[Row]]) -> DatasetDict:
    return DatasetDict(
        {split: Dataset.from_list(rows, FEATURES) for split, rows in splits.items() if rows}
    )
