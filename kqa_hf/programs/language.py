"""A typed language, defined once as annotated Python functions and constants."""

from __future__ import annotations

import functools
import re
from collections.abc import Callable
from typing import Any, TypeVar

from kqa_hf.programs.annotations import read_function, read_type
from kqa_hf.programs.errors import LanguageError
from kqa_hf.programs.execution import Implementation, compile_program
from kqa_hf.programs.grammar import Action, Grammar
from kqa_hf.programs.grounding import ground
from kqa_hf.programs.syntax import LAMBDA, TOKEN_NAME, VARIABLES, Program
from kqa_hf.programs.types import Signature, Type

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Language:
    """The types, grammar and executor that follow from a set of annotated functions.

    Args:
        name: What a saved model calls this language.
        start: The type of a whole program; a union allows several.
        read_context: Checks and converts a raw input, such as a scene's JSON, before a run.
        max_nesting: How deep polymorphic functions may nest containers: 2 allows `Set[Set[T]]`.
        max_variables: How deep lambdas may nest, up to 4.
    """

    def __init__(
        self,
        name: str,
        start: Any,
        *,
        read_context: Callable[[Any], Any] = lambda context: context,
        max_nesting: int = 2,
        max_variables: int = 3,
    ) -> None:
        if not 1 <= max_variables <= len(VARIABLES):
            raise LanguageError(f"max_variables must be 1 to {len(VARIABLES)}, not {max_variables}")
        self.name = name
        self.read_context = read_context
        self._start = read_type(start, "start", {})
        self._limits = max_nesting, max_variables
        self._declared: dict[str, tuple[Signature, ...]] = {}
        self._implementations: dict[str, Implementation] = {}
        self._inputs: dict[str, str | None] = {}
        self._compile_text = functools.lru_cache(maxsize=4096)(
            lambda text: compile_program(self.parse(text), self._implementations)
        )

    def function(self, function: _Function, name: str | None = None) -> _Function:
        """Add a function; usable as a decorator. A `Callable[[A], B]` parameter takes a lambda."""
        token = name or function.__name__
        signatures, takes_context = read_function(function, token)
        self._add(token, signatures, Implementation(function, takes_context))
        return function

    def constant(self, name: str, value: Any, annotation: Any = None) -> None:
        """Add a constant. Its type is that of `value`, unless `annotation` gives another."""
        types = read_type(annotation or type(value), name, {})
        signatures = tuple(Signature((), type_) for type_ in types)
        self._add(name, signatures, Implementation(lambda: value, takes_context=False))

    def input(
        self, function: _Function, name: str | None = None, *, pattern: str | None = None
    ) -> _Function:
        """Add a kind of constant that each input brings, such as a column; usable as a decorator.

        The function turns the constant's text into its value: `def number(text: str) -> int`.
        Each match of the regular expression `pattern` in a sentence is such a constant; others
        are passed in with the sentence.
        """
        token = name or function.__name__
        signatures, takes_context = read_function(function, token)
        is_polymorphic = any(part.is_variable for part in signatures[0].parts())
        if len(signatures) > 1 or is_polymorphic or signatures[0].params != (Type("str"),):
            raise LanguageError(f"the input {token!r} must take one str and return one fixed type")
        constant = Signature((), signatures[0].returns)
        self._add(token, (constant,), Implementation(function, takes_context))
        self._inputs[token] = pattern
        return function

    def include(self, other: Language) -> None:
        """Add every token of another language."""
        for token, signatures in other._declared.items():
            self._add(token, signatures, other._implementations[token])
        self._inputs.update(other._inputs)

    @functools.cached_property
    def grammar(self) -> Grammar:
        """The unrestricted grammar: one action a token, with every signature it can have."""
        concrete = ground(self._declared, *self._limits)
        return Grammar(self.name, map(Action._make, concrete.items()), self._start, self._inputs)

    @property
    def needs_context(self) -> bool:
        return any(code.takes_context for code in self._implementations.values())

    def parse(self, text: str) -> Program:
        """Read and type-check an S-expression."""
        return self.grammar.parse(text)

    def compile(self, program: Program | str) -> Callable[[Any], Any]:
        """A function that runs the program on a context that `read_context` has converted.

        Text is type-checked. A `Program` is trusted to come from a grammar of this language.
        """
        if isinstance(program, Program):
            return compile_program(program, self._implementations)
        return self._compile_text(program)

    def execute(self, program: Program | str, context: Any = None) -> Any:
        """The program's value on one raw input."""
        return self.compile(program)(self.read_context(context))

    def require_support(self, grammar: Grammar) -> None:
        """Raise unless this language can run every program of `grammar`, such as a saved one."""
        for token, signatures in grammar.signatures.items():
            for signature in signatures:
                if signature not in self.grammar.signatures.get(token, ()):
                    raise LanguageError(
                        f"the model uses {token!r} as '{signature}', which the language "
                        f"{self.name!r} does not define: pass the language it was trained on"
                    )

    def _add(self, token: str, signatures: tuple[Signature, ...], code: Implementation) -> None:
        if token == LAMBDA or token in VARIABLES:
            raise LanguageError(f"{token!r} is reserved for lambdas: choose another name")
        if token == "<lambda>" or not re.fullmatch(TOKEN_NAME, token):
            raise LanguageError(f"{token!r} cannot name a token: use no spaces, brackets or quotes")
        if token in self._declared:
            raise LanguageError(f"the language {self.name!r} already has a token {token!r}")
        self._declared[token] = signatures
        self._implementations[token] = code
        self.__dict__.pop("grammar", None)
