"""The reader's cells for questions about tables."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from typing import Any

from torch import Tensor

from kqa_hf.errors import InputError
from kqa_hf.models.tapas_prompt.decoding import Reading, Scores, calibrated, cell_to_reread, read
from kqa_hf.models.tapas_prompt.runtime import Forward, graph_forward
from kqa_hf.models.tapas_prompt.windows import Array, Window
from kqa_hf.pipelines.threads import has_spare_thread, in_background, side_by_side
from kqa_hf.tables import Table

_WINDOWS_A_PASS = 16
_LARGE_GRID = 400  # cells
_CELLS_A_PASS = _WINDOWS_A_PASS * _LARGE_GRID  # with their padding; memory goes by them
_FEW_ROWS = 200  # Choosing rows among more costs too much for a reading that may go unused.


@dataclass
class Lookup:
    """A question on its way through the reader."""

    table: Table
    question: str
    title: str | None
    windows: list[Window] = field(default_factory=list)
    scores: list[Scores] = field(default_factory=list)
    early_scores: Future[list[Scores]] | None = None


def read_ahead(model: Any, processor: Any, lookup: Lookup) -> None:
    """Start the first pass on a spare thread, before the parser has said that it is needed."""
    if len(lookup.table) <= _FEW_ROWS and has_spare_thread() and (forward := graph_forward(model)):
        with suppress(InputError):  # `read_cells` raises it, if the reader is needed after all.
            lookup.windows = processor.windows(lookup.table, lookup.question, lookup.title)
            lookup.early_scores = in_background(_pass, forward, processor.pad(lookup.windows))


def read_cells(
    model: Any, processor: Any, lookups: Sequence[Lookup], limit: int
) -> list[list[Reading]]:
    """For each question, the likeliest cells or parts of cells, best first."""
    for each in lookups:
        if each.early_scores:
            each.scores = each.early_scores.result()
        else:
            each.windows = processor.windows(each.table, each.question, each.title)
    _score(model, processor, lookups)
    for each in lookups:
        if (focus := cell_to_reread(each.windows[0], each.scores[0])) is not None:
            each.windows += processor.windows(each.table, each.question, each.title, focus)
    _score(model, processor, lookups)
    passes = (list(zip(each.windows, each.scores, strict=True)) for each in lookups)
    return [calibrated(read(each, limit), model.config.calibration) for each in passes]


def _score(model: Any, processor: Any, lookups: Sequence[Lookup]) -> None:
    """Score the windows that have no scores yet, those of like size together."""
    waiting = [window for each in lookups for window in each.windows[len(each.scores) :]]
    if not waiting:
        return
    waiting.sort(key=lambda window: (len(window.texts) > _LARGE_GRID, len(window.offsets)))
    forward = graph_forward(model) or partial(_torch_forward, model)
    passes = side_by_side(lambda group: _pass(forward, processor.pad(group)), _groups(waiting))
    scores = dict(zip(map(id, waiting), chain(*passes), strict=True))
    for each in lookups:
        each.scores += [scores[id(window)] for window in each.windows[len(each.scores) :]]


def _groups(windows: Sequence[Window]) -> list[list[Window]]:
    """Cut windows into passes. A grid too large for any pass gets one to itself."""
    groups: list[list[Window]] = [[]]
    for window in windows:
        joined = [*groups[-1], window]
        if groups[-1] and (len(joined) > _WINDOWS_A_PASS or _padded_cells(joined) > _CELLS_A_PASS):
            groups.append([])
        groups[-1].append(window)
    return groups


def _padded_cells(windows: Sequence[Window]) -> int:
    if "cell_places" not in windows[0].inputs:
        return 0
    heights, widths = zip(*(window.inputs["cell_places"].shape for window in windows), strict=True)
    return len(windows) * max(heights) * max(widths)


def _pass(forward: Forward, inputs: Mapping[str, Tensor]) -> list[Scores]:
    arrays = forward(inputs)
    return [dict(zip(arrays, each, strict=True)) for each in zip(*arrays.values(), strict=True)]


def _torch_forward(model: Any, inputs: Mapping[str, Tensor]) -> dict[str, Array]:
    outputs = model(**{name: tensor.to(model.device) for name, tensor in inputs.items()})
    return {name: tensor.float().cpu().numpy() for name, tensor in outputs.items()}
