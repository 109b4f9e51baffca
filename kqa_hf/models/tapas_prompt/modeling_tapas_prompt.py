"""The table networks: one answers questions, one pre-trains on tables."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.compiler import is_exporting
from torch.nn import functional
from transformers import AutoModel, AutoModelForMaskedLM, initialization
from transformers.utils import ModelOutput

from kqa_hf.models.kernels import fast_linear_layers
from kqa_hf.models.saving import Float32Model
from kqa_hf.models.tapas_prompt.configuration_tapas_prompt import TapasPromptConfig
from kqa_hf.models.tapas_prompt.grid import CELL_FEATURES
from kqa_hf.models.tapas_prompt.selector import (
    IMPOSSIBLE,
    Cells,
    CellSelector,
    Links,
    Question,
    pool,
    take,
)
from kqa_hf.models.tapas_prompt.windows import Role
from kqa_hf.tables.linking import LINK_FEATURES


@dataclass
class TableAnswerOutput(ModelOutput):
    """Scores of an answer. The last four come from the cell selector, if there is one.

    Args:
        loss: The mean over windows of the negative log probability of any right answer.
        start_logits: (batch, tokens), for the answer's first token.
        end_logits: (batch, tokens), for its last.
        cell_logits: (batch, cells), each cell's log probability, row by row from the header.
        kind_logits: (batch, 3), the log probability that the answer is a whole cell, part of
            one, or in no cell.
        evidence_logits: (batch, cells), how much each cell's match spoke for its row.
        order_logits: (batch, columns), the log probability that this column's order decided.
    """

    loss: Tensor | None = None
    start_logits: Tensor | None = None
    end_logits: Tensor | None = None
    cell_logits: Tensor | None = None
    kind_logits: Tensor | None = None
    evidence_logits: Tensor | None = None
    order_logits: Tensor | None = None


class TableEmbeddings(nn.Module):
    """TAPAS's embeddings of a token's row, column, rank and inverse rank."""

    def __init__(self, config: TapasPromptConfig) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.empty(4, config.max_table_index, _word_size(config)))

    def forward(self, table_ids: Tensor) -> Tensor:
        size = self.weight.shape[1]
        index = table_ids.clamp(max=size - 1) + size * torch.arange(4, device=table_ids.device)
        return functional.embedding(index, self.weight.flatten(0, 1)).sum(-2)


class MatchEmbeddings(nn.Module):
    """Shows the encoder which words of the question and the table match."""

    def __init__(self, config: TapasPromptConfig) -> None:
        super().__init__()
        features = CELL_FEATURES + 2 * LINK_FEATURES
        self.weight = nn.Parameter(torch.empty(_word_size(config), features))

    def forward(self, token_cells: Tensor, cells: Tensor, links: Links) -> Tensor:
        in_cell = (
            take(cells.flatten(1, 2), token_cells.clamp(min=0)) * (token_cells >= 0)[..., None]
        )
        in_body = (links.cells >= cells.shape[2])[..., None]
        features = torch.cat([links.features * in_body, links.features * ~in_body], -1)
        tokens = links.tokens.masked_fill(links.cells < 0, -1)
        linked = pool(features, tokens, token_cells.shape[1], "amax")
        return functional.linear(torch.cat([in_cell, linked], -1), self.weight)


class TapasPromptPreTrainedModel(Float32Model):
    config_class = TapasPromptConfig
    base_model_prefix = "tapas_prompt"
    _supports_sdpa = True

    def _init_weights(self, module: nn.Module) -> None:
        if isinstance(module, TableEmbeddings | MatchEmbeddings):
            # At zero, a new model reads exactly as its encoder does.
            initialization.zeros_(module.weight)
        elif isinstance(module, nn.Linear | nn.Conv1d):
            initialization.normal_(module.weight, std=0.6 * module.weight[0].numel() ** -0.5)
            if module.bias is not None:
                initialization.zeros_(module.bias)
        else:
            super()._init_weights(module)

    def get_input_embeddings(self) -> nn.Embedding:
        return self.encoder.get_input_embeddings()

    def _encode(
        self, embeddings: Tensor, table_ids: Tensor, token_type_ids: Tensor, **inputs: Tensor | None
    ) -> Any:
        if getattr(self.config.encoder, "type_vocab_size", 1) > 1:
            inputs["token_type_ids"] = token_type_ids
        embeddings = embeddings + self.table_embeddings(table_ids)
        with fast_linear_layers(embeddings):
            return self.encoder(inputs_embeds=embeddings, **inputs)


class TapasPromptForQA(TapasPromptPreTrainedModel):
    """Finds the answer to a question in a table. `TapasPromptProcessor` makes its inputs."""

    def __init__(self, config: TapasPromptConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModel.from_config(config.encoder)
        self.encoder.pooler = None
        self.table_embeddings = TableEmbeddings(config)
        self.span_head = nn.Linear(config.encoder.hidden_size, 2, bias=False)
        if config.cell_selector:
            self.match_embeddings = MatchEmbeddings(config)
            self.selector = CellSelector(config)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor,
        table_ids: Tensor,
        token_roles: Tensor,
        token_cells: Tensor,
        cell_places: Tensor | None = None,
        cell_token_ids: Tensor | None = None,
        cell_features: Tensor | None = None,
        link_cells: Tensor | None = None,
        link_tokens: Tensor | None = None,
        link_features: Tensor | None = None,
        labels: Tensor | None = None,
    ) -> TableAnswerOutput:
        """See `windows.Window` for the inputs, and `labelling` for `labels`."""
        words = self.get_input_embeddings()(input_ids)
        embeddings = words
        if self.config.cell_selector:
            assert cell_features is not None and link_features is not None
            cell_features = cell_features.to(words)
            assert link_cells is not None and link_tokens is not None
            links = Links(link_cells, link_tokens, link_features.to(words))
            embeddings = words + self.match_embeddings(token_cells, cell_features, links)
        states = self._encode(
            embeddings, table_ids, token_type_ids, attention_mask=attention_mask
        ).last_hidden_state

        # Equation 1 is equation 2 with ones in place of the [MASK] token's state.
        is_mask = (token_roles == Role.MASK)[..., None] & (self.config.head == "prompt")
        prompt = (states * is_mask).sum(1) + ~is_mask.any(1)
        spans = self.span_head(states * prompt[:, None]).float()
        can_answer = (token_roles == Role.CELL) | (token_roles == Role.ELSEWHERE)
        spans = spans.masked_fill(~can_answer[..., None], IMPOSSIBLE)
        if not self.config.cell_selector:
            loss = None if labels is None else _span_loss(spans, labels)
            return TableAnswerOutput(loss, spans[..., 0], spans[..., 1])

        assert cell_places is not None and cell_token_ids is not None and cell_features is not None
        is_question = token_roles == Role.QUESTION
        # Stopping at the question's end only saves work, and an exported graph cannot.
        length = None if is_exporting() else int(is_question.any(0).nonzero().max()) + 1
        question = Question(input_ids[:, :length], words[:, :length], is_question[:, :length])
        cell_words = self._summed_words(cell_token_ids)
        table = Cells(cell_places, cell_token_ids, cell_words, cell_features, token_cells)
        selection = self.selector(states, prompt, question, table, links)
        # Padding goes last, so that a cell's number does not depend on the rest of the batch.
        packing = (cell_places < 0).flatten(1).to(torch.int8).argsort(dim=1, stable=True)
        cells = selection.cells.flatten(1).gather(1, packing)
        kinds = selection.kinds
        return TableAnswerOutput(
            None if labels is None else _cell_loss(cells, kinds, spans, token_cells, labels),
            spans[..., 0],
            spans[..., 1],
            cells,
            kinds,
            selection.evidence.flatten(1).gather(1, packing),
            selection.orders,
        )

    def _summed_words(self, token_ids: Tensor) -> Tensor:
        words = functional.embedding_bag(
            token_ids.clamp(min=0).flatten(0, 2),
            self.get_input_embeddings().weight.detach(),
            per_sample_weights=(token_ids >= 0).flatten(0, 2).to(self.dtype),
            mode="sum",
        )
        return words.unflatten(0, token_ids.shape[:3])


class TapasPromptForMaskedLM(TapasPromptPreTrainedModel):
    """Teaches an encoder the structure of tables, by masked-language modelling."""

    def __init__(self, config: TapasPromptConfig) -> None:
        super().__init__(config)
        self.encoder = AutoModelForMaskedLM.from_config(config.encoder)
        self.table_embeddings = TableEmbeddings(config)
        self.post_init()

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor,
        token_type_ids: Tensor,
        table_ids: Tensor,
        labels: Tensor | None = None,
    ) -> Any:
        words = self.get_input_embeddings()(input_ids)
        return self._encode(
            words, table_ids, token_type_ids, attention_mask=attention_mask, labels=labels
        )


def _word_size(config: TapasPromptConfig) -> int:
    return getattr(config.encoder, "embedding_size", config.encoder.hidden_size)


def _any_of(log_probabilities: Tensor, known: Tensor) -> Tensor:
    """The loss of each window that any known answer is right; 0 where none is known."""
    return -log_probabilities.masked_fill(~known, 4 * IMPOSSIBLE).logsumexp(-1) * known.any(-1)


def _span_loss(spans: Tensor, labels: Tensor) -> Tensor:
    bounds = labels[..., 1:3]
    scores = spans.log_softmax(1).gather(1, bounds.clamp(min=0)).sum(-1)
    return _any_of(scores, bounds[..., 0] >= 0).mean()


def _cell_loss(
    cells: Tensor, kinds: Tensor, spans: Tensor, token_cells: Tensor, labels: Tensor
) -> Tensor:
    cell, bounds, kind = labels[..., 0], labels[..., 1:3], labels[..., 3]
    chosen = cells.gather(1, cell.clamp(min=0)) * (cell >= 0) + kinds.gather(1, kind.clamp(min=0))

    # A span competes only with the other spans of its cell.
    first = bounds[..., 0]
    rivals = token_cells[:, None] == token_cells.gather(1, first.clamp(min=0))[..., None]
    within = spans[:, None].masked_fill(~rivals[..., None], IMPOSSIBLE).log_softmax(2)
    within = within.gather(2, bounds.clamp(min=0)[:, :, None]).sum((2, 3))
    return (_any_of(chosen, kind >= 0) + _any_of(within, first >= 0)).mean()
