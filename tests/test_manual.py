import ast
import json
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def run_examples(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    Path("examples.py").write_text("\n".join(blocks), "utf-8")
    return runpy.run_path("examples.py")


@pytest.mark.parametrize("page", ["README.md", "README.ko.md", "docs/tables.md"])
def test_the_python_examples_run(page, climate, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("my-questions").mkdir()
    example = json.dumps({"table": climate, "question": "서울의 최고기온은?", "answer": "17.4"})
    for split in ("train", "validation"):
        Path("my-questions", f"{split}.jsonl").write_text(example, "utf-8")
    names = run_examples(page)
    assert "ask" in names
    if "trainer" in names:
        assert names["trainer"].evaluate()["eval_exact_match"] == 100


def test_the_story_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_examples("docs/stories.md")["trainer"].evaluate()["eval_accuracy"] == 100


LAYERS = [
    {"cli", "demo"},
    {"pipelines", "training", "loaders", "metrics"},
    {"models"},
    {"languages"},
    {"tables", "programs", "stories"},
]


def test_imports_run_down_the_layers():
    depth = {package: index for index, layer in enumerate(LAYERS) for package in layer}
    upward = []
    for package, own in depth.items():
        for path in (ROOT / "kqa_hf" / package).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
                for name in [node.module] if isinstance(node, ast.ImportFrom) else names:
                    first, second, *_ = [*name.split("."), ""]
                    is_heavy = own >= depth["languages"] and first in ("torch", "transformers")
                    if is_heavy or (first == "kqa_hf" and depth.get(second, own) < own):
                        upward.append(f"{path.name} imports {name}")
    assert upward == []
