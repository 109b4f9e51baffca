"""Part of benchmark.py: questions over tables, beside the TAPAS classes of transformers.

TAPAS has random weights and multilingual BERT's vocabulary.
"""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmark_reading import order
from timing import Line, Timings, apart, epoch_seconds, in_new_process, median_seconds, seconds

import kqa_hf

Example = dict[str, Any]
Examples = dict[str, list[Example]]

OFFICE = Path(__file__).parents[1] / "tests" / "data" / "validation"
SINGLES, LISTED, LISTED_FOR_TAPAS, TRAINED, BATCH = 40, 1000, 40, 48, 16
SHAPE = ("num_hidden_layers", "hidden_size", "num_attention_heads", "intermediate_size")


def lines() -> Iterator[Line]:
    examples = in_new_process(choose_examples)
    ours, base = apart(time_ours, examples), apart(time_tapas_base, examples)
    ours |= apart(time_our_encoding, examples)
    small = apart(time_tapas_in_our_shape, examples)
    base_name, small_name = "TAPAS-base", "TAPAS, our shape"
    yield Line("**Tables.** One question", ours["one"], base["one"], base_name, 15)
    yield Line("The same", ours["one"], small["one"], small_name, 3)
    yield Line("Each of 1,000, over mixed tables", ours["list"], base["list"], base_name, 25)
    yield Line("The reader's model call", ours["model"], small["model"], small_name)
    yield Line("Encoding a usual table", ours["usual"], small["usual"], "`TapasTokenizer`", 10)
    yield Line("Encoding 200 rows", ours["long"], small["long"], "`TapasTokenizer`", 30)
    yield Line(f"A `Trainer` epoch of {TRAINED}", ours["epoch"], small["epoch"], small_name, 2)


def choose_examples() -> Examples:
    korean = kqa_hf.load_dataset("korwikitq")
    english = kqa_hf.load_dataset("wtq")["validation"]
    dev, train, english = map(_fit_for_tapas, (korean["validation"], korean["train"], english))
    listed = [*dev, *_office_examples(), *english][:LISTED]
    random.Random(0).shuffle(listed)
    ledgers = [[order(1000 * table + row) for row in range(200)] for table in range(6)]
    return {
        # One question a table, so that no work is timed twice.
        "usual": list({str(each["rows"]): each for each in dev}.values())[: SINGLES + 1],
        "listed": listed,
        "long": [
            {
                "header": list(rows[0]),
                "rows": [list(map(str, row.values())) for row in rows],
                "question": f"{rows[150]['주문번호']}의 금액은 얼마야?",
            }
            for rows in ledgers
        ],
        "trained": random.Random(0).sample(train, TRAINED),
    }


def _fit_for_tapas(split: Any) -> list[Example]:
    """TAPAS fails on a repeated header, and on 256 rows or more."""
    return [e for e in split if len(set(e["header"])) == len(e["header"]) and len(e["rows"]) < 256]


def _office_examples() -> Iterator[Example]:
    from kqa_hf.tables import TableCollection, as_tables

    for case in map(json.loads, (OFFICE / "questions.jsonl").read_text("utf-8").splitlines()):
        table = TableCollection(as_tables(OFFICE / "files" / case["file"])).best(case["question"])
        yield {"header": table.header, "rows": table.rows, "question": case["question"]}


def requests(examples: list[Example]) -> list[dict[str, Any]]:
    from pandas import DataFrame

    return [
        {"table": DataFrame(e["rows"], columns=e["header"], dtype=object), "query": e["question"]}
        for e in examples
    ]


def model_seconds(model: Any, inputs: list[Any]) -> float:
    import torch

    with torch.inference_mode():
        return median_seconds(lambda each: model(**each), inputs)


def time_ours(examples: Examples) -> Timings:
    ask = kqa_hf.pipeline("table-question-answering")
    model, processor = ask.model, ask.processor
    yield "one", median_seconds(lambda each: ask(**each), requests(examples["usual"]))
    yield "model", model_seconds(model, [processor(**each) for each in requests(examples["usual"])])
    yield "list", seconds(ask, requests(examples["listed"])) / len(examples["listed"])
    rows = processor.prepare(examples["trained"])
    yield "epoch", epoch_seconds(model, rows, processor.collate, BATCH)


def time_our_encoding(examples: Examples) -> Timings:
    """In a process of its own, which has seen none of these cells."""
    processor = kqa_hf.TapasPromptProcessor.from_pretrained(kqa_hf.checkpoint("table"))
    for size in ("usual", "long"):
        yield size, median_seconds(lambda each: processor(**each), requests(examples[size]))


def tapas_pipeline(**shape: int) -> Any:
    import transformers
    from huggingface_hub import hf_hub_download

    vocabulary = hf_hub_download("google-bert/bert-base-multilingual-cased", "vocab.txt")
    tokenizer = transformers.TapasTokenizer(vocabulary, model_max_length=512, do_lower_case=False)
    config = transformers.TapasConfig(vocab_size=len(tokenizer), **shape)
    model = transformers.TapasForQuestionAnswering(config)
    return transformers.pipeline("table-question-answering", model.eval(), tokenizer=tokenizer)


def time_tapas_base(examples: Examples) -> Timings:
    ask = tapas_pipeline()
    yield "one", median_seconds(lambda each: ask(**each), requests(examples["usual"]))
    # Its pipeline does not batch across tables, so a random part of the list gives its rate.
    yield "list", seconds(ask, requests(examples["listed"][:LISTED_FOR_TAPAS])) / LISTED_FOR_TAPAS


def time_tapas_in_our_shape(examples: Examples) -> Timings:
    ours = json.loads(Path(kqa_hf.checkpoint("table"), "config.json").read_text("utf-8"))
    ask = tapas_pipeline(**{name: ours["encoder"][name] for name in SHAPE})

    def encode(request: dict[str, Any], **options: Any) -> Any:
        return ask.tokenizer(request["table"], request["query"], truncation=True, **options)

    for size in ("usual", "long"):
        yield size, median_seconds(encode, requests(examples[size]))
    yield "one", median_seconds(lambda each: ask(**each), requests(examples["usual"]))
    inputs = [encode(each, return_tensors="pt") for each in requests(examples["usual"])]
    yield "model", model_seconds(ask.model, inputs)

    rows = [dict(encode(each, padding="max_length")) for each in requests(examples["trained"])]
    # The labels mark no cell: the work is the same whichever they mark.
    rows = [row | {"labels": [0] * len(row["input_ids"])} for row in rows]
    yield "epoch", epoch_seconds(ask.model, rows, _padded_to_longest, BATCH)


def _padded_to_longest(rows: list[dict[str, Any]]) -> dict[str, Any]:
    from transformers import default_data_collator

    length = max(sum(row["attention_mask"]) for row in rows)
    return default_data_collator([{k: v[:length] for k, v in row.items()} for row in rows])
