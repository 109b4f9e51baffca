import json
import os
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count, islice
from pathlib import Path

import pytest
import torch
from datasets import Dataset

import kqa_hf
from kqa_hf.pipelines.threads import one_thread, side_by_side

VALIDATION = Path(__file__).parents[1] / "data" / "validation"
SHARDED = """
import json, sys, torch, kqa_hf
ask = kqa_hf.pipeline("table-question-answering")
answered, request_of = [], ask.request_of
ask.request_of = lambda row: answered.append(row) or request_of(row)
answers = [each["answer"] for each in ask.stream(json.loads(sys.argv[1]), batch_size=2)]
print(json.dumps([len(answered), answers]), flush=True)
torch.distributed.barrier()
torch.distributed.destroy_process_group()
"""


def stock(number):
    table = [["품목", "수량"], ["볼펜", str(number)], ["토너", "999"]]
    return {"table": table, "query": "볼펜의 수량은?"}


def table_requests():
    cases = map(json.loads, (VALIDATION / "questions.jsonl").read_text("utf-8").splitlines()[::8])
    return [{"table": VALIDATION / "files" / c["file"], "query": c["question"]} for c in cases]


def sentences():
    return [
        f"There is a {holder} with {amount} {color} items."
        for holder in ("box", "tower")
        for amount in ("exactly 2", "at least 3", "no")
        for color in ("blue", "black", "yellow")
    ]


def stories():
    return [
        {"story": f"{name} went to the {room}. Fred left.", "question": f"Where is {name}?"}
        for name in ("Mary", "John", "Sandra", "Daniel")
        for room in ("garden", "office", "kitchen")
    ]


@pytest.fixture
def two_threads():
    usual = torch.get_num_threads()
    torch.set_num_threads(2)
    yield
    torch.set_num_threads(usual)


@pytest.mark.parametrize(
    ("task", "requests"),
    [
        ("table-question-answering", table_requests()),
        ("semantic-parsing", sentences()),
        ("story-question-answering", stories()),
    ],
)
def test_several_threads_get_the_answers_of_one(task, requests):
    shared, interval = kqa_hf.pipeline(task), sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            together = list(pool.map(shared, requests))
    finally:
        sys.setswitchinterval(interval)
    assert together == list(map(kqa_hf.pipeline(task), requests))


def test_a_small_model_takes_one_thread_and_leaves_the_process_as_it_was(ask, two_threads):
    seen = []

    def look(*_):
        with ThreadPoolExecutor(1) as pool:
            seen.append((torch.get_num_threads(), pool.submit(torch.get_num_threads).result()))

    with ask.model.register_forward_hook(look):
        ask(stock(1))
    assert seen == [(1, 2)]
    assert torch.get_num_threads() == 2


@pytest.mark.skipif(sys.platform != "linux" or not torch.backends.mkl.is_available(), reason="MKL")
def test_matrix_products_keep_to_one_thread_too(two_threads):
    before = torch.__config__.parallel_info()
    with one_thread():
        assert "mkl_get_max_threads() : 1" in torch.__config__.parallel_info()
    assert torch.__config__.parallel_info() == before


def test_reading_ahead_changes_no_answer(ask, two_threads):
    requests = table_requests()
    with_spare_thread = list(map(ask, requests))
    torch.set_num_threads(1)
    assert list(map(ask, requests)) == with_spare_thread


def test_passes_run_side_by_side_on_the_threads_given_up(two_threads):
    both_running = threading.Barrier(2, timeout=30)

    def work(item):
        both_running.wait()
        return item, torch.get_num_threads(), torch.is_grad_enabled()

    with one_thread():
        assert side_by_side(work, "abcd") == [(item, 1, False) for item in "abcd"]


@pytest.mark.parametrize(
    ("shapes", "passes"),
    [
        ([(3, 3)] * 20, [4, 16]),
        ([(24, 40)] * 8, [2, 6]),
        ([(24, 3), (3, 40)] * 4, [2, 6]),  # Small alone, and large when padded to one shape.
    ],
)
def test_a_pass_takes_fewer_tables_where_they_are_large(ask, shapes, passes):
    reader, seen = kqa_hf.pipeline(ask.task, ask.model, ask.processor, parser=False), []
    requests = [
        {
            "table": [[f"{row}{'가나다'[column % 3]}" for column in range(width)] for row in rows],
            "query": "1가의 0나는?",
        }
        for height, width in shapes
        for rows in [range(height + 1)]
    ]
    with ask.model.register_forward_hook(lambda *call: seen.append(len(call[2].cell_logits))):
        reader(requests)
    assert sorted(seen) == passes


def test_a_stream_reads_one_batch_ahead(ask):
    numbers = count()
    answers = ask.stream(map(stock, numbers), batch_size=4, progress=False)
    assert [each["answer"] for each in islice(answers, 6)] == list("012345")
    assert next(numbers) == 8


def test_a_dataset_streams_with_progress(ask, capsys):
    data = Dataset.from_list([stock(number) for number in range(5)])
    assert [each["answer"] for each in ask.stream(data, batch_size=2)] == list("01234")
    printed = capsys.readouterr()
    assert "5/5" in printed.err and not printed.out


def test_a_loaded_split_streams_as_it_is(ask):
    header, *rows = stock(7)["table"]
    data = Dataset.from_list([{"header": header, "rows": rows, "question": "볼펜의 수량은?"}])
    assert [each["answer"] for each in ask.stream(data, progress=False)] == ["7"]


@pytest.mark.skipif(sys.platform != "linux", reason="names Linux's loopback interface")
def test_two_processes_share_a_stream():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    group = {"MASTER_ADDR": "127.0.0.1", "MASTER_PORT": str(port), "GLOO_SOCKET_IFNAME": "lo"}
    workers = [
        subprocess.Popen(
            [sys.executable, "-c", SHARDED, json.dumps([stock(number) for number in range(5)])],
            env=os.environ | group | {"WORLD_SIZE": "2", "RANK": rank, "LOCAL_RANK": rank},
            stdout=subprocess.PIPE,
        )
        for rank in "01"
    ]
    try:
        lines = [worker.communicate(timeout=180)[0].splitlines()[-1] for worker in workers]
    finally:
        for worker in workers:
            worker.kill()
    assert list(map(json.loads, lines)) == [[3, list("01234")], [2, list("01234")]]
