"""Fitting the table models' scores to how often they are right on held-out questions."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import torch

from kqa_hf.metrics.denotation_scores import denotation_match
from kqa_hf.models.tapas_prompt.decoding import log_odds
from kqa_hf.pipelines import pipeline
from kqa_hf.pipelines.table_choice import UNFITTED, Choice, Option

Examples = Iterable[Mapping[str, Any]]
Features = Sequence[Mapping[str, float]]

_IDENTITY = {"slope": 1.0, "bias": 0.0}
_BINS = 10
_REFERRALS = (0.0, 0.1, 0.3, 1.0)


def calibrate_reader(
    model: Any, processor: Any, examples: Examples, *, refer: bool = True
) -> dict[str, float]:
    """Refit `model.config.calibration` in place, and return the calibration error before and after.

    `examples` are in the loaders' schema and were not trained on. One with no `answers` is a
    question that the table cannot answer. A few examples move the scores only a little.
    `refer` also calls `fit_referral`.
    """
    examples = list(examples)
    model.config.calibration = None
    ask = pipeline("table-question-answering", model, processor, parser=False)
    guesses = ask(_requests(ask, examples), min_score=0)
    odds = [log_odds(guess["score"]) for guess in guesses]
    rights = [
        denotation_match(guess["items"], example["answers"])
        for guess, example in zip(guesses, examples, strict=True)
    ]
    features = [[{"slope": each, "bias": 1.0}, {}] for each in odds]
    fitted = fit_softmax(features, [[right, not right] for right in rights], _IDENTITY, 3.0)
    model.config.calibration = fitted
    if refer:
        fit_referral(model, processor, examples)
    after = (torch.tensor(odds) * fitted["slope"] + fitted["bias"]).sigmoid().tolist()
    return {
        "calibration_error_before": calibration_error([g["score"] for g in guesses], rights),
        "calibration_error": calibration_error(after, rights),
    }


def fit_referral(model: Any, processor: Any, examples: Sequence[Mapping[str, Any]]) -> None:
    """Set how far lookups are left to a calibrated reader: the least that gets the most right.

    A reader that has learned the user's words must not be overruled by a parser that has not.
    """
    ask = pipeline("table-question-answering", model, processor)
    config = ask.parser.config
    rights = dict.fromkeys(_REFERRALS, 0)
    for choice, example in zip(ask.choices(_requests(ask, examples)), examples, strict=True):
        for referral in _REFERRALS:
            choice.referral = referral
            best = choice.ranked(config.calibration or UNFITTED)[0]
            is_given, answers = best.score >= config.min_score, example["answers"]
            rights[referral] += is_right(best, answers) if is_given else not answers
    model.config.calibration["referral"] = max(rights, key=rights.__getitem__)


def _requests(ask: Any, examples: Examples) -> list[Any]:
    return [ask.request_of(example) | {"title": None} for example in examples]


def calibrate_parser(
    parser: Any, choices: Sequence[Choice], answers: Sequence[Sequence[str]]
) -> None:
    """Refit `parser.config.calibration` in place, from a pipeline's `choices` and the answers."""
    rights = [
        [is_right(option, answer) for option in choice.options]
        for choice, answer in zip(choices, answers, strict=True)
    ]
    targets = [[*each, not any(each)] for each in rights]
    features = [choice.features() for choice in choices]
    parser.config.calibration = fit_softmax(features, targets, UNFITTED, 0.1)


def is_right(option: Option, answers: Sequence[str]) -> bool:
    if option.outcome is None:
        return option.reading is not None and denotation_match([option.reading.text], answers)
    return matches(option.outcome.items(), option.outcome.value, answers)


def matches(items: Sequence[str], value: float | bool | None, answers: Sequence[str]) -> bool:
    """Whether an answer is right: as text, or as a number that rounds to the reference."""
    if isinstance(value, bool):
        return list(answers) == ["yes" if value else "no"]
    if denotation_match(items, answers):
        return True
    if value is None or len(answers) != 1:
        return False
    places = max(len(answers[0].partition(".")[2]), 2)
    return denotation_match([f"{value:.{places}f}"], answers)


def fit_softmax(
    features: Sequence[Features],
    targets: Sequence[Sequence[bool]],
    prior: Mapping[str, float],
    pull: float,
) -> dict[str, float]:
    """The weights under which each question's right options are likeliest, pulled to `prior`."""
    names = sorted({name for options in features for option in options for name in option})
    width = max(map(len, features))
    inputs = torch.zeros(len(features), width, len(names), dtype=torch.float64)
    is_offered, is_target = torch.zeros(2, len(features), width, dtype=torch.bool)
    for row, (options, rights) in enumerate(zip(features, targets, strict=True)):
        inputs[row, : len(options)] = torch.tensor(
            [[o.get(n, 0.0) for n in names] for o in options]
        )
        is_offered[row, : len(options)], is_target[row, : len(options)] = True, torch.tensor(rights)
    start = torch.tensor([prior.get(name, 0.0) for name in names], dtype=torch.float64)
    weights = start.clone().requires_grad_()
    optimizer = torch.optim.LBFGS([weights], max_iter=300, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        logits = inputs @ weights
        offered, right = (
            logits.masked_fill(~m, -1e9).logsumexp(1) for m in (is_offered, is_target)
        )
        total = (offered - right).sum() + pull * (weights - start).square().sum()
        total.backward()
        return total

    optimizer.step(loss)
    return {name: round(weight, 4) for name, weight in zip(names, weights.tolist(), strict=True)}


def calibration_error(scores: Sequence[float], rights: Sequence[bool]) -> float:
    """The mean gap between score and accuracy over ten bins of score, in percent."""
    gaps = [0.0] * (_BINS + 1)
    for score, right in zip(scores, rights, strict=True):
        gaps[min(int(score * _BINS), _BINS - 1)] += score - right
    return round(100 * sum(map(abs, gaps)) / len(scores), 2)
