"""Time the table pipeline beside the TAPAS pipeline of transformers, in one run.

    KQA_DATA=data python scripts/benchmark_table.py

The peer has TAPAS-base's shape, random weights and multilingual BERT's vocabulary. Both answer
KorWikiTQ's dev questions from DataFrames, one question a call and in turn.
"""

import resource
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
import transformers
from benchmark_reading import order, write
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


def time_ledger(ask: Any, rows: int) -> None:
    """Ask for amounts in a long CSV file, which the first question also reads and indexes."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "ledger.csv")
        write(path, rows)
        times, right = [], 0
        for wanted in map(order, range(7, rows, rows // 40)):
            start = time.perf_counter()
            right += ask(path, f"{wanted['주문번호']}의 금액은 얼마야?")["answer"] == wanted["금액"]
            times.append(1000 * (time.perf_counter() - start))
    first, *later = times
    print(
        f"{rows:,} rows: first {first:.0f} ms, then {statistics.median(later):.0f} ms "
        f"(slowest {max(later):.0f}); {right} of {len(times)} right"
    )


def main() -> None:
    warnings.simplefilter("ignore")
    transformers.logging.set_verbosity_error()
    ours = kqa_hf.pipeline("table-question-answering")
    for rows in (10_000, 100_000):
        time_ledger(ours, rows)
    print(f"peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")

    peer = tapas_pipeline()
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


if __name__ == "__main__":
    main()
