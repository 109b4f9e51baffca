import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kqa_hf import InputError, load_dataset
from kqa_hf.loaders import korwikitq
from kqa_hf.loaders.sources import Source, find_any, find_files

BODY = (
    '{"data": [{"T": "기후", "QAS": {"qid": "7_1", "question": "서울은?", "answer": "8.9"},'
    ' "TBL": [["도시", "기온"], ["서울", "8.9"]]}]}'
).encode()
SHA256 = hashlib.sha256(BODY).hexdigest()


class Upstream(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.send_response(404 if self.path == "/gone" else 200)
        self.send_header("Content-Length", str(len(BODY)))
        self.end_headers()
        self.wfile.write(BODY[:20] if self.path == "/cut" else BODY)

    def log_message(self, *_):
        pass


@pytest.fixture
def upstream():
    with HTTPServer(("127.0.0.1", 0), Upstream) as server:
        server.requests = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_corpus_is_downloaded_once(upstream, monkeypatch):
    sources = {"train": Source("t.json", f"{upstream.url}/t.json", SHA256), "test": Source("x")}
    monkeypatch.setattr(korwikitq, "SOURCES", sources)
    for _ in range(2):
        data = load_dataset("korwikitq")
        assert list(data) == ["train"]
        assert data["train"][0]["answers"] == ["8.9"]
    assert upstream.requests == ["/t.json"]


def test_a_damaged_cached_file_is_fetched_again(upstream):
    source = Source("t.json", f"{upstream.url}/t.json", SHA256)
    find_any("corpus", [source]).write_bytes(b"damaged")
    assert find_any("corpus", [source]).read_bytes() == BODY


def test_a_downloaded_archive_keeps_its_suffix(upstream):
    path = find_any("corpus", [Source("a b.zip", f"{upstream.url}/a%20b.zip"), Source("a")])
    assert path.suffix == ".zip"


@pytest.mark.parametrize(
    ("address", "sha256", "cause"),
    [("/t.json", "0" * 64, "SHA256"), ("/gone", None, "404"), ("/cut", None, "IncompleteRead")],
)
def test_a_failed_download_names_the_cause_and_leaves_nothing(
    upstream, tmp_path, address, sha256, cause
):
    with pytest.raises(InputError, match=f"could not download.*{cause}.*data_dir"):
        find_any("corpus", [Source("t.json", upstream.url + address, sha256)])
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_data_dir_comes_before_the_environment_and_upstream(upstream, tmp_path, monkeypatch):
    source = Source("t.json", f"{upstream.url}/t.json", SHA256)
    mine, shared = tmp_path / "mine/corpus/t.json", tmp_path / "shared/corpus/t.json"
    for path in mine, shared:
        path.parent.mkdir(parents=True)
        path.write_text("a sample, with another checksum")
    monkeypatch.setenv("KQA_DATA", str(tmp_path / "shared"))
    assert find_any("corpus", [source]) == shared
    assert find_any("corpus", [source], tmp_path / "mine") == mine
    assert find_any("corpus", [source], tmp_path / "mine/corpus") == mine
    assert not upstream.requests
    assert find_any("another", [source]).read_bytes() == BODY


def test_a_local_folder_is_not_topped_up_from_upstream(upstream, tmp_path):
    (tmp_path / "train").touch()
    sources = {split: Source(split, f"{upstream.url}/{split}") for split in ("train", "test")}
    assert find_files("corpus", sources, tmp_path) == {"train": tmp_path / "train"}
    assert not upstream.requests


def test_a_wrong_folder_is_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="holds no file of korwikitq.*KorWikiTQ_ko_train.json"):
        load_dataset("korwikitq", tmp_path)
    with pytest.raises(InputError, match="nowhere' is not a folder"):
        load_dataset("korwikitq", tmp_path / "nowhere")
    monkeypatch.setenv("KQA_DATA", str(tmp_path / "nowhere"))
    with pytest.raises(InputError, match="KQA_DATA is .*nowhere"):
        load_dataset("korwikitq")


def test_an_unknown_name_lists_the_known():
    with pytest.raises(InputError, match="'korwiki' is neither .*korwikitq"):
        load_dataset("korwiki")
