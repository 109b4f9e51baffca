"""Numbers as tables spell them: `1억 2천만 원`, `△1,234`, `12.5%`, `1.249,00 €`."""

import re
from decimal import Decimal
from typing import NamedTuple

from kqa_hf.tables.values.marks import bare_value


class Number(NamedTuple):
    """A value in the unit that its cell shows: `12.5%` is `Number(12.5, "%")`."""

    value: float
    unit: str = ""


CURRENCIES = {
    **dict.fromkeys(["₩", "\\", "KRW", "원"], "KRW"),
    **dict.fromkeys(["$", "US$", "USD", "달러"], "USD"),
    **dict.fromkeys(["€", "EUR", "유로"], "EUR"),
    **dict.fromkeys(["£", "GBP"], "GBP"),
    **dict.fromkeys(["¥", "￥", "JPY", "엔"], "JPY"),
    **dict.fromkeys(["CNY", "위안"], "CNY"),
    **dict.fromkeys(["CHF", "Fr."], "CHF"),
    **{sign: sign for sign in ["A$", "C$", "R$", "₹", "kr", "zł", "SEK", "NOK", "DKK", "PLN"]},
}
_SMALL_POWERS = {"십": 10, "백": 100, "천": 1000}
_LARGE_POWERS = {"만": 10**4, "억": 10**8, "조": 10**12}
_SCALE_WORDS = {
    **dict.fromkeys(["thousand", "tsd"], 10**3),
    **dict.fromkeys(["million", "millions", "millionen", "mio", "mln", "mn"], 10**6),
    **dict.fromkeys(["billion", "milliarden", "milliard", "milliards", "mrd", "bn"], 10**9),
    "trillion": 10**12,
}
# Alone these may be kelvin, metres or bytes, so they scale only an amount of money.
_SCALE_LETTERS = {"k": 10**3, "m": 10**6, "b": 10**9}

_CURRENCY = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
_SIGN = r"[-+△▵Δ∆▲▽▼↑↓]"
_DIGITS = r"(?:\d+(?:[.,']\d+| \d{3}(?!\d))*|\.\d+)"
_POWER = r"(?:[십백천] ?[만억조]?|[만억조])"
AMOUNT = rf"(?:{_DIGITS} ?{_POWER} ?)+{_DIGITS}?|{_DIGITS}(?:[eE][-+]?\d\d?(?!\w))?"
_CELL = re.compile(
    rf"(?:(?:약|총|금|제|월|연|영상|about|approx\.|ca?\.|[~≈#]) ?)?(?P<sign>{_SIGN}|영하)? ?"
    rf"(?P<currency>{_CURRENCY})? ?(?P<late_sign>{_SIGN})? ?(?P<open>\()?(?P<amount>{AMOUNT})"
    rf"(?(open)\))(?P<end>[.,]-|-|\.| ?[▲▼△▽↑↓])? ?여? ?"
    rf"(?P<scale>(?i:{'|'.join(_SCALE_WORDS)})\b\.?)? ?"
    r"(?P<unit>(?:[^\W\d]|[%‰°℃℉$€£¥₩㎀-㏟/])(?:[^\W\d]|[㎀-㏟/%$€.]){0,7}(?:(?<=m)[23])?)?"
)
_PART = re.compile(rf"({_DIGITS})? ?([십백천만억조])?")
_MARKED = re.compile("[.,．，]")
_GROUP_MARKS = {".": ",", ",": "."}
_WELL_GROUPED = {
    mark: re.compile(
        rf"(?:\d*|[1-9]\d{{0,2}}(?:[{group}' ]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})"
        rf"(?:[{mark}]\d+)?(?:[eE][-+]?\d+)?"
    )
    for mark, group in _GROUP_MARKS.items()
}
_TO_PYTHON = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
# Most cells of a long table, read at a fraction of the cost.
_PLAIN = {
    mark: re.compile(
        rf"([$€£₩]?)(-?(?:\d{{1,30}}|[1-9]\d{{0,2}}(?:[{group}]\d{{3}}){{1,9}})(?:[{mark}]\d+)?)"
        r"(?: ?([원%€명개건점]|kg|km))?"
    )
    for mark, group in _GROUP_MARKS.items()
}


def parse_number(text: str) -> float | None:
    """The value of one whole cell, or None. `1,234` is a thousand and more; `1,5` is 1.5."""
    number = read_any_number(text)
    return number.value if number else None


def read_any_number(text: str) -> Number | None:
    """A cell with no column to go by: under the decimal point if it can be, else the comma."""
    number = read_number(text)
    return number or (read_number(text, ",") if _MARKED.search(text) else None)


def read_number(text: str, decimal: str = ".", triangle_rises: bool = False) -> Number | None:
    """The value and unit of one whole cell, given its decimal mark.

    `△` is a minus, as in Korean accounts, unless `triangle_rises`.
    """
    if plain := _PLAIN[decimal].fullmatch(text):
        currency, digits, unit = plain.groups("")
        digits = digits.replace(_GROUP_MARKS[decimal], "").replace(",", ".")
        return Number(float(digits), currency or unit)
    text = bare_value(text)
    bracketed = text.startswith("(") and text.endswith(")")
    match = _CELL.fullmatch(text[1:-1].strip() if bracketed else text)
    value = _amount(match["amount"], decimal, match["unit"]) if match else None
    if match is None or value is None:
        return None
    unit, currency = match["unit"] or "", match["currency"] or ""
    if match["end"] == "-" and unit and unit not in CURRENCIES:
        return None  # "3-way" is a word; "3-" is how ledgers write -3.
    if match["scale"]:
        value *= _SCALE_WORDS[match["scale"].lower().rstrip(".")]
    elif unit[:1].lower() in _SCALE_LETTERS and (currency + unit[1:]) in CURRENCIES:
        value, unit = value * _SCALE_LETTERS[unit[0].lower()], unit[1:]
    sign = match["sign"] or match["late_sign"] or (match["end"] or "").strip()
    falls = sign in ("-", "▽", "▼", "↓", "영하") or (
        sign in ("△", "▵", "Δ", "∆") and not triangle_rises
    )
    negative = falls or bool(match["open"]) or (bracketed and not sign)
    if unit in ("st", "nd", "rd"):
        unit = "th"
    return Number(float(-value if negative else value), currency or unit)


def _amount(text: str, decimal: str, unit: str | None) -> Decimal | None:
    if text.isascii():
        return _digits(text, decimal)
    total = group = Decimal(0)
    last_power = 10**16
    for digits, power in _PART.findall(text):
        value = _digits(digits, decimal) if digits else Decimal(0)
        if value is None:
            return None
        group += value * _SMALL_POWERS.get(power, 1)
        if power in _LARGE_POWERS:
            if _LARGE_POWERS[power] >= last_power:
                return None
            last_power = _LARGE_POWERS[power]
            total, group = total + group * last_power, Decimal(0)
    # House prices drop the last power: "3억 5천" and "3억 5,000" are 3억 5천만.
    if last_power == _LARGE_POWERS["억"] and group < 10**4 and not unit:
        group *= _LARGE_POWERS["만"]
    return total + group


def _digits(text: str, decimal: str) -> Decimal | None:
    if not _WELL_GROUPED[decimal].fullmatch(text) or text.count(decimal) > 1:
        return None
    return Decimal(text.translate(_TO_PYTHON[decimal]))
