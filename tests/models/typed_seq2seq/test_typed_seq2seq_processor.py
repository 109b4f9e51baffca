import pytest

from kqa_hf import InputError, new_parser
from kqa_hf.languages.nlvr import NLVR
from kqa_hf.languages.nlvr.examples import phrasebook
from kqa_hf.models.typed_seq2seq.sampling import LengthGrouped

ROW = {"sentence": "there is a blue square in the 2 boxes", "program": "exist blue all_items"}


@pytest.fixture(scope="module")
def processor():
    return new_parser(NLVR, [ROW], restrict=False)[1]


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("There IS a Blue", "there is a blue"),
        ("ble sqaure squere squaree", "blue square square square"),
        ("thereis ２boxes", "there is 2 boxes"),
        ("red glue 3", "[UNK] [UNK] [UNK]"),
        ("blue \udcff", "blue [UNK]"),
    ],
)
def test_slips_are_mended_but_other_words_are_not(processor, typed, read):
    assert processor.words(processor.encode(typed)) == read


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("", "empty"),
        (" ... ", "empty"),
        ("blue " * 65, "65 tokens; the limit is 64"),
        ("b" * 10_000_000, "characters; the limit is"),
        (None, "must be text"),
    ],
    ids=["empty", "marks", "many words", "huge", "none"],
)
def test_a_bad_sentence_is_refused(processor, sentence, message):
    with pytest.raises(InputError, match=message):
        processor(sentence)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ({"train": [ROW]}, r"one split, such as data\['train'\]"),
        ([], "no examples"),
        ([ROW, {"sentence": "blue"}], "example 2: it has no 'program'"),
        ([ROW, ROW | {"program": "exist 2"}], "example 2: argument 1 of 'exist' must be"),
        ([ROW | {"sentence": ""}], "example 1: the sentence is empty"),
        ([ROW | {"constants": [{"kind": "column", "text": "a"}]}], "kind must be one of"),
    ],
)
def test_no_row_is_dropped_silently(processor, rows, message):
    with pytest.raises(InputError, match=message):
        processor.prepare(rows)


def test_abstract_examples_are_fresh_in_each_epoch_and_repeatable(processor):
    data = processor.prepare(phrasebook().examples("SENTENCE", 20), noise=0.3)
    first = list(data)
    assert sum(a == b for a, b in zip(first, data, strict=True)) == 0
    data.set_epoch(1)
    assert sum(a == b for a, b in zip(first, data, strict=True)) == 0
    data.set_epoch(0)
    assert list(data) == first


def test_grouping_by_length_keeps_every_row_and_cuts_padding(processor):
    data = processor.prepare(phrasebook().examples("SENTENCE", 150))
    grouped = LengthGrouped(data, batch_size=2)

    def padded_size(rows):
        return sum(processor.collate(rows[n : n + 2])["labels"].numel() for n in range(0, 150, 2))

    before = list(data)
    data.set_epoch(0)
    after = [grouped[n] for n in range(len(grouped))]
    assert sorted(map(repr, before)) == sorted(map(repr, after))
    assert padded_size(after) < 0.95 * padded_size(before)
