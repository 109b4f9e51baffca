"""The settings of `TypedSeq2SeqParser`."""

from typing import Any

from kqa_hf.errors import InputError
from kqa_hf.models.saving import VersionedConfig
from kqa_hf.models.settings import require_counts, require_shares
from kqa_hf.programs.syntax import MAX_PROGRAM_TOKENS


class TypedSeq2SeqConfig(VersionedConfig):
    """The default sizes are the paper's.

    Args:
        grammar: The actions and their signatures, from `Grammar.to_dict`. It holds no code.
        vocab_size: How many tokens the tokenizer has.
        embedding_size: The width of a word's or an action's embedding.
        encoder_size: The LSTM's state, in each direction.
        encoder_layers: How many bidirectional layers read the sentence.
        decoder_size: The decoder LSTM's state.
        decoder_layers: How many pairs of an LSTM and an attention write the program.
        dropout: Applied to embeddings and between layers.
        max_program_length: The step limit; every decoded program is complete within it.
        constant_features: How many numbers each of an input's constants brings as `features`.
        link_types: How many types a constant's spans may have. With any, the model learns what
            each type means, and its decoder tracks which words its constants have used up.
        bigram_buckets: How many hashed embeddings there are for pairs of tokens; 0 for none.
        min_score: The table pipeline's default score below which it gives no answer.
        calibration: What the table pipeline needs to turn probabilities into honest scores.
    """

    model_type = "typed_seq2seq"

    grammar: dict[str, Any] | None = None
    vocab_size: int = 2
    embedding_size: int = 32
    encoder_size: int = 32
    encoder_layers: int = 1
    decoder_size: int = 48
    decoder_layers: int = 1
    dropout: float = 0.1
    max_program_length: int = 48
    constant_features: int = 0
    link_types: int = 0
    bigram_buckets: int = 0
    min_score: float = 0.0
    calibration: dict[str, float] | None = None

    def __post_init__(self, **kwargs: Any) -> None:
        super().__post_init__(**kwargs)
        require_counts(vars(self), "vocab_size", "embedding_size", "encoder_size", "encoder_layers")
        require_counts(vars(self), "decoder_size", "decoder_layers", "max_program_length")
        require_shares(vars(self), "min_score")
        if not 0 <= self.dropout < 1:
            raise InputError(f"dropout must be at least 0 and below 1, not {self.dropout}")
        if self.max_program_length > MAX_PROGRAM_TOKENS:
            raise InputError(f"max_program_length can be at most {MAX_PROGRAM_TOKENS}")
