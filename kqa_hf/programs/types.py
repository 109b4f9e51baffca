"""Types and signatures, and their text form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from kqa_hf.programs.errors import LanguageError

FUNCTION = "Func"
_VARIABLE_MARK = "'"


class Type(NamedTuple):
    """A named type with its arguments: `Item`, `Set[Item]`, `Func[Item, bool]` or `'T`."""

    name: str
    args: tuple[Type, ...] = ()

    @classmethod
    def variable(cls, name: str) -> Type:
        return cls(_VARIABLE_MARK + name)

    @property
    def is_variable(self) -> bool:
        return self.name.startswith(_VARIABLE_MARK)

    @property
    def is_function(self) -> bool:
        return self.name == FUNCTION

    @property
    def nesting(self) -> int:
        """How many containers deep it goes: 0 for `Item`, 2 for `Set[Set[Item]]`."""
        inner = max((arg.nesting for arg in self.args), default=-1)
        return inner if self.is_function else inner + 1

    def parts(self) -> Iterator[Type]:
        """This type and every type inside it."""
        yield self
        for arg in self.args:
            yield from arg.parts()

    def substitute(self, bindings: Mapping[Type, Type]) -> Type:
        if self in bindings:
            return bindings[self]
        return Type(self.name, tuple(arg.substitute(bindings) for arg in self.args))

    def __str__(self) -> str:
        return f"{self.name}[{', '.join(map(str, self.args))}]" if self.args else self.name


#: The types of the variables that the enclosing lambdas bind, outermost first.
Scope = tuple[Type, ...]


class Signature(NamedTuple):
    """What a token takes and returns, written `Set[Item], Func[Item, bool] -> bool`."""

    params: tuple[Type, ...]
    returns: Type

    def parts(self) -> Iterator[Type]:
        for type_ in (*self.params, self.returns):
            yield from type_.parts()

    def substitute(self, bindings: Mapping[Type, Type]) -> Signature:
        params = tuple(param.substitute(bindings) for param in self.params)
        return Signature(params, self.returns.substitute(bindings))

    def __str__(self) -> str:
        return f"{', '.join(map(str, self.params))} -> {self.returns}".lstrip()


def describe(types: Iterable[Type]) -> str:
    """Name a choice of types for an error message."""
    return " or ".join(sorted({str(type_) for type_ in types}, key=lambda name: (len(name), name)))


def parse_types(text: str) -> tuple[Type, ...]:
    """Read a comma-separated list of types, as `str` writes them."""
    levels: list[list[Type]] = [[]]
    for piece in re.findall(r"\w+|[^\s,]", text):
        if piece.isidentifier():
            levels[-1].append(Type(piece))
        elif piece == "[" and levels[-1]:
            levels.append([])
        elif piece == "]" and len(levels) > 1:
            args = tuple(levels.pop())
            levels[-1][-1] = Type(levels[-1][-1].name, args)
        else:
            raise LanguageError(f"cannot read the types {text!r}: unexpected {piece!r}")
    if len(levels) > 1:
        raise LanguageError(f"cannot read the types {text!r}: a ']' is missing")
    return tuple(levels[0])


def parse_signature(text: str) -> Signature:
    params, _, result = text.partition("->")
    returns = parse_types(result)
    if len(returns) != 1:
        raise LanguageError(f"the signature {text!r} must end with '->' and one type")
    return Signature(parse_types(params), returns[0])
