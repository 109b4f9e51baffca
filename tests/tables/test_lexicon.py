import pytest

from kqa_hf.tables.lexicon import Closeness, families, find_terms, key_of, relatives, synonyms
from kqa_hf.tables.lexicon.inflection import conjugate, forms_of


def closeness(question, header):
    return max((relatives(header).get(term.key, 0) for term in find_terms(question)), default=0)


@pytest.mark.parametrize(
    ("question", "header", "expected"),
    [
        ("운임은?", "배송비", Closeness.SYNONYM),
        ("운임은?", "총배송비(원)", Closeness.SYNONYM),
        ("칼로리알려줘", "열량 (kcal)", Closeness.SYNONYM),
        ("가격이요", "Unit Price", Closeness.SYNONYM),
        ("list the prices", "단가", Closeness.SYNONYM),
        ("여자는?", "인구 여", Closeness.SYNONYM),
        ("쉬는날", "휴관일", Closeness.BROADER),
        ("요금은?", "세탁비", Closeness.BROADER),
        ("얼마썼어", "집행액", Closeness.BROADER),
        ("who is teaching it", "Instructor", Closeness.BROADER),
        ("몇 가지", "배송지", 0),
        ("제일 비싼 거", "단가", Closeness.BROADER),
        ("제일 비싼 거", "금액", Closeness.CUE),
        ("누구야", "담당자", Closeness.LOOSE),
        ("수강료는?", "배송비", Closeness.LOOSE),
        ("키보드", "신장", 0),
        ("the manager", "Age", 0),
        ("전화번호는?", "단가", 0),
    ],
)
def test_how_close_a_question_comes_to_a_header(question, header, expected):
    assert closeness(question, header) == expected


def test_a_term_is_found_where_the_text_has_it():
    question = "İ 김밥의 판매  단가는?"
    names = {question[term.start : term.end] for term in find_terms(question) if term.is_name}
    assert names == {"판매  단가", "단가"}


def test_cells_have_synonyms_both_ways():
    assert "충청북도" in synonyms("충북")
    assert "충북" in synonyms("충청북도")
    assert not synonyms("없는말")


def test_every_name_is_found_and_meets_its_synonyms():
    for family in families().values():
        for names in family.names:
            for name in names:
                assert closeness(names[0], name) == Closeness.SYNONYM, name
                assert key_of(name) in {term.key for term in find_terms(name)}


@pytest.mark.parametrize(
    "forms",
    [
        "팔리다 팔린 팔려 팔렸",
        "팔다 판 팔아 팔았",
        "받다 받은 받아 받았",
        "쓰다 쓴 써 썼",
        "오다 온 와 왔",
        "쉬다 쉰 쉬어 쉬었",
        "빠르다 빠른 빨라 빨랐",
        "무겁다 무거운 무거워 무거웠",
        "좁다 좁은 좁아 좁았",
        "일하다 일한 일해 일했",
    ],
)
def test_conjugation(forms):
    verb, *expected = forms.split()
    assert list(conjugate(verb)[:3]) == expected


def test_english_verbs_take_their_endings():
    assert {"carried", "carrying"} <= set(forms_of("to carry"))
    assert {"shipped", "ships"} <= set(forms_of("to ship"))
    assert "signed up" in forms_of("to sign up")
