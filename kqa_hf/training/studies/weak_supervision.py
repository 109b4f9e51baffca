"""Learning from denotations against learning from programs, on generated NLVR sentences."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any

from kqa_hf.languages.nlvr import NLVR, Scene, read_scene
from kqa_hf.languages.nlvr.examples import phrasebook, random_scene
from kqa_hf.models.typed_seq2seq import new_parser
from kqa_hf.pipelines import pipeline
from kqa_hf.programs import Grammar, used_signatures
from kqa_hf.training.denotations import read_problems
from kqa_hf.training.parser_recipes import QUIET, SMALL
from kqa_hf.training.runs import Run
from kqa_hf.training.semantic_parsing import TASK, score

MAX_LENGTH = 10
SCENES = 48
_SCENE_POOL = 1000
_RARE = 0.01
_RECIPE = replace(SMALL, noise=0, num_beams=16)


def compare_supervision(sentences: int, seed: int, folder: str) -> dict[str, Any]:
    """Train one parser on programs and one on labels, and score both on 500 other sentences."""
    grammar = common_grammar()
    groups = labelled_sentences(grammar, seed)
    training = list(islice(groups, sentences))
    held_out = [row for rows in islice(groups, 500) for row in rows]
    run = Run("generated sentences", folder, seed=seed, epochs=30)

    shown = [{"sentence": rows[0]["sentence"], "program": rows[0]["program"]} for rows in training]
    supervised = new_parser(grammar, shown, seed=seed, **_RECIPE.model)
    _RECIPE.trainer(supervised, shown, run, **QUIET).train()

    hidden = [row | {"program": None} for rows in training for row in rows]
    problems = read_problems(hidden, NLVR)
    weak = _RECIPE.start_by_search(problems, grammar, seed)
    trainer = _RECIPE.denotation_trainer(weak, problems, run, **QUIET)
    trainer.train()

    true = used_signatures(grammar, [row["program"] for row in shown])
    found = used_signatures(grammar, [p.programs[0] for p in problems if p.programs])
    return {
        "tokens": len(grammar.actions),
        "from programs": score(pipeline(TASK, *supervised), held_out),
        "from denotations": score(pipeline(TASK, *weak), held_out),
        "solved by search": sum(bool(problem.programs) for problem in problems),
        "solved in the end": len(problems) - trainer.unsolved,
        "signatures": {
            "possible": sum(len(each) for each in grammar.signatures.values() if len(each) > 1),
            "true": len(true),
            "recovered": len(true.keys() & found.keys()),
            "others": len(found.keys() - true.keys()),
        },
    }


def common_grammar() -> Grammar:
    """The unrestricted grammar of the tokens in at least 1% of our phrases' short programs."""
    rng = random.Random(0)
    programs = [phrasebook().sample("SENTENCE", rng).code.split() for _ in range(10_000)]
    short = [set(tokens) for tokens in programs if len(tokens) <= MAX_LENGTH]
    uses = Counter(token for tokens in short for token in tokens)
    full = NLVR.grammar
    kept = [action for action in full.actions if uses[action.token] >= _RARE * len(short)]
    return Grammar(full.language, kept, full.start, full.inputs)


def labelled_sentences(grammar: Grammar, seed: int) -> Iterator[list[dict[str, Any]]]:
    """For one new sentence after another, rows on `SCENES` scenes, half of them true.

    A sentence is passed over if its program is outside the grammar, too long, or too seldom true
    or false to balance.
    """
    rng = random.Random(seed)
    pool = [read_scene(random_scene(rng)) for _ in range(_SCENE_POOL)]
    splits: dict[str, tuple[list[Scene], list[Scene]]] = {}
    seen: set[str] = set()
    while True:
        sentence, code = phrasebook().sample("SENTENCE", rng)
        program = NLVR.parse(code)
        if sentence in seen or len([*program.nodes()]) > MAX_LENGTH or not grammar.accepts(program):
            continue
        if code not in splits:
            splits[code] = _split_by_truth(code, pool)
        if min(map(len, splits[code])) >= SCENES // 2:
            seen.add(sentence)
            chosen = [rng.sample(side, SCENES // 2) for side in splits[code]]
            yield [
                {"identifier": f"{len(seen)}-", "sentence": sentence, "program": code}
                | {"scene": scene, "label": label}
                for pair in zip(*chosen, strict=True)
                for scene, label in zip(pair, (False, True), strict=True)
            ]


def _split_by_truth(program: str, pool: Sequence[Scene]) -> tuple[list[Scene], list[Scene]]:
    run = NLVR.compile(program)
    sides: tuple[list[Scene], list[Scene]] = ([], [])
    for scene in pool:
        sides[run(scene)].append(scene)
    return sides
