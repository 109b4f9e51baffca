"""KorQuAD 2.1 (LG CNS, CC BY-ND 2.0 KR): the questions whose answer lies in a table."""

import logging
from collections.abc import Iterator
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Any

from datasets import DatasetDict

from kqa_hf.errors import InputError
from kqa_hf.loaders.archives import data_records, members, reading
from kqa_hf.loaders.html_answers import Page
from kqa_hf.loaders.schema import Example, Skipped, build_split, clean
from kqa_hf.loaders.sources import Source, find_files

logger = logging.getLogger(__name__)

_UPSTREAM = "https://github.com/korquad/korquad.github.io/raw/master/dataset/KorQuAD_2.1"
_CHECKSUMS = {
    "train": [
        "98918d10e3e08bf6b34b50d17cd7f7438d5a577a8089d02698d16a151424a36a",
        "0a8a59ee82e92e9509c5dbf7d98a31c007a3693afb818e37c60ddacf7f48c4b3",
        "7035a35daac0c210b4754fc6a2885442929754db35e33b40d7c912706c66b9bc",
        "4a61272d13e535f73fa20f2d1619b895adb763d8fa7cf02d813b733e7f702562",
        "35834a74b3486eaa32712c689bccaab0c841c3ee252560e754245d3ed89e1c3a",
        "5ea9b2975451c5a67bc172690a56a6e7a9e87b4001d3d1d684cb1336958a3a3b",
        "87872acd46c2a8291a176826ad7eb23f3a6cf1db05bb27566d2eac1199a9091b",
        "a615c0ebba60fc9b55fa602973d504f76d0273592c22f63b7f202655c1bb10bf",
        "fa3955e23eab859819990edde3dd23308740cf94c3839fb538f30b1126117a39",
        "b3b7ec508fbacaf6a5c12065e1d061cbfd8990bf2ae4c940a0a8d841294c2c1c",
        "b7e8e44e43ec63514265e2202f73a4a6ce46f7226cc5662efc6a2ab92161a462",
        "f6483e1e4b2577603e4fc881ec1651ca2ea5764a4b0f7e5eb59007ed9cc4bbae",
        "84c4b6391a07bc1fdcc70d7194bda0e65edc796ae9b4e184a58c58d6973af7ad",
    ],
    "dev": [
        "4a0b25f896f333dc470e87b83cef874a9f7ea9a3df4c83f5ce8d5de6d71b07db",
        "bf76fe7c684409151f92eacc56d551d0471477c47959b916c002ae39666caf59",
    ],
}
SOURCES = {
    (part, number): Source(name, f"{_UPSTREAM}/{part}/{name}", sha256)
    for part, checksums in _CHECKSUMS.items()
    for number, sha256 in enumerate(checksums)
    for name in [f"KorQuAD_2.1_{part}_{number:02}.zip"]
}
_SPLITS = {"train": "train", "validation": "dev"}


def load(data_dir: str | Path | None = None) -> DatasetDict:
    """Stream the official archives, an article at a time, into train and validation."""
    files = find_files("korquad2", SOURCES, data_dir)
    splits = DatasetDict()
    for split, part in _SPLITS.items():
        paths = [path for (found, _), path in files.items() if found == part]
        name = f"korquad2_tables {split}"
        if 0 < len(paths) < len(_CHECKSUMS[part]):
            logger.warning("%s: found %d of %d archives", name, len(paths), len(_CHECKSUMS[part]))
        if paths:
            splits[split] = build_split(name, chain.from_iterable(map(_read, paths)))
    return splits


def _read(path: Path) -> Iterator[Example | Skipped]:
    articles = 0
    with reading(path):
        for name, stream in members(path):
            # An archive packed again on macOS has a hidden `._` twin of each file.
            if PurePosixPath(name).match("[!.]*.json"):
                for article in data_records(stream):
                    articles += 1
                    yield from _examples(article)
    if not articles:
        raise InputError(f"{path} holds no JSON file of KorQuAD articles")


def _examples(article: dict[str, Any]) -> Iterator[Example | Skipped]:
    html, title = article["context"], clean(article["title"].replace("_", " "))
    page = Page(html)
    for pair in article["qas"]:
        text, start = pair["answer"]["text"], pair["answer"]["answer_start"]
        if start < 0 or not html.startswith(text, start):
            yield Skipped("answer is not at its offset")
        elif isinstance(found := page.locate(start, start + len(text)), Skipped):
            yield found
        elif not (question := clean(pair["question"])):
            yield Skipped("blank question")
        else:
            yield Example(id=str(pair["id"]), question=question, title=title, **vars(found))
