"""What the zipped formats, XLSX and HWPX, have in common."""

import io
from typing import Any
from zipfile import ZipFile

from lxml import etree

from kqa_hf.errors import InputError
from kqa_hf.tables import limits
from kqa_hf.tables.readers.refusals import locked, reporting_damage


def packed_format(data: bytes) -> str:
    """The reader for a zip archive, once it is known to unpack within the limit."""
    with reporting_damage("file"), ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    limits.check(unpacked, limits.UNPACKED_BYTES, "bytes when unpacked")
    if any(member.flag_bits & 1 for member in members):
        raise locked("file")
    names = [member.filename for member in members]
    if any(name.startswith("Contents/section") for name in names):
        return "hwpx"
    if any(name.startswith("xl/") for name in names) and "xl/workbook.bin" not in names:
        return "xlsx"
    raise InputError("a zip archive, but neither XLSX nor HWPX: save it as one of those, or CSV")


def parse_xml(data: bytes, encoding: str | None = None) -> Any:
    parser = etree.XMLParser(encoding=encoding, resolve_entities=False, no_network=True)
    return etree.fromstring(data, parser)
