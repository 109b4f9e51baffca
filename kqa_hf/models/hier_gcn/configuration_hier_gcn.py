"""The settings of `HierKnowledgeGCN`."""

from dataclasses import field
from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.models.saving import VersionedConfig
from kqa_hf.models.settings import require_counts, require_shares
from kqa_hf.stories.graph import EDGE_KINDS

#: The first id of the vocabulary, for any word that it lacks.
UNKNOWN_ID = 0
#: The first two answers of every model: none at all, and several of the story's names.
NO_ANSWER, SEVERAL_NAMES = 0, 1
SPECIAL_ANSWERS = ("[NONE]", "[NAMES]")


class HierKnowledgeGCNConfig(VersionedConfig):
    """The defaults are those of the bundled model.

    Args:
        network: "gated", or "paper" for Kipf and Welling's convolution with average pooling.
        vocab_size: How many words the tokenizer has.
        num_answers: How many fixed answers, such as "yes", the processor has.
        hidden_size: The width of a node's state.
        word_layers: Convolutions over a sentence's words; in the paper's network, at each level.
        steps: Rounds of the gated network, which share their weights.
        edge_kinds: Which of "sequence", "dependency" and "coreference" carry messages.
        hierarchy: Whether there are paragraph and document nodes.
        attention: Whether the question weighs each word before words are pooled.
        name_dropout: About what share of names is read as unknown in training.
        evidence_weight: The weight of the loss on supporting facts; 0 learns from answers alone.
        min_score: Below this score, the pipeline gives no answer by default.
    """

    model_type = "hier_gcn"

    network: str = "gated"
    vocab_size: int = 1
    num_answers: int = len(SPECIAL_ANSWERS)
    hidden_size: int = 64
    word_layers: int = 2
    steps: int = 6
    edge_kinds: list[str] = field(default_factory=lambda: ["sequence", "coreference"])
    hierarchy: bool = True
    attention: bool = True
    name_dropout: float = 0.6
    evidence_weight: float = 1.0
    min_score: float = 0.3

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        if self.network not in ("gated", "paper"):
            raise InputError(f"network must be 'gated' or 'paper', not {self.network!r}")
        require_counts(vars(self), "vocab_size", "num_answers")
        require_counts(vars(self), "hidden_size", "word_layers", "steps")
        require_shares(vars(self), "name_dropout", "min_score")
        if self.hidden_size % 2:
            raise InputError("hidden_size must be even: half of a message goes each way")
        if not set(self.edge_kinds) <= set(EDGE_KINDS):
            raise InputError(f"edge_kinds must be among {EDGE_KINDS}, not {self.edge_kinds}")
