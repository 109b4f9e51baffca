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


def graph_forward(model: nn.Module) -> Forward | None:
    """The stored graph over this model's weights, or None if it might compute something else."""
    if type(model) is not TapasPromptForQA or model.device.type != "cpu":
        return None
    weights: dict[str, Array] = {}
    if torch.is_autocast_enabled("cpu") or not _collect_plain(model, "", weights):
        return None
    graph = _graph()
    shapes = {name: weight.shape for name, weight in weights.items()}
    if (settings_of(model.config), shapes) != (graph.settings, graph.shapes):
        return None

    def forward(inputs: Mapping[str, Tensor]) -> dict[str, Array]:
        arrays = weights | {name: tensor.numpy() for name, tensor in inputs.items()}
        return dict(zip(graph.outputs, graph.session.run(graph.outputs, arrays), strict=True))

    return forward


def _collect_plain(module: nn.Module, prefix: str, weights: dict[str, Array]) -> bool:
    """Add views of a module's weights. False if it has a hook, a patch, or other than float32."""
    # torch has no public way to see hooks, and its own walk takes three times as long.
    if module._forward_hooks or module._forward_pre_hooks or "forward" in vars(module):
        return False
    for name, weight in module._parameters.items():
        if weight is not None:
            if type(weight) is not nn.Parameter or weight.dtype != torch.float32:
                return False
            weights[prefix + name] = weight.numpy(force=True)
    for name, child in module._modules.items():
        if child is not None and not _collect_plain(child, f"{prefix}{name}.", weights):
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
