"""The default network: gated rounds over mentions, sentences, paragraphs and the document."""

from collections.abc import Iterator
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from kqa_hf.models.hier_gcn.chains import ChainConvolution, Chains
from kqa_hf.models.hier_gcn.configuration_hier_gcn import HierKnowledgeGCNConfig
from kqa_hf.models.hier_gcn.graphs import Graphs, gather, pool
from kqa_hf.models.kernels import Dense
from kqa_hf.stories import MentionKind


class Reading(NamedTuple):
    """What a network makes of a batch after one round. The last three are flat, by node."""

    answer_features: Tensor
    mention_logits: Tensor | None
    evidence_logits: Tensor | None
    word_attention: Tensor


class _State(NamedTuple):
    mentions: Tensor
    sentences: Tensor
    paragraphs: Tensor


def _normalised(states: Tensor) -> Tensor:
    return functional.layer_norm(states, states.shape[-1:])


def _updated(states: Tensor, proposal: Tensor) -> Tensor:
    gate, value = proposal.chunk(2, -1)
    return torch.lerp(states, value, gate.sigmoid())


class WordLayer(nn.Module):
    """One convolution over the sequence and dependency edges inside each sentence."""

    def __init__(self, config: HierKnowledgeGCNConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.has_dependencies = "dependency" in config.edge_kinds
        self.sequence = ChainConvolution(size)
        self.mix = Dense((4 if self.has_dependencies else 2) * size, 2 * size)
        self.output = Dense(2 * size, size)

    def forward(self, words: Tensor, chains: Chains, graphs: Graphs) -> Tensor:
        own = _normalised(words)
        received = [own, self.sequence(own, chains)]
        if self.has_dependencies:
            assert graphs.dependency_edges is not None
            heads, dependents = graphs.dependency_edges.T
            received.append(pool(gather(own, heads), dependents, len(own)))
            received.append(pool(gather(own, dependents), heads, len(own)))
        return words + self.output(self.mix(torch.cat(received, -1)).relu_())


class Round(nn.Module):
    """Messages run along each level's chains, up to the document, and down again."""

    def __init__(self, config: HierKnowledgeGCNConfig) -> None:
        super().__init__()
        size, wide = config.hidden_size, 2 * config.hidden_size
        self.has_attention, self.has_hierarchy = config.attention, config.hierarchy
        self.coreference = ChainConvolution(size)
        self.mention_input = Dense(wide, wide)
        self.question_to_mention = Dense(size, wide, bias=False)
        self.mention_attention = nn.Linear(wide, 1)
        self.sentence_order = ChainConvolution(size)
        self.sentence_input = Dense(2 * wide, wide)
        self.paragraph_to_sentence = Dense(wide, wide, bias=False)
        self.sentence_output = Dense(wide, wide)
        self.sentence_to_paragraph = Dense(wide, wide)
        self.sentence_to_mention = Dense(wide, wide, bias=False)
        self.mention_hidden = Dense(wide, wide)
        self.mention_output = Dense(wide, wide)

    def forward(
        self, state: _State, graphs: Graphs, mention_chains: Chains, sentence_chains: Chains
    ) -> tuple[_State, Tensor]:
        """Return the next state, and the attention on each mention."""
        mentions, sentences = _normalised(state.mentions), _normalised(state.sentences)
        question = gather(sentences, graphs.question_sentence)

        heard = self.mention_input(
            torch.cat([mentions, self.coreference(mentions, mention_chains)], -1)
        )
        if self.has_attention:
            heard += gather(self.question_to_mention(question), graphs.mention_example)
        heard.relu_()
        attention = self.mention_attention(heard).sigmoid()
        weighed = heard * attention if self.has_attention else heard

        from_words = pool(weighed, graphs.mention_sentence, len(sentences))
        from_others = self.sentence_order(sentences, sentence_chains)
        above = torch.cat([state.paragraphs, gather(question, graphs.paragraph_example)], -1)
        thought = self.sentence_input(torch.cat([sentences, from_others, from_words], -1))
        if self.has_hierarchy:
            thought += gather(self.paragraph_to_sentence(above), graphs.sentence_paragraph)
        thought.relu_()

        told = gather(self.sentence_to_mention(thought), graphs.mention_sentence)
        proposal = self.mention_output(self.mention_hidden(heard).add_(told).relu_())
        return _State(
            _updated(state.mentions, proposal),
            _updated(state.sentences, self.sentence_output(thought)),
            self._paragraphs(thought, graphs) if self.has_hierarchy else state.paragraphs,
        ), attention.squeeze(-1)

    def _paragraphs(self, thought: Tensor, graphs: Graphs) -> Tensor:
        """Gated sums, which can count. The question's paragraph holds the document."""
        gate, value = self.sentence_to_paragraph(thought).chunk(2, -1)
        shares = (gate.relu().tanh() * value).index_fill_(0, graphs.question_sentence, 0)
        paragraphs = pool(shares, graphs.sentence_paragraph, len(graphs.paragraph_example))
        document = pool(paragraphs, graphs.paragraph_example, graphs.size)
        return paragraphs.index_copy(0, graphs.question_paragraph, document).asinh()


class GatedNetwork(nn.Module):
    """Words are read once, in their sentences. Those that name something then take the rounds."""

    def __init__(self, config: HierKnowledgeGCNConfig) -> None:
        super().__init__()
        size = config.hidden_size
        self.config = config
        self.answer_size = 2 * size
        self.in_question = nn.Embedding(2, size)
        self.word_input = Dense(size, size)
        self.word_layers = nn.ModuleList(WordLayer(config) for _ in range(config.word_layers))
        self.word_to_sentence = Dense(size, size)
        self.mention_start = Dense(3 * size + len(MentionKind), 2 * size)
        self.mention_state = Dense(2 * size, size)
        self.round = Round(config)
        self.answer = Dense(2 * size, self.answer_size)
        self.pointer = nn.Linear(size, 2)
        self.evidence = nn.Linear(size, 1)

    def forward(self, words: Tensor, graphs: Graphs, every_step: bool) -> Iterator[Reading]:
        kinds = self.config.edge_kinds
        state = self._start(words, graphs)
        mention_chains = Chains(graphs.mention_entity, "coreference" not in kinds)
        sentence_chains = Chains(graphs.sentence_example, "sequence" not in kinds)
        for step in range(1, self.config.steps + 1):
            state, attention = self.round(state, graphs, mention_chains, sentence_chains)
            if every_step or step == self.config.steps:
                yield self._read(state, attention, graphs)

    def _start(self, words: Tensor, graphs: Graphs) -> _State:
        words = self._read_words(words, graphs)
        shares = self.word_to_sentence(words).relu()
        sentences = pool(shares, graphs.word_sentence, len(graphs.sentence_paragraph))
        sentences = _normalised(sentences)
        sources = [
            gather(words, graphs.mention_word),
            gather(words, graphs.mention_partner),
            gather(sentences, graphs.mention_sentence),
            4 * functional.one_hot(graphs.mention_kind, len(MentionKind)).to(words.dtype),
        ]
        mentions = self.mention_state(self.mention_start(torch.cat(sources, -1)).relu())
        paragraphs = sentences.new_zeros(len(graphs.paragraph_example), sentences.shape[1])
        return _State(mentions, sentences, paragraphs)

    def _read_words(self, words: Tensor, graphs: Graphs) -> Tensor:
        """A word's state depends on its own sentence alone, so a repeated one is read once."""
        sentence, original = graphs.word_sentence, None if self.training else graphs.original_word
        if original is not None:
            distinct, original = original.unique(return_inverse=True)
            words, sentence = gather(words, distinct), gather(sentence, distinct)
        # Under autocast, this layer also puts every state in one precision, which saves casts.
        words = self.word_input(words + self.in_question(graphs.is_question[sentence].long()))
        chains = Chains(sentence, "sequence" not in self.config.edge_kinds)
        for layer in self.word_layers:
            words = layer(words, chains, graphs)
        words = _normalised(words)
        return words if original is None else gather(words, original)

    def _read(self, state: _State, attention: Tensor, graphs: Graphs) -> Reading:
        sentences = _normalised(state.sentences)
        question = gather(sentences, graphs.question_sentence)
        document = gather(state.paragraphs, graphs.question_paragraph)
        evidence = self.evidence(sentences).squeeze(-1)
        # What is shown is a word's weight in its sentence, times that sentence's own.
        share = evidence.sigmoid().masked_fill(graphs.is_question, 1)
        attention = attention * gather(share, graphs.mention_sentence)
        by_word = attention.new_zeros(len(graphs.word_sentence))
        return Reading(
            self.answer(torch.cat([question, document], -1)).relu(),
            self.pointer(_normalised(state.mentions)),
            evidence,
            by_word.scatter_reduce(0, graphs.mention_word, attention.detach(), "amax"),
        )
