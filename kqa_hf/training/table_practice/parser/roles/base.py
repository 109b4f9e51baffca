"""What all roles share."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from kqa_hf.tables.lexicon import Closeness
from kqa_hf.training.table_practice.parser.meanings import finite
from kqa_hf.training.table_practice.parser.topics import Topic, closeness
from kqa_hf.training.table_practice.patterns import choose, fill


class Unfit(Exception):
    """The table cannot fill this slot."""


def need(condition: object) -> None:
    if not condition:
        raise Unfit


def only_if(condition: object) -> str:
    """A slot with no words, which only keeps a phrase to the tables that it suits."""
    need(condition)
    return ""


@dataclass
class Role:
    topic: Topic
    random: Random
    cast: Callable[[str], Any]  # gives the question's other roles by name

    @property
    def code(self) -> str:
        return ""

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def _pick(self, patterns: str, **values: object) -> str:
        need(patterns)
        return fill(patterns, self.random, **values)

    def _finite(self, words: str) -> str:
        need(ending := finite(words))
        return choose(ending, self.random)

    def _unlinked(self, words: list[str]) -> str:
        """One of these words that has nothing to do with the table's columns."""
        word = self.random.choice(words)
        for header in self.topic.table.header:
            need(word[:2] not in header and closeness(word, header) < Closeness.CUE)
        return word
