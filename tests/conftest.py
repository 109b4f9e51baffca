import os
from pathlib import Path

import pytest
from hypothesis import settings

# As `kqa` sets it; in the tests, the libraries are imported before the command runs.
os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_folder():
    """The public corpora: $KQA_DATA, or shared/data beside the checkout."""
    folder = Path(os.environ.get("KQA_DATA") or Path(__file__).parents[2] / "shared" / "data")
    if not folder.is_dir():
        pytest.skip("needs the public corpora: set KQA_DATA")
    return folder


@pytest.fixture(scope="session")
def climate():
    """The table of the paper's Figure 1, header first."""
    return [
        ["", "서울", "인천"],
        ["평균기온(°C)", "12.8", "12.5"],
        ["최고기온(°C)", "17.4", "16.6"],
        ["최저기온(°C)", "8.9", "9.1"],
    ]


@pytest.fixture(scope="session")
def tiny_encoders(tmp_path_factory):
    """Folders of random two-layer encoders that spell text letter by letter, by family."""
    import torch
    import transformers

    letters = [*map(chr, range(33, 127)), *map(chr, range(ord("가"), ord("힣") + 1))]
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{c}" for c in letters)]
    wordpiece = transformers.BertTokenizer(
        vocab={word: index for index, word in enumerate(words)}, do_lower_case=False
    )
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *letters, "<mask>"]
    sentencepiece = transformers.XLMRobertaTokenizer(vocab=[(piece, -1.0) for piece in pieces])
    shape = {"num_hidden_layers": 2, "hidden_size": 32, "num_attention_heads": 2}
    families = {
        "bert": (wordpiece, {"intermediate_size": 64}),
        "distilbert": (wordpiece, {"hidden_dim": 64}),
        "xlm-roberta": (
            sentencepiece,
            {"intermediate_size": 64, "max_position_embeddings": 514, "type_vocab_size": 1},
        ),
    }
    folders = {}
    torch.manual_seed(0)
    for family, (tokenizer, settings_) in families.items():
        config = transformers.AutoConfig.for_model(
            family, vocab_size=len(tokenizer), **shape, **settings_
        )
        folders[family] = tmp_path_factory.mktemp(family)
        transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folders[family])
        tokenizer.save_pretrained(folders[family])
    return folders


@pytest.fixture(scope="session")
def ask():
    """The pipeline of the bundled table model."""
    import kqa_hf

    return kqa_hf.pipeline("table-question-answering")
