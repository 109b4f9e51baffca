import re
from collections import Counter
from random import Random

import pytest

from kqa_hf.languages.table import TABLE, run
from kqa_hf.programs import ExecutionError
from kqa_hf.tables.values import Date
from kqa_hf.tables.values.dates import read_any_date
from kqa_hf.tables.values.numbers import parse_number
from kqa_hf.training.table_practice.parser import table_examples
from kqa_hf.training.table_practice.parser.drafts import phrasebook
from kqa_hf.training.table_practice.parser.meanings import all_meanings, meaning_of
from kqa_hf.training.table_practice.parser.plans import SCHEMAS, plan_column
from kqa_hf.training.table_practice.parser.roles import (
    CellRole,
    IdiomRole,
    ItemRole,
    MeasureRole,
    TableRole,
    TimeRole,
    YearRole,
)
from kqa_hf.training.table_practice.spelling import round_limit, spell_amount, spell_period

NAMES = ["가온", "나래", "다솜", "라희", "마루", "바다", "사랑", "아라"]
REAL = {
    "title": "배우 작품",
    "header": ["연도", "제목", "방송사", "회차 수"],
    "rows": [
        [str(2010 + n), f"{name}의 봄", "AB"[n % 2] + "BC", str(7 * n + 3)]
        for n, name in enumerate(NAMES)
    ],
}


@pytest.fixture(scope="module")
def examples():
    return list(table_examples([REAL], [], 5000, seed=1))


def test_examples_are_seeded(examples):
    again = table_examples([REAL], [], 300, seed=1)
    assert [e[1:] for e in again] == [e[1:] for e in examples[:300]]


def test_no_mark_of_a_pattern_is_left_in_a_question(examples):
    assert [e.question for e in examples if re.search(r"[][{}<>§|;]", e.question)] == []


def test_every_function_of_the_language_is_taught(examples):
    words = Counter(word for e in examples for word in re.sub(r"\(.*?\"\)", "", e.program).split())
    expected = "count sum average max nth_most top difference subtract ratio percent change greater"
    expected += " group_most commonest header_most where_not at_least below next unsupported"
    assert [word for word in expected.split() if words[word] < 5] == []


def test_answerable_programs_run(examples):
    """A few fail for a reason in the cells, such as a fifth place among four."""
    failed = 0
    for example in examples:
        program = TABLE.parse(example.program)
        is_refused = example.program == "unsupported" or example.kind == "SUM_OF_TEXT"
        if example.is_answerable and not is_refused:
            try:
                run(program, example.table)
            except ExecutionError:
                failed += 1
    assert failed < 0.02 * len(examples)


def test_a_lookup_in_vain_finds_nothing(examples):
    in_vain = [
        e for e in examples if not e.is_answerable and e.kind in ("LOOKUP", "CROSSING", "ITEM")
    ]
    assert len(in_vain) > 100
    for example in in_vain:
        with pytest.raises(ExecutionError):
            run(example.program, example.table)


@pytest.mark.parametrize("english", [False, True])
def test_every_slot_is_a_kind_or_a_method(english):
    text = phrasebook(english).text
    kinds = set(re.findall(r"(?m)^(\w+):$", text))
    roles = (CellRole, IdiomRole, ItemRole, MeasureRole, TableRole, TimeRole, YearRole)
    ways = set(re.findall(r"\{\w*\.(\w+)\}", text))
    assert {way for way in ways - kinds if not any(hasattr(r, way) for r in roles)} == set()


def test_every_column_of_a_schema_has_a_name_and_cells():
    schemas = SCHEMAS["registers"] + SCHEMAS["series"] + SCHEMAS["ledgers"]
    for spec in {spec for schema in schemas for spec in schema.rpartition("|")[2].split()}:
        assert plan_column(spec, Random(0), english=False).pattern, spec


def test_a_set_of_names_inherits_from_its_family():
    assert meaning_of("생산량").unit == "개"
    assert meaning_of("생산량").deeds != meaning_of("판매량").deeds
    assert all(meaning.headers or meaning.english for meaning in all_meanings())


def test_amounts_read_back_as_the_number_meant():
    random = Random(0)
    for _ in range(500):
        value = random.randint(1, 10 ** random.randint(1, 9))
        floor, ceiling = round_limit(value, True, random), round_limit(value, False, random)
        assert floor <= value < ceiling
        said = spell_amount(ceiling, "원", random, english=False)
        assert parse_number(said if said[0].isdigit() else f"1{said}") == ceiling, said


@pytest.mark.parametrize("english", [False, True])
def test_days_read_back_as_the_day_meant(english):
    random = Random(0)
    for _ in range(50):
        day = Date(2024, random.randint(1, 12), random.randint(1, 28))
        assert read_any_date(spell_period(day, "day", True, random, english)) == day
