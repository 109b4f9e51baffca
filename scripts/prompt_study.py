"""Run Table 2 of "Improving Table Question Answering Using Prompt". Repeat the command to resume.

Seven readers are trained from one encoder, and scored on the same questions. The paper's own
setting, and the small ones that were run, are in docs/prompt-study.md.
"""

import argparse

from kqa_hf.training.studies.prompts import TABLE_2, WITH_MORPHEMES, Study, run_study


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    add = parser.add_argument
    add("dataset", help="a corpus's name, or a folder of JSON Lines files")
    add("output", help="a new folder for the models and their answers")
    add("--data-dir", help="where the corpora are (default: $KQA_DATA)")
    add("--split", help="the split to score (default: validation)")
    add("--hold-out", type=float, help="also score this share of the training split, by table")
    add("--pretrain-on", help="first pre-train for an epoch on this corpus's training tables")
    add("--encoder", help="a Hub name or a folder (default: the configuration's)")
    add("--configuration", choices=["paper", "default"], help="(default: paper)")
    add("--layers", type=int, help="keep only the encoder's first layers")
    add("--vocabulary", type=int, help="cut a SentencePiece vocabulary to this many tokens")
    add("--dropout", type=float, help="the encoder's dropout, with none in its attention")
    add("--epochs", type=float, help=f"(default: {Study.epochs})")
    add("--batch-size", type=int, help=f"(default: {Study.batch_size})")
    add("--learning-rate", type=float, help=f"(default: {Study.learning_rate})")
    add("--limit", type=int, help="use only this many examples of each kind, for a smoke test")
    add("--seed", type=int)
    add("--morphemes", action="store_true", help="add a run on text split into morphemes")
    settings = vars(parser.parse_args())
    variants = [*TABLE_2, WITH_MORPHEMES] if settings.pop("morphemes", False) else TABLE_2
    print(run_study(Study(**settings), variants))


if __name__ == "__main__":
    main()
