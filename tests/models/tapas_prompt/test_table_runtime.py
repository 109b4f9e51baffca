import copy
import os
import subprocess
import sys

import numpy as np
import pytest
import torch

import kqa_hf
from kqa_hf.models.tapas_prompt.runtime import graph_forward
from kqa_hf.tables import Table

TOWNS = Table(["도시", "인구", "설립"], [[f"{n}번 도시", 7 * n % 31, 1990 + n] for n in range(30)])
CASES = [
    (TOWNS, "인구가 가장 많은 도시는?"),
    (TOWNS, "1999년에 설립된 도시의 인구는?"),
    (Table(["a"], [["b"]]), "no link"),
    (Table(range(70), [range(70)] * 2), "64"),
]


@pytest.fixture
def model(ask):
    return copy.deepcopy(ask.model)


def assert_graph_agrees(model, processor):
    windows = [processor.windows(*case)[0] for case in CASES]
    for batch in [*([window] for window in windows), windows]:
        inputs = processor.pad(batch)
        with torch.no_grad():
            expected = model(**inputs)
        found = graph_forward(model)(inputs)
        assert list(found) == list(expected)
        for name, tensor in expected.items():
            np.testing.assert_allclose(found[name], tensor, atol=2e-3, rtol=1e-4, err_msg=name)


def test_the_stored_graph_computes_what_the_code_does(ask):
    """If this fails after a change to the network, run scripts/export_graph.py."""
    assert_graph_agrees(ask.model, ask.processor)


def test_the_graph_follows_every_change_of_weights(model, ask):
    assert_graph_agrees(model, ask.processor)
    torch.manual_seed(0)
    for weight in model.parameters():
        weight.data += 0.02 * torch.randn_like(weight)
    assert_graph_agrees(model, ask.processor)
    model.span_head.weight = torch.nn.Parameter(-model.span_head.weight)
    assert_graph_agrees(model, ask.processor)
    model.selector.share_memory()
    model.selector.cell_score.weight.data *= -1
    assert_graph_agrees(model, ask.processor)


@pytest.mark.parametrize(
    "change",
    [
        lambda model: model.bfloat16(),
        lambda model: model.selector.register_forward_hook(print),
        lambda model: setattr(model.span_head, "forward", print),
        lambda model: setattr(model.config, "head", "base"),
        lambda model: setattr(model.config.encoder, "num_attention_heads", 6),
        lambda model: model.encoder.encoder.layer.pop(-1),
        lambda model: model.encoder.resize_token_embeddings(30_000, mean_resizing=False),
    ],
)
def test_a_changed_network_is_left_to_torch(model, change):
    assert graph_forward(model)
    change(model)
    assert graph_forward(model) is None


def test_another_encoder_is_left_to_torch(tiny_encoders):
    assert graph_forward(kqa_hf.new_table_model(tiny_encoders["bert"])[0]) is None


@pytest.mark.skipif(sys.platform != "linux", reason="knows where Linux keeps the identifier")
def test_answering_starts_no_telemetry(tmp_path):
    # When its telemetry starts, ONNX Runtime saves an identifier of the device.
    program = (
        "import sys, kqa_hf\n"
        "ask = kqa_hf.pipeline('table-question-answering', parser=False)\n"
        "ask([['a', 'b'], ['x', '1']], 'b of x?')\n"
        "assert 'onnxruntime' in sys.modules"
    )
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run([sys.executable, "-c", program], env=environment, check=True)
    assert not [path for path in tmp_path.rglob("*") if "microsoft" in str(path).lower()]
