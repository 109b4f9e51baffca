"""XLSX workbooks.

This drives openpyxl's streaming parser itself, since `load_workbook` gives merged cells only by
holding every cell as an object, and fails on any style that it does not know.
"""

import io
import warnings
from typing import Any

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils.datetime import MAC_EPOCH
from openpyxl.utils.escape import unescape
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import ARC_STYLE

from kqa_hf.errors import InputError
from kqa_hf.tables.grid import Grid, Span
from kqa_hf.tables.readers.archives import parse_xml
from kqa_hf.tables.readers.refusals import reporting_damage
from kqa_hf.tables.readers.sheets import LOCAL_FORMATS, Sheet


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Any) -> dict[str, Any]:
        cell: dict[str, Any] = super().parse_cell(element)
        # A script may write a formula without its result. That is not a blank.
        if cell["value"] is None and element.get("t") != "str":
            formula = element.findtext(FORMULA_TAG)
            cell["value"] = None if formula is None else f"={formula} (never calculated)"
        return cell


def read(data: bytes) -> list[Grid]:
    # openpyxl warns of features that it would lose on saving.
    with reporting_damage("workbook"), warnings.catch_warnings(action="ignore"):
        book = ExcelReader(io.BytesIO(data), keep_links=False)
        book.read_manifest()
        book.read_strings()
        book.read_workbook()
        if not book.parser.sheets:
            raise InputError("no sheets, or Strict Open XML: save it as an ordinary Excel workbook")
        codes = _format_codes(book)
        return [
            _grid(book, entry, part.target, codes)
            for entry, part in book.parser.find_sheets()
            if part.Type.endswith("/worksheet")
        ]


def _format_codes(book: ExcelReader) -> dict[int, str]:
    """The number format of each cell style."""
    if ARC_STYLE not in book.valid_files:
        return {}
    styles = parse_xml(book.archive.read(ARC_STYLE))
    codes = BUILTIN_FORMATS | LOCAL_FORMATS
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[int(custom.get("numFmtId"))] = custom.get("formatCode")
    # A style may be wrapped in mc:AlternateContent, once for each of its spellings.
    listed = (next(entry.iter("{*}xf")) for entry in styles.iterfind("{*}cellXfs/*"))
    return {i: codes.get(int(style.get("numFmtId", 0)), "") for i, style in enumerate(listed)}


def _grid(book: ExcelReader, entry: Any, path: str, codes: dict[int, str]) -> Grid:
    sheet = Sheet(entry.name, entry.state in ("hidden", "veryHidden"), book.wb.epoch == MAC_EPOCH)
    with book.archive.open(path) as source:
        parser = _Parser(source, book.shared_strings, data_only=True)
        for _, cells in parser.parse():
            for cell in cells:
                if (value := cell["value"]) is not None:
                    value = unescape(value) if isinstance(value, str) else value
                    code = codes.get(cell["style_id"], "")
                    sheet.add(cell["row"] - 1, cell["column"] - 1, value, code)
    merged = parser.merged_cells.mergeCell if parser.merged_cells else []
    return sheet.grid([Span(m.min_row - 1, m.min_col - 1, m.max_row, m.max_col) for m in merged])
