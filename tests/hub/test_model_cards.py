from pathlib import Path

import pytest
from huggingface_hub import ModelCard
from transformers import AutoModel

import kqa_hf
from kqa_hf.bundled import bundled_names
from kqa_hf.models.cards import DIGEST_KEY, weights_digest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("bundled", bundled_names())
def test_a_card_is_whole_and_describes_these_weights(bundled):
    source, folder = ROOT / "model_cards" / f"{bundled}.md", Path(kqa_hf.checkpoint(bundled))
    card, hint = ModelCard.load(source), f"run scripts/model_cards.py {bundled}"
    assert card.data.get(DIGEST_KEY) == weights_digest(AutoModel.from_pretrained(folder)), hint
    assert (folder / "README.md").read_bytes() == source.read_bytes(), hint
    assert card.data.license in ("apache-2.0", "cc-by-sa-4.0", "cc-by-3.0")
    assert card.data.language and card.data.eval_results
    for heading in ("Training data", "Limits", "Citation"):
        assert f"\n## {heading}\n" in card.text
    summary = (ROOT / "docs" / "results.md").read_text("utf-8")
    for result in card.data.eval_results:
        assert f"| {result.metric_type.replace('_', ' ')} | {result.metric_value:.2f} |" in summary
