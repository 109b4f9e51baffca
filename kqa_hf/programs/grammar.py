"""A grammar: the actions a decoder can take. It holds signatures only, and no code."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from kqa_hf.errors import InputError
from kqa_hf.programs.checking import TypeChecker
from kqa_hf.programs.errors import LanguageError, ProgramError
from kqa_hf.programs.syntax import Program, read_program
from kqa_hf.programs.types import Signature, Type, parse_signature, parse_types


class Action(NamedTuple):
    """A token with the concrete signatures it may have: many if polymorphic, one if restricted."""

    token: str
    signatures: tuple[Signature, ...]


class Constant(NamedTuple):
    """Something an input brings for the decoder to point at, printed as `(kind "text")`.

    `kind` names one of the language's `input` functions. `spans` are the character ranges of the
    sentence that mention it, each with an optional link type from 1 (a later span overrides an
    earlier one), and `features` any numbers that may help to choose it.
    """

    kind: str
    text: str
    spans: Sequence[Sequence[int]] = ()
    features: Sequence[float] = ()


class Grammar:
    """Converts between text, programs and action ids.

    Ids from `len(actions)` up point at an input's constants, in the order they are given.
    `inputs` holds each kind of constant, with the pattern, if any, that finds it in a sentence.
    """

    def __init__(
        self,
        language: str,
        actions: Iterable[Action],
        start: Iterable[Type],
        inputs: Mapping[str, str | None],
    ) -> None:
        self.language = language
        self.actions = tuple(actions)
        self.start = tuple(start)
        self.inputs = dict(sorted(inputs.items()))
        self.signatures: dict[str, tuple[Signature, ...]] = {}
        self._ids: dict[tuple[str, Signature], int] = {}
        for index, (token, signatures) in enumerate(self.actions):
            self.signatures[token] = self.signatures.get(token, ()) + signatures
            self._ids.update({(token, signature): index for signature in signatures})
        self.input_actions = {
            kind: self._ids[kind, self.signatures[kind][0]] for kind in self.inputs
        }
        self._checker = TypeChecker(self.signatures, self.start)
        self._identity = json.dumps(self.to_dict())

    @property
    def action_names(self) -> list[str]:
        """Each action's token, numbered where restriction split it: `filter-1`, `filter-2`."""
        totals = Counter(action.token for action in self.actions)
        seen: Counter[str] = Counter()
        names = []
        for token, _ in self.actions:
            seen[token] += 1
            names.append(token if totals[token] == 1 else f"{token}-{seen[token]}")
        return names

    def constants(self, sentence: str, given: Iterable[Any] = ()) -> list[Constant]:
        """The given constants, as `Constant`s or dicts, then those that the patterns find."""
        known: dict[tuple[str, str], Constant] = {}
        for constant in map(_as_constant, given):
            if constant.kind not in self.inputs:
                raise InputError(
                    f"a constant's kind must be one of {list(self.inputs)}, not {constant.kind!r}"
                )
            if constant[:2] in known:
                raise InputError(f"the {constant.kind} {constant.text!r} is given twice")
            known[constant[:2]] = constant
        spans: dict[tuple[str, str], list[tuple[int, int]]] = {}
        for kind, pattern in self.inputs.items():
            for match in re.finditer(pattern, sentence) if pattern else ():
                spans.setdefault((kind, match[0]), []).append(match.span())
        found = [Constant(*key, where) for key, where in spans.items() if key not in known]
        return [*known.values(), *found]

    def accepts(self, program: Program) -> bool:
        try:
            self._checker.check(program)
        except ProgramError:
            return False
        return True

    def parse(self, text: str) -> Program:
        """Read and type-check a program."""
        program = read_program(text, self.signatures, self.inputs)
        self._checker.check(program)
        return program

    def infer(self, program: Program) -> list[Signature]:
        """The concrete signature of each node, in prefix order."""
        return self._checker.infer(program)

    def encode(self, program: Program | str, constants: Sequence[Constant] = ()) -> list[int]:
        if not isinstance(program, Program):
            program = read_program(program, self.signatures, self.inputs)
        pointers = {
            (constant.kind, constant.text): index
            for index, constant in enumerate(constants, len(self.actions))
        }
        ids = []
        for node, signature in zip(program.nodes(), self.infer(program), strict=True):
            if node.text is None:
                ids.append(self._ids[node.token, signature])
            elif (node.token, node.text) in pointers:
                ids.append(pointers[node.token, node.text])
            else:
                raise ProgramError(f"{node} is not among this input's constants")
        return ids

    def decode(self, ids: Sequence[int], constants: Sequence[Constant] = ()) -> Program:
        """The program that a complete, valid sequence of actions builds."""
        built: list[Program] = []
        for index in reversed(ids):
            if index >= len(self.actions):
                constant = constants[index - len(self.actions)]
                built.append(Program(constant.kind, text=constant.text))
            else:
                token, signatures = self.actions[index]
                built.append(Program(token, tuple([built.pop() for _ in signatures[0].params])))
        [program] = built
        return program

    def to_dict(self) -> dict[str, Any]:
        """The saved form. An action is its token, then its signatures."""
        return {
            "language": self.language,
            "start": [str(type_) for type_ in self.start],
            "inputs": dict(self.inputs),
            "actions": [[token, *map(str, signatures)] for token, signatures in self.actions],
        }

    @classmethod
    def from_dict(cls, saved: Mapping[str, Any]) -> Grammar:
        try:
            actions = [
                Action(token, tuple(map(parse_signature, (first, *others))))
                for token, first, *others in saved["actions"]
            ]
            start = parse_types(",".join(saved["start"]))
            return cls(saved["language"], actions, start, saved["inputs"])
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise LanguageError(f"the saved grammar is damaged: {error!r}") from error

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Grammar) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)


def _as_constant(value: Any) -> Constant:
    if isinstance(value, Mapping) and {"kind", "text"} <= value.keys():
        spans, features = value.get("spans") or (), value.get("features") or ()
        value = Constant(value["kind"], value["text"], spans, features)
    if not isinstance(value, Constant) or not isinstance(value.text, str):
        raise InputError(
            "a constant must be a Constant, or a dict with a 'kind' and a 'text' string"
        )
    return value
