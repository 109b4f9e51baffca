"""Running a reader of the bundled architecture through ONNX Runtime.

A pass of PyTorch is hundreds of short calls from Python. Here it is one call, which leaves the
interpreter free for the parser. The stored graph is exported from the model's one definition and
has no weights: every pass reads the model's own, in place, so it cannot fall behind their training.
"""

import json
import os
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

from kqa_hf.models.tapas_prompt.configuration_tapas_prompt import TapasPromptConfig
from kqa_hf.models.tapas_prompt.modeling_tapas_prompt import TapasPromptForQA
from kqa_hf.models.tapas_prompt.windows import Array

#: From the processor's tensors to the model's outputs, by name.
Forward = Callable[[Mapping[str, Tensor]], dict[str, Array]]

GRAPH = Path(__file__).with_name("reader.onnx")  # scripts/export_graph.py writes it.
_ENCODER_SETTINGS = (
    "model_type",
    "num_attention_heads",
    "hidden_act",
    "layer_norm_eps",
    "is_decoder",
)


class _Graph(NamedTuple):
    session: Any
    settings: str
    shapes: dict[str, tuple[int, ...]]  # of the weights
    outputs: list[str]


def settings_of(config: TapasPromptConfig) -> str:
    """All that decides what a model computes and does not show in the shapes of its weights."""
    return json.dumps([config.head, *(getattr(config.encoder, n, None) for n in _ENCODER_SETTINGS)])


def graph_forward(model: Any) -> Forward | None:
    """The stored graph over this model's weights, or None if it might compute something else."""
    weights: list[Tensor] = []
    is_plain = type(model) is TapasPromptForQA and _collect_plain(model, weights)
    if not is_plain or torch.is_autocast_enabled("cpu"):
        return None
    views = _VIEWS.get(model)
    if views is None or not views.are_of(weights):
        views = _VIEWS[model] = _Views(model)
    if views.arrays and settings_of(model.config) == _graph().settings:
        return views.forward
    return None


class _Views:
    """Arrays that share the memory of a model's weights; none, if the graph cannot take them."""

    def __init__(self, model: nn.Module) -> None:
        self._weights = {name: weight.detach() for name, weight in model.named_parameters()}
        self._addresses = list(map(Tensor.data_ptr, self._weights.values()))
        self.arrays: dict[str, Array] = {}
        shapes = {name: each.shape for name, each in self._weights.items() if each.is_contiguous()}
        if shapes == _graph().shapes:
            self.arrays = {name: each.numpy() for name, each in self._weights.items()}

    def are_of(self, weights: list[Tensor]) -> bool:
        # `share_memory` moves a weight's memory and leaves its storage the same.
        is_unmoved = list(map(Tensor.data_ptr, weights)) == self._addresses
        return is_unmoved and all(map(Tensor.is_set_to, self._weights.values(), weights))

    def forward(self, inputs: Mapping[str, Tensor]) -> dict[str, Array]:
        session, *_, outputs = _graph()
        arrays = self.arrays | {name: tensor.numpy() for name, tensor in inputs.items()}
        return dict(zip(outputs, session.run(outputs, arrays), strict=True))


_VIEWS: WeakKeyDictionary[nn.Module, _Views] = WeakKeyDictionary()


def _collect_plain(module: nn.Module, weights: list[Tensor]) -> bool:
    """Add a module's weights. False if it has a hook, a patch, or any but float32 on the CPU."""
    # torch has no public way to see hooks, and its own walk takes three times as long.
    state = vars(module)
    if state["_forward_hooks"] or state["_forward_pre_hooks"] or "forward" in state:
        return False
    for weight in state["_parameters"].values():
        if weight is not None:
            if (
                type(weight) is not nn.Parameter
                or weight.dtype != torch.float32
                or not weight.is_cpu
            ):
                return False
            weights.append(weight)
    for child in state["_modules"].values():
        if child is not None and not _collect_plain(child, weights):
            return False
    return True


@cache
def _graph() -> _Graph:
    # ONNX Runtime reports to its makers unless this is set when it loads.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # In case it was loaded before.
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # As in `pipelines.threads`, whole passes run side by side.
    options.enable_mem_pattern = False  # Its plans are by shape, and ours seldom repeat.
    session = onnxruntime.InferenceSession(
        GRAPH,
        options,
        ["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # Slower than the two steps that it joins.
    )
    return _Graph(
        session,
        session.get_modelmeta().custom_metadata_map["settings"],
        {each.name: tuple(each.shape) for each in session.get_inputs() if "." in each.name},
        [output.name for output in session.get_outputs()],
    )
