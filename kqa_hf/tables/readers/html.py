"""The tables of an HTML page."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from kqa_hf.errors import InputError
from kqa_hf.tables import limits
from kqa_hf.tables.cells import tidy
from kqa_hf.tables.grid import Grid, SpanningCell, place_cells
from kqa_hf.tables.values.numbers import read_any_number

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = {*_HEADINGS, "br", "p", "div", "li", "dt", "dd", "hr", "pre", "caption", "td", "th"}
_UNSEEN = {"script", "style", "template", "noscript"}
# Text for screen readers only, and Wikipedia's sort keys and citation links.
_UNSEEN_CLASSES = {"blind", "sr-only", "visually-hidden", "sortkey", "reference", "mw-editsection"}
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_STRUCK = ("del", "s", "strike")
_UNSTRUCK_TEXT = etree.XPath(
    ".//text()[normalize-space() and not(ancestor::del or ancestor::s or ancestor::strike)]"
)
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_WIDEST_SPAN = 1000  # As the HTML standard clamps colspan.


def plain_grids(html: str) -> list[Grid]:
    """Every table of a page, nested ones too, in the order they open."""
    return [_grid(table) for table in _parse(html).iter("table")]


def read(html: str) -> list[Grid]:
    """The tables of a page that hold data, each with the headings that it stands under."""
    page = _parse(html)
    _keep_numbers_apart(page)
    grids = []
    outline = {"h0": tidy(page.findtext("head/title") or "")}
    for element in page.iter("table", *_HEADINGS):
        if element.tag != "table":
            outline = {tag: text for tag, text in outline.items() if tag < element.tag}
            outline[element.tag] = _text(element)
        elif not _only_arranges(element):
            grid = _grid(element)
            titles = [text for tag, text in outline.items() if tag != "h0" or "h1" not in outline]
            titles += map(_text, element.findall("caption"))
            grid.title = " / ".join(dict.fromkeys(filter(None, titles)))
            grid.lead_in = _lead_in(element)
            grids.append(grid)
    return grids


def _parse(html: str) -> Any:
    parser = etree.HTMLParser(
        encoding="utf-8", no_network=True, huge_tree=True, remove_comments=True
    )
    page = etree.fromstring(html.encode(errors="replace"), parser)
    if any("depth" in error.message for error in parser.error_log):
        raise InputError("too large: the page's elements are nested more than 2,048 deep")
    if page is None:
        return etree.Element("html")
    for table in page.iter("table"):
        depth = sum(1 for _ in table.iterancestors("table")) + 1
        limits.check(depth, limits.NESTED_TABLES, "tables inside one another")
    return page


def _keep_numbers_apart(page: Any) -> None:
    """As plain text, 10<sup>1)</sup> would begin with 101, and <del>90</del>80 would be 9080."""
    for raised in page.iter("sup"):
        before = raised.getprevious()
        text = raised.getparent().text if before is None else before.tail or _text(before)
        if text and text[-1].isdecimal() and _text(raised)[:1].isdecimal():
            for part in raised.iter():
                part.text = (part.text or "").translate(_RAISED)
    for struck in page.iter(*_STRUCK):
        cell = next(struck.iterancestors("td", "th"), None)
        if cell is not None and read_any_number(_text(struck)) and _UNSTRUCK_TEXT(cell):
            struck.set("hidden", "")


def _parts(parent: Any, tags: tuple[str, ...]) -> Iterator[Any]:
    """A table's own rows or a row's own cells, even inside a stray `<form>` or `<font>`."""
    walk = etree.iterwalk(parent, events=("start",))
    for _, element in walk:
        if element is not parent and element.tag in (*tags, "table", "tr"):
            walk.skip_subtree()
            if element.tag in tags:
                yield element


def _grid(table: Any) -> Grid:
    # A footer is shown last wherever it is written.
    rows = sorted(_parts(table, ("tr",)), key=lambda row: row.getparent().tag == "tfoot")
    group_ends = {row.getparent(): index + 1 for index, row in enumerate(rows)}
    listed = []
    for index, row in enumerate(rows):
        group = row.getparent()
        room = (group_ends[group] if group.tag in ("thead", "tbody") else len(rows)) - index
        listed.append(
            [
                SpanningCell(
                    _text(cell),
                    min(_span(cell, "rowspan") or room, room),
                    min(_span(cell, "colspan") or 1, _WIDEST_SPAN),
                    heading=cell.tag == "th" or group.tag == "thead",
                )
                for cell in _parts(row, ("td", "th"))
            ]
        )
    return place_cells(listed)


def _span(cell: Any, attribute: str) -> int:
    digits = re.match(r"\s*(\d{1,9})", cell.get(attribute, ""))
    return int(digits[1]) if digits else 1


def _text(root: Any) -> str:
    """An element's text as a browser shows it, on one line."""
    if len(root) == 0:
        return tidy(root.text or "")
    pieces = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag in _BLOCKS:
            pieces.append(" ")
        if event == "end":
            pieces.append("" if element is root else element.tail or "")
        elif element is not root and _is_hidden(element):
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    return tidy("".join(pieces))


def _is_hidden(element: Any) -> bool:
    return (
        element.tag in _UNSEEN
        or element.get("hidden") is not None
        or not _UNSEEN_CLASSES.isdisjoint(element.get("class", "").split())
        or _HIDDEN_STYLE.search(element.get("style", "")) is not None
    )


def _only_arranges(table: Any) -> bool:
    """Whether a table is a page's frame: nearly all of its text is in the tables inside it."""
    inner = sum(len(_text(nested)) for nested in _parts_inside(table))
    return inner > 0 and inner > 0.7 * len(_text(table)) and len(list(_parts(table, ("tr",)))) < 4


def _parts_inside(table: Any) -> Iterator[Any]:
    return (
        inner
        for inner in table.iterdescendants("table")
        if next(inner.iterancestors("table")) is table
    )


def _lead_in(table: Any) -> list[str]:
    """The text between the last heading or table and this one, as far as it is near."""
    element = table
    while element.getprevious() is None and element.getparent().tag in ("div", "figure", "center"):
        element = element.getparent()
    pieces = []
    for _, before in zip(range(2), element.itersiblings(preceding=True), strict=False):
        pieces.append(before.tail or "")
        if before.tag in _HEADINGS or next(before.iter("table"), None) is not None:
            break
        pieces.append(_text(before))
    return list(filter(None, map(tidy, reversed(pieces))))
