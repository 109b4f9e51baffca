import json
import subprocess
import sys
from collections.abc import Callable, Set
from typing import Any, TypeVar

import pytest

from kqa_hf.programs import (
    Constant,
    Context,
    ExecutionError,
    Grammar,
    Language,
    LanguageError,
    ProgramError,
)

TABLE = {"price": [1, 5, 9], 'a "b" (c)': [7]}


@pytest.mark.parametrize(
    ("program", "value"),
    [
        ("(less 0 2)", True),
        ("(count (keep digits (lambda (x) (less x 2))))", 2),
        ("(count (map (lambda (x) (less x 2)) digits))", 2),
        ('(count (values (column "price")))', 3),
        (r'(count (values (column "a \"b\" (c)")))', 1),
        ("(count (map (lambda (x) (keep digits (lambda (y) (less y x)))) digits))", 4),
    ],
)
def test_a_program_runs_and_prints_as_written(toy, program, value):
    assert toy.execute(program, TABLE) == value
    assert str(toy.parse(program)) == program


def test_brackets_and_variable_names_are_free(toy):
    canonical = toy.parse("(count (keep digits (lambda (x) (less x 2))))")
    assert toy.parse("count keep digits lambda (n) less n 2") == canonical


def test_an_inner_variable_hides_an_outer_one_of_its_name(toy):
    program = toy.parse("count map lambda (n) keep digits lambda (n) less n 2 digits")
    assert "(lambda (y) (less y 2))" in str(program)


@pytest.mark.parametrize(
    ("program", "message"),
    [
        ("(less digits 2)", r"argument 1 of 'less' must be int, but 'digits' gives Set\[int\]"),
        ("digits", "the whole program must be int or bool, but 'digits'"),
        ("(count (keep digits (lambda (x) x)))", "'lambda' must be bool, but 'x' gives int"),
        ("(less 2)", r"argument 2 of 'less' is missing: expected int, but found '\)'"),
        ("(less 2", "argument 2 of 'less' is missing: expected int, but found the end"),
        ("(less 2 2", r"expected '\)' to close 'less'.* gives bool, but found the end"),
        ("(less 2 2 2)", r"expected '\)' to close 'less', which takes 2"),
        ("(less 2 2))", r"unexpected '\)'.*'less'"),
        ("(les 2 2)", "unknown token 'les': did you mean 'less'"),
        ("(count (keep digits (lambda (y) (less x 2))))", "no lambda binds the variable 'x'"),
        ("(count (keep digits (lambda x 2)))", "must be followed by one variable"),
        ("count map lambda (x) map lambda (y) map lambda (z) 2", "nests at most 2 deep"),
        ("(count (values (column price)))", "'column' expects a quoted text"),
        ('(count (values (column "price)))', "'column' expects a quoted text"),
        ("", "expected a program"),
        ("()", r"expected a function after '\('"),
        ("divide " * 5000, "more than 256 tokens"),
        (None, "must be text"),
    ],
)
def test_a_bad_program_names_the_token_and_the_type(toy, program, message):
    with pytest.raises(ProgramError, match=message):
        toy.parse(program)


def test_a_program_with_no_value_is_an_execution_error(toy):
    with pytest.raises(ExecutionError, match=r"\(divide 2 0\) has no value"):
        toy.execute("(divide 2 0)")


def unannotated(a, b: int): ...
def bare_set(a: set) -> int: ...
def two_variables(f: Callable[[int, int], int]) -> int: ...
def anything(a: Any) -> int: ...
def variadic(*a: int) -> int: ...
def late_context(a: int, b: Context[int]) -> int: ...
def unresolved(a: "Missing") -> int: ...  # noqa: F821


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (unannotated, "'unannotated' has no annotation for 'a', 'return'"),
        (bare_set, "say what the set holds"),
        (two_variables, "a lambda takes one argument"),
        (anything, "not a usable type"),
        (variadic, "positional parameters only"),
        (late_context, "only the first parameter"),
        (unresolved, "cannot read the annotations of 'unresolved'"),
    ],
)
def test_a_badly_annotated_function_is_refused(function, message):
    with pytest.raises(LanguageError, match=message):
        Language("bad", start=int).function(function)


@pytest.mark.parametrize(
    ("name", "message"), [("x", "reserved"), ("a b", "cannot name"), ("one", "already has")]
)
def test_a_bad_token_name_is_refused(name, message):
    language = Language("bad", start=int)
    language.constant("one", 1)
    with pytest.raises(LanguageError, match=message):
        language.constant(name, 2)


def test_unions_and_constraints_give_one_signature_each():
    Number = TypeVar("Number", int, float)
    language = Language("numbers", start=int)

    @language.function
    def add(a: Number, b: Number) -> Number: ...

    @language.function
    def size(a: str | Set[int]) -> int: ...

    assert language.grammar.to_dict()["actions"] == [
        ["add", "int, int -> int", "float, float -> float"],
        ["size", "str -> int", "Set[int] -> int"],
    ]


def test_the_grammar_survives_json(toy):
    loaded = Grammar.from_dict(json.loads(json.dumps(toy.grammar.to_dict())))
    assert loaded.actions == toy.grammar.actions
    assert loaded == toy.grammar


@pytest.mark.parametrize("actions", [[["f"]], [["f", "int"]], [["f", "-> Set[int"]], 7])
def test_a_damaged_grammar_is_refused(toy, actions):
    with pytest.raises(LanguageError, match="damaged"):
        Grammar.from_dict(toy.grammar.to_dict() | {"actions": actions})


def test_a_language_refuses_a_grammar_that_it_cannot_run(toy):
    other = Language("toy", start=int)
    other.constant("2", "two")
    with pytest.raises(LanguageError, match="uses '2' as '-> str'"):
        toy.require_support(other.grammar)


def test_a_pointer_must_name_one_of_the_inputs_constants(toy):
    constants = [Constant("column", "name"), Constant("column", "price")]
    ids = toy.grammar.encode('count values column "price"', constants)
    assert ids[-1] == len(toy.grammar.actions) + 1
    with pytest.raises(ProgramError, match="not among this input's constants"):
        toy.grammar.encode('count values column "cost"', constants)


def test_languages_import_no_torch():
    code = (
        "import sys, kqa_hf.programs.search, kqa_hf.languages.nlvr.examples;"
        "print(sorted({'torch', 'transformers'} & sys.modules.keys()))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
