"""`HierKnowledgeGCN`: a story and a question in; scores for answers and for evidence out."""

from dataclasses import dataclass
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import initialization
from transformers.utils import ModelOutput

from kqa_hf.errors import InputError
from kqa_hf.models.hier_gcn.configuration_hier_gcn import UNKNOWN_ID, HierKnowledgeGCNConfig
from kqa_hf.models.hier_gcn.gated import GatedNetwork, Reading
from kqa_hf.models.hier_gcn.graphs import Graphs, by_example, pool
from kqa_hf.models.hier_gcn.paper import PaperNetwork
from kqa_hf.models.saving import Float32Model
from kqa_hf.stories import MentionKind

_IMPOSSIBLE = -1e4
_LARGEST_LOGIT = 30


@dataclass
class StoryOutput(ModelOutput):
    """Each field has a row an example. A place that an example lacks holds a very low logit.

    Args:
        loss: A weighted mean over the rounds, given `labels`.
        logits: (batch, answers + entities): the processor's fixed answers, then the graph's names.
        list_logits: (batch, entities): whether each name is in an answer that lists several.
        evidence_logits: (batch, sentences): whether each sentence supports the answer.
        word_attention: (batch, words), from 0 to 1.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    list_logits: Tensor | None = None
    evidence_logits: Tensor | None = None
    word_attention: Tensor | None = None


class HierKnowledgeGCN(Float32Model):
    """A graph network over words, sentences, paragraphs and the document. See docs/stories.md."""

    config_class = HierKnowledgeGCNConfig
    _no_split_modules = ["GatedNetwork", "PaperNetwork"]

    def __init__(self, config: HierKnowledgeGCNConfig) -> None:
        super().__init__(config)
        self.embeddings = nn.Embedding(config.vocab_size, config.hidden_size)
        self.network = GatedNetwork(config) if config.network == "gated" else PaperNetwork(config)
        self.classifier = nn.Linear(self.network.answer_size, config.num_answers)
        self.post_init()
        self._fix_features()

    def _init_weights(self, module: nn.Module) -> None:
        # The library's deviation of 0.02 suits wide models, and would silence one of this width.
        if isinstance(module, nn.Linear):
            gain = 2 if self.config.network == "paper" else 1
            initialization.normal_(module.weight, std=(gain / module.in_features) ** 0.5)
            if module.bias is not None:
                initialization.zeros_(module.bias)
        elif isinstance(module, nn.Embedding):
            initialization.normal_(module.weight, std=0.5)

    @classmethod
    def from_pretrained(cls, *args: Any, **kwargs: Any) -> Any:
        loaded = super().from_pretrained(*args, **kwargs)
        (loaded[0] if isinstance(loaded, tuple) else loaded)._fix_features()
        return loaded

    def _fix_features(self) -> None:
        """The paper's word2vec vectors are inputs, and are not trained."""
        self.embeddings.requires_grad_(self.config.network != "paper")

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings

    def set_input_embeddings(self, value: nn.Embedding) -> None:
        self.embeddings = value

    def forward(
        self,
        question_sentence: Tensor,
        input_ids: Tensor,
        word_sentence: Tensor,
        sentence_paragraph: Tensor,
        paragraph_example: Tensor,
        entity_example: Tensor,
        mentions: Tensor,
        dependency_edges: Tensor | None = None,
        word_edges: Tensor | None = None,
        sentence_edges: Tensor | None = None,
        paragraph_edges: Tensor | None = None,
        labels: Tensor | None = None,
        listed_entities: Tensor | None = None,
        supporting_sentences: Tensor | None = None,
        original_word: Tensor | None = None,
    ) -> StoryOutput:
        """The inputs are the processor's; `Graphs` describes them.

        Args:
            labels: (batch, 2): the places in `logits` that give the right answer, or -100.
            listed_entities: By entity, 1 if it is in the answer and 0 if not; -100 for no loss.
            supporting_sentences: The same by sentence, for the evidence.
        """
        needs_lifted = self.config.network == "paper"
        needs_parse = not needs_lifted and "dependency" in self.config.edge_kinds
        if (needs_lifted and word_edges is None) or (needs_parse and dependency_edges is None):
            raise InputError("the processor is not this model's: it builds other edges")
        graphs = Graphs(
            question_sentence,
            word_sentence,
            sentence_paragraph,
            paragraph_example,
            entity_example,
            mentions,
            dependency_edges,
            word_edges,
            sentence_edges,
            paragraph_edges,
            original_word,
        )
        if self.training and self.config.name_dropout:
            input_ids = self._hide_names(input_ids, graphs)

        losses = []
        for reading in self.network(self.embeddings(input_ids), graphs, labels is not None):
            logits, list_logits = self._score(reading, graphs)
            if labels is not None:
                loss = _answer_loss(logits, labels) + _flag_loss(list_logits, listed_entities)
                evidence_loss = _flag_loss(reading.evidence_logits, supporting_sentences)
                losses.append((loss + self.config.evidence_weight * evidence_loss) / graphs.size)
        # Early rounds cannot have the answer yet, so they count for less.
        weights = torch.arange(1.0, len(losses) + 1, device=logits.device).square()

        evidence = reading.evidence_logits
        if evidence is None:
            evidence = logits.new_full((len(sentence_paragraph),), _IMPOSSIBLE)
        evidence = evidence.float().masked_fill(graphs.is_question, _IMPOSSIBLE)
        return StoryOutput(
            loss=(torch.stack(losses) * weights).sum() / weights.sum() if losses else None,
            logits=logits,
            list_logits=by_example(list_logits, entity_example, graphs.size, _IMPOSSIBLE),
            evidence_logits=by_example(evidence, graphs.sentence_example, graphs.size, _IMPOSSIBLE),
            word_attention=by_example(reading.word_attention, graphs.word_example, graphs.size, 0),
        )

    def _hide_names(self, input_ids: Tensor, graphs: Graphs) -> Tensor:
        """Some stories keep every name, some lose a part, and some lose all, as new text would."""
        device = input_ids.device
        share = self.config.name_dropout + 2 * torch.rand(graphs.size, device=device) - 1
        draws = torch.rand(len(graphs.entity_example), device=device)
        is_hidden = (draws < share[graphs.entity_example])[graphs.mention_entity]
        hidden_words = graphs.mention_word[is_hidden & (graphs.mention_kind == MentionKind.WORD)]
        return input_ids.index_fill(0, hidden_words, UNKNOWN_ID)

    def _score(self, reading: Reading, graphs: Graphs) -> tuple[Tensor, Tensor]:
        """An entity scores as the sum of its mentions in the story."""
        answers = self.classifier(reading.answer_features).float()
        entities = answers.new_full((len(graphs.entity_example), 2), _IMPOSSIBLE)
        if reading.mention_logits is not None:
            odds = (
                (reading.mention_logits.float() / _LARGEST_LOGIT).tanh().mul(_LARGEST_LOGIT).exp()
            )
            odds = odds.masked_fill(graphs.is_question[graphs.mention_sentence, None], 0)
            sums = pool(odds, graphs.mention_entity, len(entities))
            entities = torch.where(sums > 0, sums.clamp_min(1e-20).log(), entities)
        names = by_example(entities[:, 0], graphs.entity_example, graphs.size, _IMPOSSIBLE)
        return torch.cat([answers, names], 1), entities[:, 1]


def _answer_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """A word may be a fixed answer and a name of the story at once, and either is right."""
    right = logits.gather(1, labels.clamp_min(0)).masked_fill(labels < 0, _IMPOSSIBLE)
    return (logits.logsumexp(1) - right.logsumexp(1)).sum()


def _flag_loss(logits: Tensor | None, flags: Tensor | None) -> Tensor | int:
    if logits is None or flags is None:
        return 0
    return functional.binary_cross_entropy_with_logits(
        logits.float(), (flags > 0).float(), (flags >= 0).float(), reduction="sum"
    )
