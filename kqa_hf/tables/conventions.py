"""How a table spells its values, learnt from its file and from all of its columns together."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from kqa_hf.tables.values import Date, read_date, read_number
from kqa_hf.tables.values.dates import read_any_date

HANGUL = re.compile("[가-힣]")
_MARKED = re.compile(r"\d[.,]\d")
_THREE_PARTS = re.compile(r"(?<![\d./-])\d\d?([-./]) ?\d\d?\1 ?\d")
_EUROPEAN = re.compile(r"€|\bEUR\b|\b\d\d?\.\d\d?\.\d{4}\b")
_BRACKETED_RATE = re.compile(r"^\((?:[-+△▲▽▼]\d.*|\w*(?:[율률]|비중|구성비)|%)\)$", re.MULTILINE)
_SAMPLED_ROWS = 2000


@dataclass(frozen=True)
class FileHints:
    """What a file's format tells of its values."""

    decimal: str | None = None
    semicolons: bool = False
    dates: Mapping[str, Date] = field(default_factory=dict)  # A workbook's, by their shown text.


class Conventions:
    """Settles for one column what its own cells leave open."""

    def __init__(self, header: Sequence[str], rows: Sequence[Sequence[str]], hints: FileHints):
        self.hints = hints
        self._header, self._rows = header, rows

    @cached_property
    def _cells(self) -> list[str]:
        rows = [self._header, *self._rows[:: 1 + len(self._rows) // _SAMPLED_ROWS]]
        return list(dict.fromkeys(cell for row in rows for cell in row))

    @cached_property
    def _text(self) -> str:
        return "\n".join(self._cells)

    @cached_property
    def _korean(self) -> bool:
        return bool(HANGUL.search(self._text))

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return proven_decimal_marks(self._cells)

    @cached_property
    def triangle_rises(self) -> bool:
        """Beside a downward triangle, `△` marks a rise."""
        return "▽" in self._text or "▼" in self._text

    @cached_property
    def brackets_negate(self) -> bool:
        """In accounts `(3.2)` is negative. Statistics bracket rates, and sign them inside."""
        return not _BRACKETED_RATE.search(self._text)

    def decimal_mark(self, example: str) -> str | None:
        """The mark for a column of cells like `1,234` or `1.234`; None if it cannot be told."""
        if self.hints.decimal:
            # Numbers typed as text may follow another convention than those stored as numbers.
            return None if "," in self._decimal_marks else self.hints.decimal
        if self._korean and "," in example:
            return "," if self._decimal_marks == {","} and self.hints.semicolons else "."
        if len(self._decimal_marks) == 1:
            return next(iter(self._decimal_marks))
        if self.hints.semicolons:
            return None
        return None if "." in example and not self._korean and _EUROPEAN.search(self._text) else "."

    def date_orders(self, orders: Sequence[str], example: str) -> Sequence[str]:
        """Those of `orders`, which all fit a column, that the rest of the table allows."""
        dated = [cell for cell in self._cells if _THREE_PARTS.search(cell) and read_any_date(cell)]
        orders = [o for o in orders if all(read_date(cell, o) for cell in dated)] or orders
        if self._korean and "ymd" in orders:
            return ["ymd"]
        # Only day-first countries write dots, or decimal commas.
        if "dmy" in orders and ("." in example or self._decimal_marks == {","}):
            return ["dmy"]
        return [order for order in orders if order != "ymd"] or orders


def proven_decimal_marks(texts: Iterable[str], enough: int = 50) -> set[str]:
    """The marks that some cell can only be read with: `48,50` proves the comma, `1,234` nothing."""
    proofs: list[str] = []
    for text in filter(_MARKED.search, texts):
        point, comma = read_number(text, "."), read_number(text, ",")
        if (point is None) != (comma is None):
            proofs.append("." if point else ",")
            if len(proofs) == enough:
                break
    return {mark for mark in proofs if proofs.count(mark) * 10 > len(proofs)}
