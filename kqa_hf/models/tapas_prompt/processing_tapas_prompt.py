"""From a table and a question to the model's inputs."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import count, repeat
from typing import TYPE_CHECKING, Any

import numpy as np
import torch
from transformers import BatchFeature

from kqa_hf.errors import InputError
from kqa_hf.models.saving import PortableProcessor
from kqa_hf.models.tapas_prompt import batching
from kqa_hf.models.tapas_prompt.grid import Grid, likely_grid, whole_grid
from kqa_hf.models.tapas_prompt.labelling import Place, find_answer, has_answer, label
from kqa_hf.models.tapas_prompt.templates import MASK, QUESTION, resolve_template, template_parts
from kqa_hf.models.tapas_prompt.tokenizing import EMPTY, TextEncoder
from kqa_hf.models.tapas_prompt.windows import (
    Piece,
    Prompt,
    Role,
    Tokens,
    Window,
    every_window,
    lay_out,
    sample_pieces,
)
from kqa_hf.tables import Table, as_tables

if TYPE_CHECKING:
    from datasets import Dataset

_TITLE_TOKENS = 24
WORDS_A_CELL = 8

logger = logging.getLogger(__name__)


class TapasPromptProcessor(PortableProcessor):
    """Prepares tables and questions for `TapasPromptForQA`.

    Args:
        tokenizer: The encoder's fast tokenizer, with an `[EMPTY]` token.
        template: 1 to 4 for the paper's, or text with `[Q]` and at most one `[MASK]`.
        max_length: The encoder's window, in tokens. A prompt may take half of it.
        cell_selector: Must equal the model's. Without it, windows cover the whole table and the
            next four settings are unused.
        max_rows: Of a longer table, the selector gets this many best matches and all extremes.
        max_columns: Of a wider table, it gets this many best matches.
        row_tokens: How many tokens of the best-matching rows the encoder reads.
        cell_tokens: How many it reads of one cell.
        morphemes: Split text between its morphemes before it is tokenized. Needs kiwipiepy.
    """

    def __init__(
        self,
        tokenizer: Any,
        template: str | int = 2,
        max_length: int = 512,
        cell_selector: bool = True,
        max_rows: int = 24,
        max_columns: int = 40,
        row_tokens: int = 32,
        cell_tokens: int = 6,
        morphemes: bool = False,
    ) -> None:
        if tokenizer.convert_tokens_to_ids(EMPTY) in (None, tokenizer.unk_token_id):
            raise InputError(f"the tokenizer has no {EMPTY} token: start with new_table_model")
        super().__init__(tokenizer)
        self.template = resolve_template(template)
        self.max_length = max_length
        self.cell_selector = cell_selector
        self.max_rows = max_rows
        self.max_columns = max_columns
        self.row_tokens = row_tokens
        self.cell_tokens = cell_tokens
        self.morphemes = morphemes

    def __call__(self, table: Any, query: str, title: str | None = None) -> BatchFeature:
        """Return the model's inputs for one question: a batch of its windows."""
        tables = as_tables(table)
        if len(tables) > 1:
            raise InputError(f"expected one table, got {len(tables)}: the pipeline can choose")
        return BatchFeature(self.pad(self.windows(tables[0], query, title)))

    def windows(
        self, table: Table, question: str, title: str | None = None, focus: int = -1
    ) -> list[Window]:
        """Encode a question. With a `focus`, the encoder reads all it can of that cell."""
        question = clean_question(question)
        prompt = self._prompt(question, table.title if title is None else title)
        if not self.cell_selector:
            grid = whole_grid(table)
            return every_window(prompt, grid, self._tokenize(grid.texts), self.max_length)
        max_columns = min(self.max_columns, self.max_length // 4)
        grid = likely_grid(table, question, self.max_rows, max_columns)
        return [self._selector_window(prompt, question, grid, focus)]

    def pad(self, windows: Sequence[Window]) -> dict[str, torch.Tensor]:
        return batching.pad([window.inputs for window in windows], self._text.pad)

    def prepare(self, dataset: Iterable[Mapping[str, Any]]) -> "Dataset":
        """Encode and label a split in the loaders' schema, for `Trainer`: one row a window.

        A question whose answer cannot be found stays in, so that scores count it as wrong. It
        teaches nothing, and a warning counts such questions. One with an empty list of `answers`
        teaches that the table has none.
        """
        _check_split(dataset)
        counts: Counter[bool] = Counter()
        numbers = count()

        def rows() -> Iterable[dict[str, Any]]:
            for number, example in enumerate(dataset):
                windows = self._labelled_windows(example)
                teaches = any(has_answer(window.inputs["labels"]) for window in windows)
                counts[teaches] += 1
                known = {"example": number, "answers": list(example["answers"]), "teaches": teaches}
                for window in windows:
                    labels = window.inputs["labels"]
                    window.inputs["labels"] = np.insert(labels, 4, next(numbers), axis=1)
                    yield batching.to_row(window) | known

        prepared = batching.to_dataset(rows())
        if counts[False]:
            logger.warning(
                f"{counts[False]} of {counts.total()} questions teach nothing: their answer is "
                "not one cell, or part of one, among those that the model reads"
            )
        return prepared

    def collate(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, torch.Tensor]:
        """The `data_collator` for rows of `prepare`."""
        return batching.pad([batching.row_inputs(row) for row in rows], self._text.pad)

    def prepare_pretraining(self, dataset: Iterable[Mapping[str, Any]]) -> "Dataset":
        """Encode whole tables, after their titles, for `TapasPromptForMaskedLM`."""
        _check_split(dataset)

        def rows() -> Iterable[dict[str, Any]]:
            for example in dataset:
                grid = whole_grid(Table(example["header"], example["rows"]))
                prompt = self._prompt(None, example.get("title") or "")
                cells = self._tokenize(grid.texts)
                for window in every_window(prompt, grid, cells, self.max_length):
                    names = ("input_ids", "token_type_ids", "table_ids")
                    yield {name: batching.freeze(window.inputs[name]) for name in names}

        return batching.to_dataset(rows())

    def collate_pretraining(self, rows: Sequence[Mapping[str, Any]]) -> dict[str, torch.Tensor]:
        """The `data_collator` for rows of `prepare_pretraining`; it masks afresh each time."""
        from transformers import DataCollatorForLanguageModeling  # Slow to import.

        batch = self.collate(rows)
        masker = DataCollatorForLanguageModeling(self.tokenizer)
        batch["input_ids"], batch["labels"] = masker.torch_mask_tokens(batch["input_ids"])
        return batch

    def _labelled_windows(self, example: Mapping[str, Any]) -> list[Window]:
        table = Table(example["header"], example["rows"], example.get("title") or "")
        places = find_answer(table, example)
        windows = self.windows(table, example["question"])
        if self.cell_selector and (focus := _unseen_part(windows[0], places)) is not None:
            windows += self.windows(table, example["question"], focus=focus)
        for window in windows:
            window.inputs["labels"] = label(window, places, is_absent=not example["answers"])
        return windows

    def _selector_window(self, prompt: Prompt, question: str, grid: Grid, focus: int) -> Window:
        height, width = grid.shape
        cells = self._tokenize(grid.texts)
        links = grid.link(question)
        room = self.max_length - len(prompt.ids)
        if focus >= 0:
            header = sample_pieces(cells, width, [], room, 0, self.cell_tokens)
            pieces = [piece for piece in header if piece.cell != focus]
            room -= sum(piece.stop for piece in pieces)
            pieces.append(Piece(focus, 0, min(len(cells[focus].ids), room)))
        else:
            matches = np.bincount(links.cells // width, links.strength, height)
            rows = (np.argsort(-matches[1:], kind="stable") + 1).tolist()
            pieces = sample_pieces(cells, width, rows, room, self.row_tokens, self.cell_tokens)
        window = lay_out(prompt, grid, cells, pieces)
        window.focus = focus

        tokens = np.searchsorted(prompt.question_ends, links.characters, side="right")
        tokens = np.minimum(tokens, len(prompt.question_ends) - 1)
        words = [(cell.ids + [-1] * WORDS_A_CELL)[:WORDS_A_CELL] for cell in cells]
        window.inputs |= {
            "cell_places": grid.take(grid.ordering.places),
            "cell_token_ids": np.array(words, np.int32).reshape(height, width, -1),
            "cell_features": grid.features(links).astype(np.float16, order="C"),
            "link_cells": links.cells.astype(np.int32),
            "link_tokens": (tokens + prompt.roles.index(Role.QUESTION)).astype(np.int32),
            "link_features": links.features.astype(np.float16, order="C"),
        }
        return window

    def _prompt(self, question: str | None, title: str) -> Prompt:
        ids, roles, ends = [self._text.cls], [Role.OTHER], []
        for part in [] if question is None else template_parts(self.template):
            if part == MASK:
                added, role = [self._text.mask], Role.MASK
            elif part == QUESTION and question:
                added, offsets = self._tokenize([question])[0]
                role, ends = Role.QUESTION, [end for _, end in offsets]
            else:
                added, role = self._tokenize([part])[0].ids, Role.OTHER
            ids += added
            roles += [role] * len(added)
        limit = self.max_length // 2
        if len(ids) >= limit:
            raise InputError(
                f"the question's prompt is {len(ids)} tokens; the limit is {limit - 1}"
            )
        if title.strip():
            title_ids = self._tokenize([unicodedata.normalize("NFC", title)])[0].ids
            added = [self._text.sep] * (question is not None)
            ids += (added + title_ids[:_TITLE_TOKENS])[: limit - len(ids) - 1]
        ids.append(self._text.sep)
        return Prompt(ids, [*roles, *[Role.OTHER] * (len(ids) - len(roles))], ends)

    @cached_property
    def _text(self) -> TextEncoder:
        return TextEncoder(self.tokenizer)

    def _tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        return list(map(self._text.encode, texts, repeat(self.morphemes)))


def clean_question(question: Any) -> str:
    """Return a question as NFC text, or say what is wrong with it."""
    if not isinstance(question, str):
        raise InputError(f"a question must be text, not {type(question).__name__}")
    if not any(map(str.isalnum, question)):
        raise InputError("the question is empty: it has no letter or digit")
    if len(question) > 10_000:
        raise InputError(f"the question is {len(question):,} characters; the limit is 10,000")
    return " ".join(
        unicodedata.normalize("NFC", question.encode(errors="replace").decode()).split()
    )


def _check_split(dataset: Any) -> None:
    if isinstance(dataset, Mapping):
        raise InputError(f"expected one split, such as data['train'], not all of {list(dataset)}")
    needed = {"question", "header", "rows", "answers"}
    if missing := needed - set(getattr(dataset, "column_names", None) or needed):
        raise InputError(f"the dataset lacks the columns {sorted(missing)}: see load_dataset")


def _unseen_part(window: Window, places: list[Place]) -> int | None:
    """The cell that holds the answer as a part, if the encoder sees no such cell whole."""
    cells = window.coordinates.tolist()
    holders = [cells.index([*p.first]) for p in places if p.is_part and [*p.first] in cells]
    return holders[0] if holders and set(holders).isdisjoint(window.whole_cells) else None
