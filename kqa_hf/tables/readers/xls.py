"""Excel 97-2003 workbooks."""

import io
from typing import Any

import xlrd

from kqa_hf.tables.grid import Grid, Span
from kqa_hf.tables.readers.refusals import locked, reporting_damage
from kqa_hf.tables.readers.sheets import LOCAL_FORMATS, Sheet


def read(data: bytes) -> list[Grid]:
    with reporting_damage("workbook"):
        try:
            book = xlrd.open_workbook(
                file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
            )
        except xlrd.XLRDError as error:
            if "encrypted" not in str(error):
                raise
            raise locked("workbook") from error
        codes = {key: form.format_str for key, form in book.format_map.items()} | LOCAL_FORMATS
        style_codes = [codes.get(style.format_key) or "" for style in book.xf_list]
        return [_grid(stored, style_codes, book.datemode == 1) for stored in book.sheets()]


def _grid(stored: Any, codes: list[str], counts_from_1904: bool) -> Grid:
    sheet = Sheet(stored.name, stored.visibility != 0, counts_from_1904)
    for row in range(stored.nrows):
        for column, cell in enumerate(stored.row(row)):
            value = cell.value
            if cell.ctype == xlrd.XL_CELL_BOOLEAN:
                value = bool(value)
            elif cell.ctype == xlrd.XL_CELL_ERROR:
                value = xlrd.error_text_from_code.get(value, "#N/A")
            sheet.add(row, column, value, codes[cell.xf_index])
    return sheet.grid(
        [Span(top, left, low, right) for top, low, left, right in stored.merged_cells]
    )
