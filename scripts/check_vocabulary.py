"""Count the tokens that the bundled table tokenizer does not know, or must spell in bytes.

KQA_DATA=data python scripts/check_vocabulary.py
"""

import re

from transformers import AutoTokenizer

import kqa_hf


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(kqa_hf.checkpoint("table"))
    korean = kqa_hf.load_dataset("korwikitq")["validation"]
    cells = {
        (name, cell)
        for example in korean
        for row in example["rows"]
        for name, cell in zip(example["header"], row, strict=True)
    }
    samples = {
        "English questions": list(kqa_hf.load_dataset("wtq")["validation"]["question"]),
        "Hanja": [run for _, cell in cells for run in re.findall("[\u4e00-\u9fff]+", cell)],
        "names": [cell for name, cell in cells if name in ("이름", "성명", "배역", "선수", "감독")],
        "every Hangul syllable": list(map(chr, range(ord("가"), ord("힣") + 1))),
    }
    for name, texts in samples.items():
        tokens = [token for text in texts for token in tokenizer.tokenize(text)]
        unknown = tokens.count(tokenizer.unk_token) / len(tokens)
        in_bytes = sum(token.startswith("<0x") for token in tokens) / len(tokens)
        print(f"{name}: {len(tokens):,} tokens, {unknown:.1%} unknown, {in_bytes:.1%} bytes")


if __name__ == "__main__":
    main()
