"""From Python annotations to signatures."""

from __future__ import annotations

import collections.abc
import inspect
import itertools
import types
import typing
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, TypeVar

from kqa_hf.programs.errors import LanguageError
from kqa_hf.programs.types import FUNCTION, Signature, Type

_CONTEXT_MARK = "kqa_hf.context"
_T = TypeVar("_T")

#: Marks a first parameter that receives the input a program runs on: `scene: Context[Scene]`.
Context = Annotated[_T, _CONTEXT_MARK]

_SETS = (set, frozenset, collections.abc.Set)


class Declaration(NamedTuple):
    """What a function's annotations say. Unions and constrained variables give many signatures."""

    signatures: tuple[Signature, ...]
    takes_context: bool


def read_function(function: Callable[..., Any], token: str) -> Declaration:
    hints = _hints(function, token)
    parameters = inspect.signature(function).parameters
    missing = [name for name in (*parameters, "return") if name not in hints]
    if missing:
        raise LanguageError(
            f"the function {token!r} has no annotation for {', '.join(map(repr, missing))}: "
            "annotate every parameter and the result, as in 'def f(a: int) -> int'"
        )
    if any(p.kind not in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD) for p in parameters.values()):
        raise LanguageError(f"the function {token!r} must take positional parameters only")

    annotations = [hints[name] for name in (*parameters, "return")]
    takes_context = _is_context(annotations[0]) and bool(parameters)
    annotations = annotations[takes_context:]
    if any(map(_is_context, annotations)):
        raise LanguageError(f"in {token!r}, only the first parameter can be a Context")

    constraints: dict[Type, list[Type]] = {}
    choices = [read_type(annotation, token, constraints) for annotation in annotations]
    signatures = [
        Signature(chosen[:-1], chosen[-1]).substitute(dict(zip(constraints, bound, strict=True)))
        for chosen in itertools.product(*choices)
        for bound in itertools.product(*constraints.values())
    ]
    return Declaration(tuple(signatures), takes_context)


def read_type(annotation: Any, token: str, constraints: dict[Type, list[Type]]) -> list[Type]:
    """The types an annotation allows. Adds each constrained variable met to `constraints`."""

    def read(inner: Any) -> list[Type]:
        return read_type(inner, token, constraints)

    origin, args = typing.get_origin(annotation), typing.get_args(annotation)
    if isinstance(annotation, TypeVar):
        variable = Type.variable(annotation.__name__)
        if annotation.__constraints__:
            constraints[variable] = [t for bound in annotation.__constraints__ for t in read(bound)]
        return [variable]
    if origin is Annotated:
        return read(args[0])
    if origin in (typing.Union, types.UnionType):
        return [type_ for arg in args for type_ in read(arg)]
    if origin is collections.abc.Callable:
        if not args or args[0] is Ellipsis or len(args[0]) != 1:
            raise LanguageError(f"in {token!r}, a lambda takes one argument: Callable[[A], B]")
        name, args = FUNCTION, (args[0][0], args[1])
    elif (origin or annotation) in _SETS:
        if not args:
            raise LanguageError(f"in {token!r}, say what the set holds, as in Set[int]")
        name = "Set"
    elif isinstance(origin or annotation, type | typing.NewType) and annotation is not Any:
        name = (origin or annotation).__name__
    else:
        raise LanguageError(f"in {token!r}, the annotation {annotation!r} is not a usable type")
    inner = [read(arg) for arg in args if arg is not Ellipsis]
    return [Type(name, chosen) for chosen in itertools.product(*inner)]


def _hints(function: Callable[..., Any], token: str) -> dict[str, Any]:
    try:
        return typing.get_type_hints(function, include_extras=True)
    except (NameError, TypeError) as error:
        raise LanguageError(f"cannot read the annotations of {token!r}: {error}") from error


def _is_context(annotation: Any) -> bool:
    return _CONTEXT_MARK in getattr(annotation, "__metadata__", ())
