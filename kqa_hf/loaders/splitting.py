"""Hold out part of a table dataset so that no table, or near copy of one, is on both sides."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from datasets import Dataset

from kqa_hf.errors import InputError
from kqa_hf.loaders.schema import clean

# A table as the digests of its rows.
Content = frozenset[str]


def split_by_table(dataset: Dataset, fraction: float, seed: int = 0) -> tuple[Dataset, Dataset]:
    """Return `(rest, held_out)`, with about `fraction` of the questions held out.

    Two tables are near copies when more than half the rows of the smaller are in the other.
    The side that a table takes depends on the seed and the tables, not on their order.
    """
    if not 0 < fraction < 1:
        raise InputError(f"the fraction to hold out must lie between 0 and 1, not {fraction}")
    questions: dict[Content, list[int]] = defaultdict(list)
    for index, rows in enumerate(dataset["rows"]):
        questions[_content(rows)].append(index)
    families = _near_copy_families(list(questions))
    if len(families) < 2:
        raise InputError("cannot split by table: the dataset has fewer than two different tables")
    families.sort(key=lambda family: min(_digest(str(seed), *sorted(table)) for table in family))
    groups = [[index for table in family for index in questions[table]] for family in families]

    wanted = fraction * len(dataset)
    held_out: set[int] = set()
    for group in groups:
        brings_closer = len(held_out) + len(group) / 2 < wanted
        if brings_closer and len(held_out) + len(group) < len(dataset):
            held_out.update(group)
    if not held_out:
        smallest = min(groups, key=len)
        held_out.update(smallest)
    rest = [index for index in range(len(dataset)) if index not in held_out]
    return dataset.select(rest), dataset.select(sorted(held_out))


def _digest(*parts: str) -> str:
    return hashlib.blake2b("\t".join(parts).encode(), digest_size=8).hexdigest()


def _content(rows: Iterable[Sequence[str]]) -> Content:
    """Describe a table without regard to order, case, spacing and blank cells."""
    squeezed = ([clean(cell).replace(" ", "").casefold() for cell in row] for row in rows)
    return frozenset(_digest(*sorted(filter(None, row))) for row in squeezed if any(row))


def _near_copy_families(tables: Sequence[Content]) -> list[list[Content]]:
    """Group the tables that a chain of near copies connects."""
    holders: dict[str, list[Content]] = defaultdict(list)
    for table in tables:
        for row in table:
            holders[row].append(table)
    family_of = {table: [table] for table in tables}
    for table in tables:
        # Whoever holds most of these rows holds one of the rarer half, which spares common rows.
        rarer_half = sorted(table, key=lambda row: len(holders[row]))[: (len(table) + 1) // 2]
        for other in {other for row in rarer_half for other in holders[row]}:
            if family_of[other] is not family_of[table] and 2 * len(table & other) > len(table):
                smaller, larger = sorted((family_of[table], family_of[other]), key=len)
                larger.extend(smaller)
                family_of.update(dict.fromkeys(smaller, larger))
    return [family for table, family in family_of.items() if family[0] is table]
