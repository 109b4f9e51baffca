"""`kqa export`: write the table reader as ONNX, beside its processor."""

import argparse
import logging
from pathlib import Path

from kqa_hf.bundled import checkpoint
from kqa_hf.cli.extras import require_extra
from kqa_hf.cli.terminal import printable
from kqa_hf.errors import InputError


def run(args: argparse.Namespace) -> None:
    require_extra("onnx", "onnxscript")
    folder = Path(args.output)
    if folder.is_file() or any(folder.glob("*")):
        raise InputError(f"{folder} is not empty: name a new folder")

    from kqa_hf.models.loading import load_model, processor_of
    from kqa_hf.models.staging import staged
    from kqa_hf.models.tapas_prompt import TapasPromptForQA
    from kqa_hf.models.tapas_prompt.exporting import export_onnx

    for chatty in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(chatty).setLevel(logging.ERROR)
    model = load_model(TapasPromptForQA, args.model or checkpoint("table"))
    processor = processor_of(model)
    with staged(folder) as stage:
        export_onnx(model, processor, stage / "model.onnx")
        model.config.save_pretrained(stage)
        processor.save_pretrained(stage)
    print(printable(str(folder / "model.onnx")))
