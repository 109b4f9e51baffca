"""The faster of torch's two CPU libraries, for large matrix products."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode


def fast_linear_layers(inputs: Tensor) -> AbstractContextManager[Any]:
    """Within it, linear layers use oneDNN where that gains: in plain float32 inference.

    The default, MKL, leaves AVX-512 unused on AMD processors and takes twice as long there.
    The precision is the same.
    """
    gains = (
        not (torch.compiler.is_compiling() or torch.jit.is_tracing())
        and not (torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"))
        and (inputs.device.type, inputs.dtype) == ("cpu", torch.float32)
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and torch.backends.mkldnn.is_available()
        and bool(torch.backends.mkldnn.enabled)
    )
    return _OneDnnLinear() if gains else nullcontext()


class _OneDnnLinear(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        # Quantised weights are of other classes, with kernels of their own.
        if func is functional.linear and not kwargs and type(args[1]) is nn.Parameter:
            return func(args[0].to_mkldnn(), *args[1:]).to_dense()
        return func(*args, **kwargs or {})
