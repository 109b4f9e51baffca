"""Cutting a multilingual SentencePiece vocabulary down to Korean and English."""

import json
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer, PreTrainedTokenizerFast

from kqa_hf.errors import InputError

_ALWAYS = re.compile(r".*[가-힣].*|▁?[ -~\u3040-\u30ff]?|▁?\d{1,2}|▁?(?:1[89]|20)\d\d")
_HANJA = re.compile(r"[\u4e00-\u9fff]")
_LATIN = re.compile(r"▁?[ -~]+")
_COMMON_HANJA = 2000
_BYTES = [f"<0x{byte:02X}>" for byte in range(256)]


def prune_encoder(name: str, texts: Iterable[str], size: int, folder: Path) -> None:
    """Save a copy of an encoder with `size` tokens.

    It keeps every Korean piece, the commonest Hanja, what `texts` use, and then the commonest
    Latin pieces. Any other character is spelled in bytes, so that no text is unknown.
    """
    tokenizer = AutoTokenizer.from_pretrained(name)
    backend = tokenizer.backend_tokenizer
    backend.no_padding()
    backend.no_truncation()
    state = json.loads(backend.to_str())
    if state["model"]["type"] != "Unigram":
        raise InputError(f"only a SentencePiece vocabulary can be pruned, and {name} has none")
    vocabulary = state["model"]["vocab"]
    used = Counter(
        token for encoding in backend.encode_batch(list(set(texts))) for token in encoding.ids
    )
    kept = _choose(vocabulary, used, tokenizer.all_special_ids, size - len(_BYTES))

    new_id = {old: new for new, old in enumerate(kept)}
    # Bytes score so low that they never win over a piece.
    state["model"] |= {
        "vocab": [vocabulary[old] for old in kept] + [[byte, -99.0] for byte in _BYTES],
        "unk_id": new_id[tokenizer.unk_token_id],
        "byte_fallback": True,
    }
    for added in state["added_tokens"]:
        added["id"] = new_id[added["id"]]
    for special in state["post_processor"]["special_tokens"].values():
        special["ids"] = [new_id[old] for old in special["ids"]]
    steps = [{"type": "ByteFallback"}, state["decoder"]]
    state["decoder"] = {"type": "Sequence", "decoders": steps}
    PreTrainedTokenizerFast(
        tokenizer_object=Tokenizer.from_str(json.dumps(state)),
        model_max_length=tokenizer.model_max_length,
        **tokenizer.special_tokens_map,
    ).save_pretrained(folder)

    model = AutoModel.from_pretrained(name)
    words = model.get_input_embeddings().weight.detach()
    noise = torch.randn(len(_BYTES), words.shape[1], generator=torch.Generator().manual_seed(0))
    byte_words = words[tokenizer.unk_token_id] + noise * words.std() / 2
    kept_words = torch.cat([words[kept], byte_words])
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(kept_words, freeze=False))
    model.config.vocab_size = len(kept_words)
    model.config.pad_token_id = new_id[tokenizer.pad_token_id]
    model.save_pretrained(folder)


def _choose(
    vocabulary: list[tuple[str, float]], used: Counter[int], special: list[int], size: int
) -> list[int]:
    commonest = sorted(range(len(vocabulary)), key=lambda token: -vocabulary[token][1])

    def spelled(pattern: re.Pattern[str]) -> list[int]:
        return [token for token in commonest if pattern.fullmatch(vocabulary[token][0])]

    latin = spelled(_LATIN)
    wanted = [
        *special,
        *spelled(_ALWAYS),
        *spelled(_HANJA)[:_COMMON_HANJA],
        *latin[: size // 8],
        *(token for token, _ in used.most_common()),
        *latin,
    ]
    return sorted(list(dict.fromkeys(wanted))[:size])
