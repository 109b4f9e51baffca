"""Turn a program into nested closures, so that running it on many inputs walks the tree once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from kqa_hf.programs.errors import ExecutionError
from kqa_hf.programs.syntax import LAMBDA, VARIABLES, Program

#: Takes the context and the values of the variables in scope.
_Step = Callable[[Any, tuple[Any, ...]], Any]


class Implementation(NamedTuple):
    function: Callable[..., Any]
    takes_context: bool


def compile_program(
    program: Program, implementations: Mapping[str, Implementation]
) -> Callable[[Any], Any]:
    """A function from a context to the program's value. The program must be well typed."""
    step = _compile(program, implementations)

    def run(context: Any = None) -> Any:
        try:
            return step(context, ())
        except ExecutionError:
            raise
        except (ArithmeticError, LookupError, ValueError) as error:
            raise ExecutionError(f"{program} has no value: {error}") from error

    return run


def _compile(node: Program, implementations: Mapping[str, Implementation]) -> _Step:
    token, args, text = node
    if token in VARIABLES:
        depth = VARIABLES.index(token)
        return lambda context, bound: bound[depth]
    steps = [_compile(arg, implementations) for arg in args]
    if token == LAMBDA:
        [body] = steps
        return lambda context, bound: lambda value: body(context, (*bound, value))

    function, takes_context = implementations[token]
    if text is not None:
        steps.append(lambda context, bound: text)
    if takes_context:
        steps.insert(0, lambda context, bound: context)
    # The common arities are spelled out because unpacking a list doubles the cost of a call.
    match steps:
        case []:
            return lambda context, bound: function()
        case [first]:
            return lambda context, bound: function(first(context, bound))
        case [first, second]:
            return lambda context, bound: function(first(context, bound), second(context, bound))
    return lambda context, bound: function(*[step(context, bound) for step in steps])
