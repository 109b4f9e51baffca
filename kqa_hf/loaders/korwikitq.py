"""KorWikiTQ (Jun et al. 2022, CC BY-SA 4.0): Korean questions on Wikipedia tables."""

from collections.abc import Iterator
from pathlib import Path

from datasets import DatasetDict

from kqa_hf.loaders.archives import data_records, reading
from kqa_hf.loaders.schema import Example, Skipped, build_split, clean, header_and_rows
from kqa_hf.loaders.sources import Source, find_files

_UPSTREAM = (
    "https://media.githubusercontent.com/media/LG-NLP/KorWikiTableQuestions/"
    "51a270eb2cb4a76526aeca3e86e4cef85c06f1a0/KorWikiTQ"
)
SOURCES = {
    "train": Source(
        "KorWikiTQ_ko_train.json",
        f"{_UPSTREAM}/KorWikiTQ_ko_train.json",
        "dc3bcfe7365ab4b2b1aa687fef5386b0d323a064395b484a3974eff3839d8a33",
    ),
    "validation": Source(
        "KorWikiTQ_ko_dev.json",
        f"{_UPSTREAM}/KorWikiTQ_ko_dev.json",
        "b44b1e603b1fa22e80ffd188778dd12678f63f780977b053ba55edefee5f37da",
    ),
    "test": Source("KorWikiTQ_ko_test.json"),
}


def load(data_dir: str | Path | None = None) -> DatasetDict:
    """Load the splits. Upstream has no test split; a local folder may add one."""
    files = find_files("korwikitq", SOURCES, data_dir)
    return DatasetDict(
        {split: build_split(f"korwikitq {split}", _read(path)) for split, path in files.items()}
    )


def _read(path: Path) -> Iterator[Example | Skipped]:
    with reading(path), path.open("rb") as stream:
        for record in data_records(stream):
            header, rows = header_and_rows(record["TBL"])
            pair = record["QAS"]
            question, answer = clean(pair["question"]), clean(pair["answer"])
            identifier = str(pair["qid"])
            if not (header and rows):
                yield Skipped("table without body rows")
            elif not (question and answer):
                yield Skipped("blank question or answer")
            else:
                yield Example(
                    id=identifier,
                    question=question,
                    title=clean(record["T"]),
                    header=header,
                    rows=rows,
                    answers=[answer],
                    level=identifier[-1:],
                )
