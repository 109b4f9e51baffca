"""Expand signatures with type variables into all the concrete signatures they stand for."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence

from kqa_hf.programs.syntax import LAMBDA, VARIABLES
from kqa_hf.programs.types import Signature, Type


def ground(
    declared: Mapping[str, Sequence[Signature]], max_nesting: int, max_variables: int
) -> dict[str, tuple[Signature, ...]]:
    """Every token's concrete signatures, with those of `lambda` and its variables added.

    A variable ranges over the types that some function can make. `max_nesting` keeps that range
    finite when a function wraps its argument, as `Set[T] -> Set[Set[T]]` does.
    """
    known = {
        part
        for signatures in declared.values()
        for signature in signatures
        for part in signature.parts()
        if not any(inner.is_variable or inner.is_function for inner in part.parts())
    }
    while True:
        concrete = {
            token: tuple(i for s in signatures for i in _instances(s, known, max_nesting))
            for token, signatures in declared.items()
        }
        made = {
            part
            for signatures in concrete.values()
            for signature in signatures
            for part in signature.returns.parts()
            if not part.is_function
        }
        if made <= known:
            break
        known |= made

    params = {p for signatures in concrete.values() for s in signatures for p in s.params}
    functions = sorted(param for param in params if param.is_function)
    concrete[LAMBDA] = tuple(Signature((function.args[1],), function) for function in functions)
    bound = sorted({function.args[0] for function in functions})
    for variable in VARIABLES[:max_variables]:
        concrete[variable] = tuple(Signature((), type_) for type_ in bound)
    return {token: tuple(dict.fromkeys(found)) for token, found in concrete.items() if found}


def _instances(signature: Signature, known: set[Type], max_nesting: int) -> Iterator[Signature]:
    variables = sorted({part for part in signature.parts() if part.is_variable})
    if not variables:
        yield signature
        return
    for chosen in itertools.product(sorted(known), repeat=len(variables)):
        instance = signature.substitute(dict(zip(variables, chosen, strict=True)))
        needed = (part for param in instance.params for part in param.parts())
        is_small = instance.returns in known or instance.returns.nesting <= max_nesting
        if is_small and all(part.is_function or part in known for part in needed):
            yield instance
