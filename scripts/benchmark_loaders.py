"""Part of benchmark.py: loading the corpora, and a generated archive in KorQuAD 2's shape."""

import json
import random
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from timing import Line, Timings, apart, seconds

import kqa_hf

PROSE = "<p>" + "가온항은 <a>솔섬</a>으로 가는 배가 드나드는 항구다. " * 1000 + "</p>"


def lines() -> Iterator[Line]:
    yield Line("**Loaders.** All of WikiTableQuestions", apart(time_loading, "wtq", None)[""])
    for articles in (100, 1000):
        with tempfile.TemporaryDirectory() as folder:
            size = write_archive(Path(folder, "KorQuAD_2.1_train_00.zip"), articles)
            figure = apart(time_loading, "korquad2_tables", folder)[""]
        yield Line(f"A KorQuAD 2 archive of {size / 1e6:.0f} MB of JSON", figure)


def time_loading(name: str, folder: str | None) -> Timings:
    load = kqa_hf.load_dataset
    yield "", seconds(load, name, folder)


def article(rng: random.Random) -> dict[str, Any]:
    """Make a page with a table of 30 by 6, four questions on its cells and one on its prose."""
    rows = [[f"가온 {rng.randrange(10**9):09}호" for _ in range(6)] for _ in range(30)]
    table = "".join(f"<tr><td>{'</td><td>'.join(row)}</td></tr>" for row in rows)
    context = f"{PROSE}<table>{table}</table>"
    answers = [*(rng.choice(row) for row in rng.sample(rows, 4)), "항구"]
    pairs = [
        {
            "id": text,
            "question": "어느 배인가?",
            "answer": {"text": text, "answer_start": context.index(text)},
        }
        for text in answers
    ]
    return {"title": "가온항", "url": "", "context": context, "raw_html": context * 3, "qas": pairs}


def write_archive(path: Path, articles: int) -> int:
    """Write it an article at a time, and return its unpacked size."""
    rng = random.Random(0)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open("korquad2.1_train_00.json", "w") as member:
            for index in range(articles):
                member.write(b"," if index else b'{"data": [')
                member.write(json.dumps(article(rng)).encode())
            member.write(b"]}")
        return archive.infolist()[0].file_size
