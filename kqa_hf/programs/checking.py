"""Type checking, which also finds the concrete signature that each token is used with.

A node's candidates start as the signatures that give a wanted type, and each argument narrows them.
A grammar has few such steps, so each is worked out once and then looked up.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence

from kqa_hf.programs.errors import ProgramError
from kqa_hf.programs.syntax import LAMBDA, VARIABLES, Program
from kqa_hf.programs.types import Scope, Signature, Type, describe

_Types = frozenset[Type]
#: A token and the index of one of its arguments, or None for the whole program.
_Place = tuple[str, int] | None


class _Candidates:
    """The signatures that a node may still have, and the types that they take and give."""

    def __init__(self, signatures: Iterable[Signature]) -> None:
        self.signatures = list(signatures)
        self.returns = frozenset(each.returns for each in self.signatures)
        self.params = [*map(frozenset, zip(*(s.params for s in self.signatures), strict=True))]
        self._narrowed: dict[tuple[int, _Types], _Candidates] = {}

    def taking(self, position: int, types: _Types) -> _Candidates:
        if (narrowed := self._narrowed.get((position, types))) is None:
            narrowed = _Candidates(s for s in self.signatures if s.params[position] in types)
            self._narrowed[position, types] = narrowed
        return narrowed


class TypeChecker:
    def __init__(
        self, signatures: Mapping[str, Sequence[Signature]], start: Iterable[Type]
    ) -> None:
        self._signatures = signatures
        self._start = frozenset(start)
        self._fitting: dict[tuple[str, _Types, Scope], _Candidates] = {}

    def check(self, program: Program) -> Type:
        """The program's type. Raises `ProgramError` if it has none."""
        return self._narrow(program, self._start, (), None).signatures[0].returns

    def infer(self, program: Program) -> list[Signature]:
        """The signature of each node, in prefix order."""
        return list(self._choose(program, self.check(program), ()))

    def _choose(self, node: Program, type_: Type, scope: Scope) -> Iterator[Signature]:
        """The signatures of a subprogram that is known to have this type."""
        wanted = frozenset([type_])
        candidates = self._giving(node.token, wanted, scope, None)
        if len(candidates.signatures) > 1:
            candidates = self._narrow(node, wanted, scope, None)
        yield (signature := candidates.signatures[-1])
        if node.token == LAMBDA:
            scope = (*scope, type_.args[0])
        for arg, param in zip(node.args, signature.params, strict=True):
            yield from self._choose(arg, param, scope)

    def _narrow(self, node: Program, wanted: _Types, scope: Scope, place: _Place) -> _Candidates:
        token, args, _ = node
        candidates = self._giving(token, wanted, scope, place)
        if len(args) != len(candidates.params):
            raise ProgramError(f"{token!r} takes {len(candidates.params)} argument(s)")
        if token == LAMBDA:
            return self._narrow_lambda(args[0], candidates, scope)
        for position, arg in enumerate(args):
            found = self._narrow(arg, candidates.params[position], scope, (token, position))
            candidates = candidates.taking(position, found.returns)
        return candidates

    def _narrow_lambda(self, body: Program, candidates: _Candidates, scope: Scope) -> _Candidates:
        """Each candidate binds the variable to another type, so the body is checked for each."""
        kept, errors = [], []
        for signature in candidates.signatures:
            bound, result = signature.returns.args
            try:
                self._narrow(body, frozenset([result]), (*scope, bound), (LAMBDA, 0))
                kept.append(signature)
            except ProgramError as error:
                errors.append(error)
        if not kept:
            raise errors[0]
        return _Candidates(kept) if errors else candidates

    def _giving(self, token: str, wanted: _Types, scope: Scope, place: _Place) -> _Candidates:
        if known := self._fitting.get((token, wanted, scope)):
            return known
        offered = self._signatures.get(token, ())
        if token in VARIABLES:
            bound = scope[VARIABLES.index(token) :][:1]
            offered = [signature for signature in offered if signature.returns in bound]
        candidates = _Candidates(signature for signature in offered if signature.returns in wanted)
        if not candidates.signatures:
            where = f"argument {place[1] + 1} of {place[0]!r}" if place else "the whole program"
            gives = describe(each.returns for each in offered) or "nothing in this grammar"
            raise ProgramError(f"{where} must be {describe(wanted)}, but {token!r} gives {gives}")
        self._fitting[token, wanted, scope] = candidates
        return candidates
