"""The cell selector: which row the question means, and which cell of it.

Rows are filtered by what the question repeats of them. An operation then picks among the rows
that pass: any of them, an end of some column's order, or a neighbour. Every step is a
probability, so the whole learns from the answer's cell alone.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kqa_hf.models.tapas_prompt.configuration_tapas_prompt import TapasPromptConfig
from kqa_hf.models.tapas_prompt.grid import CELL_FEATURES
from kqa_hf.models.tapas_prompt.labelling import Kind
from kqa_hf.tables.linking import COVERAGE, LINK_FEATURES

IMPOSSIBLE = -1e4
_ENDS = 4  # least, second least, greatest, second greatest
_STEPS = 3  # the row itself, the next, the previous


class Selection(NamedTuple):
    cells: Tensor  # (batch, rows, columns): log probability of being the answer
    evidence: Tensor  # (batch, rows, columns): how much the cell's match spoke for its row
    orders: Tensor  # (batch, columns): log probability that this column's order picked the row
    kinds: Tensor  # (batch, kinds): log probability of each `labelling.Kind`


def _network(inputs: int, size: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, size), nn.GELU(), nn.Linear(size, outputs))


def _mean(states: Tensor, mask: Tensor, dim: int) -> Tensor:
    weights = mask.unsqueeze(-1).to(states.dtype)
    return (states * weights).sum(dim) / weights.sum(dim).clamp(min=1)


def _greatest(states: Tensor, mask: Tensor, dim: int) -> Tensor:
    # The floor is the same with and without padding, and keeps an all-padding result small.
    return states.masked_fill(~mask.unsqueeze(-1), -3).max(dim).values.clamp(min=-3)


def take(states: Tensor, index: Tensor) -> Tensor:
    """Pick vectors of (batch, items, size) by an index of (batch, picks)."""
    return states.gather(1, index.unsqueeze(-1).expand(-1, -1, states.shape[-1]))


def pool(states: Tensor, index: Tensor, size: int, reduce: str = "sum") -> Tensor:
    """Reduce vectors of (batch, items, width) into `size` slots. An index of -1 is left out."""
    slots = states.new_zeros(states.shape[0], size + 1, states.shape[-1])
    index = (index + 1).unsqueeze(-1).expand_as(states)
    return slots.scatter_reduce(1, index, states, reduce)[:, 1:]


class _Exchange(nn.Module):
    """Tells each cell about its row, its column and the question."""

    def __init__(self, config: TapasPromptConfig) -> None:
        super().__init__()
        size = config.selector_size
        self.own = nn.Linear(size, 2 * size)
        self.row = nn.Linear(2 * size, 2 * size, bias=False)
        self.column = nn.Linear(3 * size, 2 * size, bias=False)
        self.output = nn.Linear(2 * size, size)
        self.norm = nn.LayerNorm(size)

    def forward(self, cells: Tensor, mask: Tensor, row_matches: Tensor, prompt: Tensor) -> Tensor:
        row = self.row(torch.cat([_greatest(cells, mask, 2), row_matches], -1))
        body = _greatest(cells[:, 1:], mask[:, 1:], 1)
        column = self.column(torch.cat([cells[:, 0], body, prompt.expand_as(body)], -1))
        mixed = functional.gelu(self.own(cells) + row[:, :, None] + column[:, None])
        return self.norm(cells + self.output(mixed))


class CellSelector(nn.Module):
    def __init__(self, config: TapasPromptConfig) -> None:
        super().__init__()
        wide, size = config.encoder.hidden_size, config.selector_size
        self.dropout = nn.Dropout(config.selector_dropout)
        self.tokens = nn.Linear(wide, size)
        self.lexicon = nn.Embedding(config.encoder.vocab_size, config.lexicon_size)
        self.question_words = nn.Linear(config.lexicon_size, size, bias=False)
        self.cell_words = nn.Linear(config.lexicon_size, size, bias=False)
        self.cues = nn.Conv1d(size, size, 3, padding=1)
        self.prompt = nn.Linear(2 * wide + size, size)
        self.cued_ends = nn.Linear(size, _ENDS)
        self.words = nn.Linear(wide, size)
        self.word_weights = nn.Linear(size, 4)
        self.features = _network(CELL_FEATURES + 8, size, size)
        self.columns = nn.Sequential(nn.Linear(3 * size, size), nn.LayerNorm(size))
        self.link_features = _network(LINK_FEATURES, size, size)
        self.link_token = nn.Linear(size, size, bias=False)
        self.link_column = nn.Linear(size, size, bias=False)
        self.links = nn.Sequential(nn.GELU(), nn.Linear(size, size), nn.ReLU())
        self.link_score = nn.Linear(size, 1)
        self.header_score = nn.Linear(size, 2)
        self.likeness_score = nn.Linear(8, 2, bias=False)
        self.norm = nn.LayerNorm(size)
        self.exchanges = nn.ModuleList(_Exchange(config) for _ in range(2))
        self.row_score = _network(2 * size, size, 1)
        self.cell_score = nn.Linear(size, 1, bias=False)
        self.column_score = nn.Linear(wide, 1, bias=False)
        self.column_ends = _network(3 * size, size, _ENDS)
        self.table_operations = _network(2 * size, size, _ENDS + _STEPS)
        self.leftover_words = nn.Linear(size + 2, size)
        self.kind = _network(4 * size + 1, size, len(Kind))

    def forward(
        self,
        *,
        states: Tensor,
        prompt_state: Tensor,
        question_ids: Tensor,
        question_words: Tensor,
        question_mask: Tensor,
        token_cells: Tensor,
        cell_token_ids: Tensor,
        cell_words: Tensor,
        cell_features: Tensor,
        cell_places: Tensor,
        link_cells: Tensor,
        link_tokens: Tensor,
        link_features: Tensor,
    ) -> Selection:
        mask = cell_places >= 0
        batch, height, width = mask.shape
        length = question_mask.shape[1]
        states = self.dropout(states)
        tokens = self.tokens(states)
        question = tokens[:, :length] / 2 + self.question_words(self._look_up(question_ids)) * 4
        question = question * question_mask[..., None]
        cues = functional.gelu(self.cues(question.transpose(1, 2))).transpose(1, 2)
        question = question + cues
        cues = _greatest(cues, question_mask, 1)
        gist = _mean(states[:, :length], question_mask, 1)
        prompt = self.prompt(torch.cat([prompt_state, gist, cues], -1)).unsqueeze(1)

        # What each cell and each column is, before any match.
        likeness = self._likeness(cell_words, question_words, question, question_mask)
        cells = self.features(torch.cat([cell_features, likeness], -1))
        cells = cells + self.dropout(self.words(functional.normalize(cell_words, dim=-1))) * 4
        spelled = _mean(self._look_up(cell_token_ids.clamp(min=0)), cell_token_ids >= 0, 3)
        cells = cells + self.dropout(self.cell_words(spelled)) * 4
        is_header = (token_cells >= 0) & (token_cells < width)
        token_columns = token_cells % width
        headers = self._average(states, token_columns.masked_fill(~is_header, -1), width)
        samples = self._average(tokens, token_columns.masked_fill(token_cells < width, -1), width)
        typical = _mean(cells[:, 1:], mask[:, 1:], 1)
        columns = self.columns(
            torch.cat([self.tokens(headers) + cells[:, 0], samples, typical], -1)
        )

        # What each match means, given the word of the question and the column of the cell.
        links = self.links(
            self.link_features(link_features)
            + take(self.link_token(question), link_tokens)
            + take(self.link_column(columns), link_cells % width)
        )
        link_scores = functional.softplus(self.link_score(links).float())
        # A word of the question counts once for a row, however many of its cells repeat it.
        slots = (link_cells // width * length + link_tokens).masked_fill(link_cells < 0, -1)
        row_matches, row_scores, linked = (
            pool(part, slots, height * length, "amax").unflatten(1, (height, length))
            for part in (links / 4, link_scores, link_features[..., COVERAGE, None])
        )
        row_matches, row_scores = row_matches.sum(2), row_scores.sum(2)
        cell_matches = pool(links / 4, link_cells, height * width).unflatten(1, (height, width))

        # A header that the question names is asked for, or orders the rows, or neither.
        named = pool(self.header_score(links).float(), link_cells, height * width)[:, :width]
        is_asked_for, orders_rows = (named + self.likeness_score(likeness[:, 0])).unbind(-1)

        cells = self.norm(cells + columns[:, None] + cell_matches)
        for exchange in self.exchanges:
            cells = exchange(cells, mask, row_matches, prompt)
        columns = cells[:, 0] + _mean(cells[:, 1:], mask[:, 1:], 1)

        rows = torch.cat([_greatest(cells, mask, 2), row_matches], -1)
        filters = (row_scores + self.row_score(rows).float()).squeeze(-1)
        operations = self._operations(columns, prompt, cues, orders_rows, cell_places)
        rows = (operations[..., None] + _picks(filters, cell_places)).logsumexp(1)
        orders = operations[:, : width * _ENDS].unflatten(1, (width, _ENDS)).logsumexp(-1)
        # The paper's Hadamard head, over headers and cells in place of tokens.
        in_row = self.cell_score(cells * prompt[:, None]).float().squeeze(-1)
        in_row = in_row + self.column_score(headers * prompt_state[:, None]).transpose(1, 2)
        in_row = (in_row + is_asked_for[:, None]).masked_fill(~mask, IMPOSSIBLE).log_softmax(-1)
        evidence = pool(link_scores, link_cells, height * width).view(batch, height, width)
        choice = rows[..., None] + in_row

        # Whether the table has the answer shows in the words that the chosen row leaves over.
        belief = choice.detach().exp()
        row_belief = belief.sum(2)[..., None]
        explained = torch.cat([(row_belief[..., None] * linked).sum(1), linked[:, 0]], -1)
        words = self.leftover_words(torch.cat([question, explained.to(question) * 4], -1))
        summary = [
            prompt[:, 0],
            _greatest(functional.gelu(words), question_mask, 1),
            (belief[..., None] * cells).sum((1, 2)),
            (row_belief * row_matches).sum(1),
            belief.flatten(1).max(1, keepdim=True).values,
        ]
        kinds = self.kind(torch.cat(summary, -1).to(prompt)).float().log_softmax(-1)
        return Selection(choice, evidence, orders, kinds)

    def _look_up(self, token_ids: Tensor) -> Tensor:
        """Word vectors. Training hides whole words, so that names are not learned by heart."""
        words = self.lexicon(token_ids)
        return words * self.dropout(self.dropout(torch.ones_like(words[..., :1])))

    @staticmethod
    def _average(states: Tensor, index: Tensor, size: int) -> Tensor:
        members = (index[:, None] == torch.arange(size, device=index.device)[:, None]).to(states)
        return members / members.sum(-1, keepdim=True).clamp(min=1) @ states

    def _likeness(self, cells: Tensor, words: Tensor, tokens: Tensor, mask: Tensor) -> Tensor:
        """How near in meaning each cell is to the question's words, which links cannot see."""
        cosines = functional.normalize(cells.flatten(1, 2), dim=-1) @ (
            functional.normalize(words, dim=-1).transpose(1, 2)
        )
        weights = self.word_weights(tokens).sigmoid() * mask[..., None]
        nearest = (cosines[..., None] * weights[:, None]).max(2).values
        overall = cosines @ (weights / weights.sum(1, keepdim=True).clamp(min=1e-3))
        return 6 * torch.cat([nearest, overall], -1).unflatten(1, cells.shape[1:3])

    def _operations(
        self, columns: Tensor, prompt: Tensor, cues: Tensor, named: Tensor, places: Tensor
    ) -> Tensor:
        """The log probability of each operation, in the order of `_picks`."""
        cued = self.cued_ends(cues).float()
        asked = prompt.expand_as(columns)
        by_column = self.column_ends(torch.cat([columns, asked, columns * asked], -1)).float()
        by_column = by_column + cued[:, None] + named[..., None]
        by_column = by_column.masked_fill((places <= 0).all(1)[..., None], IMPOSSIBLE)
        table = torch.cat([_greatest(columns, places[:, 0] >= 0, 1), prompt[:, 0]], -1)
        by_table = self.table_operations(table).float() + functional.pad(cued, (0, _STEPS))
        return torch.cat([by_column.flatten(1), by_table], 1).log_softmax(-1)


def _picks(filters: Tensor, places: Tensor) -> Tensor:
    """For each operation, the log probability that it picks each row from those that pass."""
    has_row = places[:, :, 0] >= 0
    filters = filters.masked_fill(~has_row, IMPOSSIBLE)
    filters = filters - filters.max(-1, keepdim=True).values

    # The table's own order serves as one more column.
    positions = torch.arange(places.shape[1], device=places.device) * has_row
    places = torch.cat([places, positions[..., None]], -1).transpose(1, 2)
    ranked = places > 0
    lower = (places[..., None, :] < places[..., None]) & ranked[..., None, :]
    passing = filters.exp()[:, None] * ranked
    below = (lower * passing[..., None, :]).sum(-1)
    above = passing.sum(-1, keepdim=True) - passing - below
    misses = torch.stack([below, (below - 1).abs(), above, (above - 1).abs()], 2)
    ends = (filters[:, None, None] - 5 * misses).masked_fill(~ranked[:, :, None], IMPOSSIBLE)
    steps = [
        filters,
        functional.pad(filters[:, :-1], (1, 0), value=IMPOSSIBLE),
        functional.pad(filters[:, 1:], (0, 1), value=IMPOSSIBLE),
    ]
    picks = torch.cat([ends.flatten(1, 2), torch.stack(steps, 1)], 1)
    return picks.masked_fill(~has_row[:, None], IMPOSSIBLE).log_softmax(-1)
