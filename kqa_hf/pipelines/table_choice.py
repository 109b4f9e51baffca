"""Choosing among the parser's answers, the reader's answers, and no answer.

Each is an option with a few features. A softmax over their weighted sums, with weights fitted on
held-out questions and kept in the parser's config, gives the scores.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from kqa_hf.languages.table import Outcome
from kqa_hf.languages.table.selecting import NotInTable
from kqa_hf.models.tapas_prompt.decoding import Reading
from kqa_hf.pipelines.table_programs import Proposal

#: With these weights, the parser's probabilities and the reader's count about alike.
UNFITTED = {"parsed": 1.0, "declined": 1.0, "read": 0.3, "referred": 8.0, "negative_change": -2.0}

_FLOOR = 0.003  # A program less likely than this is not run.
_SURE_ENOUGH = 0.9
_READABLE = {"list", "sum", "max", "min", "where", "all", "most", "least"}


@dataclass
class Option:
    """One answer, as a program gave it, or the reader, or both."""

    outcome: Outcome | None = None
    parsed: float = 0.0  # the total probability of the programs that give it
    reading: Reading | None = None
    score: float = 0.0
    gaps: Mapping[str, float] = field(default_factory=dict)


@dataclass
class Choice:
    """All that the two models say of one question."""

    options: list[Option] = field(default_factory=list)
    referred: float = 0.0  # the probability that the parser leaves it to the reader
    absent: float = 0.0  # that it names something which the table lacks
    failed: float = 0.0  # that it cannot be expressed, or that its program has no value
    failure: str | None = None  # the reason of the likeliest such program
    referral: float = 0.0
    read: float | None = None  # the reader's total score, once it has been asked

    @classmethod
    def of(cls, proposals: Sequence[Proposal]) -> "Choice":
        choice = cls(referred=float(not proposals))
        options: dict[tuple[str, ...], Option] = {}
        for proposal in proposals:
            if proposal.probability < _FLOOR and options:
                break
            if proposal.program.token == "read":
                choice.referred += proposal.probability
            elif isinstance(result := proposal.result, Outcome):
                if (key := tuple(result.items())) not in options:
                    options[key] = Option(result, gaps=proposal.gaps)
                options[key].parsed += proposal.probability
            else:
                choice.failure = choice.failure or str(result)
                choice.absent += proposal.probability * isinstance(result, NotInTable)
                choice.failed += proposal.probability * (not isinstance(result, NotInTable))
        choice.options = list(options.values())
        return choice

    @property
    def needs_reader(self) -> bool:
        """Whether the answer may well be a cell that the reader could find."""
        computed = (option.parsed for option in self.options if not _is_readable(option.outcome))
        return sum(computed) < _SURE_ENOUGH

    def add_readings(self, readings: Sequence[Reading], referral: float = 0.0) -> None:
        """`referral` is the share of all lookups that this reader is known to do better."""
        self.referral = referral
        self.read = sum(reading.score for reading in readings)
        for reading in readings:
            agreeing = (option for option in self.options if _agree(option, reading))
            if option := next(agreeing, None):
                option.reading = reading
            else:
                self.options.append(Option(reading=reading))

    def features(self) -> list[dict[str, float]]:
        """Those of each option, then those of giving no answer."""
        others = sum(o.parsed for o in self.options if not _is_readable(o.outcome))
        looks_up = 1 - others
        referred = math.sqrt(max(self.referred, self.referral * looks_up))
        found = []
        for option in self.options:
            read = option.reading.score if option.reading else 0.0
            is_readable = _is_readable(option.outcome) and self.read is not None
            found.append(
                {
                    "parsed": _log(option.parsed),
                    "sure": -_log(max(1 - option.parsed, 0)),
                    "is_cell": float(is_readable),
                    "cell_parsed": is_readable * _log(option.parsed),
                    "read": is_readable * _log(read),
                    "read_lookup": read * looks_up,
                    "referred": read * referred,
                    **option.gaps,
                }
            )
        declined = self.absent + self.failed
        return [
            *found,
            {
                "none": 1.0,
                "declined": _log(declined),
                "absent": self.absent,
                "failed": self.failed,
                "unread": 0.0 if self.read is None else (1 - self.read) * looks_up,
                "none_referred": referred,
            },
        ]

    def ranked(self, weights: Mapping[str, float]) -> list[Option]:
        """The options with their scores, best first."""
        logits = [
            sum(weights.get(name, 0) * value for name, value in features.items())
            for features in self.features()
        ]
        powers = [math.exp(logit - max(logits)) for logit in logits]
        for option, power in zip(self.options, powers, strict=False):
            option.score = power / sum(powers)
        return sorted(self.options, key=lambda option: -option.score)

    @property
    def reason(self) -> str:
        """Why there is no answer, when no option scores enough."""
        best = max((option.parsed for option in self.options), default=0)
        if self.failure and self.absent + self.failed >= max(best, self.referred) / 2:
            return self.failure
        return "no answer is likely enough: try the table's own words for its columns and values"


def _log(probability: float) -> float:
    return math.log(probability + _FLOOR)


def _is_readable(outcome: Outcome | None) -> bool:
    if outcome is None:
        return True
    tokens = {node.token for node in outcome.program.nodes() if node.text is None}
    return outcome.cell is not None and tokens <= _READABLE


def _agree(option: Option, reading: Reading) -> bool:
    outcome = option.outcome
    if outcome is None or option.reading is not None:
        return False
    return outcome.items() == [reading.text] or [outcome.cell] == reading.coordinates
