"""Type checking, which also finds the concrete signature that each token is used with."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from kqa_hf.programs.errors import ProgramError
from kqa_hf.programs.syntax import LAMBDA, VARIABLES, Program
from kqa_hf.programs.types import Signature, Type, describe

#: For each type that a subprogram can have, the signatures of its nodes in prefix order.
_Typings = dict[Type, list[Signature]]


class TypeChecker:
    def __init__(self, signatures: Mapping[str, Sequence[Signature]]) -> None:
        self._signatures = signatures

    def infer(self, program: Program, wanted: Collection[Type]) -> list[Signature]:
        """The signature of each node, in prefix order. Raises `ProgramError` if there is none."""
        return next(iter(self._typings(program, wanted, (), None).values()))

    def _typings(
        self,
        node: Program,
        wanted: Collection[Type],
        scope: tuple[Type, ...],
        place: tuple[str, int] | None,
    ) -> _Typings:
        offered = self._signatures.get(node.token, ())
        if node.token in VARIABLES:
            bound = scope[VARIABLES.index(node.token) :][:1]
            offered = [signature for signature in offered if signature.returns in bound]
        fitting = [signature for signature in offered if signature.returns in wanted]
        if not fitting:
            raise _mismatch(node.token, offered, wanted, place)
        if len(node.args) != len(fitting[0].params):
            raise ProgramError(f"{node.token!r} takes {len(fitting[0].params)} argument(s)")
        if node.token == LAMBDA:
            return self._lambda_typings(node.args[0], fitting, scope)

        partial = [(signature, [signature]) for signature in fitting]
        for position, arg in enumerate(node.args):
            options = [signature.params[position] for signature, _ in partial]
            found = self._typings(arg, options, scope, (node.token, position))
            partial = [
                (signature, used + found[option])
                for (signature, used), option in zip(partial, options, strict=True)
                if option in found
            ]
        return {signature.returns: used for signature, used in partial}

    def _lambda_typings(
        self, body: Program, fitting: Sequence[Signature], scope: tuple[Type, ...]
    ) -> _Typings:
        typings: _Typings = {}
        errors = []
        for signature in fitting:
            bound, result = signature.returns.args
            try:
                found = self._typings(body, (result,), (*scope, bound), (LAMBDA, 0))
            except ProgramError as error:
                errors.append(error)
            else:
                typings[signature.returns] = [signature, *found[result]]
        if not typings:
            raise errors[0]
        return typings


def _mismatch(
    token: str,
    offered: Sequence[Signature],
    wanted: Collection[Type],
    place: tuple[str, int] | None,
) -> ProgramError:
    where = f"argument {place[1] + 1} of {place[0]!r}" if place else "the whole program"
    gives = describe(signature.returns for signature in offered) or "nothing in this grammar"
    return ProgramError(f"{where} must be {describe(wanted)}, but {token!r} gives {gives}")
