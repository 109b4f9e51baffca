import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf import InputError, load_metric
from kqa_hf.metrics.denotation_scores import denotation_match


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ("Málaga", "malaga"),
        ("Oslo (NOR)[3] †", "Oslo"),
        ("“Blue Road”", "blue  road."),
        ("2008–09", "2008-09"),
        ("3.0", "3"),
        ("0.3333333", "0.33333334"),
        ("1401", "1,401"),
        ("1,401", "1401"),
        ("12", "12 years"),
        ("3", "3rd"),
        ("120000000", "1억 2천만 원"),
        ("1969-10-04", "October 4, 1969"),
        ("xx-09-03", "September 3"),
        ("2004-xx-xx", "2004"),
    ],
)
def test_items_that_match(predicted, expected):
    assert denotation_match([predicted], [expected])


@pytest.mark.parametrize(
    ("predicted", "expected"),
    [
        ("5 kg", "5 km"),
        ("-3", "3"),
        ("3.5", "35"),
        ("0.333", "0.3333"),
        ("Oslo Airport", "Oslo"),
        ("[a]", "[b]"),
        ("(a)", "(b)"),
        ("강", "가"),
        ("1969-10-05", "October 4, 1969"),
        ("1969-10-01", "October 1969"),
        ("1969", "October 4, 1969"),
    ],
)
def test_items_that_differ(predicted, expected):
    assert not denotation_match([predicted], [expected])


def test_lists_are_sets():
    assert denotation_match(["b", "A", "a", "2", "2.0"], ["a", "2", "b"])
    assert not denotation_match(["a"], ["a", "b"])
    assert not denotation_match(["a", "b"], ["a"])
    assert not denotation_match([None], ["None"])


@given(st.lists(st.text('019.,-ex가 []()"*', max_size=10), max_size=4))
def test_an_answer_matches_itself_in_any_order_and_not_with_an_extra_item(items):
    assert denotation_match(items[::-1], items)
    assert not denotation_match([*items, "another"], items)


def test_the_metric_gives_a_percentage_and_counts_none_as_wrong():
    scores = load_metric("denotation").compute(
        predictions=[None, [], ["b", "a"], ["2"]], references=[["a"], ["a"], ["a", "b"], ["3"]]
    )
    assert scores == {"accuracy": 25}


def test_a_string_is_not_read_as_a_list_of_letters():
    with pytest.raises(InputError, match=r"predictions\[1\] is 'ab'.*expected a list"):
        load_metric("denotation").compute(predictions=[["a"], "ab"], references=[["a"], ["a", "b"]])
