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


class Question(NamedTuple):
    """The window's tokens up to the last of any question, as (batch, tokens)."""

    ids: Tensor
    words: Tensor  # the encoder's word vectors
    mask: Tensor


class Cells(NamedTuple):
    """The grid, as (batch, rows, columns). `windows.Window` describes it, and the links."""

    places: Tensor
    token_ids: Tensor
    words: Tensor  # the sum of the encoder's word vectors
    features: Tensor
    of_tokens: Tensor  # (batch, tokens): each token's cell

    @property
    def mask(self) -> Tensor:
        return self.places >= 0


class Links(NamedTuple):
    cells: Tensor
    tokens: Tensor
    features: Tensor


class _Asked(NamedTuple):
    words: Tensor  # (batch, tokens, size)
    cues: Tensor  # (batch, size): the strongest sign of each operation
    prompt: Tensor  # (batch, 1, size)


class _Matches(NamedTuple):
    cells: Tensor  # (batch, rows, columns, size)
    rows: Tensor  # (batch, rows, size)
    row_scores: Tensor  # (batch, rows, 1)
    coverage: Tensor  # (batch, rows, tokens, 1): how much of a cell in the row each word repeats
    named: Tensor  # (batch, columns, 2)
    evidence: Tensor  # (batch, rows, columns)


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
        self, states: Tensor, prompt_state: Tensor, question: Question, table: Cells, links: Links
    ) -> Selection:
        states = self.dropout(states)
        tokens = self.tokens(states)
        asked = self._read_question(states, tokens, prompt_state, question)
        likeness = self._likeness(table.words, question.words, asked.words, question.mask)
        cells = self._describe_cells(table, likeness)
        headers, columns = self._describe_columns(states, tokens, cells, table)
        matches = self._match(asked.words, columns, table, links)
        # A header that the question names is asked for, or orders the rows, or neither.
        is_asked_for, orders_rows = (matches.named + self.likeness_score(likeness[:, 0])).unbind(-1)

        mask = table.mask
        cells = self.norm(cells + columns[:, None] + matches.cells)
        for exchange in self.exchanges:
            cells = exchange(cells, mask, matches.rows, asked.prompt)
        rows, orders = self._choose_row(cells, table, asked, matches, orders_rows)
        # The paper's Hadamard head, over headers and cells in place of tokens.
        in_row = self.cell_score(cells * asked.prompt[:, None]).float().squeeze(-1)
        in_row = in_row + self.column_score(headers * prompt_state[:, None]).transpose(1, 2)
        in_row = (in_row + is_asked_for[:, None]).masked_fill(~mask, IMPOSSIBLE).log_softmax(-1)
        choice = rows[..., None] + in_row
        kinds = self._judge(choice.detach().exp(), cells, asked, question.mask, matches)
        return Selection(choice, matches.evidence, orders, kinds)

    def _read_question(
        self, states: Tensor, tokens: Tensor, prompt_state: Tensor, question: Question
    ) -> _Asked:
        length = question.mask.shape[1]
        words = tokens[:, :length] / 2 + self.question_words(self._look_up(question.ids)) * 4
        words = words * question.mask[..., None]
        cues = functional.gelu(self.cues(words.transpose(1, 2))).transpose(1, 2)
        strongest = _greatest(cues, question.mask, 1)
        gist = _mean(states[:, :length], question.mask, 1)
        prompt = self.prompt(torch.cat([prompt_state, gist, strongest], -1)).unsqueeze(1)
        return _Asked(words + cues, strongest, prompt)

    def _describe_cells(self, table: Cells, likeness: Tensor) -> Tensor:
        """What each cell is, before any match."""
        cells = self.features(torch.cat([table.features, likeness], -1))
        cells = cells + self.dropout(self.words(functional.normalize(table.words, dim=-1))) * 4
        spelled = _mean(self._look_up(table.token_ids.clamp(min=0)), table.token_ids >= 0, 3)
        return cells + self.dropout(self.cell_words(spelled)) * 4

    def _describe_columns(
        self, states: Tensor, tokens: Tensor, cells: Tensor, table: Cells
    ) -> tuple[Tensor, Tensor]:
        """The encoder's state of each header, and what each column is."""
        width = cells.shape[2]
        is_body, column = table.of_tokens >= width, table.of_tokens % width
        is_header = (table.of_tokens >= 0) & ~is_body
        headers = self._average(states, column.masked_fill(~is_header, -1), width)
        samples = self._average(tokens, column.masked_fill(~is_body, -1), width)
        typical = _mean(cells[:, 1:], table.mask[:, 1:], 1)
        parts = [self.tokens(headers) + cells[:, 0], samples, typical]
        return headers, self.columns(torch.cat(parts, -1))

    def _match(self, words: Tensor, columns: Tensor, table: Cells, links: Links) -> _Matches:
        """What each match means, given the word of the question and the column of the cell."""
        _, height, width = table.places.shape
        length = words.shape[1]
        meanings = self.links(
            self.link_features(links.features)
            + take(self.link_token(words), links.tokens)
            + take(self.link_column(columns), links.cells % width)
        )
        scores = functional.softplus(self.link_score(meanings).float())
        slots = (links.cells // width * length + links.tokens).masked_fill(links.cells < 0, -1)

        def by_cell(values: Tensor) -> Tensor:
            return pool(values, links.cells, height * width).unflatten(1, (height, width))

        def by_row_and_word(values: Tensor) -> Tensor:
            # A word of the question counts once for a row, however many of its cells repeat it.
            return pool(values, slots, height * length, "amax").unflatten(1, (height, length))

        return _Matches(
            cells=by_cell(meanings / 4),
            rows=by_row_and_word(meanings / 4).sum(2),
            row_scores=by_row_and_word(scores).sum(2),
            coverage=by_row_and_word(links.features[..., COVERAGE, None]),
            named=by_cell(self.header_score(meanings).float())[:, 0],
            evidence=by_cell(scores).squeeze(-1),
        )

    def _choose_row(
        self, cells: Tensor, table: Cells, asked: _Asked, matches: _Matches, named: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The log probability of each row, and that each column's order picked it."""
        width = cells.shape[2]
        columns = cells[:, 0] + _mean(cells[:, 1:], table.mask[:, 1:], 1)
        rows = torch.cat([_greatest(cells, table.mask, 2), matches.rows], -1)
        filters = (matches.row_scores + self.row_score(rows).float()).squeeze(-1)
        operations = self._operations(columns, asked.prompt, asked.cues, named, table.places)
        return (
            (operations[..., None] + _picks(filters, table.places)).logsumexp(1),
            operations[:, : width * _ENDS].unflatten(1, (width, _ENDS)).logsumexp(-1),
        )

    def _judge(
        self, belief: Tensor, cells: Tensor, asked: _Asked, is_word: Tensor, matches: _Matches
    ) -> Tensor:
        """Whether the table has the answer shows in the words that the chosen row leaves over."""
        row_belief = belief.sum(2)[..., None]
        in_row = (row_belief[..., None] * matches.coverage).sum(1)
        explained = torch.cat([in_row, matches.coverage[:, 0]], -1).to(asked.words)
        words = self.leftover_words(torch.cat([asked.words, explained * 4], -1))
        summary = [
            asked.prompt[:, 0],
            _greatest(functional.gelu(words), is_word, 1),
            (belief[..., None] * cells).sum((1, 2)),
            (row_belief * matches.rows).sum(1),
            belief.flatten(1).max(1, keepdim=True).values,
        ]
        return self.kind(torch.cat(summary, -1).to(asked.prompt)).float().log_softmax(-1)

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
