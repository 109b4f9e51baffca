"""`kqa story`: answer questions about a story, and print the sentences behind each answer."""

import argparse
import sys
from pathlib import Path

from kqa_hf.cli.terminal import console, print_json, printable
from kqa_hf.errors import InputError
from kqa_hf.pipelines import pipeline
from kqa_hf.stories import text
from kqa_hf.tables.readers.decoding import decode

_MAX_BYTES = 4 * text.MAX_CHARACTERS


def run(args: argparse.Namespace) -> None:
    story = _read_story(args.file)
    read = pipeline("story-question-answering", args.model)
    answers = read(story, args.questions, min_score=args.min_score)
    console()
    for number, (question, answer) in enumerate(zip(args.questions, answers, strict=True)):
        if args.json:
            print_json({"question": question, **answer})
            continue
        if len(answers) > 1:
            print("\n" * (number > 0) + printable(question))
        if answer["answer"] is None:
            print(f"No answer: {printable(answer['reason'])}")
            continue
        print(f"{printable(answer['answer'])}  (score {answer['score']:.2f})")
        for sentence in answer["evidence"]:
            print(f"  sentence {sentence['index'] + 1}: {printable(sentence['text'])}")


def _read_story(name: str) -> list[str]:
    """Read the story first, so that a bad file fails before the model loads."""
    try:
        with sys.stdin.buffer if name == "-" else Path(name).expanduser().open("rb") as file:
            data = file.read(_MAX_BYTES + 1)
        if len(data) > _MAX_BYTES:
            raise InputError(f"it is over the limit of {_MAX_BYTES:,} bytes")
        if not any(story := text.sentences(decode(data))):
            raise InputError("the story is empty")
    except OSError as error:
        raise InputError(f"cannot read the story {name}: {error.strerror}") from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return story
