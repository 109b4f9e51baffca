import subprocess
import sys
import unicodedata

import evaluate
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf import InputError, load_metric
from kqa_hf.metrics.text_scores import character_f1, exact_match, normalize_answer


@pytest.mark.parametrize(
    ("text", "normalized"),
    [
        ("<td><a href='x'>서울</a> 특별시</td>", "서울특별시"),
        ("《토지》 ‘1부’ (〈상〉)", "토지1부상"),
        ("<토지>", "토지"),
        ("1,234.5 KM", "12345km"),
        ("R&amp;B&nbsp;가수", "rb가수"),
        ("3 < 4 > 2", "342"),
        ("가·나 “다”", "가·나“다”"),
        (unicodedata.normalize("NFD", "인천"), "인천"),
    ],
)
def test_normalisation(text, normalized):
    assert normalize_answer(text) == normalized


def test_f1_counts_characters_as_a_multiset():
    assert character_f1("서울 특별시", "서울") == pytest.approx(4 / 7)
    assert character_f1("하하하", "하") == pytest.approx(0.5)
    assert character_f1("울서", "서울") == 1
    assert character_f1("부산", "서울") == 0


def test_an_answer_of_punctuation_alone_matches_but_has_no_f1():
    assert exact_match("-", "-")
    assert character_f1("-", "-") == 0
    assert not exact_match(None, "-")


@given(st.text("가나다a1 .(", max_size=8), st.text("가나다a1 .(", max_size=8))
def test_f1_is_symmetric_and_full_only_for_the_same_characters(one, other):
    score = character_f1(one, other)
    assert 0 <= score == character_f1(other, one) <= 1
    letters = sorted(normalize_answer(one))
    assert (score == 1) == (bool(letters) and letters == sorted(normalize_answer(other)))


def test_the_metric_gives_percentages_and_counts_none_as_wrong():
    metric = load_metric("korquad")
    assert isinstance(metric, evaluate.Metric)
    scores = metric.compute(
        predictions=[None, "서울시", "(인천)", "대구"], references=["-", "서울", "인천", "부산"]
    )
    assert scores == pytest.approx({"exact_match": 25, "f1": 45})


def test_two_metrics_gather_their_own_answers():
    one, other = load_metric("korquad"), load_metric("korquad")
    one.add(prediction=None, reference="서울")
    other.add(prediction="서울", reference="서울")
    one.add_batch(predictions=["인천"], references=["인천"])
    assert (one.compute()["exact_match"], other.compute()["exact_match"]) == (50, 100)


@pytest.mark.parametrize(
    ("predictions", "references", "cause"),
    [
        ([], [], "no predictions"),
        (["가", "나"], ["가"], "Mismatch in the number"),
        (["가", "나"], ["가", None], "reference 1 is None"),
        (["가", "나"], ["가", ["나"]], r"references\[1\] is \['나'\]"),
    ],
)
def test_bad_input_is_named(predictions, references, cause):
    with pytest.raises(ValueError, match=cause):
        load_metric("korquad").compute(predictions=predictions, references=references)


def test_an_unknown_metric_lists_the_known():
    with pytest.raises(InputError, match="unknown metric 'bleu'.*korquad"):
        load_metric("bleu")


def test_the_scoring_functions_import_no_heavy_library():
    code = (
        "import sys, kqa_hf.metrics.text_scores, kqa_hf.metrics.denotation_scores;"
        "print({'evaluate', 'torch', 'datasets'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
