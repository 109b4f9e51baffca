"""Find programs that give a sentence's known denotations, with no model and no programs to copy."""

from __future__ import annotations

import itertools
import math
import os
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kqa_hf.programs.automaton import State, automaton_for
from kqa_hf.programs.errors import ExecutionError
from kqa_hf.programs.grammar import Constant, Grammar
from kqa_hf.programs.language import Language
from kqa_hf.programs.syntax import VARIABLES, Program

_KEPT_PROGRAMS = 4
_NAMED_WEIGHT = 3
_IMITATED_WEIGHT = 1.5
_IMITATING_ROUNDS, _IMITATING_STEPS = 0.6, 0.6
_NEIGHBOURS = 100


@dataclass
class Problem:
    """A sentence whose program is unknown, and `cases`: contexts, each with the value it must give.

    `programs` holds the likeliest that search has found to fit them all.
    """

    sentence: str
    cases: list[tuple[Any, Any]]
    constants: Sequence[Constant] = ()
    programs: list[Program] = field(default_factory=list)

    def is_solved_by(self, program: Program, language: Language) -> bool:
        run = language.compile(program)
        try:
            return all(run(context) == value for context, value in self.cases)
        except ExecutionError:
            return False

    def is_padded(self, program: Program, language: Language) -> bool:
        """Whether it solves the problem without a repeated token, as `(blue (blue x))` may."""
        tokens = _tokens(program)
        return any(
            language.grammar.accepts(smaller) and self.is_solved_by(smaller, language)
            for smaller in _without_one_call(program)
            if _tokens(smaller) == tokens
        )


def search_programs(
    language: Language,
    problems: Sequence[Problem],
    grammar: Grammar | None = None,
    *,
    max_length: int = 10,
    rounds: int = 30,
    samples: int = 60,
    seed: int = 0,
) -> None:
    """Fill in each problem's `programs`, by sampling up to `samples` for each in a round.

    Sampling favours the tokens whose names are in the sentence. It also imitates the program of
    a similar sentence that is already solved, so that easy sentences lead to hard ones.
    """
    grammar = grammar or language.grammar
    rng = random.Random(seed)
    # Tokens of one signature share their chance, or sixty adjectives would drown out one `count`.
    family = Counter(action.signatures for action in grammar.actions)
    prior = np.array([1 / family[action.signatures] for action in grammar.actions])
    prior[[action.token in VARIABLES for action in grammar.actions]] = _NAMED_WEIGHT
    words = [frozenset(re.findall(r"\w+", problem.sentence.lower())) for problem in problems]
    named = _named_actions(grammar, frozenset[str]().union(*words))

    for _ in range(rounds):
        solved = [pair for pair in zip(problems, words, strict=True) if pair[0].programs]
        for problem, own in zip(problems, words, strict=True):
            by_name = np.minimum(sum((named[word] for word in sorted(own)), 0 * prior), 1)
            weights = prior + _NAMED_WEIGHT * by_name**2
            # Imitating only at times keeps early luck from fixing the style of every program.
            imitates = rng.random() < _IMITATING_ROUNDS
            model = _similar_solution(own, solved, rng) if imitates else []
            tried = _sample_programs(grammar, problem.constants, weights, model, max_length, rng)
            budget = samples // 4 if problem.programs else samples
            found = {
                _shrink(program, problem, language)
                for program in set(itertools.islice(tried, budget))
                if problem.is_solved_by(program, language)
            }
            problem.programs = _likeliest({*found, *problem.programs}, grammar, weights)


def _similar_solution(
    words: frozenset[str], solved: Sequence[tuple[Problem, frozenset[str]]], rng: random.Random
) -> list[str]:
    """The tokens of a program for the most similar of some solved sentences."""
    if not solved:
        return []
    others = rng.choices(solved, k=_NEIGHBOURS)
    problem, _ = max(others, key=lambda other: len(words & other[1]) / (len(words | other[1]) or 1))
    return [node.token for node in rng.choice(problem.programs).nodes()]


def _likeliest(
    programs: set[Program], grammar: Grammar, weights: NDArray[np.float64]
) -> list[Program]:
    """The few programs that are shortest, and use the tokens that the sentence suggests."""
    by_token = dict(zip((action.token for action in grammar.actions), weights, strict=True))

    def cost(program: Program) -> tuple[float, str]:
        tokens = (node.token for node in program.nodes())
        return sum(3 - math.log(by_token.get(token, 1)) for token in tokens), str(program)

    return sorted(programs, key=cost)[:_KEPT_PROGRAMS]


def _named_actions(grammar: Grammar, words: frozenset[str]) -> dict[str, NDArray[np.float64]]:
    """For each word, the share of each token's name that it spells, give or take an ending."""
    names = [re.findall(r"[^\W_]+", action.token.lower()) for action in grammar.actions]

    def spells(word: str, part: str) -> bool:
        shared = len(os.path.commonprefix([word, part]))
        return word == part or shared >= max(3, len(word) - 2, len(part) - 2)

    return {
        word: np.array(
            [sum(spells(word, part) for part in name) / (len(name) or 1) for name in names]
        )
        for word in words
    }


def _sample_programs(
    grammar: Grammar,
    constants: Sequence[Constant],
    weights: NDArray[np.float64],
    model: Sequence[str],
    max_length: int,
    rng: random.Random,
) -> Iterator[Program]:
    automaton = automaton_for(grammar, frozenset(c.kind for c in constants))
    automaton.require_program(max_length)
    shortest = int(automaton.start.costs.min())
    pointers = defaultdict(list)
    for index, constant in enumerate(constants, len(grammar.actions)):
        pointers[grammar.input_actions[constant.kind]].append(index)
    weights = weights + _IMITATED_WEIGHT * np.array([a.token in model for a in grammar.actions])
    weights[list(pointers)] += _NAMED_WEIGHT
    following: defaultdict[str, list[int]] = defaultdict(list)
    for before, token in itertools.pairwise(["", *model]):
        following[before] += [i for i, a in enumerate(grammar.actions) if a.token == token]
    totals: dict[tuple[State, int], NDArray[np.float64]] = {}

    while True:
        state, actions, token = automaton.start, list[int](), ""
        limit = max(rng.randint(shortest, max_length), rng.randint(shortest, max_length))
        while not state.is_complete:
            left = limit - len(actions)
            imitates = following[token] and rng.random() < _IMITATING_STEPS
            if not imitates or state.costs[action := rng.choice(following[token])] > left:
                if (state, left) not in totals:
                    totals[state, left] = (weights * (state.costs <= left)).cumsum()
                total = totals[state, left]
                action = int(total.searchsorted(rng.random() * total[-1], side="right"))
            actions.append(rng.choice(pointers[action]) if action in pointers else action)
            state, token = automaton.advance(state, action), grammar.actions[action].token
        yield grammar.decode(actions, constants)


def _shrink(program: Program, problem: Problem, language: Language) -> Program:
    """Drop parts that make no difference to the cases, which sampling often leaves in."""
    for smaller in filter(language.grammar.accepts, _without_one_call(program)):
        if problem.is_solved_by(smaller, language):
            return _shrink(smaller, problem, language)
    return program


def _without_one_call(program: Program) -> Iterator[Program]:
    yield from program.args
    for index, arg in enumerate(program.args):
        for smaller in _without_one_call(arg):
            yield program._replace(
                args=(*program.args[:index], smaller, *program.args[index + 1 :])
            )


def _tokens(program: Program) -> set[tuple[str, str | None]]:
    return {(node.token, node.text) for node in program.nodes()}
