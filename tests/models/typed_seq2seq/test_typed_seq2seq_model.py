import json
import random
import string

import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoModel, AutoProcessor, Trainer, TrainingArguments

import kqa_hf
from kqa_hf import InputError, TypedSeq2SeqConfig, TypedSeq2SeqParser, new_parser
from kqa_hf.languages.nlvr import NLVR
from kqa_hf.languages.nlvr.examples import random_scene
from kqa_hf.programs import Language


def sentences(rows):
    return [row["sentence"] for row in rows]


@settings(max_examples=10)
@given(seed=st.integers(0, 1000), limit=st.integers(3, 24), beams=st.integers(1, 5))
def test_any_weights_give_complete_typed_programs_within_the_limit(
    untrained, rows, seed, limit, beams
):
    torch.manual_seed(seed)
    config, processor = untrained[0].config.to_dict(), untrained[1]
    model = TypedSeq2SeqParser(TypedSeq2SeqConfig(**config | {"max_program_length": limit}))
    found = model.generate(**processor(sentences(rows[:3])), num_beams=beams)
    scene = random_scene(random.Random(seed))
    assert found.sequences.shape[2] <= limit
    assert (found.log_probs.diff() <= 0).all() and ((found.scores >= 0) & (found.scores <= 1)).all()
    for beam in found.sequences:
        programs = {str(processor.decode(actions)) for actions in beam}
        assert len(programs) == beams
        assert all(isinstance(NLVR.execute(program, scene), bool) for program in programs)


def test_search_scores_a_program_as_training_does(untrained, rows):
    model, processor = untrained
    inputs = processor(sentences(rows[:6]))
    found = model.generate(**inputs, num_beams=3)
    for rank in range(3):
        taught = model(**inputs, labels=found.sequences[:, rank]).log_likelihood
        torch.testing.assert_close(taught, found.log_probs[:, rank], atol=1e-3, rtol=1e-4)
    together = model(**inputs, labels=found.sequences).log_likelihood
    torch.testing.assert_close(together, found.log_probs.logsumexp(1), atol=1e-3, rtol=1e-4)


def test_a_sentence_scores_the_same_alone_and_in_a_batch(untrained, rows):
    model, processor = untrained
    data = processor.prepare(rows[:8])
    batched = model(**processor.collate(list(data))).log_likelihood
    alone = torch.cat([model(**processor.collate([row])).log_likelihood for row in data])
    torch.testing.assert_close(batched, alone, atol=1e-4, rtol=1e-4)


def test_a_beam_wider_than_the_language_holds_all_its_probability():
    language = Language("coin", start=str)
    for side in ("heads", "tails"):
        language.constant(side, side)
    model, processor = new_parser(language, [{"sentence": "toss", "program": "heads"}])
    found = model.eval().generate(**processor("toss"), num_beams=5)
    assert found.log_probs.exp().sum() == pytest.approx(1)
    result = kqa_hf.pipeline("semantic-parsing", model, processor)("toss", top_k=5)
    assert len(result["alternatives"]) == 1


def test_a_saved_parser_is_json_and_safetensors_and_loads_the_same(untrained, rows, tmp_path):
    model, processor = untrained
    model.save_pretrained(tmp_path)
    processor.save_pretrained(tmp_path)
    others = {path.name for path in tmp_path.iterdir() if path.suffix != ".json"}
    assert others == {"model.safetensors", "README.md", "kqa_hf_classes.py", ".gitignore"}
    saved = json.loads((tmp_path / "config.json").read_text())["grammar"]
    assert ["blue", "Set[Item] -> Set[Item]"] in saved["actions"]

    loaded, reader = AutoModel.from_pretrained(tmp_path), AutoProcessor.from_pretrained(tmp_path)
    before, after = model(**processor(sentences(rows))), loaded(**reader(sentences(rows)))
    assert torch.equal(before.sequences, after.sequences)
    torch.testing.assert_close(before.scores, after.scores)


def test_a_program_past_the_step_limit_is_an_error(rows):
    model, processor = new_parser(NLVR, rows, max_program_length=4)
    with pytest.raises(InputError, match="max_program_length is 4"):
        model(**processor.collate(list(processor.prepare(rows))))


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"decoder_sise": 8}, "no setting 'decoder_sise'"), ({"decoder_size": 0}, "from 1 up")],
)
def test_a_bad_setting_is_refused(rows, setting, message):
    with pytest.raises(InputError, match=message):
        new_parser(NLVR, rows, **setting)


def column_question(rng):
    names = ["".join(rng.choices(string.ascii_lowercase, k=6)) for _ in range(rng.randint(2, 6))]
    first, second = rng.sample(names, 2)
    sentence = rng.choice([f"{first} less {second}", f"take {second} from {first}"])
    spans = {name: [[sentence.find(name), sentence.find(name) + 6]] for name in (first, second)}
    return {
        "sentence": sentence,
        "program": f'(minus (total (column "{first}")) (total (column "{second}")))',
        "constants": [{"kind": "column", "text": n, "spans": spans.get(n)} for n in names],
    }


def test_the_decoder_learns_to_point_at_columns_it_has_never_seen(columns, tmp_path):
    rng = random.Random(0)
    train, held_out = ([column_question(rng) for _ in range(n)] for n in (1500, 30))
    model, processor = new_parser(columns, train[:3])
    args = TrainingArguments(tmp_path, num_train_epochs=1, learning_rate=1e-2, use_cpu=True)
    data = processor.prepare(train)
    Trainer(model, args, train_dataset=data, data_collator=processor.collate).train()

    parse = kqa_hf.pipeline("semantic-parsing", model, processor, language=columns)
    assert [r["program"] for r in parse(held_out)] == [row["program"] for row in held_out]
    table = {each["text"]: [len(each["spans"] or ())] for each in held_out[0]["constants"]}
    assert parse(held_out[0], scene=table)["denotation"] == 0
    assert "has no value" in parse(held_out[0], scene={})["reason"]
    with pytest.raises(InputError, match="no program of type int fits"):
        parse("a less b")


def test_trainer_evaluates_with_metrics_over_batches_of_unequal_length(untrained, rows, tmp_path):
    model, processor = untrained

    def mean_log_likelihood(output):
        return {"log_likelihood": output.predictions[1].mean()}

    args = TrainingArguments(tmp_path, per_device_eval_batch_size=7, use_cpu=True)
    trainer = Trainer(
        model, args, data_collator=processor.collate, compute_metrics=mean_log_likelihood
    )
    data = processor.prepare(rows)
    expected = model(**processor.collate(list(data))).log_likelihood.mean().item()
    assert trainer.evaluate(data)["eval_log_likelihood"] == pytest.approx(expected, rel=1e-4)
