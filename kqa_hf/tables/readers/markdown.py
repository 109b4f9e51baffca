"""Markdown, read as the page that it renders to."""

import re

from markdown_it import MarkdownIt

from kqa_hf.errors import InputError
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.readers import delimited, html

_PIPE = re.compile(r"(?<!\\)\|")


def read(text: str) -> list[Grid]:
    # Without the rule for indented code, an indented table is still a table.
    markdown = MarkdownIt("commonmark").enable("table").disable("code")
    tokens = markdown.parse(text)
    lines = re.split(r"\r\n?|\n", text)
    width = 0
    for before, token in zip(tokens, tokens[1:], strict=False):
        if token.type == "tr_open" and token.map:
            cells = len(_PIPE.split(lines[token.map[0]].strip("> \t").strip("| ")))
            if before.type == "thead_open":
                width = lines[token.map[0] + 1].strip("> \t").strip("|").count("|") + 1
            elif cells > width:  # Renderers drop the extra cells without a word.
                raise InputError(
                    f"line {token.map[0] + 1} has {cells} cells under a header of {width}: "
                    "write a | inside a cell as \\|"
                )
    grids = html.read(markdown.renderer.render(tokens, markdown.options, {}))
    if grids or sum(line.lstrip().startswith("|") for line in lines) < 2:
        return grids
    # A table typed without its row of dashes, or with too few of them.
    typed = (line if re.match(r" *\|.*[^-:| ]", line) else "" for line in lines)
    return delimited.read("\n".join(typed))
