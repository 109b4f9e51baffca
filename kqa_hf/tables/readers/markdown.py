"""Markdown, read as the page that it renders to."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from markdown_it import MarkdownIt

from kqa_hf.errors import InputError
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.readers import html

_PIPE = re.compile(r"(?<!\\)\|")
_CODE_OR_TIMES = re.compile(r"(`[^`\n]*`)|(?<=\d)\*(?=\d)")
_DASHES = re.compile(r"[\s|:]*[-—–][-—–\s|:]*")


def read(text: str) -> list[Grid]:
    # Without the rule for indented code, an indented table is still a table.
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    # As emphasis, the stars of 10*20*30 would vanish and leave 102030.
    text = _CODE_OR_TIMES.sub(lambda found: found[1] or "\\*", text)
    lines = list(_with_dashes(re.split(r"\r\n?|\n", text)))
    tokens = markdown.parse("\n".join(lines))
    width = 0
    for before, token in pairwise(tokens):
        if token.type == "tr_open" and token.map:
            cells = _cells(lines[token.map[0]])
            if before.type == "thead_open":
                width = len(cells)
            elif any(map(str.strip, cells[width:])):  # Renderers drop these without a word.
                raise InputError(
                    f"the row of {cells[0].strip()!r} has {len(cells)} cells under a header of "
                    f"{width}: write a | inside a cell as \\|"
                )
    return html.read(markdown.renderer.render(tokens, markdown.options, {}))


def _cells(line: str) -> list[str]:
    return _PIPE.split(line.strip("> \t").removeprefix("|").removesuffix("|"))


def _with_dashes(lines: list[str]) -> Iterator[str]:
    """Put a sound row of dashes under each header, where a typist left it out or miscounted."""
    for piped, group in groupby(lines, lambda line: "|" in line):
        first, *rest = group
        yield first
        if piped and rest and first.lstrip().startswith("|"):
            yield "|" + "-|" * len(_cells(first))
            rest = rest[1:] if _DASHES.fullmatch(rest[0]) else rest
        yield from rest
