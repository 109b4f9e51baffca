"""Time the table pipeline beside the TAPAS pipeline of transformers, in one run.

    KQA_DATA=data python scripts/benchmark_table.py

The peer has TAPAS-base's shape, random weights and multilingual BERT's vocabulary. Both answer
KorWikiTQ's dev questions from DataFrames, one question a call and in turn.
"""

import statistics
import time
import warnings
from collections.abc import Callable
from typing import Any

import pandas as pd
import transformers
from huggingface_hub import hf_hub_download

import kqa_hf

QUESTIONS = 60


def tapas_pipeline() -> Any:
    vocabulary = hf_hub_download("google-bert/bert-base-multilingual-cased", "vocab.txt")
    tokenizer = transformers.TapasTokenizer(vocabulary, model_max_length=512, do_lower_case=False)
    model = transformers.TapasForQuestionAnswering(
        transformers.TapasConfig(vocab_size=len(tokenizer))
    )
    return transformers.pipeline("table-question-answering", model.eval(), tokenizer=tokenizer)


def milliseconds(call: Callable[..., object], *args: Any, **kwargs: Any) -> float:
    start = time.perf_counter()
    call(*args, **kwargs)
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()
    ours, peer = kqa_hf.pipeline("table-question-answering"), tapas_pipeline()
    dev = kqa_hf.load_dataset("korwikitq")["validation"]
    # One question a table, so that nothing is timed twice; TAPAS needs distinct headers.
    examples = {str(e["rows"]): e for e in dev if len(set(e["header"])) == len(e["header"])}
    requests = [
        {
            "table": pd.DataFrame(e["rows"], columns=e["header"], dtype=object),
            "query": e["question"],
        }
        for e in list(examples.values())[: QUESTIONS + 1]
    ]
    pairs = [(milliseconds(ours, **each), milliseconds(peer, **each)) for each in requests][1:]
    mine, theirs = (statistics.median(times) for times in zip(*pairs, strict=True))
    print(f"one question, median of {len(pairs)}: {mine:.1f} ms; TAPAS {theirs:.0f} ms")
    print(f"ratio: {theirs / mine:.1f}")

    every = [{"table": [e["header"], *e["rows"]], "query": e["question"]} for e in dev]
    print(f"a list of {len(every)}: {milliseconds(ours, every) / len(every):.1f} ms a question")
    for size in (1_000, 10_000, 100_000):
        rows = [[f"A-{n}", f"{n % 97}번 창고", n * 37 % 9973, f"{n % 50}%"] for n in range(size)]
        table = kqa_hf.Table(["품번", "위치", "수량", "할인율"], rows)
        first, *later = (
            milliseconds(ours, table, f"A-{n}의 수량은?") for n in range(3, size, size // 10)
        )
        print(f"{size:,} rows: first {first:.0f} ms, then {statistics.median(later):.0f} ms")


if __name__ == "__main__":
    main()
