"""One folder a paper. Importing a folder registers its model with the Auto classes."""

# First, so that the import hook in `kqa_hf` never fires inside a half-imported model.
import transformers  # noqa: F401

from kqa_hf.models import (
    hier_gcn,  # noqa: F401
    tapas_prompt,  # noqa: F401
    typed_seq2seq,  # noqa: F401
)
