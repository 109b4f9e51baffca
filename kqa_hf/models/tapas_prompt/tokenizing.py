"""Users' text as the encoder's tokens. In it, "[MASK]" and its like mean nothing special."""

from typing import Any

from tokenizers import Tokenizer

from kqa_hf.models.tapas_prompt.morphemes import encode_morphemes
from kqa_hf.models.tapas_prompt.windows import Tokens

EMPTY = "[EMPTY]"
_MOST_KEPT, _LONGEST_KEPT = 10_000, 100


class TextEncoder:
    """A tokenizer's backend and special ids, which are slow to ask the tokenizer for."""

    def __init__(self, tokenizer: Any) -> None:
        # A copy, since these switches would change what the user's own calls return.
        self._backend = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        self._backend.no_truncation()
        self._backend.no_padding()
        self._backend.encode_special_tokens = True
        self.cls, self.sep = tokenizer.cls_token_id, tokenizer.sep_token_id
        self.mask, self.pad = tokenizer.mask_token_id, tokenizer.pad_token_id
        self._unknown, empty = tokenizer.unk_token_id, tokenizer.convert_tokens_to_ids(EMPTY)
        self._special = frozenset({*tokenizer.all_special_ids, empty})
        self._empty = Tokens([empty], [(0, 0)])
        # Cells recur, within a table and from one question to the next.
        self._known: dict[bool, dict[str, Tokens]] = {False: {}, True: {}}

    def encode(self, text: str, morphemes: bool = False) -> Tokens:
        """A text that has no tokens gets `EMPTY`. The result is shared: do not change it."""
        if tokens := self._known[morphemes].get(text):
            return tokens
        encoding = (
            encode_morphemes(self._backend, text)
            if morphemes
            else self._backend.encode(text, add_special_tokens=False)
        )
        ids = encoding.ids
        # SentencePiece vocabularies also hold "<s>" as an ordinary piece.
        if not self._special.isdisjoint(ids):
            ids = [self._unknown if token in self._special else token for token in ids]
        tokens = Tokens(ids, encoding.offsets) if ids else self._empty
        if len(text) <= _LONGEST_KEPT:
            if len(self._known[morphemes]) >= _MOST_KEPT:
                self._known[morphemes].clear()
            self._known[morphemes][text] = tokens
        return tokens
