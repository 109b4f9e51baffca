"""A new story model for a set of examples, and a trained one made ready for more."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import PreTrainedTokenizerFast

from kqa_hf.errors import InputError
from kqa_hf.models.hier_gcn.configuration_hier_gcn import (
    SPECIAL_ANSWERS,
    UNKNOWN_ID,
    HierKnowledgeGCNConfig,
)
from kqa_hf.models.hier_gcn.modeling_hier_gcn import HierKnowledgeGCN
from kqa_hf.models.hier_gcn.processing_hier_gcn import HierKnowledgeGCNProcessor
from kqa_hf.stories import GraphSettings, english, text, wording
from kqa_hf.stories.examples import Example, check_example, checked_examples
from kqa_hf.stories.graph import EDGE_KINDS
from kqa_hf.stories.lexicon import survey

StoryModel = tuple[HierKnowledgeGCN, HierKnowledgeGCNProcessor]

CONFIGURATIONS: dict[str, dict[str, Any]] = {
    "default": {},
    "paper": {
        "network": "paper",
        "edge_kinds": list(EDGE_KINDS),
        "hidden_size": 128,
        "word_layers": 1,
        "attention": False,
        "name_dropout": 0.0,
        "evidence_weight": 0.0,
        "min_score": 0.0,
    },
}

_UNKNOWN = "[UNK]"


def new_story_model(
    dataset: Iterable[Example],
    configuration: str = "default",
    pronouns: Sequence[str] = english.PRONOUNS,
    parser: str = "en_core_web_sm",
    function_words: Iterable[str] = (),
    agreement: bool = True,
    **settings: Any,
) -> StoryModel:
    """An untrained model, and a processor with the words, names and answers of the examples.

    Args:
        parser: The spaCy pipeline, which serves only for dependency edges.
        function_words: Words known to name nothing. The examples show the rest.
        agreement: Whether an English pronoun is joined to the one name that agrees with it. If
            not, and in the paper's configuration, it is joined to every name nearby.
        settings: Changes to the named configuration.
    """
    if configuration not in CONFIGURATIONS:
        known = ", ".join(CONFIGURATIONS)
        raise InputError(f"unknown configuration {configuration!r}; there are: {known}")
    config = HierKnowledgeGCNConfig(**CONFIGURATIONS[configuration] | settings)
    examples = checked_examples(dataset, check_example)
    is_paper = config.network == "paper"
    lexicon = survey(examples, function_words=set(function_words))
    answers = _every_answer(examples) if is_paper else lexicon.answers
    function_words = [word for word in lexicon.words if word not in lexicon.names]
    graphs = GraphSettings(frozenset(function_words), frozenset(pronouns))
    agreement = agreement and not is_paper and graphs.pronouns <= set(english.PRONOUNS)
    processor = HierKnowledgeGCNProcessor(
        _tokenizer([_UNKNOWN, *lexicon.words]),
        answers=[*SPECIAL_ANSWERS, *answers],
        function_words=function_words,
        question_forms=wording.all_question_forms(examples, graphs),
        word_pairs=wording.all_word_pairs(examples, graphs),
        nouns=english.NOUNS if agreement else None,
        singulars=english.SINGULARS,
        pronouns=pronouns,
        parser=parser if "dependency" in config.edge_kinds else None,
        lifted_edges=config.edge_kinds if is_paper else None,
    )
    config.vocab_size, config.num_answers = 1 + len(lexicon.words), len(processor.answers)
    model = HierKnowledgeGCN(config)
    if is_paper:
        _start_from_word2vec(model, processor, examples)
    else:
        # Names start alike, so that the model tells them apart only where that helps.
        weight = model.embeddings.weight.data
        names = [index for index, word in enumerate(lexicon.words, 1) if word in lexicon.names]
        weight[names] = weight[UNKNOWN_ID].clone()
    model.new_processor = processor
    return model, processor


def extend_story_model(
    model: HierKnowledgeGCN, processor: HierKnowledgeGCNProcessor, dataset: Iterable[Example]
) -> StoryModel:
    """Copies of a model and its processor that also have the examples' new words and answers.

    A new name starts as the unknown word and a new answer as an unlikely one, so that on the old
    vocabulary the copy answers as the model did.
    """
    examples = checked_examples(dataset, check_example)
    known = processor.tokenizer.get_vocab()
    function_words = set(processor.function_words)
    lexicon = survey(examples, known.keys() - function_words, function_words)
    words = [word for word in lexicon.words if word not in known]
    answers = _every_answer(examples) if model.config.network == "paper" else lexicon.answers
    answers = [answer for answer in answers if answer not in processor.answers]

    config = deepcopy(model.config)
    config.vocab_size += len(words)
    config.num_answers += len(answers)
    weights = model.state_dict()
    embeddings, classifier = weights["embeddings.weight"], weights["classifier.weight"]
    new_rows = embeddings.std() * torch.randn(len(words), embeddings.shape[1]).to(embeddings)
    new_rows[[i for i, word in enumerate(words) if word in lexicon.names]] = embeddings[UNKNOWN_ID]
    additions = {
        "embeddings.weight": new_rows,
        "classifier.weight": classifier.new_zeros(len(answers), classifier.shape[1]),
        "classifier.bias": classifier.new_full((len(answers),), -3.0),
    }
    extended = HierKnowledgeGCN(config)
    extended.load_state_dict(
        weights | {name: torch.cat([weights[name], rows]) for name, rows in additions.items()}
    )
    extended.source_card = model.source_card
    function_words |= set(words) - lexicon.names
    graphs = GraphSettings(frozenset(function_words), frozenset(processor.pronouns))
    forms, pairs = processor.question_forms, processor.word_pairs
    extended.new_processor = HierKnowledgeGCNProcessor(
        _tokenizer([*sorted(known, key=known.get), *words]),
        answers=[*processor.answers, *answers],
        function_words=sorted(function_words),
        question_forms=forms and wording.all_question_forms(examples, graphs, forms),
        word_pairs=pairs and wording.all_word_pairs(examples, graphs, pairs),
        nouns=processor.nouns,
        singulars=processor.singulars,
        pronouns=processor.pronouns,
        parser=processor.parser,
        lifted_edges=processor.lifted_edges,
    )
    return extended.train(model.training), extended.new_processor


def _every_answer(examples: Iterable[Example]) -> list[str]:
    return sorted({",".join(text.answer_items(row["answer"])) for row in examples if row["answer"]})


def _tokenizer(words: Sequence[str]) -> PreTrainedTokenizerFast:
    backend = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, _UNKNOWN))
    backend.normalizer = normalizers.Lowercase()
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    return PreTrainedTokenizerFast(tokenizer_object=backend, unk_token=_UNKNOWN)


def _start_from_word2vec(
    model: HierKnowledgeGCN, processor: HierKnowledgeGCNProcessor, examples: Iterable[Example]
) -> None:
    """The paper's node features, learned from the examples' own sentences and then fixed."""
    try:
        from gensim.models import Word2Vec
    except ImportError as error:
        raise InputError(
            "the paper's configuration needs gensim: install kqa_hf with the extra [stories]"
        ) from error
    corpus = [
        text.words(sentence)
        for row in examples
        for sentence in (*text.sentences(row["story"]), row["question"])
    ]
    seed = int(torch.randint(2**31, ()))
    vectors = Word2Vec(
        corpus, vector_size=model.config.hidden_size, min_count=1, workers=1, seed=seed
    )
    weight = model.embeddings.weight.data.zero_()
    for word, index in processor.tokenizer.get_vocab().items():
        if word in vectors.wv:
            weight[index] = torch.tensor(vectors.wv[word])
