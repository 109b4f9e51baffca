"""From a file's bytes to grids of text, with no guess at their layout.

This module tells the format. Each format's module has `read(content) -> list[Grid]`, and is
imported only when it is needed. The three kinds of workbook share `sheets` and `number_formats`.
"""

import re
from importlib import import_module

from kqa_hf.errors import InputError
from kqa_hf.tables.grid import Grid
from kqa_hf.tables.readers.refusals import locked

_TEXT_FORMATS = {
    **dict.fromkeys([".csv", ".tsv"], "delimited"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "json_records"),
}
# The last three are refused, which tells the user of a folder that their tables are missing.
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".hwpx", ".parquet", ".hwp", ".ods", ".xlsb")
SUFFIXES = (*_TEXT_FORMATS, ".txt", *_BINARY_SUFFIXES)

_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_HTML = re.compile(r"\s*<(?:[!?]|(?:html|head|body|meta|table|div|style|h\d|p)\b)", re.IGNORECASE)
_FENCED = re.compile(r"\s*```\w*\r?\n(.*)```\s*", re.DOTALL)
_JSON = re.compile(r'\s*(?:\[\s*[\[{\]]|\{\s*["}])')
_MARKDOWN = re.compile(r"^ *(?:\| *:?-+:? *\||:?-+:? *\| *:?-)[-:| ]*\r?$", re.MULTILINE)


def read_grids(data: bytes, suffix: str = "") -> list[Grid]:
    """A file's grids. Its content outranks its name: many sites serve HTML or TSV as `.xls`."""
    if name := _binary_format(data):
        return _read(name, data)
    if suffix in _BINARY_SUFFIXES and b"\0" in data and not data.startswith(b"\xff\xfe"):
        raise InputError(f"not a readable {suffix} file: it is corrupt, or locked by DRM software")
    from kqa_hf.tables.readers.decoding import decode

    text = decode(data)
    if fenced := _FENCED.fullmatch(text):  # As copied from a chat or a wiki.
        text = "\n" + fenced[1]
    name = _TEXT_FORMATS.get(suffix) or _text_format(text)
    grids = _read(name, text)
    if name == "delimited" and suffix not in _TEXT_FORMATS:
        # Lines of prose would pass for a table of one column.
        return [grid for grid in grids if grid.cells and len(grid.cells[0]) > 1]
    return grids


def _read(name: str, content: bytes | str) -> list[Grid]:
    grids: list[Grid] = import_module(f"{__name__}.{name}").read(content)
    return grids


def _binary_format(data: bytes) -> str | None:
    if data.startswith(b"PK\x03\x04"):
        from kqa_hf.tables.readers.archives import packed_format

        return packed_format(data)
    if data.startswith((_OLE, b"HWP Document File")):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise locked("workbook")
        if b"HWP Document File" in data and "Workbook".encode("utf-16-le") not in data:
            raise InputError("an old binary HWP file: in Hancom Office, save it as HWPX")
        return "xls"
    if data.startswith(b"%PDF"):
        raise InputError("PDF is not read: export the table as XLSX, CSV or HTML")
    return "parquet" if data.startswith(b"PAR1") and b"\0" in data else None


def _text_format(text: str) -> str:
    if _HTML.match(text):
        return "spreadsheet_xml" if "<Workbook" in text[:2000] else "html"
    if _JSON.match(text):
        return "json_records"
    return "markdown" if _MARKDOWN.search(text, 0, 100_000) else "delimited"
