"""Reading answers from the network's scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from kqa_hf.models.tapas_prompt.labelling import Kind
from kqa_hf.models.tapas_prompt.windows import Array, Role, Window

Scores = Mapping[str, Array]  # the model's outputs for one window
Coordinate = tuple[int, int]

_SPANS_A_WINDOW = 20
_LEAST_SCORE = 1e-6


@dataclass
class Reading:
    """One possible answer."""

    text: str
    coordinates: list[Coordinate]
    score: float
    evidence: list[Coordinate] = field(default_factory=list)
    ordered_by: int | None = None  # the column whose order picked the row


def cell_to_reread(window: Window, scores: Scores) -> int | None:
    """The chosen cell, if the answer is part of it and the encoder has not seen all of it."""
    if "cell_logits" not in scores or not _is_part(scores):
        return None
    cell = _ranked_cells(window, scores)[0][0]
    return None if cell in window.whole_cells else cell


def read(passes: Sequence[tuple[Window, Scores]], limit: int = 1) -> list[Reading]:
    """Return the best answers to one question, given all its windows and their scores."""
    if "cell_logits" in passes[0][1]:
        return _read_cells(passes, limit)
    spans = [span for window, scores in passes for span in _spans(window, scores)]
    logits = np.array([span.score for span in spans])
    merged: dict[str, Reading] = {}
    for index in np.argsort(-logits):
        span = spans[index]
        share = float(np.exp(span.score - np.logaddexp.reduce(logits)))
        merged.setdefault(span.text, Reading(span.text, span.coordinates, 0)).score += share
    return sorted(merged.values(), key=lambda reading: -reading.score)[:limit]


def log_odds(score: float) -> float:
    score = min(max(score, _LEAST_SCORE), 1 - _LEAST_SCORE)
    return float(np.log(score / (1 - score)))


def calibrated(readings: list[Reading], calibration: Mapping[str, float] | None) -> list[Reading]:
    """Readings whose best score is the chance of being right; the rest keep their proportions."""
    if not calibration:
        return readings
    raw = max(readings[0].score, _LEAST_SCORE)
    best = 1 / (1 + np.exp(-calibration["slope"] * log_odds(raw) - calibration["bias"]))
    rest = min(best / raw, (1 - best) / max(1 - raw, _LEAST_SCORE))
    scores = [best, *(rest * reading.score for reading in readings[1:])]
    return [replace(r, score=float(score)) for r, score in zip(readings, scores, strict=True)]


def _is_part(scores: Scores) -> bool:
    return scores["kind_logits"][Kind.PART] > scores["kind_logits"][Kind.WHOLE]


def _ranked_cells(window: Window, scores: Scores) -> list[tuple[int, float]]:
    """The best cell of each text, with the probability of all cells that hold it."""
    probabilities = np.exp(scores["cell_logits"][: len(window.texts)])
    best: dict[str, int] = {}
    totals: dict[int, float] = {}
    for cell in np.argsort(-probabilities, kind="stable").tolist():
        # Blank cells do not vote together: their number says nothing.
        leader = best.setdefault(window.texts[cell], cell) if window.texts[cell] else cell
        totals[leader] = totals.get(leader, 0) + float(probabilities[cell])
    return sorted(totals.items(), key=lambda item: -item[1])


def _read_cells(passes: Sequence[tuple[Window, Scores]], limit: int) -> list[Reading]:
    window, scores = passes[0]
    width = window.inputs["cell_places"].shape[1]
    orders = scores["order_logits"][:width]
    order = int(orders.argmax()) if np.exp(orders).sum() > 0.5 else None
    readings = []
    for cell, score in _ranked_cells(window, scores)[:limit]:
        text = window.texts[cell]
        for seen, seen_scores in passes if _is_part(scores) else ():
            if cell in seen.whole_cells or cell == seen.focus:
                text = max(_spans(seen, seen_scores, cell), key=lambda span: span.score).text
        row = np.arange(width) + cell // width * width
        support = scores["evidence_logits"][row]
        used = (support >= max(support.max() / 2, 1)) | (np.arange(width) == order)
        readings.append(
            Reading(
                text,
                _coordinates(window, [cell]),
                min(score, 1) * float(-np.expm1(scores["kind_logits"][Kind.ABSENT])),
                _coordinates(window, row[used & (row != cell)].tolist()),
                None if order is None else int(window.coordinates[order, 1]),
            )
        )
    return readings


def _spans(window: Window, scores: Scores, cell: int | None = None) -> list[Reading]:
    """The window's best spans, or those of one cell, with logits for scores."""
    cells = window.inputs["token_cells"]
    tokens = np.flatnonzero(cells >= 0 if cell is None else cells == cell)
    starts, ends = scores["start_logits"], scores["end_logits"]
    firsts, lasts = (tokens[np.argsort(-side[tokens])[:_SPANS_A_WINDOW]] for side in (starts, ends))
    # The whole is always a candidate, so that some start comes before some end.
    firsts = np.union1d(firsts, tokens[:1])
    logits = np.where(firsts[:, None] <= lasts, starts[firsts, None] + ends[lasts], -np.inf)
    if window.inputs["token_roles"][0] == Role.ELSEWHERE:
        logits = logits - starts[0] - ends[0]
    spans = []
    for index in np.argsort(-logits, axis=None)[: min(_SPANS_A_WINDOW, np.isfinite(logits).sum())]:
        first, last = firsts[index // len(lasts)], lasts[index % len(lasts)]
        covered = list(dict.fromkeys(cells[first : last + 1].tolist()))
        texts = [window.texts[each] for each in covered]
        texts[-1] = texts[-1][: window.offsets[last, 1]]
        texts[0] = texts[0][window.offsets[first, 0] :]
        text = " ".join(filter(None, texts)).strip()
        spans.append(Reading(text, _coordinates(window, covered), float(logits.flat[index])))
    return spans


def _coordinates(window: Window, cells: list[int]) -> list[Coordinate]:
    return [(row, column) for row, column in window.coordinates[cells].tolist()]
