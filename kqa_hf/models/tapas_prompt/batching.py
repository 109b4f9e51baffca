"""Windows as rows of a dataset, and as padded tensors."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from safetensors.numpy import load, save

from kqa_hf.errors import InputError
from kqa_hf.models.tapas_prompt.labelling import UNKNOWN
from kqa_hf.models.tapas_prompt.windows import Array, Window

if TYPE_CHECKING:
    from datasets import Dataset

_PADDING = {
    "token_cells": -1,
    "cell_places": -1,
    "cell_token_ids": -1,
    "link_cells": -1,
    "labels": UNKNOWN,
}


def pad(windows: Sequence[Mapping[str, Array]], pad_token_id: int) -> dict[str, torch.Tensor]:
    """Stack the inputs of several windows."""
    fillers = _PADDING | {"input_ids": pad_token_id}
    batch = {
        name: _stack(
            [window[name] for window in windows],
            fillers.get(name, 0),
            np.float32 if name.endswith("features") else np.int64,
        )
        for name in windows[0]
    }
    ones = [np.ones(len(window["input_ids"]), np.int64) for window in windows]
    batch["attention_mask"] = _stack(ones, 0, np.int64)
    if "cell_places" in batch and len(windows) > 1:
        # Cells count row by row, so their numbers change with the padded width.
        widths = np.array([[window["cell_places"].shape[1]] for window in windows])
        for name in ("token_cells", "link_cells"):
            rows, columns = np.divmod(batch[name], widths)
            batch[name] = np.where(rows < 0, -1, rows * widths.max() + columns)
    return {name: torch.from_numpy(array) for name, array in batch.items()}


def _stack(arrays: list[Array], filler: int, dtype: type) -> Array:
    """Arrays padded to one shape, in which no axis is empty."""
    if len(arrays) == 1 and arrays[0].size:
        return np.array(arrays, dtype)
    shape = [max(1, *sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    stacked = np.full((len(arrays), *shape), filler, dtype)
    for padded, array in zip(stacked, arrays, strict=True):
        padded[tuple(map(slice, array.shape))] = array
    return stacked


def freeze(array: Array) -> bytes:
    """Pack an array with its type and shape; Arrow's nested lists take far longer to read."""
    return save({"array": np.ascontiguousarray(array)})


def thaw(packed: bytes) -> Array:
    return load(packed)["array"]


def to_row(window: Window) -> dict[str, Any]:
    """Store a window so that `Trainer` keeps exactly the model's arguments."""
    arrays = {**window.inputs, "coordinates": window.coordinates, "offsets": window.offsets}
    row = {name: freeze(array) for name, array in arrays.items()}
    return row | {"texts": window.texts, "whole_cells": window.whole_cells, "focus": window.focus}


def row_inputs(row: Mapping[str, Any]) -> dict[str, Array]:
    packed = {name: value for name, value in row.items() if isinstance(value, bytes)}
    return {name: thaw(packed[name]) for name in packed.keys() - {"coordinates", "offsets"}}


def from_row(row: Mapping[str, Any]) -> Window:
    coordinates, offsets = thaw(row["coordinates"]), thaw(row["offsets"])
    return Window(
        row_inputs(row), row["texts"], coordinates, offsets, row["whole_cells"], row["focus"]
    )


def to_dataset(rows: Iterable[dict[str, Any]]) -> "Dataset":
    """Collect rows a thousand at a time, so that they are never all Python objects at once."""
    from datasets import Dataset, concatenate_datasets

    remaining = iter(rows)
    parts = []
    while part := list(islice(remaining, 1000)):
        parts.append(Dataset.from_list(part))
    if not parts:
        raise InputError("the dataset is empty")
    return concatenate_datasets(parts)
