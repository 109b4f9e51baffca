"""The table network as an ONNX graph, made from its one definition."""

import warnings
from functools import reduce
from pathlib import Path
from typing import Any

import torch
from onnx_ir.passes.common import ClearMetadataAndDocStringPass
from onnxscript import opset20

from kqa_hf.models.tapas_prompt.modeling_tapas_prompt import TapasPromptForQA
from kqa_hf.models.tapas_prompt.processing_tapas_prompt import WORDS_A_CELL, TapasPromptProcessor
from kqa_hf.models.tapas_prompt.runtime import settings_of
from kqa_hf.tables import Table

op: Any = opset20  # It takes Python numbers, though its annotations do not say so.

# Tracing fixes an axis of size 1 and may tie two of one size, so this example has neither.
_TABLE = Table(["city", "year", "rain"], [[f"town {n}", 2020 + n, 7 * n] for n in range(4)])
_QUESTIONS = ["How much rain fell in town 2 in 2022?", "Which city had the most rain?"]
_AXES = {
    "cell_": ("batch", "rows", "columns"),
    "link_": ("batch", "links"),
    "": ("batch", "tokens"),
}


def export_onnx(
    model: TapasPromptForQA, processor: TapasPromptProcessor, path: Path, weights: bool = True
) -> None:
    """Write a graph from the processor's inputs to the model's outputs, under their own names.

    Without `weights`, it takes the model's parameters as further inputs.
    """
    inputs = processor.pad([processor.windows(_TABLE, question)[0] for question in _QUESTIONS])
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            model,
            kwargs=inputs,
            output_names=list(model(**inputs)),
            dynamic_shapes={name: dict(enumerate(_axes(name))) for name in inputs},
            custom_translation_table={
                torch.ops.aten.embedding_bag.padding_idx: _embedding_bag,
                torch.ops.aten.remainder.Scalar: _remainder,
                torch.ops.aten.sort.stable: _stable_sort,
            },
            opset_version=op.version,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    graph = program.model.graph
    for name, _ in () if weights else model.named_parameters():
        graph.inputs.append(graph.initializers.pop(name))
        graph.inputs[-1].const_value = None
    program.optimize()
    program.model.metadata_props["settings"] = settings_of(model.config)
    # Each node's notes hold a stack trace, with the paths of the machine that made the file.
    ClearMetadataAndDocStringPass()(program.model)
    program.save(path)


def _axes(name: str) -> tuple[str, ...]:
    return next(axes for prefix, axes in _AXES.items() if name.startswith(prefix))


def _embedding_bag(weight: Any, indices: Any, *options: Any) -> Any:
    """torch's own translation loops over the cells. This adds one token of every cell at a time."""
    ids, scales = (op.Reshape(each, [-1, WORDS_A_CELL]) for each in (indices, options[4]))
    terms = (
        op.Mul(op.Gather(weight, op.Gather(ids, place, axis=1)), op.Gather(scales, [place], axis=1))
        for place in range(WORDS_A_CELL)
    )
    return reduce(op.Add, terms), indices, indices, indices  # The last three serve only training.


def _remainder(self: Any, other: Any) -> Any:
    """torch's own translation takes no divisor that depends on a shape."""
    return op.Mod(self, other)


def _stable_sort(self: Any, stable: bool = True, dim: int = -1, descending: bool = False) -> Any:
    """ONNX's TopK keeps equal values in their order."""
    axis = dim % len(self.shape)
    return op.TopK(self, op.Shape(self, start=axis, end=axis + 1), axis=axis, largest=descending)
