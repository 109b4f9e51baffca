import json
from copy import deepcopy
from random import Random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import set_seed

import kqa_hf
from kqa_hf.cli.main import main
from kqa_hf.stories.text import words
from kqa_hf.training.muon import MuonWithAdam
from kqa_hf.training.story_practice.questions import generate
from kqa_hf.training.story_practice.relations import generate_relations
from kqa_hf.training.story_practice.variation import Strangers, among_others
from kqa_hf.training.story_practice.words import PEOPLE
from kqa_hf.training.story_recipes import WithRehearsal

SEEDS = st.integers(0, 10**6).map(Random)
NAMES = {name.lower() for name in PEOPLE} | {"apple", "football", "milk", "garden", "park"}


def run(capsys, *arguments):
    assert main(list(map(str, arguments))) == 0
    return json.loads(capsys.readouterr().out)


def test_a_trained_model_goes_on_learning_new_words_and_answers(tmp_path, capsys):
    sounds = {"barks": "dog", "purrs": "kitten", "quacks": "duck"}
    random, lines = Random(0), []
    for _ in range(64):
        (asked, other), (sound, noise) = random.sample(PEOPLE, 2), random.sample(list(sounds), 2)
        first, second = random.sample([f"{asked} {sound}.", f"{other} {noise}."], 2)
        lines += [f"1 {first}", f"2 {second}", f"3 What animal is {asked}?\t{sounds[sound]}"]
    (path := tmp_path / "animals.txt").write_text("\n".join(lines))
    assert run(capsys, "evaluate", path)["accuracy"] == 0
    figures = run(capsys, "train", path, "--output", tmp_path / "model", "--epochs", 40)
    assert figures["training_set"]["accuracy"] > 95
    read = kqa_hf.pipeline("story-question-answering", tmp_path / "model")
    assert read("Rex purrs. Pip quacks.", "What animal is Pip?")["answer"] == "duck"


def test_rehearsal_is_new_on_every_pass_and_follows_the_seed():
    processor = kqa_hf.pipeline("story-question-answering").processor
    rows = processor.prepare([generate(Random(0), 1, True, 5)] * 4)
    dataset = WithRehearsal(rows, processor)

    def one_pass():
        return [dataset[index].arrays["input_ids"].tolist() for index in range(len(dataset))]

    set_seed(0)
    first, second = one_pass(), one_pass()
    assert first[:4] == second[:4] and first[4:] != second[4:]
    set_seed(0)
    assert one_pass() == first


@pytest.mark.parametrize("language", ["hn", "shuffled"])
def test_the_same_code_trains_on_other_languages(tmp_path, capsys, data_folder, language):
    dataset = f"babi:{language},1k,1"
    figures = run(
        capsys, "train", dataset, "--data-dir", data_folder, "--output", tmp_path, "--epochs", 5
    )
    assert figures["error_by_task"]["1"] < 10


def test_the_bundled_model_on_the_validation_split(capsys, data_folder):
    figures = run(capsys, "evaluate", "babi:1k", "--data-dir", data_folder)
    assert figures["mean_error"] < 0.39 and figures["evidence_f1"] > 85


def test_the_optimizer_resumes_to_the_same_weights():
    def steps(model, optimizer, count):
        for _ in range(count):
            optimizer.zero_grad()
            model(torch.arange(4)).square().sum().backward()
            optimizer.step()

    torch.manual_seed(0)
    model = torch.nn.Sequential(torch.nn.Embedding(4, 16), torch.nn.Linear(16, 16))
    optimizer = MuonWithAdam(model, model, 0.01)
    steps(model, optimizer, 2)
    copy = deepcopy(model)
    resumed = MuonWithAdam(copy, copy, 0.01)
    resumed.load_state_dict(deepcopy(optimizer.state_dict()))
    before = deepcopy(model.state_dict())
    steps(model, optimizer, 2)
    steps(copy, resumed, 2)
    torch.testing.assert_close(copy.state_dict(), model.state_dict())
    assert not any(torch.equal(before[name], after) for name, after in model.state_dict().items())


@given(SEEDS, st.sampled_from([2, 3]))
def test_a_generated_answer_follows_from_replaying_the_story(random, task):
    example = generate(random, task, True, 60)
    thing, where, holder, visited = words(example["question"])[3], {}, None, []
    for person, verb, *rest in map(words, example["story"]):
        if "to" in rest:
            where[person] = rest[-1]
        elif thing in rest:
            holder = person if verb in ("took", "got", "grabbed", "picked") else None
        if person == holder and visited[-1:] != [where.get(person)]:
            visited.append(where.get(person))
    latest_first = visited[::-1]
    index = 0 if task == 2 else 1 + latest_first.index(words(example["question"])[-1])
    assert example["answer"] == latest_first[index]


@given(SEEDS)
def test_a_generated_path_leads_to_its_goal(random):
    example = generate_relations(random, 19)
    opposite, exits = dict(zip("nesw", "swne", strict=True)), {}
    for _, room, _, side, _, _, other in map(words, example["story"]):
        exits |= {(other, side[0]): room, (room, opposite[side[0]]): other}
    *_, here, _, _, goal = words(example["question"])
    for step in example["answer"].split(",") if example["answer"] else []:
        here = exits[here, step]
    assert (here == goal) == (example["answer"] is not None)


@given(SEEDS)
def test_other_peoples_sentences_keep_the_story_and_its_facts(random):
    example, other = (generate(random, 2, False, 12) for _ in range(2))
    mixed = among_others(example, [other], NAMES, 30, random)
    assert len(mixed["story"]) == len(example["story"]) + 30
    facts = [[each["story"][i] for i in each["supporting"]] for each in (mixed, example)]
    assert facts[0] == facts[1]


def test_only_a_name_that_every_story_holds_becomes_a_stranger():
    example = {
        "story": ["Mary went to the park."],
        "question": "Is Mary in the garden?",
        "answer": "no",
    }
    for seed in range(8):
        asked = Strangers([example], NAMES).ask(example, Random(seed))
        assert asked["answer"] is None
        assert "garden" in asked["question"] and "Mary" not in asked["question"]
