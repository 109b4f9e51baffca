"""Typed languages: their types, grammars and execution. Nothing here imports torch."""

from kqa_hf.programs.annotations import Context
from kqa_hf.programs.errors import ExecutionError, LanguageError, ProgramError
from kqa_hf.programs.grammar import Constant, Grammar
from kqa_hf.programs.language import Language
from kqa_hf.programs.phrases import Phrasebook
from kqa_hf.programs.restriction import count_programs, restrict, used_signatures
from kqa_hf.programs.syntax import Program

__all__ = [
    "Constant",
    "Context",
    "ExecutionError",
    "Grammar",
    "Language",
    "LanguageError",
    "Phrasebook",
    "Program",
    "ProgramError",
    "count_programs",
    "restrict",
    "used_signatures",
]
