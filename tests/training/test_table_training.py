import json
import random

import pytest
from datasets import Dataset
from transformers import Trainer, TrainerCallback, TrainingArguments, set_seed

import kqa_hf
from kqa_hf import InputError, new_table_model, table_metrics
from kqa_hf.cli.main import main
from kqa_hf.tables import Table
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.table_practice.patterns import finish
from kqa_hf.training.table_practice.reader import practice_questions

NAMES = ["가온", "나래", "다솜", "라희"]


def examples(count, seed):
    """Questions for the part of a long cell that is in brackets."""
    rng = random.Random(seed)
    for _ in range(count):
        code, name = str(rng.randrange(100, 999)), rng.choice(NAMES)
        remark = f"{'가나다라마바사아'[: rng.randrange(5, 8)]} ({code}) 끝"
        rows = [[name, remark]]
        yield {
            "question": f"{name} 번호",
            "header": ["이름", "비고"],
            "rows": rows,
            "answers": [code],
        }


def arguments(folder, **changes):
    settings = {"learning_rate": 4e-3, "num_train_epochs": 5, "save_strategy": "no"} | changes
    return TrainingArguments(folder, use_cpu=True, disable_tqdm=True, report_to="none", **settings)


@pytest.mark.parametrize("configuration", ["default", "paper"])
def test_the_stock_trainer_learns_part_of_a_cell_from_its_text(
    tiny_encoders, tmp_path, configuration
):
    set_seed(0)
    model, processor = new_table_model(tiny_encoders["bert"], configuration)
    held_out = list(examples(20, seed=1))
    validation = processor.prepare(Dataset.from_list(held_out))
    trainer = Trainer(
        model,
        # This sampler reorders the evaluation too.
        arguments(tmp_path, train_sampling_strategy="group_by_length"),
        train_dataset=processor.prepare(Dataset.from_list(list(examples(96, seed=0)))),
        eval_dataset=validation,
        data_collator=processor.collate,
        processing_class=processor,
        compute_metrics=table_metrics(validation),
    )
    assert trainer.evaluate()["eval_exact_match"] < 50
    trainer.train()
    assert trainer.evaluate()["eval_exact_match"] >= 95

    trainer.save_model(tmp_path / "saved")
    ask = kqa_hf.pipeline("table-question-answering", tmp_path / "saved")
    example = held_out[0]
    answer = ask([example["header"], *example["rows"]], example["question"])
    assert (answer["answer"], answer["coordinates"]) == (example["answers"][0], [(0, 1)])


def test_the_paper_model_finds_an_answer_in_a_late_window(tiny_encoders, tmp_path):
    def example(row):
        rows = [[f"줄{n}", "★정답" if n == row else "오답"] for n in range(24)]
        return {"question": "답", "header": ["줄", "값"], "rows": rows, "answers": ["★정답"]}

    set_seed(0)
    model, processor = new_table_model(tiny_encoders["bert"], "paper", template=2, max_length=48)
    data = processor.prepare([example(row) for row in range(23)])
    assert len(data) >= 3 * 23
    Trainer(model, arguments(tmp_path), processor.collate, data).train()
    last = example(23)
    answer = kqa_hf.pipeline("table-question-answering", model, processor)(
        Table(last["header"], last["rows"]), "답"
    )
    assert (answer["answer"], answer["coordinates"]) == ("★정답", [(23, 1)])


@pytest.mark.parametrize("family", ["bert", "xlm-roberta"])
def test_pretraining_lowers_the_loss_and_carries_over(tiny_encoders, tmp_path, family):
    set_seed(0)
    model, processor = new_table_model(tiny_encoders[family], "paper", pretraining=True)
    data = processor.prepare_pretraining(examples(48, seed=0))
    settings = arguments(tmp_path, num_train_epochs=3)
    trainer = Trainer(model, settings, processor.collate_pretraining, data, data, processor)
    before = trainer.evaluate()["eval_loss"]
    trainer.train()
    assert trainer.evaluate()["eval_loss"] < before - 1

    trainer.save_model(tmp_path / "pretrained")
    reader, _ = new_table_model(tmp_path / "pretrained", "paper")
    assert reader.table_embeddings.weight.abs().sum() > 0
    assert reader.table_embeddings.weight.equal(model.table_embeddings.weight)
    assert reader.get_input_embeddings().weight.equal(model.get_input_embeddings().weight)


def test_a_stopped_run_resumes_to_the_same_weights(tiny_encoders, tmp_path):
    class Stop(TrainerCallback):
        def on_step_begin(self, args, state, control, **kwargs):
            if state.global_step == 6:
                raise KeyboardInterrupt

    class Count(TrainerCallback):
        steps = 0

        def on_step_begin(self, args, state, control, **kwargs):
            self.steps += 1

    def train(name, callback):
        set_seed(0)
        model, processor = new_table_model(tiny_encoders["bert"], "paper")
        run = Run("mine", str(tmp_path / name), epochs=2)
        data = processor.prepare(examples(40, seed=0))
        settings = run.arguments(save_steps=3, bf16=False)
        fit(
            Trainer(
                model, settings, processor.collate, data, None, processor, callbacks=[callback]
            ),
            run,
        )
        return (tmp_path / name / "model.safetensors").read_bytes()

    with pytest.raises(KeyboardInterrupt):
        train("stopped", Stop())
    with pytest.raises(InputError, match="other settings"):
        Run("another", str(tmp_path / "stopped")).claim_output()
    resumed, whole = Count(), Count()
    assert train("stopped", resumed) == train("whole", whole)
    assert (resumed.steps, whole.steps) == (4, 10)


def test_kqa_train_then_evaluate_on_a_users_file(tiny_encoders, tmp_path, capsys):
    data, output = tmp_path / "questions.jsonl", tmp_path / "model"
    data.write_text("\n".join(map(json.dumps, examples(96, seed=0))), "utf-8")
    train = ["train", str(data), "--output", str(output), "--encoder", str(tiny_encoders["bert"])]
    train += ["--configuration", "paper", "--epochs", "8", "--learning-rate", "2e-3"]
    assert main(train) == 0
    assert json.loads(capsys.readouterr().out) == {"model": str(output), "examples": 96}
    assert main(["evaluate", str(data), "--model", str(output)]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["questions"] == 96
    assert figures["exact_match"] >= 90

    weights = (output / "model.safetensors").read_bytes()
    assert main(train) == 2
    assert "not an empty folder" in capsys.readouterr().err
    assert (output / "model.safetensors").read_bytes() == weights


def test_particles_fit_the_word_before():
    rng = random.Random(0)
    written = {word for _ in range(50) for word in finish("서울<은> 차<을>", rng).split()}
    assert written == {"서울은", "차를", "서울", "차"}


def test_practice_questions_are_seeded_whole_and_answered_by_their_tables():
    rows = [[str(2010 + n), f"{name}의 봄", name] for n, name in enumerate(NAMES)]
    real = {
        "question": "가온의 봄에서 맡은 역은?",
        "title": "배우 작품",
        "level": "1",
        "rows": rows,
    }
    real |= {"header": ["연도", "제목", "배역"], "answers": ["가온"], "coordinates": []}
    made = practice_questions([real], [], 1500, seed=3)
    assert made == practice_questions([real], [], 1500, seed=3)
    assert 50 < sum(not example["answers"] for example in made) < 300
    for example in made:
        assert not set("[]{}<>§|") & set(example["question"])
        assert all(any(answer in row for row in example["rows"]) for answer in example["answers"])


def test_the_bundled_model_meets_its_target_on_korwikitq(data_folder, capsys):
    assert main(["evaluate", "korwikitq", "--data-dir", str(data_folder)]) == 0
    assert json.loads(capsys.readouterr().out)["exact_match"] >= 86
