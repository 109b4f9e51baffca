"""Tables as offices save them: reading, types, and finding the right table and row."""

from kqa_hf.tables.columns import Column
from kqa_hf.tables.origin import Location
from kqa_hf.tables.search.collection import TableCollection
from kqa_hf.tables.sources import as_tables
from kqa_hf.tables.table import Table

__all__ = ["Column", "Location", "Table", "TableCollection", "as_tables", "html_grids"]


def html_grids(html: str) -> list[list[list[str]]]:
    """Every table of a page, in the order they open, as a rectangle of texts.

    A spanning cell's text is repeated in each place it covers. A nested table is a grid of its
    own, after its parent, whose cell holds its text too. No layout is guessed.
    """
    from kqa_hf.tables.readers.html import plain_grids

    return [grid.cells for grid in plain_grids(html)]
