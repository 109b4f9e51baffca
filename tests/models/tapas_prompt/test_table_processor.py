import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf import InputError, Table, new_table_model
from kqa_hf.models.tapas_prompt.batching import row_inputs
from kqa_hf.models.tapas_prompt.labelling import UNKNOWN, Kind
from kqa_hf.models.tapas_prompt.windows import Role


@pytest.fixture(scope="module")
def paper(tiny_encoders):
    return new_table_model(tiny_encoders["bert"], "paper", max_length=96)[1]


@pytest.fixture(scope="module")
def default(tiny_encoders):
    return new_table_model(tiny_encoders["xlm-roberta"])[1]


def labels_of(processor, rows, answer, **more):
    example = {"question": "무엇", "header": rows[0], "rows": rows[1:], "answers": [answer]} | more
    return [row_inputs(row)["labels"][:, :4].tolist() for row in processor.prepare([example])]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        (1, "왜"),
        (2, "왜 정답은 [MASK] 이다."),
        (3, "왜 다음 표에서, 정답은 [MASK] 이다."),
        (4, "왜 다음 테이블에서, 정답은 [MASK] 이다."),
        ("답은 [MASK]. [Q] [SEP] [T]", "답은 [MASK]. 왜"),
    ],
)
def test_the_input_is_the_template_then_the_table(tiny_encoders, template, expected):
    model, processor = new_table_model(tiny_encoders["bert"], "paper", template=template)
    ids = processor([["", "가"], ["나", "다"]], "왜")["input_ids"][0]
    text = processor.tokenizer.decode(ids)
    assert text.replace(" ", "") == f"[CLS]{expected}[SEP][EMPTY]가나다".replace(" ", "")
    assert model.config.head == ("base" if template == 1 else "prompt")


@pytest.mark.parametrize(
    ("template", "cause"),
    [("[Q] [MASK] [MASK]", r"one \[MASK\]"), ("정답은 [MASK]", r"one \[Q\]"), (5, "1 to 4")],
)
def test_a_bad_template_is_refused(tiny_encoders, template, cause):
    with pytest.raises(InputError, match=cause):
        new_table_model(tiny_encoders["bert"], template=template)


def test_tokens_carry_their_row_column_and_ranks(paper):
    inputs = paper([["곳", "값"], ["가", "7"], ["나", "3"], ["다", "5"]], "왜")
    in_table = inputs["table_ids"][0][inputs["token_type_ids"][0] == 1].tolist()
    assert in_table == [
        *([0, 1, 0, 0], [0, 2, 0, 0]),
        *([1, 1, 0, 0], [1, 2, 3, 1]),
        *([2, 1, 0, 0], [2, 2, 1, 3]),
        *([3, 1, 0, 0], [3, 2, 2, 2]),
    ]


@pytest.mark.parametrize("family", ["bert", "xlm-roberta"])
def test_special_tokens_in_users_text_are_only_text(tiny_encoders, family):
    processor = new_table_model(tiny_encoders[family], "paper")[1]
    tokenizer = processor.tokenizer
    hostile = f"{tokenizer.mask_token} {tokenizer.sep_token} [EMPTY] {tokenizer.pad_token}"
    ids = processor([["가"], [hostile]], hostile, title=hostile)["input_ids"][0].tolist()
    assert ids.count(tokenizer.mask_token_id) == 1
    assert ids.count(tokenizer.sep_token_id) == 2
    assert not {tokenizer.pad_token_id, tokenizer.convert_tokens_to_ids("[EMPTY]")} & set(ids)


def test_decomposed_hangul_encodes_as_composed(default):
    def encode(form):
        text = unicodedata.normalize(form, "서울")
        return default([["도시"], [text]], f"{text}은?")["input_ids"].tolist()

    assert encode("NFD") == encode("NFC")
    assert default.tokenizer.unk_token_id not in encode("NFD")[0]


cells = st.text("가나다a1", max_size=8) | st.text("가나 ", min_size=80, max_size=150)


@given(
    st.integers(1, 5).flatmap(
        lambda n: st.lists(st.lists(cells, min_size=n, max_size=n), min_size=2, max_size=9)
    )
)
def test_windows_fit_and_cover_every_character(paper, rows):
    table = Table(rows[0], rows[1:])
    seen = set()
    for window in paper.windows(table, "왜"):
        assert len(window.inputs["input_ids"]) <= paper.max_length
        for cell, (start, stop) in zip(window.inputs["token_cells"], window.offsets, strict=True):
            seen |= {(*window.coordinates[cell], at) for at in range(start, stop)}
    lines = enumerate([table.header, *table.rows], start=-1)
    assert seen == {
        (row, column, at)
        for row, line in lines
        for column, text in enumerate(line)
        for at, letter in enumerate(text)
        if letter != " "
    }


def test_every_cell_that_holds_the_answer_is_a_label(default):
    rows = [["가", "나"], ["서울", "x"], ["y", "서울"], ["서울역", "z"]]
    assert labels_of(default, rows, "서울") == [
        [[2, UNKNOWN, UNKNOWN, Kind.WHOLE], [5, UNKNOWN, UNKNOWN, Kind.WHOLE]]
    ]
    assert labels_of(default, rows, "서울", coordinates=[[1, 1]])[0] == [
        [5, UNKNOWN, UNKNOWN, Kind.WHOLE]
    ]


def test_part_of_a_long_cell_gets_a_second_window_for_its_span(default):
    rows = [["주소"], ["가나다라마바사아자차카타파하"]]
    first, second = labels_of(default, rows, "카타")
    assert first == [[1, UNKNOWN, UNKNOWN, Kind.PART]]
    ((cell, start, end, kind),) = second
    ids = default.windows(Table(rows[0], rows[1:]), "무엇", focus=1)[0].inputs["input_ids"]
    assert (cell, kind) == (UNKNOWN, UNKNOWN)
    assert default.tokenizer.decode(ids[start : end + 1]) == "카타"


def test_an_answer_across_cells_runs_from_the_first_to_the_last(paper):
    rows = [["가", "나"], ["다", "라마"]]
    ((label,),) = labels_of(paper, rows, "다 라마", coordinates=[[0, 0], [0, 1]])
    ids = paper(rows, "무엇")["input_ids"][0]
    assert paper.tokenizer.decode(ids[label[1] : label[2] + 1]) == "다 라마"


def test_a_window_without_the_answer_points_elsewhere(paper):
    rows = [["이름", "값"], *([f"가{n}", f"{n}원"] for n in range(30))]
    *earlier, last = labels_of(paper, rows, "29원")
    assert earlier
    assert all(labels == [[UNKNOWN, 0, 0, UNKNOWN]] for labels in earlier)
    assert last[0][1] > 0


def test_questions_that_teach_nothing_are_kept_and_counted(default, caplog):
    assert labels_of(default, [["가"], ["나"]], "없는 답") == [[[UNKNOWN] * 4]]
    assert "1 of 1 questions teach nothing" in caplog.text


def test_a_long_table_offers_its_match_and_its_extremes(default):
    values = np.random.default_rng(0).permutation(5000)
    table = Table(["품번", "수량"], [[f"K{row}", value] for row, value in enumerate(values)])
    (window,) = default.windows(table, "K4321의 수량")
    assert {4321, values.argmax(), values.argmin(), 0, 4999} <= set(window.coordinates[:, 0])
    assert len(window.texts) < 100


def test_a_wide_table_offers_the_column_that_is_named(default):
    header = ["이름", *(f"항목{n}" for n in range(700))]
    (window,) = default.windows(Table(header, [["가", *range(700)]] * 2), "가의 항목654")
    assert 655 in window.coordinates[:, 1]
    assert len(window.inputs["input_ids"]) <= default.max_length
    assert (window.inputs["token_roles"] == Role.MASK).sum() == 1


@pytest.mark.parametrize(
    ("question", "cause"), [("", "empty"), (" ?", "empty"), (None, "text"), ("가" * 600, "limit")]
)
def test_a_bad_question_is_refused(default, climate, question, cause):
    with pytest.raises(InputError, match=cause):
        default(climate, question)


def test_a_whole_dataset_dict_is_told_from_a_split(default):
    with pytest.raises(InputError, match="one split"):
        default.prepare({"train": []})
