import json
import random
import re
from itertools import product

import pytest
import torch
from transformers import TrainerCallback

import kqa_hf
from kqa_hf.cli.main import main
from kqa_hf.languages.nlvr import NLVR
from kqa_hf.languages.nlvr.examples import phrasebook, random_scene
from kqa_hf.programs import Grammar
from kqa_hf.training.denotations import read_problems
from kqa_hf.training.parser_recipes import QUIET, SMALL, Recipe
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.studies.restriction import restriction_report, results_table
from kqa_hf.training.studies.weak_supervision import SCENES, common_grammar, labelled_sentences

PROGRAMS = {
    f"{number} {color} things": f"(there_are (exactly {number}) ({color} all_items))"
    for number, color in product((1, 2, 3), ("blue", "black", "yellow"))
}
CONCRETE = [{"sentence": sentence, "program": code} for sentence, code in PROGRAMS.items()]


def labelled(programs, scenes):
    rng = random.Random(0)
    return [
        {"sentence": sentence, "scene": scene, "label": NLVR.execute(code, scene)}
        for scene in [random_scene(rng) for _ in range(scenes)]
        for sentence, code in programs.items()
    ]


@pytest.fixture
def kqa(tmp_path, capsys):
    def run(command, rows, *options, status=0):
        path = tmp_path / "rows.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
        assert (
            main([command, str(path), "--task", "semantic-parsing", *map(str, options)]) == status
        )
        output = capsys.readouterr()
        return output.err if status else json.loads(output.out)

    return run


def test_training_on_concrete_programs_from_the_command_line(kqa, tmp_path):
    model = tmp_path / "model"
    kqa("train", CONCRETE, "--configuration", "small", "--epochs", 80, "--output", model)
    assert kqa("evaluate", CONCRETE, "--model", model) == {"split": "train", "exact_match": 100}
    assert kqa("evaluate", labelled(PROGRAMS, 3), "--model", model)["accuracy"] == 100


def test_labels_alone_change_how_the_bundled_model_reads_a_phrase(kqa, tmp_path):
    rows = labelled({"there are 3 blue items": "there_are at_least 3 blue all_items"}, 60)
    assert kqa("evaluate", rows)["accuracy"] < 90
    figures = kqa("train", rows, "--epochs", 20, "--output", tmp_path / "model")
    assert figures["training_set"]["accuracy"] == 100


def test_a_new_parser_learns_from_denotations_and_counts_the_unsolvable(tmp_path, caplog):
    rows = labelled(PROGRAMS, 60)
    contradiction = [rows[0] | {"sentence": "nonsense", "label": label} for label in (True, False)]
    problems = read_problems(rows + contradiction, NLVR)
    tokens = {"at_least", "all_boxes", *re.findall(r"\w+", " ".join(PROGRAMS.values()))}
    actions = [action for action in NLVR.grammar.actions if action.token in tokens]
    parser = SMALL.start_by_search(problems, Grammar("nlvr", actions, NLVR.grammar.start, {}), 0)
    SMALL.denotation_trainer(parser, problems, Run("", tmp_path, epochs=60), **QUIET).train()

    results = kqa_hf.pipeline("semantic-parsing", *parser)(list(PROGRAMS))
    assert [result["program"] for result in results] == list(PROGRAMS.values())
    assert list(map(str, parser[0].grammar.signatures["there_are"])) == [
        "Quantity, Set[Item] -> bool"
    ]
    assert "1 of 10 sentences taught nothing" in caplog.text


class StopAtStep(TrainerCallback):
    def on_step_begin(self, args, state, control, **kwargs):
        if state.global_step == 6:
            raise KeyboardInterrupt


def test_a_stopped_run_on_abstract_examples_resumes_to_the_same_weights(tmp_path):
    rows = phrasebook().examples("SENTENCE", 16)
    recipe = Recipe(NLVR, model={"restrict": False, "dropout": 0.0})

    def train(name, *callbacks):
        run = Run("phrases", str(tmp_path / name), epochs=3, batch_size=4)
        trainer = recipe.trainer(recipe.start(rows, 0), rows, run, save_steps=5)
        for callback in callbacks:
            trainer.add_callback(callback)
        fit(trainer, run)
        return trainer.model.state_dict()

    with pytest.raises(KeyboardInterrupt):
        train("stopped", StopAtStep())
    torch.testing.assert_close(train("stopped"), train("whole"))


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ([{"text": "a"}], [], "line 1: the key 'sentence' is missing"),
        ([{"sentence": "a", "label": "yes"}], [], "line 1: a label must be true or false"),
        ([{"sentence": "a"}], [], "example 1: it has no 'label'"),
        ([*CONCRETE, {"sentence": "a"}], [], "example 10: it has no 'program'"),
        ([CONCRETE[0] | {"program": "(not 2)"}], [], "example 1: argument 1 of 'not' must be bool"),
        ([CONCRETE[0] | {"program": "(not 2)"}], ["--configuration", "small"], "example 1: arg"),
        (CONCRETE, ["--configuration", "huge"], "unknown configuration 'huge'"),
        (CONCRETE, ["--encoder", "bert"], "for the table model"),
        (CONCRETE, ["--hold-out", "0.2"], "for the table model"),
        (CONCRETE, ["--model", "mine", "--configuration", "small"], "not both"),
    ],
)
def test_bad_training_input_exits_2(kqa, tmp_path, rows, options, message):
    assert message in kqa("train", rows, "--output", tmp_path / "model", *options, status=2)


def test_the_papers_recipe_from_the_command_line(data_folder, tmp_path, capsys):
    options = ["--data-dir", str(data_folder), "--epochs", "40", "--output", str(tmp_path)]
    assert main(["train", "nlvr_abstract", *options]) == 0
    figures = json.loads(capsys.readouterr().out)
    assert figures["examples"] == 106 and figures["accuracy"] > 60


def test_the_restriction_report_counts_signatures(data_folder):
    assert "the examples use 28" in restriction_report(data_folder, [4])


def test_the_results_table_gives_mean_spread_and_effect():
    runs = {"paper-unrestricted": [{"a": 1}, {"a": 3}], "paper": [{"a": 5}, {"a": 5}]}
    assert results_table(runs).endswith("| a | 2.0 ± 1.4 | 5.0 ± 0.0 | +3.0 (1.0) |")


def test_generated_scenes_are_balanced_and_labelled_by_the_hidden_program():
    rows = next(labelled_sentences(common_grammar(), seed=0))
    assert sum(row["label"] for row in rows) == SCENES // 2 == len(rows) // 2
    assert all(NLVR.execute(row["program"], row["scene"]) is row["label"] for row in rows)
