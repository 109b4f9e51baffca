"""Questions that no cell of their table answers."""

import re
from random import Random

from kqa_hf.tables import Table
from kqa_hf.tables.linking import link
from kqa_hf.training.table_practice.patterns import fill
from kqa_hf.training.table_practice.reader.invented import invent_list, invent_matrix
from kqa_hf.training.table_practice.reader.variation import Example
from kqa_hf.training.table_practice.reader.wording import FRAMES, Wording

_BY_ORDER = re.compile(
    "가장|제일|처음|마지막|최[초근신고저대소다후]|첫|번째로|est |most|least|first|last"
)


def without_answer(example: Example, random: Random) -> Example | None:
    """Take away the row that the question names, or the column that it asks for."""
    rows, header, question = example["rows"], example["header"], example["question"]
    places = [
        (r, row.index(example["answers"][0]))
        for r, row in enumerate(rows)
        if example["answers"][0] in row
    ]
    if len(places) != 1 or len(rows) < 4 or example.get("level") == "5":
        return None
    row, column = places[0]
    cells = [cell for line in (header, *rows) for cell in line]
    coverage = link(question, cells, len(header)).coverage
    coverage = coverage.reshape(-1, len(header))
    absent: Example = example | {"answers": [], "coordinates": []}
    # Only a pattern's question is sure to have no second column that would do.
    if example["coordinates"] and len(header) > 2 and random.random() < 0.25:
        if coverage[0, column] < 1 and column == 0:
            return None
        lines = [[*line[:column], *line[column + 1 :]] for line in (header, *rows)]
        return absent | {"header": lines[0], "rows": lines[1:]}
    named = coverage[1:] == 1
    is_infobox = len(header) == 2 and example["coordinates"]
    if not is_infobox and (
        _BY_ORDER.search(question) or not (named[row] & (named.sum(0) == 1)).any()
    ):
        return None
    # What else the question says might still pick a row.
    if (named[row] & (named.sum(0) > 1)).any() or named[row].sum() > 1:
        return None
    return absent | {"rows": [*rows[:row], *rows[row + 1 :]]}


def ask_for_calculation(random: Random) -> Example | None:
    """A sum, an average, a count, a difference or a list."""
    if random.random() < 0.2:
        table = invent_matrix(random)
        first, second = sorted(random.sample(range(1, len(table.header)), 2))
        if any(re.search("계|평균", name) for name in (*table.header, *table.columns[0].texts)):
            return None
        names = {
            "a": random.choice(table.rows)[0],
            "h": table.header[first],
            "k": table.header[second],
        }
        return _example(table, fill(FRAMES["calculation_across"], random, **names), random)
    english = random.random() < 0.1
    table, concepts = invent_list(random, english)
    words = Wording(table, random, concepts)
    amounts = [
        c for c in words.usable if concepts[c].wh.startswith(("얼마", "몇 개", "몇 명", "몇 점"))
    ]
    groups = [
        c for c in words.usable if len(table.columns[c].distinct) < len(table) and c not in amounts
    ]
    if not amounts or not groups:
        return None
    amount, group = random.choice(amounts), random.choice(groups)
    texts = table.columns[group].texts
    row = max(range(len(table)), key=lambda r: texts.count(texts[r]) * bool(texts[r]))
    one, other = random.sample(table.rows, 2)
    names = {"a": one[words.key], "b": other[words.key], "v": one[amount]}
    if english:
        spoken = {"h": table.header[amount].lower(), "n": table.header[words.key].lower() + "s"}
    else:
        spoken = {"h": words.word(amount), "n": words.noun(), "g": words.clause(row, group)}
    return _example(
        table,
        fill(FRAMES["english_calculation" if english else "calculation"], random, **names | spoken),
        random,
    )


def _example(table: Table, question: str, random: Random) -> Example:
    known = {"question": question + random.choice(["?", "?", "?", ""]), "title": "", "answers": []}
    return known | {"header": table.header, "rows": table.rows, "coordinates": []}
