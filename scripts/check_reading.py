"""Check the readers and the choice of table against the public corpora.

python scripts/check_reading.py DATA_DIR [--verbose]
"""

import argparse
import csv
import io
import json
import tarfile
import tempfile
import unicodedata
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from kqa_hf.errors import InputError
from kqa_hf.tables import Table, TableCollection, as_tables, html_grids
from kqa_hf.tables.cells import tidy

DEEPEST_HEADER = 4
Rows = list[list[str]]
Outcomes = Iterator[tuple[str, str]]  # What happened, and to which input.


def read_as_file(content: str, suffix: str) -> list[Table]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table" + suffix)
        path.write_text(content, encoding="utf-8")
        return as_tables(path)


def office(data: Path) -> Outcomes:
    """Each question's answer, where it is a cell, must be one in the table chosen for it."""
    for line in (data / "office" / "questions.jsonl").read_text(encoding="utf-8").splitlines():
        asked = json.loads(line)
        if asked["kind"] == "lookup":
            tables = TableCollection(as_tables(data / "office" / "files" / asked["file"]))
            found = any(asked["answer"] in row for row in tables.best(asked["question"]).rows)
            yield "in the chosen table" if found else "MISSING", asked["question"]


def wtq(data: Path) -> Outcomes:
    """Each table's HTML beside the CSV that the corpus made of it, white space aside."""
    with tarfile.open(data / "wtq" / "WikiTableQuestions.tar.gz") as archive:
        files = {
            member.name: content.read().decode()
            for member in archive
            if member.name.endswith((".csv", ".html")) and (content := archive.extractfile(member))
        }
    for name in sorted(name for name in files if name.endswith(".csv")):
        copy = csv.reader(io.StringIO(files[name]), escapechar="\\", doublequote=False)
        yield compare(html_grids(files[name.removesuffix("csv") + "html"])[0], list(copy)), name


def compare(ours: Rows, theirs: Rows) -> str:
    ours, theirs = (
        [["".join(tidy(cell).split()) for cell in row] for row in rows] for rows in (ours, theirs)
    )
    if ours == theirs:
        return "same"
    # The copies join header rows, and leave out lines across the table and empty columns.
    ours, body = ([row for row in rows if len(set(row) - {""}) > 1] for rows in (ours, theirs[1:]))
    header_rows = len(ours) - len(body)
    if not 0 <= header_rows <= DEEPEST_HEADER:
        return "DIFFERENT ROWS"
    columns = list(zip(*ours[header_rows:], strict=True))
    for copied in zip(*body, strict=True):
        while columns and not merges_to(columns, copied):
            del columns[0]
        if not columns:
            return "DIFFERENT CELLS"
        del columns[0]
    return "same in every body cell that the copy keeps"


def merges_to(columns: list[tuple[str, ...]], copied: tuple[str, ...]) -> bool:
    """The copies also merge neighbouring columns, taking each row's first text."""
    merged = columns[0]
    for column in columns:
        merged = tuple(first or second for first, second in zip(merged, column, strict=True))
        if merged == copied:
            return True
    return False


def letters(text: str) -> str:
    """Letters and digits alone, with raised digits as plain ones."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text)))


def korquad2(data: Path) -> Outcomes:
    answers = json.loads((data / "korquad2" / "sample_prediction_2.0.json").read_bytes())
    for key, html in answers.items():
        if "<table" in html:
            try:
                tables = read_as_file(html, ".html")
            except InputError as error:
                yield "REFUSED", f"{key}: {error}"
                continue
            kept = "".join(
                text
                for table in tables
                for text in [table.title, table.unit, *table.notes, *table.header]
                + [cell for row in table.rows for cell in row]
            )
            cells = {cell for grid in html_grids(html) for row in grid for cell in row}
            read = letters(kept)
            lost = [cell for cell in cells if letters(cell) not in read]
            yield "TEXT LOST" if lost else "read, with every cell's text", f"{key}: {lost[:2]}"


def korwikitq(data: Path) -> Outcomes:
    """Every dev table at once, with its title."""
    entries = json.loads((data / "korwikitq" / "KorWikiTQ_ko_dev.json").read_bytes())["data"]
    tables = {str(e["TBL"]): Table(e["TBL"][0], e["TBL"][1:], e["T"]) for e in entries}
    collection = TableCollection(tables.values())
    for entry in entries:
        right = collection.best(entry["QAS"]["question"]) is tables[str(entry["TBL"])]
        yield f"right of {len(tables)} tables" if right else "WRONG", entry["QAS"]["question"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_dir", type=Path)
    parser.add_argument("--verbose", action="store_true", help="list each input that failed")
    args = parser.parse_args()
    for check in (office, wtq, korquad2, korwikitq):
        outcomes = list(check(args.data_dir))
        counts = Counter(outcome for outcome, _ in outcomes).most_common()
        print(f"{check.__name__}, {len(outcomes)}:", "; ".join(f"{n} {name}" for name, n in counts))
        for outcome, what in outcomes:
            if args.verbose and outcome.isupper():
                print(f"    {outcome} {what}")


if __name__ == "__main__":
    main()
