"""Which actions may come next in a partial program, and how soon each lets it finish.

With concrete signatures a grammar is a tree grammar over *holes*: a type to produce, with the
types of the variables in scope. A polymorphic action keeps several rules alive, and its arguments
narrow them down. The action costs of every hole are computed once and shared by all states.
"""

from __future__ import annotations

import functools
import random
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from kqa_hf.programs.errors import ProgramError
from kqa_hf.programs.grammar import Grammar
from kqa_hf.programs.syntax import LAMBDA, VARIABLES
from kqa_hf.programs.types import Scope, Signature, Type, describe

#: The cost of an action that no program can take.
IMPOSSIBLE = 1_000_000
_MAX_KEPT_STATES = 50_000

Hole = tuple[Type, Scope]
#: The rules still alive for an open token: the hole that each fills, and the holes it has left.
_Frame = frozenset[tuple[Hole | None, tuple[Hole, ...]]]


class State:
    """A partial program, reduced to its open arguments. Immutable, so beams can share it.

    `costs[a]` is the fewest steps that finish the program when the next one is action `a`, so
    the mask of allowed actions is `costs <= steps_left`.
    """

    __slots__ = ("after", "costs", "frame", "parent", "successors")

    def __init__(
        self, frame: _Frame, parent: State | None, after: dict[Hole, int], costs: NDArray[np.int32]
    ) -> None:
        self.frame = frame
        self.parent = parent
        self.after = after  # For each way to read the next hole: the steps needed once it is full.
        self.costs = costs
        self.successors: dict[int, State] = {}

    @property
    def is_complete(self) -> bool:
        return not self.frame


class Automaton:
    """Steps through a grammar, for an input that has constants of the given kinds."""

    def __init__(self, grammar: Grammar, kinds: frozenset[str]) -> None:
        self.grammar = grammar
        self._makers: dict[Type, list[tuple[int, str, Signature]]] = {}
        for index, (token, signatures) in enumerate(grammar.actions):
            if token in kinds or token not in grammar.inputs:
                for signature in signatures:
                    self._makers.setdefault(signature.returns, []).append((index, token, signature))
        self._lengths: dict[Scope, dict[Type, int]] = {}
        self._hole_tables: dict[Hole, tuple[NDArray[np.int32], dict[int, list[tuple[Hole, ...]]]]]
        self._hole_tables = {}
        self._states: dict[tuple[_Frame, State | None], State] = {}
        self.complete = self._state(frozenset(), None)
        self.start = self._state(frozenset((None, ((t, ()),)) for t in grammar.start), None)

    def rules(self, hole: Hole) -> Iterator[tuple[int, tuple[Hole, ...]]]:
        """Each action that can fill a hole, with the holes that it opens."""
        type_, scope = hole
        for index, token, signature in self._makers.get(type_, ()):
            if token == LAMBDA:
                if len(scope) < len(VARIABLES) and VARIABLES[len(scope)] in self.grammar.signatures:
                    yield index, ((signature.params[0], (*scope, type_.args[0])),)
            elif token not in VARIABLES or scope[VARIABLES.index(token) :][:1] == (type_,):
                yield index, tuple((param, scope) for param in signature.params)

    def advance(self, state: State, action: int) -> State:
        successor = state.successors.get(action)
        if successor is None:
            successor = state.successors[action] = self._successor(state, action)
        return successor

    def require_program(self, max_steps: int) -> None:
        """Raise unless some complete program fits in `max_steps`."""
        shortest = int(self.start.costs.min())
        if shortest > max_steps:
            need = "none exists" if shortest >= IMPOSSIBLE else f"the shortest takes {shortest}"
            raise ProgramError(
                f"no program of type {describe(self.grammar.start)} fits in {max_steps} steps "
                f"with this input's constants: {need}"
            )

    def sample(self, rng: random.Random, max_steps: int) -> list[int]:
        """The actions of a random complete program."""
        self.require_program(max_steps)
        state, actions = self.start, list[int]()
        while not state.is_complete:
            allowed = np.flatnonzero(state.costs <= max_steps - len(actions))
            actions.append(rng.choice(allowed.tolist()))
            state = self.advance(state, actions[-1])
        return actions

    def _successor(self, state: State, action: int) -> State:
        if state.costs[action] >= IMPOSSIBLE:
            raise ProgramError(
                f"expected {describe(type_ for type_, _ in state.after) or 'nothing more'}, "
                f"which the action {self.grammar.action_names[action]!r} cannot give here"
            )
        frame: _Frame = frozenset(
            (hole, opened)
            for hole in state.after
            for opened in self._table(hole)[1].get(action, ())
        )
        if frame == {(hole, (hole,)) for hole in state.after}:
            return state  # A chain of filters would otherwise make a new state for each link.
        parent: State | None = state
        while not any(left for _, left in frame):
            if parent is None:
                return self.complete
            filled = {hole for hole, _ in frame}
            frame = frozenset((hole, left[1:]) for hole, left in parent.frame if left[0] in filled)
            parent = parent.parent
        return self._state(frame, parent)

    def _state(self, frame: _Frame, parent: State | None) -> State:
        if (frame, parent) in self._states:
            return self._states[frame, parent]
        after: dict[Hole, int] = {}
        for hole, (first, *others) in frame:
            steps = sum(map(self._length, others)) + (parent.after[hole] if parent and hole else 0)
            after[first] = min(steps, after.get(first, IMPOSSIBLE))
        costs = np.full(len(self.grammar.actions), IMPOSSIBLE, dtype=np.int32)
        for hole, steps in after.items():
            np.minimum(costs, self._table(hole)[0] + steps, out=costs)

        if len(self._states) >= _MAX_KEPT_STATES:
            for kept in (self.start, *self._states.values()):
                kept.successors.clear()
            self._states.clear()
        state = self._states[frame, parent] = State(frame, parent, after, costs)
        return state

    def _table(self, hole: Hole) -> tuple[NDArray[np.int32], dict[int, list[tuple[Hole, ...]]]]:
        """For each action, the fewest steps that fill the hole, and the holes it may open."""
        if hole not in self._hole_tables:
            costs = np.full(len(self.grammar.actions), IMPOSSIBLE, dtype=np.int32)
            openings: dict[int, list[tuple[Hole, ...]]] = {}
            for action, opened in self.rules(hole):
                steps = 1 + sum(map(self._length, opened))
                if steps < IMPOSSIBLE:
                    costs[action] = min(costs[action], steps)
                    openings.setdefault(action, []).append(opened)
            self._hole_tables[hole] = costs, openings
        return self._hole_tables[hole]

    def _length(self, hole: Hole) -> int:
        """The length of the shortest program for a hole."""
        type_, scope = hole
        if scope not in self._lengths:
            # A lambda only leads to longer scopes, so each scope settles on its own.
            lengths = self._lengths[scope] = {}
            rules = {(t, opened) for t in self._makers for _, opened in self.rules((t, scope))}
            settled = False
            while not settled:
                settled = True
                for made, opened in rules:
                    steps = 1 + sum(map(self._length, opened))
                    if steps < lengths.get(made, IMPOSSIBLE):
                        lengths[made], settled = steps, False
        return self._lengths[scope].get(type_, IMPOSSIBLE)


@functools.lru_cache(maxsize=256)
def automaton_for(grammar: Grammar, kinds: frozenset[str] = frozenset()) -> Automaton:
    """The shared automaton of a grammar, for inputs with constants of these kinds."""
    return Automaton(grammar, kinds)
