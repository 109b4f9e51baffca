"""Programs, and reading and printing them as S-expressions."""

from __future__ import annotations

import difflib
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from kqa_hf.programs.errors import ProgramError
from kqa_hf.programs.types import Signature, describe

LAMBDA = "lambda"
#: A variable is named after the depth of its lambda, so equal programs print alike.
VARIABLES = ("x", "y", "z", "w")
MAX_PROGRAM_TOKENS = 256
MAX_PROGRAM_CHARACTERS = 100_000

TOKEN_NAME = r'[^\s()"]+'
_PIECE = re.compile(rf'{TOKEN_NAME}|"(?:[^"\\]|\\.)*"|\S')
_END = ""


class Program(NamedTuple):
    """A token applied to arguments. `text` is set on an input's constant: `(column "price")`."""

    token: str
    args: tuple[Program, ...] = ()
    text: str | None = None

    def nodes(self) -> Iterator[Program]:
        """Every node in prefix order, which is the order a decoder writes them in."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.args))

    def __str__(self) -> str:
        return self._print(0)

    def _print(self, depth: int) -> str:
        if self.text is not None:
            return f"({self.token} {json.dumps(self.text, ensure_ascii=False)})"
        if self.token == LAMBDA:
            return f"({LAMBDA} ({VARIABLES[depth]}) {self.args[0]._print(depth + 1)})"
        if not self.args:
            return self.token
        return f"({self.token} {' '.join(arg._print(depth) for arg in self.args)})"


def read_program(
    text: str, signatures: Mapping[str, Sequence[Signature]], inputs: Collection[str]
) -> Program:
    """Read an S-expression, checking names and argument counts but not types.

    Each token has a fixed number of arguments, so the brackets around a call may be left out.
    """
    if not isinstance(text, str):
        raise ProgramError(f"a program must be text, not {type(text).__name__}")
    if len(text) > MAX_PROGRAM_CHARACTERS:
        raise ProgramError(f"the program is longer than {MAX_PROGRAM_CHARACTERS} characters")
    reader = _Reader(_PIECE.findall(text), signatures, inputs)
    if reader.pieces[-1] in (_END, ")"):
        raise ProgramError(f"expected a program, but found {_show(reader.pieces[-1])}")
    program = reader.expression(())
    if reader.pieces[-1] != _END:
        raise ProgramError(
            f"unexpected {reader.pieces[-1]!r}: the program ended with the last argument "
            f"of {program.token!r}"
        )
    return program


class _Reader:
    def __init__(
        self,
        pieces: list[str],
        signatures: Mapping[str, Sequence[Signature]],
        inputs: Collection[str],
    ) -> None:
        self.pieces = [_END, *reversed(pieces)]
        self.signatures = signatures
        self.inputs = inputs
        self.size = 0

    def expression(self, scope: tuple[str, ...]) -> Program:
        self.size += 1
        if self.size > MAX_PROGRAM_TOKENS:
            raise ProgramError(f"the program has more than {MAX_PROGRAM_TOKENS} tokens")
        pieces = self.pieces
        token = pieces.pop()
        bracketed = token == "("
        if bracketed:
            token = pieces.pop()

        if token in scope:
            program = Program(VARIABLES[len(scope) - 1 - scope[::-1].index(token)])
        elif token not in self.signatures or token in VARIABLES:
            raise self._unknown(token)
        elif token in self.inputs:
            program = Program(token, text=self._quoted(token))
        else:
            if token == LAMBDA:
                scope = (*scope, self._variable(len(scope)))
            args = []
            for position in range(len(self.signatures[token][0].params)):
                if pieces[-1] in (_END, ")"):
                    raise self._missing_argument(token, position)
                args.append(self.expression(scope))
            program = Program(token, tuple(args))

        if bracketed and (found := pieces.pop()) != ")":
            returns = describe(s.returns for s in self.signatures.get(program.token, ()))
            raise ProgramError(
                f"expected ')' to close {token!r}, which takes {len(program.args)} argument(s) "
                f"and gives {returns}, but found {_show(found)}"
            )
        return program

    def _variable(self, depth: int) -> str:
        if depth >= len(VARIABLES) or VARIABLES[depth] not in self.signatures:
            raise ProgramError(f"{LAMBDA!r} nests at most {depth} deep in this language")
        match self.pieces[-3:]:
            case [")", name, "("] if name.isidentifier():
                del self.pieces[-3:]
                return name
        raise ProgramError(f"{LAMBDA!r} must be followed by one variable, as in (lambda (x) ...)")

    def _quoted(self, token: str) -> str:
        piece = self.pieces.pop()
        try:
            if piece.startswith('"'):
                return str(json.loads(piece, strict=False))
        except json.JSONDecodeError:
            pass
        raise ProgramError(f"{token!r} expects a quoted text, but found {_show(piece)}")

    def _missing_argument(self, token: str, position: int) -> ProgramError:
        expected = describe(signature.params[position] for signature in self.signatures[token])
        return ProgramError(
            f"argument {position + 1} of {token!r} is missing: expected {expected}, "
            f"but found {_show(self.pieces[-1])}"
        )

    def _unknown(self, token: str) -> ProgramError:
        if token in (_END, "(", ")"):
            return ProgramError(f"expected a function after '(', but found {_show(token)}")
        if token in VARIABLES:
            return ProgramError(f"no lambda binds the variable {token!r}")
        near = difflib.get_close_matches(token[:80], self.signatures, n=1)
        hint = f": did you mean {near[0]!r}?" if near else ""
        return ProgramError(f"unknown token {_show(token)}{hint}")


def _show(piece: str) -> str:
    return "the end of the program" if piece == _END else repr(piece[:80])
