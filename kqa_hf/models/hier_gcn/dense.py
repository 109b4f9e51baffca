"""A linear layer that takes the faster of torch's two CPU libraries."""

import torch
from torch import Tensor, nn

# oneDNN compiles a kernel for each new shape. A small product never repays that, and one of middle
# size does only if its rows are rounded up, so that shapes recur.
_MIDDLE_ROWS = range(200, 8_000)
_ROUNDING = 128


class Dense(nn.Linear):
    """Uses oneDNN in float32 inference, as MKL leaves AVX-512 unused on AMD processors."""

    def forward(self, rows: Tensor) -> Tensor:
        count = len(rows)
        if count < _MIDDLE_ROWS.start or not _gains_from_onednn(rows):
            return super().forward(rows)
        if count in _MIDDLE_ROWS:
            rows = torch.cat([rows, rows[: -count % _ROUNDING]])
        product = torch.ops.mkldnn._linear_pointwise(rows, self.weight, self.bias, "none", [], "")
        return product[:count]


def _gains_from_onednn(rows: Tensor) -> bool:
    return (
        not (torch.is_grad_enabled() or torch.is_autocast_enabled("cpu"))
        and (rows.device.type, rows.dtype) == ("cpu", torch.float32)
        and torch.backends.cpu.get_cpu_capability() == "AVX512"
        and torch.backends.mkldnn.is_available()
        and bool(torch.backends.mkldnn.enabled)
    )
