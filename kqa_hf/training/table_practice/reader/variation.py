"""Showing a person's question again, over a changed table, so that it is not learned by heart."""

from collections.abc import Mapping
from random import Random
from typing import Any

from kqa_hf.training.table_practice.concepts import concepts_of
from kqa_hf.training.table_practice.patterns import fill
from kqa_hf.training.table_practice.reader.examples import Example, answer_place


def vary(example: Mapping[str, Any], random: Random) -> Example:
    """Ask about another row, drop the topic, and rename, drop and move columns, each by chance."""
    varied = dict(example)
    if example["level"] != "5" and random.random() < 0.5:
        varied |= _about_another_row(example, random)
    if random.random() < 0.3:
        varied["question"] = _without_topic(varied["question"], example)
    header, rows, question = list(example["header"]), example["rows"], varied["question"]
    for index, name in enumerate(header):
        concepts = concepts_of(name)
        if len(concepts) == 1 and name not in question and random.random() < 0.12:
            renamed = fill(";".join(concepts[0].headers.split(";")[:4]), random)
            header[index] = name if renamed in header else renamed
    columns = list(range(len(header)))
    blank = [c for c in columns if not any(row[c] for row in rows)]
    if blank and random.random() < 0.5:
        columns.remove(blank[0])
    if random.random() < 0.2:
        columns.insert(random.randrange(len(columns)), columns.pop(random.randrange(len(columns))))
    return varied | {
        "header": [header[c] for c in columns],
        "rows": [[row[c] for c in columns] for row in rows],
        "coordinates": [],
    }


def _without_topic(question: str, example: Mapping[str, Any]) -> str:
    """Drop the opening words that only name the page, which the table itself does not."""
    words, table = question.split(), str([example["header"], example["rows"]])
    while len(words) > 3 and words[0][:2] in example["title"] and words[0][:2] not in table:
        del words[0]
    return " ".join(words)


def _about_another_row(example: Mapping[str, Any], random: Random) -> Example:
    """Put another row's cells in place of those that the question quotes."""
    if (place := answer_place(example)) is None:
        return {}
    rows, question = example["rows"], example["question"]
    row, target, other = rows[place[0]], place[1], random.choice(rows)

    def spoken(cell: str) -> str:
        return cell.split("(")[0].strip()

    quoted = [c for c, cell in enumerate(row) if len(spoken(cell)) > 1 and spoken(cell) in question]
    if not quoted or target in quoted or not all(spoken(other[c]) for c in [target, *quoted]):
        return {}
    if any(sum(all(r[c] == mine[c] for c in quoted) for r in rows) > 1 for mine in (row, other)):
        return {}
    for column in quoted:
        question = question.replace(spoken(row[column]), spoken(other[column]))
    return {"question": question, "answers": [other[target]]}
