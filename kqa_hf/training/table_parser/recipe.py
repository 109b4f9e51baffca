"""A new table parser, its batches, and one stage of its training."""

import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from random import Random
from typing import Any

import torch
from torch import nn
from transformers import Trainer

from kqa_hf.languages.table import TABLE
from kqa_hf.languages.table.linking import CONSTANT_FEATURES, LINK_TYPES
from kqa_hf.models.typed_seq2seq import new_parser
from kqa_hf.models.typed_seq2seq.building import word_tokenizer
from kqa_hf.training.parser_recipes import Parser
from kqa_hf.training.runs import Run, fit
from kqa_hf.training.table_parser.lessons import Batch, batched, with_noise, written_lessons
from kqa_hf.training.table_parser.people import Asked, people_lessons, search, unanswerable_lessons
from kqa_hf.training.table_practice.parser import Corpus, table_examples

logger = logging.getLogger(__name__)

# A syllable is a token, so that particles and dropped spaces leave the other tokens as they are.
_TOKEN = r"\d+(?:[.,]\d+)*|[a-zà-ɏ]+|[^\s?!.]"
_VOCABULARY, _LONGEST_QUESTION = 4000, 160
_SIZES: dict[str, Any] = {
    "embedding_size": 80,
    "encoder_size": 96,
    "encoder_layers": 2,
    "decoder_size": 128,
    "decoder_layers": 2,
    "bigram_buckets": 6007,
    "dropout": 0.0,
    "max_program_length": 28,
}


def new_table_parser(texts: Iterable[str], seed: int = 0, **sizes: Any) -> Parser:
    """An untrained parser of the table language, with the vocabulary of these texts."""
    model, processor = new_parser(
        TABLE,
        [{"sentence": ""}],
        restrict=False,
        tokenizer=word_tokenizer(texts, {}, _TOKEN, _VOCABULARY),
        seed=seed,
        constant_features=CONSTANT_FEATURES,
        link_types=LINK_TYPES,
        **_SIZES | sizes,
    )
    processor.max_length = _LONGEST_QUESTION
    if model.encoder.bigrams is not None:
        nn.init.zeros_(model.encoder.bigrams.weight)  # A pair that is never seen adds nothing.
    return model, processor


def learn(parser: Parser, batches: Sequence[Batch], run: Run) -> None:
    """Train on ready batches, and save the parser in `run.output`."""
    model, processor = parser
    arguments = run.arguments(
        per_device_train_batch_size=1,
        num_train_epochs=1,
        learning_rate=4e-3,
        warmup_steps=0.03,
        save_steps=0.25,
        remove_unused_columns=False,
    )
    embeddings = [each.weight for each in model.modules() if isinstance(each, nn.Embedding)]
    others = [each for each in model.parameters() if all(each is not e for e in embeddings)]
    groups = [{"params": embeddings, "lr": 3 * arguments.learning_rate}, {"params": others}]
    optimizer = torch.optim.AdamW(
        groups, arguments.learning_rate, (0.9, 0.98), weight_decay=0.03, fused=True
    )
    trainer = Trainer(
        model,
        arguments,
        partial(with_noise, unknown_id=processor.tokenizer.unk_token_id),
        batches,
        processing_class=processor,
        optimizers=(optimizer, None),
    )
    fit(trainer, run)


def written_batches(
    processor: Any, korean: Corpus, english: Corpus, count: int, random: Random
) -> list[Batch]:
    """Fresh written examples, over invented tables and those of the corpora."""
    dropped: Counter[str] = Counter()
    examples = table_examples(korean, english, count, random.randrange(1 << 30))
    batches = batched(processor, written_lessons(processor, examples, random, dropped), 64, random)
    logger.warning(f"{dropped.total():,} of {count:,} written examples did not link")
    return batches


def people_batches(
    parser: Parser, korean: Sequence[Asked], english: Sequence[Asked], random: Random
) -> list[Batch]:
    """One pass over the English questions and three over the fewer Korean, searched anew."""
    model, processor = parser
    search(model, processor, korean, beams=12)
    search(model, processor, english, beams=32)
    lessons = [
        *people_lessons(processor, english, random, referred=0, unsolved=0.3),
        *unanswerable_lessons(processor, english, random),
    ]
    for _ in range(3):
        # The reader is the better at these, so a third of them teach the parser to leave it to it.
        lessons += people_lessons(processor, korean, random, referred=1 / 3, unsolved=1)
        lessons += unanswerable_lessons(processor, random.sample(korean, len(korean) // 4), random)
    random.shuffle(lessons)
    return batched(processor, lessons, 32, random)
