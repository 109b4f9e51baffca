"""Write the reader's stored graph. Run it after any change to the table network's code."""

import kqa_hf
from kqa_hf.models.loading import load_together
from kqa_hf.models.tapas_prompt import TapasPromptForQA
from kqa_hf.models.tapas_prompt.exporting import export_onnx
from kqa_hf.models.tapas_prompt.runtime import GRAPH

if __name__ == "__main__":
    export_onnx(*load_together(TapasPromptForQA, kqa_hf.checkpoint("table")), GRAPH, weights=False)
