"""Sentences to typed programs, after "Semantic parsing with restricted type signatures"."""

from transformers import AutoConfig, AutoModel, AutoProcessor

from kqa_hf.models.typed_seq2seq.building import new_parser
from kqa_hf.models.typed_seq2seq.configuration_typed_seq2seq import TypedSeq2SeqConfig
from kqa_hf.models.typed_seq2seq.modeling_typed_seq2seq import TypedSeq2SeqParser
from kqa_hf.models.typed_seq2seq.processing_typed_seq2seq import TypedSeq2SeqProcessor

__all__ = ["TypedSeq2SeqConfig", "TypedSeq2SeqParser", "TypedSeq2SeqProcessor", "new_parser"]

AutoConfig.register(TypedSeq2SeqConfig.model_type, TypedSeq2SeqConfig)
AutoModel.register(TypedSeq2SeqConfig, TypedSeq2SeqParser)
AutoProcessor.register(TypedSeq2SeqConfig, TypedSeq2SeqProcessor)
