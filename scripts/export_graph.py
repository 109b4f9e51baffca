"""Write the reader's stored graph. Run it after any change to the table network's code."""

import kqa_hf
from kqa_hf.models.loading import load_together
from kqa_hf.models.tapas_prompt import TapasPromptForQA
from kqa_hf.models.tapas_prompt.exporting import export_onnx
from kqa_hf.models.tapas_prompt.runtime import GRAPH

if __name__ == "__main__":
    model, processor = load_together(TapasPromptForQA, kqa_hf.checkpoint("table"))
    model.encoder.set_attn_implementation("eager")  # Fused attention exports to a slower graph.
    export_onnx(model, processor, GRAPH, weights=False)
