"""A story's graph as an SVG picture, with attention as colour."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby

from kqa_hf.errors import InputError
from kqa_hf.stories.graph import StoryGraph
from kqa_hf.stories.text import spelled_words, words

MAX_SENTENCES = 1_000

_ROW, _LETTER, _GAP, _WORDS_START, _TOP = 44, 8, 14, 180, 56
_LEVEL_X = {"document": 24, "paragraph": 80, "sentence": 140}
_COLOURS = {"sequence": "#bbb", "dependency": "#2a9d6f", "coreference": "#4477cc"}
_LIT = "#f5a623"
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")

Point = tuple[float, float]


@dataclass(frozen=True)
class Picture:
    """Shows itself in a notebook. `svg` can be saved as a file."""

    svg: str

    def _repr_svg_(self) -> str:
        return self.svg


def draw(
    story: StoryGraph,
    question: str,
    answer: str | None,
    attention: Sequence[float],
    evidence: Collection[int],
) -> Picture:
    """One row a sentence, and the question last. `attention` weighs each of their words."""
    if len(story.sentences) > MAX_SENTENCES:
        raise InputError(f"a picture holds at most {MAX_SENTENCES:,} sentences")
    boxes = list(_word_boxes([*story.sentences, question]))
    centres = [(x + width / 2, y) for _, x, y, width in boxes]
    shapes = [
        _curve(centres[source], centres[target], kind)
        for kind in _COLOURS
        for source, target in story.edges(kind)
        if kind != "sequence" or centres[source][1] == centres[target][1]
    ]
    last_use = {word: index for index, word in enumerate(story.words) if word in story.entities}
    for index, word in enumerate(words(question), len(story.words)):
        if word in last_use:
            shapes.append(_curve(centres[last_use[word]], centres[index], "coreference"))
    shapes += _upper_levels(story, evidence)
    answer_words, evidence_rows = set(words(answer or "")), set(map(_row_y, evidence))
    for (word, x, y, width), weight in zip(boxes, attention, strict=True):
        is_answer = y in evidence_rows and word.lower() in answer_words
        outline = 'stroke="#222" stroke-width="2.5"' if is_answer else 'stroke="#999"'
        box = f'<rect x="{x}" y="{y - 11}" width="{width}" height="22" rx="6"'
        shapes.append(f'{box} fill="white"/>')
        shapes.append(f'{box} fill="{_LIT}" fill-opacity="{weight:.2f}" {outline}/>')
        shapes.append(_label(word, x + width / 2, y))

    bottom = _row_y(len(story.sentences))
    shapes.append(_label("question", _LEVEL_X["sentence"] - 10, bottom))
    shapes.append(_label(f"Answer: {answer or 'none given'}", _WORDS_START, bottom + _ROW, "start"))
    drawn = [kind for kind in _COLOURS if kind != "dependency" or story.dependencies]
    for index, kind in enumerate(drawn):
        shapes.append(_label(f"— {kind}", _WORDS_START + 125 * index, 16, "start", _COLOURS[kind]))
    width = max(_WORDS_START + 390, *(x + width + _GAP for _, x, _, width in boxes))
    return Picture(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + _ROW + 20}" '
        'font-family="monospace" font-size="13"><rect width="100%" height="100%" fill="white"/>'
        f"{''.join(shapes)}</svg>"
    )


def _row_y(row: int) -> int:
    return _TOP + _ROW * row


def _word_boxes(sentences: Sequence[str]) -> Iterator[tuple[str, int, int, int]]:
    for row, sentence in enumerate(sentences):
        x = _WORDS_START
        for word in spelled_words(sentence):
            width = _LETTER * sum(1 if letter.isascii() else 2 for letter in word) + 12
            yield word, x, _row_y(row), width
            x += width + _GAP


def _upper_levels(story: StoryGraph, evidence: Collection[int]) -> list[str]:
    """The document, its paragraphs and their sentences, as a tree to the left of the words."""
    lines, nodes = [], []
    document = _LEVEL_X["document"], (_row_y(0) + _row_y(len(story.sentences) - 1)) / 2
    indices = range(len(story.sentences))
    for _, group in groupby(indices, story.paragraph_of_sentence.__getitem__):
        members = list(group)
        paragraph = _LEVEL_X["paragraph"], (_row_y(members[0]) + _row_y(members[-1])) / 2
        lines.append(_curve(document, paragraph, "sequence"))
        nodes.append(_node("¶", paragraph, False))
        for index in members:
            sentence = _LEVEL_X["sentence"], _row_y(index)
            lines.append(_curve(paragraph, sentence, "sequence"))
            lines.append(_curve(sentence, (_WORDS_START, sentence[1]), "sequence"))
            nodes.append(_node(str(index), sentence, index in evidence))
    return [*lines, *nodes, _node("D", document, False)]


def _node(name: str, centre: Point, is_lit: bool) -> str:
    fill = _LIT if is_lit else "white"
    circle = f'<circle cx="{centre[0]}" cy="{centre[1]}" r="14" fill="{fill}" stroke="#555"/>'
    return circle + _label(name, *centre)


def _curve(start: Point, end: Point, kind: str) -> str:
    """Straight along a sentence; bowed otherwise, to pass the words that lie between."""
    (x1, y1), (x2, y2) = start, end
    across, up = (0, 0) if kind == "sequence" else (0, 44) if y1 == y2 else (abs(y2 - y1) / 4, 0)
    bend = f"{(x1 + x2) / 2 + min(across, 60)} {(y1 + y2) / 2 - up}"
    return f'<path d="M{x1} {y1}Q{bend} {x2} {y2}" fill="none" stroke="{_COLOURS[kind]}"/>'


def _label(text: str, x: float, y: float, anchor: str = "middle", colour: str = "#222") -> str:
    shown = escape(_NOT_IN_XML.sub(" ", text))
    return f'<text x="{x}" y="{y + 4}" text-anchor="{anchor}" fill="{colour}">{shown}</text>'
