"""KorWikiTabular (Jun et al. 2022, CC BY-SA 4.0): Wikipedia tables for pre-training."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from datasets import DatasetDict

from kqa_hf.errors import InputError
from kqa_hf.loaders.archives import data_records, reading
from kqa_hf.loaders.schema import Example, Skipped, build_split, clean, header_and_rows
from kqa_hf.loaders.sources import local_folder

# The paper names the scripts that it keeps, but not its "some special characters".
_FILTERED_CHARACTER = re.compile(
    "[^"
    " -~"  # English, digits and ASCII punctuation
    "\uac00-\ud7a3\u1100-\u11ff\u3131-\u318e"  # Hangul
    "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0002fa1f"  # Hanja
    "\u3040-\u30ff"  # kana
    "\u3000-\u303f"  # CJK punctuation
    "\u3380-\u33df"  # units such as ㎞ and ㎡
    "·…‘’“”–—−∼～°℃±×÷²³₩€£¥※→←↑↓△▲▽▼○●"
    "]"
)


def load(
    data_dir: str | Path | None = None, *, filter_characters: bool = True, limit: int | None = None
) -> DatasetDict:
    """Load the tables as a train split without questions.

    `data_dir` is the corpus's JSON file or its folder. `filter_characters` leaves out, as the
    paper does, tables in scripts other than Korean, English, Hanja and Japanese. `limit` reads
    only that many tables from the start of the file.
    """
    records = islice(_read(_find(data_dir), filter_characters), limit)
    return DatasetDict({"train": build_split("korwikitabular train", records)})


def _find(data_dir: str | Path | None) -> Path:
    if data_dir is not None and (file := Path(data_dir).expanduser()).is_file():
        return file
    folder = local_folder("korwikitabular", data_dir)
    files = list(folder.glob("*.json")) if folder else []
    if len(files) > 1:
        raise InputError(f"{folder} holds several JSON files: pass KorWikiTabular's as data_dir")
    if not files:
        raise InputError(
            "KorWikiTabular was not found: download its JSON file from the link at "
            "github.com/LG-NLP/KorWikiTableQuestions and pass it as data_dir"
        )
    return files[0]


def _read(path: Path, filter_characters: bool) -> Iterator[Example | Skipped]:
    with reading(path), path.open("rb") as stream:
        for index, record in enumerate(data_records(stream)):
            header, rows = header_and_rows(record["TBL"])
            title = _title(record["T"], record.get("Caption") or "")
            text = "".join(map("".join, [[title], header, *rows]))
            if not (header and rows):
                yield Skipped("table without body rows")
            elif filter_characters and _FILTERED_CHARACTER.search(text):
                yield Skipped("character outside the paper's filter")
            else:
                yield Example(id=str(index), title=title, header=header, rows=rows)


def _title(page: str, caption: str) -> str:
    """Join the two. A table without a caption has `page_heading_subheading` in its place."""
    page, caption = clean(page), clean(caption.replace("_", " "))
    return caption if caption.startswith(page) else clean(f"{page} {caption}")
