from itertools import product

import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf import InputError
from kqa_hf.loaders.splitting import split_by_table


def dataset(tables):
    return Dataset.from_dict({"id": list(range(len(tables))), "rows": tables})


def table(*names):
    return [[f"역 {name}", "1"] for name in names]


DISTINCT = [table(f"{index}a", f"{index}b") for index in range(100)]


def test_the_fraction_is_met_and_the_seed_chooses():
    rest, held_out = split_by_table(dataset(DISTINCT), 0.2, 0)
    assert (len(rest), len(held_out)) == (80, 20)
    assert set(split_by_table(dataset(DISTINCT), 0.2, 1)[1]["id"]) != set(held_out["id"])


def test_the_order_of_questions_does_not_matter():
    forward = split_by_table(dataset(DISTINCT), 0.2, 0)[1]
    backward = split_by_table(dataset(DISTINCT[::-1]), 0.2, 0)[1]
    assert sorted(forward["rows"]) == sorted(backward["rows"])


def test_a_copy_with_other_order_and_spacing_stays_with_its_table():
    copies = [[[count, name.replace(" ", "")] for name, count in rows[::-1]] for rows in DISTINCT]
    held_out = list(split_by_table(dataset(DISTINCT + copies), 0.3, 0)[1]["id"])
    assert held_out[30:] == [index + 100 for index in held_out[:30]]


def test_one_shared_row_does_not_join_tables():
    tables = [[*rows, ["합계", "2"]] for rows in DISTINCT]
    assert len(split_by_table(dataset(tables), 0.5, 0)[1]) == 50


@given(
    st.lists(st.frozensets(st.integers(0, 25), min_size=1, max_size=6), min_size=1, max_size=15),
    st.floats(0.01, 0.99),
    st.integers(0, 9),
)
def test_no_question_is_lost_and_no_near_copy_crosses(contents, fraction, seed):
    contents = [*contents, frozenset({"apart"})]
    rest, held_out = split_by_table(dataset([table(*rows) for rows in contents]), fraction, seed)
    assert len(rest) and len(held_out)
    assert sorted([*rest["id"], *held_out["id"]]) == list(range(len(contents)))
    for one, other in product(rest["id"], held_out["id"]):
        first, second = contents[one], contents[other]
        assert 2 * len(first & second) <= min(len(first), len(second))


def test_an_impossible_split_is_refused():
    with pytest.raises(InputError, match="between 0 and 1, not 20"):
        split_by_table(dataset(DISTINCT), 20, 0)
    with pytest.raises(InputError, match="fewer than two different tables"):
        split_by_table(dataset([table(1, 2, 3), table(1, 2, 4)]), 0.5, 0)
