"""Linear layers on the faster of torch's two CPU libraries.

The default, MKL, leaves AVX-512 unused on AMD processors, and there takes up to twice as long as
oneDNN. The precision is the same.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode

# oneDNN compiles a kernel for each new shape. In a narrow layer, a small product never repays that,
# and one of middle size does only if its rows are rounded up, so that shapes recur.
_MIDDLE_ROWS = range(200, 8_000)
_ROUNDING = 128


class Dense(nn.Linear):
    """A narrow layer of our own networks, over a matrix of rows."""

    def forward(self, rows: Tensor) -> Tensor:
        count = len(rows)
        if count < _MIDDLE_ROWS.start or not _gains_from_onednn(rows):
            return super().forward(rows)
        if count in _MIDDLE_ROWS:
            rows = torch.cat([rows, rows[: -count % _ROUNDING]])
        return _onednn_linear(rows, self.weight, self.bias)[:count]


def fast_linear_layers(inputs: Tensor) -> AbstractContextManager[Any]:
    """For the wide layers of a library's encoder, which must keep their class."""
    return _OneDnnLinear() if _gains_from_onednn(inputs) else nullcontext()


class _OneDnnLinear(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        # Quantised weights are of other classes, with kernels of their own.
        if func is functional.linear and not kwargs and type(args[1]) is nn.Parameter:
            return _onednn_linear(*args)
        return func(*args, **kwargs or {})


def _onednn_linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return torch.ops.mkldnn._linear_pointwise(inputs, weight, bias, "none", [], "")


def _gains_from_onednn(inputs: Tensor) -> bool:
    """Only plain float32 inference does."""
    return (
        not (torch.compiler.is_compiling() or torch.jit.is_tracing())
        and not (torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"))
        and (inputs.device.type, inputs.dtype) == ("cpu", torch.float32)
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and torch.backends.mkldnn.is_available()
        and bool(torch.backends.mkldnn.enabled)
    )
