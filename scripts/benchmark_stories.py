"""Part of benchmark.py: the story model, beside the same network on PyTorch Geometric."""

from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from timing import Line, Timings, apart, epoch_seconds, in_new_process, median_seconds

import kqa_hf

BATCH, TRAINED = 1_000, 512
LENGTHS = (1_000, 10_000)


def lines() -> Iterator[Line]:
    rows = in_new_process(sample_rows)
    ours, theirs = apart(time_reader, rows), apart(time_peer, rows)
    peer = "PyTorch Geometric"
    yield Line("**Stories.** One question", ours["one"], theirs["one"], peer, limit=0.01)
    yield Line(f"{BATCH:,} of all tasks, from text", ours["batch"], theirs["batch"], peer, 2)
    for length in LENGTHS:
        name = str(length)
        yield Line(f"One question on {length:,} sentences", ours[name], theirs[name], peer)
    yield Line(f"Add a sentence to those {LENGTHS[-1]:,}", ours["add"])
    yield Line(f"A `Trainer` epoch of {TRAINED}", ours["epoch"])


def sample_rows() -> list[dict[str, Any]]:
    rows = Random(0).sample(kqa_hf.load_dataset("babi", size="1k")["validation"].to_list(), BATCH)
    return [row | {"story": " ".join(row["story"])} for row in rows]


def long_story(length: int) -> list[dict[str, str]]:
    from kqa_hf.training.story_practice.world import World

    world = World(Random(length), is_plain=False)
    world.tell(length)
    return [{"story": " ".join(world.story), "question": f"Where is {world.people[0].name}?"}]


def time_answers(answer: Any, rows: list[dict[str, Any]]) -> Timings:
    yield "one", median_seconds(answer, [[row] for row in rows[:200]])
    yield "batch", median_seconds(answer, [rows] * 8)
    for length in LENGTHS:
        yield str(length), median_seconds(answer, [long_story(length)] * 3)


def time_reader(rows: list[dict[str, Any]]) -> Timings:
    read = kqa_hf.pipeline("story-question-answering")
    yield from time_answers(read, rows)
    graph = read.processor.graph(long_story(LENGTHS[-1])[0]["story"])
    yield "add", median_seconds(graph.add, [f"Mary went to room {n}." for n in range(100)])
    prepared = read.processor.prepare(rows[:TRAINED])
    yield "epoch", epoch_seconds(read.model, prepared, read.processor.collate, 32)


def time_peer(rows: list[dict[str, Any]]) -> Timings:
    from geometric_peer import GeometricReader

    read = kqa_hf.pipeline("story-question-answering")
    peer = partial(GeometricReader(read), batch_size=64)
    yield from time_answers(peer, rows)
    ours = [result["answer"] for result in read(rows, min_score=0)]
    if [answer for answer, _ in peer(rows)] != ours:
        raise SystemExit("the peer's answers differ from ours, so it is not the same network")
