"""The type constraints on one input's actions, as masks."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from kqa_hf.programs import Grammar, ProgramError
from kqa_hf.programs.automaton import IMPOSSIBLE, State, automaton_for


class Constraints:
    """A grammar's automaton, with its actions extended by pointers at one input's constants.

    `kinds` gives each constant's index among the grammar's inputs, or -1 for padding.
    """

    def __init__(self, grammar: Grammar, kinds: Sequence[int], max_steps: int) -> None:
        names = list(grammar.inputs)
        self._automaton = automaton_for(grammar, frozenset(names[k] for k in kinds if k >= 0))
        self._automaton.require_program(max_steps)
        self._max_steps = max_steps
        self.start, self.complete = self._automaton.start, self._automaton.complete

        count = len(grammar.actions)
        pointed = [grammar.input_actions[names[kind]] if kind >= 0 else 0 for kind in kinds]
        self._actions = [*range(count), *pointed]
        self._columns = np.array(self._actions)
        # An input kind is chosen only through one of its constants.
        self._barred = np.zeros(len(self._actions), dtype=np.int32)
        self._barred[list(grammar.input_actions.values())] = IMPOSSIBLE
        self._barred[count:][np.array(kinds) < 0] = IMPOSSIBLE

    def advance(self, state: State, action: int) -> State:
        return self._automaton.advance(state, self._actions[action])

    def costs(self, states: Sequence[State]) -> NDArray[np.int32]:
        """For each state, the fewest steps that finish the program after choosing each action."""
        costs = np.array([state.costs for state in states])
        return costs[:, self._columns] + self._barred if self._automaton.grammar.inputs else costs

    def masks(self, actions: Sequence[int]) -> NDArray[np.bool_]:
        """The actions allowed at each step of a given program."""
        if len(actions) > self._max_steps:
            raise ProgramError(
                f"a program has {len(actions)} tokens, but the model's max_program_length is "
                f"{self._max_steps}"
            )
        states = [self.start]
        for action in actions[:-1]:
            states.append(self.advance(states[-1], action))
        return self.costs(states) <= self._max_steps - np.arange(len(states))[:, None]
