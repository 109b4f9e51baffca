"""Measure the peak memory of `korquad2_tables` on a generated archive in the official shape."""

import argparse
import json
import random
import resource
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

import kqa_hf

ARTICLES_PER_FILE = 1000
PROSE = "<p>" + "가온항은 <a>솔섬</a>으로 가는 배가 드나드는 항구다. " * 1000 + "</p>"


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


def write_archive(path: Path, files: int) -> int:
    """Write it an article at a time, so that the peak is the loader's. Return its unpacked size."""
    rng = random.Random(0)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(files):
            with archive.open(f"korquad2.1_train_{number:02}.json", "w") as member:
                for index in range(ARTICLES_PER_FILE):
                    member.write(b"," if index else b'{"data": [')
                    member.write(json.dumps(article(rng)).encode())
                member.write(b"]}")
        return sum(info.file_size for info in archive.infolist())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=5, help="JSON files of 1,000 articles each")
    files = parser.parse_args().files
    with tempfile.TemporaryDirectory() as folder:
        size = write_archive(Path(folder) / "KorQuAD_2.1_train_00.zip", files)
        started = time.process_time()
        kept = len(kqa_hf.load_dataset("korquad2_tables", folder)["train"])
        seconds = time.process_time() - started
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    print(f"{size / 1e6:.0f} MB of JSON, {kept} kept, {seconds:.0f} s, peak {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
