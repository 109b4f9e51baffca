"""The package as a user gets it: built, installed away from the checkout, and with no network."""

import json
import os
import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import pytest

from kqa_hf.bundled import bundled_names

ROOT = Path(__file__).parents[2]
NO_NETWORK = """
import os, sys

def refuse(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname"):
        print("used the network:", arguments, file=sys.stderr, flush=True)
        os._exit(9)

sys.addaudithook(refuse)
"""


def run(*command, cwd, status=0):
    hidden = ("PYTHONPATH", "KQA_DATA", "HF_HUB_OFFLINE")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    env |= {"HF_HOME": str(cwd / "empty"), "OMP_NUM_THREADS": "1", "PYTHONUTF8": "1"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stderr[-4000:]
    return done.stdout


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clone")
    caches = shutil.ignore_patterns("__pycache__")
    for name in ("kqa_hf", "model_cards"):
        shutil.copytree(ROOT / name, folder / name, symlinks=True, ignore=caches)
    for name in ("setup.cfg", "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@localhost"]
    git += ["-c", "core.compression=0", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run(*git, *step, cwd=folder)
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_answers_with_no_network(source, clone, tmp_path):
    venv.create(tmp_path / "env")
    python, kqa = tmp_path / "env/bin/python", tmp_path / "env/bin/kqa"
    (packages,) = tmp_path.glob("env/lib/python*/site-packages")
    # The dependencies are borrowed. A folder named this way does not bring its editable installs.
    (packages / "borrowed.pth").write_text("\n".join([*site.getsitepackages(), "import offline"]))
    (packages / "offline.py").write_text(NO_NETWORK)
    run(python, "-c", "import socket; socket.getaddrinfo('127.0.0.1', 1)", cwd=tmp_path, status=9)

    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    wanted = f"git+{clone.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "pip", "wheel", *offline, clone, cwd=tmp_path)
        (wanted,) = tmp_path.glob("*.whl")
    run(python, "-m", "pip", "install", *offline, "--ignore-installed", wanted, cwd=tmp_path)
    installed = packages / "kqa_hf"
    found = run(python, "-c", "import kqa_hf; print(kqa_hf.__path__[0])", cwd=tmp_path)
    assert Path(found.strip()) == installed
    sources = (path for path in (clone / "kqa_hf").rglob("[!.]*") if path.is_file())
    relative = [path.relative_to(clone / "kqa_hf") for path in sources]
    assert Path("py.typed") in relative
    assert [path for path in relative if not (installed / path).is_file()] == []
    for name in bundled_names():
        assert "model-index" in (installed / "checkpoints" / name / "README.md").read_text("utf-8")

    def answers(*arguments):
        printed = run(kqa, *arguments, "--json", cwd=tmp_path)
        return [json.loads(line) for line in printed.splitlines()]

    (tmp_path / "t.csv").write_text("지점,매출\n강남,120\n둔산,70\n해운대,15", "utf-8")
    read, computed = answers("ask", "t.csv", "둔산의 매출은?", "매출의 합계는?")
    assert (read["answer"], computed["value"]) == ("70", 205)
    block = {"x_loc": 40, "y_loc": 80, "size": 20, "type": "square", "color": "#0099ff"}
    (tmp_path / "scene.json").write_text(json.dumps([[block]] * 3))
    (parsed,) = answers("parse", "There are exactly 3 blue blocks.", "--scene", "scene.json")
    assert parsed["denotation"] is True
    (tmp_path / "story.txt").write_text("Mary went to the garden. John went to the office.")
    assert answers("story", "story.txt", "Where is Mary?")[0]["answer"] == "garden"
