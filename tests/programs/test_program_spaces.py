import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf.programs import Constant, Language, ProgramError, count_programs, restrict
from kqa_hf.programs import automaton as automata
from kqa_hf.programs.automaton import Automaton, automaton_for

COLUMNS = frozenset({"column"})


def sample(grammar, seed, steps, text="price"):
    actions = automaton_for(grammar, COLUMNS).sample(random.Random(seed), steps)
    pointer = {grammar.input_actions["column"]: len(grammar.actions)}
    return grammar.decode([pointer.get(a, a) for a in actions], [Constant("column", text)])


def all_sequences(automaton, state, steps):
    if state.is_complete:
        yield ()
    for action in np.flatnonzero(state.costs <= steps).tolist():
        rests = list(all_sequences(automaton, automaton.advance(state, action), steps - 1))
        assert rests, "an allowed action led to a dead end"
        yield from ((action, *rest) for rest in rests)


@given(st.integers(), st.integers(1, 30), st.text())
def test_a_sampled_program_fits_type_checks_and_prints_back(toy, seed, steps, text):
    program = sample(toy.grammar, seed, steps, text)
    assert len([*program.nodes()]) <= steps
    assert toy.parse(str(program)) == program


@given(st.lists(st.integers(), min_size=1, max_size=5))
def test_restriction_keeps_its_programs_and_adds_none(toy, seeds):
    programs = [sample(toy.grammar, seed, 16) for seed in seeds]
    restricted = restrict(toy.grammar, programs)
    constants = [Constant("column", "price")]
    assert all(len(action.signatures) == 1 for action in restricted.actions)
    for program in programs:
        assert restricted.decode(restricted.encode(program, constants), constants) == program
    assert toy.grammar.accepts(sample(restricted, seeds[0], 16))


def test_restriction_splits_a_token_and_bars_unused_signatures(toy):
    programs = ["count digits", "count map lambda (x) less x 2 digits"]
    restricted = restrict(toy.grammar, programs)
    assert {"count-1", "count-2", "map", "divide"} <= set(restricted.action_names)
    assert "keep" not in restricted.signatures
    with pytest.raises(ProgramError):
        restricted.parse("count map lambda (x) digits digits")


def test_masks_counts_and_the_type_checker_agree_on_every_short_program(toy):
    grammar, automaton = toy.grammar, automaton_for(toy.grammar, COLUMNS)
    sequences = list(all_sequences(automaton, automaton.start, 7))
    lengths = [len(sequence) for sequence in sequences]
    assert count_programs(grammar, 7) == {n: lengths.count(n) for n in range(1, 8)}

    # Every tree of up to five tokens, typed or not, found without the automaton.
    arities = [len(action.signatures[0].params) for action in grammar.actions]
    partial, typed = [((), 1)], set()
    for left in reversed(range(5)):
        grown = [((*s, a), n - 1 + arity) for s, n in partial for a, arity in enumerate(arities)]
        typed |= {s for s, n in grown if n == 0 and grammar.accepts(grammar.decode(s))}
        partial = [(s, n) for s, n in grown if 0 < n <= left]
    assert typed == {sequence for sequence in sequences if len(sequence) <= 5}


def test_a_function_is_barred_when_the_input_lacks_its_constants(toy):
    automaton = automaton_for(toy.grammar)
    used = {a for sequence in all_sequences(automaton, automaton.start, 4) for a in sequence}
    assert {toy.grammar.action_names[a] for a in used} == {
        "0",
        "2",
        "count",
        "digits",
        "less",
        "divide",
    }


def test_forgetting_old_states_changes_nothing(toy, monkeypatch):
    expected = [automaton_for(toy.grammar).sample(random.Random(n), 20) for n in range(20)]
    monkeypatch.setattr(automata, "_MAX_KEPT_STATES", 5)
    forgetful = Automaton(toy.grammar, frozenset())
    assert [forgetful.sample(random.Random(n), 20) for n in range(20)] == expected


def test_a_language_with_no_program_says_so():
    language = Language("empty", start=bool)
    language.constant("one", 1)
    with pytest.raises(ProgramError, match="no program of type bool"):
        automaton_for(language.grammar).sample(random.Random(0), 10)
