"""Signature restriction (Nam and Lee), and how much it shrinks the space of programs."""

from __future__ import annotations

import functools
from collections import Counter
from collections.abc import Iterable

from kqa_hf.programs.automaton import Hole, automaton_for
from kqa_hf.programs.grammar import Action, Grammar
from kqa_hf.programs.syntax import Program
from kqa_hf.programs.types import Signature


def used_signatures(
    grammar: Grammar, programs: Iterable[Program | str]
) -> Counter[tuple[str, Signature]]:
    """In how many of the programs each polymorphic token has each concrete signature."""
    used: Counter[tuple[str, Signature]] = Counter()
    for source in programs:
        program = source if isinstance(source, Program) else grammar.parse(source)
        tokens = (node.token for node in program.nodes())
        typed = set(zip(tokens, grammar.infer(program), strict=True))
        used.update(pair for pair in typed if len(grammar.signatures[pair[0]]) > 1)
    return used


def restrict(grammar: Grammar, programs: Iterable[Program | str]) -> Grammar:
    """Split each polymorphic token into one action for each signature that the programs use.

    Tokens with a single signature all stay, used or not.
    """
    used = used_signatures(grammar, programs)
    actions = [
        Action(token, (signature,))
        for token, signatures in grammar.signatures.items()
        for signature in signatures
        if len(signatures) == 1 or (token, signature) in used
    ]
    return Grammar(grammar.language, actions, grammar.start, grammar.inputs)


def count_programs(grammar: Grammar, max_length: int) -> dict[int, int]:
    """The exact number of typed programs of each length, with one constant of each input kind."""
    automaton = automaton_for(grammar, frozenset(grammar.inputs))

    @functools.cache
    def openings(hole: Hole) -> Counter[tuple[Hole, ...]]:
        return Counter(opened for _, opened in automaton.rules(hole))

    @functools.cache
    def fillings(holes: tuple[Hole, ...], length: int) -> int:
        if not holes or length < len(holes):
            return int(not holes and length == 0)
        if len(holes) == 1:
            return sum(n * fillings(opened, length - 1) for opened, n in openings(holes[0]).items())
        return sum(
            ways * fillings(holes[1:], length - first)
            for first in range(1, length)
            if (ways := fillings(holes[:1], first))
        )

    return {
        length: sum(fillings(((type_, ()),), length) for type_ in grammar.start)
        for length in range(1, max_length + 1)
    }
