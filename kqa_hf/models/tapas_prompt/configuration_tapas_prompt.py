"""The settings of the table network."""

from typing import Any

from transformers import AutoConfig, PreTrainedConfig

from kqa_hf.errors import InputError
from kqa_hf.models.saving import VersionedConfig
from kqa_hf.models.settings import require_counts, require_shares


class TapasPromptConfig(VersionedConfig):
    """Settings of `TapasPromptForQA` and `TapasPromptForMaskedLM`.

    Args:
        encoder: The config of a BERT- or XLM-R-style encoder.
        head: "prompt" multiplies by the state of the prompt's `[MASK]` (the paper's equation 2);
            "base" does not (equation 1).
        cell_selector: Choose a cell by the table's structure, then a span within it. Without it,
            start and end scores over all tokens choose the answer, as in the paper.
        selector_size: The width of the cell selector.
        lexicon_size: The width of its own word vectors. An encoder puts opposites such as "first"
            and "latest" close together; these learn to tell them apart.
        selector_dropout: Its dropout.
        max_table_index: Rows, columns and ranks from here on share one embedding.
        min_score: With no parser, the pipeline's default score below which it gives no answer.
        calibration: The `slope` and `bias` that correct the log-odds of its best answer, and the
            `referral`: how far lookups are left to it when the parser thinks otherwise.
    """

    model_type = "tapas_prompt"
    sub_configs = {"encoder": AutoConfig}

    encoder: Any = None
    head: str = "prompt"
    cell_selector: bool = True
    selector_size: int = 96
    lexicon_size: int = 24
    selector_dropout: float = 0.1
    max_table_index: int = 64
    min_score: float = 0.0
    calibration: dict[str, float] | None = None
    initializer_range: float = 0.02

    def __post_init__(self, **kwargs: Any) -> None:
        if self.head not in ("prompt", "base"):
            raise InputError(f"head must be 'prompt' or 'base', not {self.head!r}")
        if not isinstance(self.encoder, PreTrainedConfig):
            self.encoder = AutoConfig.for_model(**self.encoder or {"model_type": "bert"})
        super().__post_init__(**kwargs)
        require_counts(vars(self), "selector_size", "lexicon_size", "max_table_index")
        require_shares(vars(self), "selector_dropout", "min_score")
