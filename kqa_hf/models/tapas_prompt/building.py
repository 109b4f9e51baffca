"""Starting a new table model from a pre-trained encoder."""

import os
from inspect import signature
from typing import Any

import torch
from transformers import AutoConfig, AutoModel, AutoModelForMaskedLM, AutoTokenizer

from kqa_hf.errors import InputError
from kqa_hf.models.loading import opening
from kqa_hf.models.tapas_prompt.configuration_tapas_prompt import TapasPromptConfig
from kqa_hf.models.tapas_prompt.modeling_tapas_prompt import (
    TapasPromptForMaskedLM,
    TapasPromptForQA,
)
from kqa_hf.models.tapas_prompt.processing_tapas_prompt import TapasPromptProcessor
from kqa_hf.models.tapas_prompt.templates import MASK, resolve_template
from kqa_hf.models.tapas_prompt.tokenizing import EMPTY

CONFIGURATIONS: dict[str, dict[str, Any]] = {
    "default": {
        "encoder": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "template": 2,
        "cell_selector": True,
    },
    "paper": {
        "encoder": "google-bert/bert-base-multilingual-cased",
        "template": 4,
        "cell_selector": False,
        "max_table_index": 256,
    },
}
_TOKEN_IDS = ("pad_token_id", "bos_token_id", "eos_token_id")  # `Trainer` warns without them.


def new_table_model(
    encoder: str | os.PathLike[str] | None = None,
    configuration: str = "default",
    *,
    layers: int | None = None,
    pretraining: bool = False,
    **settings: Any,
) -> tuple[Any, TapasPromptProcessor]:
    """Return an untrained `TapasPromptForQA` and its processor.

    Args:
        encoder: The Hub name or folder of a BERT- or XLM-R-style encoder, or of a saved
            `TapasPromptForMaskedLM`. The configuration's own by default.
        configuration: "default", or "paper" for exactly the paper's best model.
        layers: Keep only the encoder's first layers.
        pretraining: Return a `TapasPromptForMaskedLM` instead.
        settings: Any arguments of `TapasPromptConfig` and `TapasPromptProcessor`.
    """
    if configuration not in CONFIGURATIONS:
        known = ", ".join(CONFIGURATIONS)
        raise InputError(f"unknown configuration {configuration!r}; there are: {known}")
    settings = CONFIGURATIONS[configuration] | settings
    name = encoder or settings["encoder"]
    for_config = settings.keys() & TapasPromptConfig.__annotations__
    for_processor = settings.keys() & signature(TapasPromptProcessor).parameters
    if unknown := settings.keys() - for_config - for_processor:
        raise InputError(f"unknown settings: {', '.join(sorted(unknown))}")
    if MASK not in resolve_template(settings["template"]):
        settings["head"] = "base"
        for_config.add("head")

    with opening(name):
        tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        source, table_embeddings = _load_encoder(name, layers, pretraining)
    if None in (tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.mask_token_id):
        raise InputError(f"{os.fspath(name)!r} is no BERT-style encoder: it has no mask token")
    tokenizer.add_tokens([EMPTY], special_tokens=True)
    if len(tokenizer) > source.get_input_embeddings().num_embeddings:
        source.resize_token_embeddings(len(tokenizer), mean_resizing=False)

    source.config._name_or_path = ""  # It may be a local path, and the weights are ours now.
    settings["encoder"] = source.config
    if table_embeddings is not None:
        settings["max_table_index"] = table_embeddings.weight.shape[1]
        for_config.add("max_table_index")
    token_ids = {key: getattr(tokenizer, key) for key in _TOKEN_IDS}
    config = TapasPromptConfig(**{key: settings[key] for key in for_config}, **token_ids)
    model = (TapasPromptForMaskedLM if pretraining else TapasPromptForQA)(config)
    weights = source.state_dict()
    model.encoder.load_state_dict({key: weights[key] for key in model.encoder.state_dict()})
    if table_embeddings is not None:
        model.table_embeddings.load_state_dict(table_embeddings.state_dict())

    # XLM-R's positions start after its padding index.
    skipped = getattr(source.base_model.embeddings, "padding_idx", -1) + 1
    window = min(source.config.max_position_embeddings - skipped, 512)
    arguments: dict[str, Any] = {"max_length": window} | {
        key: settings[key] for key in for_processor
    }
    model.new_processor = TapasPromptProcessor(tokenizer, **arguments)
    return model, model.new_processor


def _load_encoder(
    name: str | os.PathLike[str], layers: int | None, pretraining: bool
) -> tuple[Any, Any]:
    """Return the encoder, and the table embeddings that it was pre-trained with, if any."""
    config = AutoConfig.from_pretrained(name, trust_remote_code=False)
    is_ours = isinstance(config, TapasPromptConfig)
    encoder_config = config.encoder if is_ours else config
    if layers is not None:
        if not 1 <= layers <= encoder_config.num_hidden_layers:
            raise InputError(f"layers must be 1 to {encoder_config.num_hidden_layers}")
        encoder_config.num_hidden_layers = layers
    if is_ours:
        if config.architectures != [TapasPromptForMaskedLM.__name__]:
            raise InputError(f"{os.fspath(name)!r} is a finished model: load it as the model")
        model = TapasPromptForMaskedLM.from_pretrained(name, config=config)
        return model.encoder if pretraining else model.encoder.base_model, model.table_embeddings
    auto_class = AutoModelForMaskedLM if pretraining else AutoModel
    return auto_class.from_pretrained(name, config=config, dtype=torch.float32), None
