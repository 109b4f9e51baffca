"""The tables of a Hancom HWPX document: a zip of XML sections (OWPML, KS X 6101)."""

import io
import re
from collections.abc import Iterator
from typing import Any
from zipfile import ZipFile

from kqa_hf.tables import limits
from kqa_hf.tables.cells import tidy
from kqa_hf.tables.grid import Grid, Span, sparse_rows
from kqa_hf.tables.readers.archives import parse_xml
from kqa_hf.tables.readers.refusals import locked, reporting_damage

_SECTION = re.compile(r"Contents/section(\d+)\.xml")
_MANIFEST = "META-INF/manifest.xml"


def read(data: bytes) -> list[Grid]:
    with reporting_damage("HWPX document"), ZipFile(io.BytesIO(data)) as archive:
        names = archive.namelist()
        if _MANIFEST in names and b"encryption-data" in archive.read(_MANIFEST):
            raise locked("document")
        sections = sorted((int(m[1]), m[0]) for m in map(_SECTION.fullmatch, names) if m)
        return [grid for _, name in sections for grid in _grids(parse_xml(archive.read(name)))]


def _grids(section: Any) -> Iterator[Grid]:
    lines: list[str] = []  # The paragraphs since the last table.
    for paragraph in section.iterchildren("{*}p"):
        lines.append(_text(paragraph, nested=False))
        for table in paragraph.iter("{*}tbl"):
            depth = sum(1 for _ in table.iterancestors("{*}tbl")) + 1
            limits.check(depth, limits.NESTED_TABLES, "tables inside one another")
            grid = _grid(table)
            if len(grid.cells) < 2:  # A box drawn around a heading.
                lines.append(" ".join(dict.fromkeys(cell for row in grid.cells for cell in row)))
                continue
            grid.lead_in = [line.strip() for line in lines if line.strip()][-2:]
            lines = []
            yield grid


def _grid(table: Any) -> Grid:
    texts, spans, headings = {}, [], set()
    for cell in table.iterfind("{*}tr/{*}tc"):
        address, size = cell.find("{*}cellAddr"), cell.find("{*}cellSpan")
        top, left = int(address.get("rowAddr")), int(address.get("colAddr"))
        rows, columns = (1 if size is None else int(size.get(n, 1)) for n in ("rowSpan", "colSpan"))
        texts[top, left] = _text(cell)
        if rows > 1 or columns > 1:
            spans.append(Span(top, left, top + rows, left + columns))
        if cell.get("header") in ("1", "true"):
            headings.add((top, left))
    caption = " ".join(map(_text, table.iterchildren("{*}caption")))
    return Grid(sparse_rows(texts), title=caption, spans=spans, headings=headings)


def _text(element: Any, nested: bool = True) -> str:
    """The text of an element's paragraphs, less footnotes, memos and page headers."""
    pieces = []
    for paragraph in element.iter("{*}p") if nested else [element]:
        if next(paragraph.iterancestors("{*}ctrl"), None) is None:
            for run in paragraph.iterfind("{*}run/{*}t"):
                pieces.append(run.text or "")
                for mark in run:
                    spacing = str(mark.tag).endswith(("lineBreak", "tab", "Space"))
                    pieces.append(" " * spacing + (mark.tail or ""))
            pieces.append(" ")
    return tidy("".join(pieces))
