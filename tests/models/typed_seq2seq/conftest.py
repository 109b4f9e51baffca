import random
from typing import NewType

import pytest

from kqa_hf import new_parser
from kqa_hf.languages.nlvr import NLVR
from kqa_hf.languages.nlvr.examples import phrasebook
from kqa_hf.programs import Context, Language

Column = NewType("Column", str)


@pytest.fixture(scope="module")
def rows():
    rng = random.Random(0)
    samples = [phrasebook().sample("SENTENCE", rng) for _ in range(40)]
    return [{"sentence": sentence, "program": program} for sentence, program in samples]


@pytest.fixture(scope="module", params=[True, False], ids=["restricted", "unrestricted"])
def untrained(request, rows):
    model, processor = new_parser(
        NLVR, rows, restrict=request.param, encoder_layers=2, decoder_layers=2, dropout=0.0
    )
    return model.eval(), processor


@pytest.fixture(scope="module")
def columns():
    language = Language("columns", start=int)

    @language.input
    def column(text: str) -> Column:
        return Column(text)

    @language.function
    def total(table: Context[dict], name: Column) -> int:
        return sum(table[name])

    @language.function
    def minus(a: int, b: int) -> int:
        return a - b

    return language
