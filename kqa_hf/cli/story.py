"""`kqa story`: answer questions about a story, and print the sentences behind each answer."""

import argparse

from kqa_hf.cli.files import read_bytes
from kqa_hf.cli.terminal import console, print_json, printable
from kqa_hf.errors import InputError, naming
from kqa_hf.pipelines import pipeline
from kqa_hf.stories import text
from kqa_hf.tables.readers.decoding import decode

_MAX_BYTES = 4 * text.MAX_CHARACTERS


def run(args: argparse.Namespace) -> None:
    story = _read_story(args.file)
    read = pipeline("story-question-answering", args.model)
    answers = read(story, args.questions, min_score=args.min_score)
    console()  # Sets standard output up for any name that a story holds.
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
        if "doubt" in answer:
            print(f"  in doubt: {printable(answer['doubt'])}")


def _read_story(name: str) -> list[str]:
    data = read_bytes(name, "story", _MAX_BYTES)
    with naming(name):
        if not any(story := text.sentences(decode(data))):
            raise InputError("the story is empty")
    return story
