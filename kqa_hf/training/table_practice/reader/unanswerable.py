"""Questions that no cell of their table answers."""

import re
from random import Random

from kqa_hf.tables.linking import link
from kqa_hf.training.table_practice.patterns import fill
from kqa_hf.training.table_practice.reader.examples import Example, answer_place, as_example
from kqa_hf.training.table_practice.reader.invented import invent_list, invent_matrix
from kqa_hf.training.table_practice.reader.wording import FRAMES

_BY_ORDER = re.compile(
    "가장|제일|처음|마지막|최[초근신고저대소다후]|첫|번째로|est |most|least|first|last"
)


def without_answer(example: Example, random: Random) -> Example | None:
    """Take away the row that the question names, or the column that it asks for."""
    rows, header, question = example["rows"], example["header"], example["question"]
    place = answer_place(example)
    if place is None or len(rows) < 4 or example.get("level") == "5":
        return None
    row, column = place
    cells = [cell for line in (header, *rows) for cell in line]
    coverage = link(question, cells, len(header)).coverage.reshape(-1, len(header))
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
        return _across_columns(random)
    english = random.random() < 0.1
    words = invent_list(random, english)
    table, concepts = words.table, words.concepts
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
    frames = FRAMES["english_calculation" if english else "calculation"]
    return as_example(table, fill(frames, random, **names | spoken), random)


def _across_columns(random: Random) -> Example | None:
    table = invent_matrix(random)
    first, second = (table.header[c] for c in sorted(random.sample(range(1, len(table.header)), 2)))
    if any(re.search("계|평균", name) for name in (*table.header, *table.columns[0].texts)):
        return None
    name = random.choice(table.rows)[0]
    question = fill(FRAMES["calculation_across"], random, a=name, h=first, k=second)
    return as_example(table, question, random)
