import json
import re
from pathlib import Path

import pytest
from model_cases import run_python

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def examples(page):
    return "\n".join(re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL))


def test_the_examples_of_the_hub_and_training_pages_and_the_cards_run(hub, climate, tmp_path):
    (tmp_path / "my-questions").mkdir()
    example = json.dumps({"table": climate, "question": "서울의 최고기온은?", "answer": "17.4"})
    for split in ("train", "validation"):
        (tmp_path / "my-questions" / f"{split}.jsonl").write_text(example)
    pages = [ROOT / "docs/hub.md", ROOT / "docs/training.md", *ROOT.glob("model_cards/*.md")]
    script = "\n".join(f"exec({examples(page)!r}, {{}})" for page in pages)
    run_python("-c", script, env=hub.environment(tmp_path / "home"), cwd=tmp_path)
    assert "my-name/my-parser" in hub.private
    for folder in ("my-parser", "my-model", "my-merged-model"):
        assert (tmp_path / folder / "model.safetensors").is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    def anchors(path):
        headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", page.read_text("utf-8")):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link
