"""Questions over tables, after "Improving Table Question Answering Using Prompt" (Park et al.)."""

from transformers import AutoConfig, AutoModel, AutoModelForTableQuestionAnswering, AutoProcessor

from kqa_hf.models.tapas_prompt.building import new_table_model
from kqa_hf.models.tapas_prompt.configuration_tapas_prompt import TapasPromptConfig
from kqa_hf.models.tapas_prompt.modeling_tapas_prompt import (
    TapasPromptForMaskedLM,
    TapasPromptForQA,
)
from kqa_hf.models.tapas_prompt.processing_tapas_prompt import TapasPromptProcessor

__all__ = [
    "TapasPromptConfig",
    "TapasPromptForMaskedLM",
    "TapasPromptForQA",
    "TapasPromptProcessor",
    "new_table_model",
]

AutoConfig.register(TapasPromptConfig.model_type, TapasPromptConfig)
AutoModel.register(TapasPromptConfig, TapasPromptForQA)
AutoModelForTableQuestionAnswering.register(TapasPromptConfig, TapasPromptForQA)
AutoProcessor.register(TapasPromptConfig, TapasPromptProcessor)
