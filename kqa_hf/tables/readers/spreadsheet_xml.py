"""Excel 2003 XML, which statistics portals and old systems still serve as `.xls`."""

import datetime
from typing import Any

from kqa_hf.tables.grid import Grid, Span
from kqa_hf.tables.readers.archives import parse_xml
from kqa_hf.tables.readers.refusals import reporting_damage
from kqa_hf.tables.readers.sheets import Sheet

_SS = "{urn:schemas-microsoft-com:office:spreadsheet}"
_NAMED_FORMATS = {
    "Fixed": "0.00",
    "Standard": "#,##0.00",
    "Currency": "#,##0.00",
    "Euro Currency": '"€"#,##0.00',
    "Percent": "0.00%",
    "Scientific": "0.00E+00",
    **dict.fromkeys(["General Number", "Yes/No", "True/False", "On/Off"], ""),
}


def read(text: str) -> list[Grid]:
    with reporting_damage("workbook"):
        book = parse_xml(text.strip().encode(), encoding="utf-8")
        named = {
            form.getparent().get(f"{_SS}ID"): form.get(f"{_SS}Format", "")
            for form in book.iter(f"{_SS}NumberFormat")
        }
        codes = {style: _NAMED_FORMATS.get(code, code) for style, code in named.items()}
        return [_grid(stored, codes) for stored in book.iter(f"{_SS}Worksheet")]


def _grid(stored: Any, codes: dict[str, str]) -> Grid:
    hidden = "Hidden" in stored.findtext("{*}WorksheetOptions/{*}Visible", "")
    sheet = Sheet(stored.get(f"{_SS}Name", ""), hidden, counts_from_1904=False)
    spans, row = [], 0
    for line in stored.iter(f"{_SS}Row"):
        row, column = int(line.get(f"{_SS}Index", row + 1)), 0
        for cell in line.iter(f"{_SS}Cell"):
            column = int(cell.get(f"{_SS}Index", column + 1))
            if (data := cell.find(f"{_SS}Data")) is not None:
                code = codes.get(cell.get(f"{_SS}StyleID"), "")
                sheet.add(row - 1, column - 1, _value(data), code)
            down, across = (int(cell.get(f"{_SS}Merge{way}", 0)) for way in ("Down", "Across"))
            if down or across:
                spans.append(Span(row - 1, column - 1, row + down, column + across))
            column += across
    return sheet.grid(spans)


def _value(data: Any) -> object:
    text, kind = "".join(data.itertext()), data.get(f"{_SS}Type")
    if text and kind == "DateTime":
        return datetime.datetime.fromisoformat(text)
    if text and kind == "Boolean":
        return text == "1"
    return float(text) if text and kind == "Number" else text
