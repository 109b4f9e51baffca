"""A spreadsheet's stored number as its format code shows it: 0.725 under `0.0%` is `72.5%`."""

import datetime
import operator
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache
from typing import NamedTuple

from kqa_hf.tables.cells import cell_text

_TOKEN = re.compile(
    r'"[^"]*"?|[\\_*].|\[[^\]]*\]|general|g/표준|am/pm|a/p|e[+-]|y+|m+|d+|h+|s+|a{3,4}|.',
    re.IGNORECASE | re.DOTALL,
)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=)(-?\d+(?:\.\d+)?)\]")
_COMPARE = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_DATE_PART = re.compile(r"y+|m+|d+|h+|s+|a{3,4}|\[(?:h+|m+|s+)\]")
_DIGIT_PLACES = ("0", "#", "?")
_GENERAL = ("general", "g/표준", "@")
_ROUNDING = Context(prec=400, rounding=ROUND_HALF_UP)
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


class _Section(NamedTuple):
    """One of a code's parts between semicolons."""

    tokens: list[str]  # Codes in lower case; literal text starts with a quote.
    condition: re.Match[str] | None
    korean: bool


def shows_date(code: str) -> bool:
    """Whether a format code shows a date or a time."""
    return any(map(_DATE_PART.fullmatch, _sections(code)[0].tokens))


def format_number(value: float, code: str) -> str:
    sections = _sections(code)
    if any(section.condition for section in sections):
        section = next(filter(lambda s: _holds(s.condition, value), sections), sections[-1])
        signed = value < 0 and not re.search("[-(△▽▼]", _literals(section))
    else:
        index = 1 if value < 0 else 2 if value == 0 else 0
        section = sections[
            index if index < len(sections) and "@" not in sections[index].tokens else 0
        ]
        # A negative that only its colour marks keeps its minus, or the text would change its value.
        signed = value < 0 and _literals(section) == _literals(sections[0])
    text = _digits(abs(value), section.tokens)
    return "-" + text.strip() if signed and re.search("[1-9]", text) else text


def format_date(moment: datetime.datetime, days: float, code: str) -> str:
    """`moment` under a date or time code. `days` is the stored number, for `[h]:mm`."""
    tokens, _, korean = _sections(code)[0]
    twelve_hours = "am/pm" in tokens or "a/p" in tokens
    parts = [token.strip("[]")[0] for token in tokens if _DATE_PART.fullmatch(token)]
    pieces, seen = [], 0
    for token in tokens:
        if _DATE_PART.fullmatch(token):
            if token in ("m", "mm") and (
                parts[seen - 1 : seen] == ["h"] or parts[seen + 1 : seen + 2] == ["s"]
            ):
                token = token.replace("m", "n")  # Beside hours or seconds, m is minutes.
            seen += 1
            pieces.append(_date_part(token, moment, days, twelve_hours))
        elif token in ("am/pm", "a/p"):
            pieces.append((("오전", "오후") if korean else ("AM", "PM"))[moment.hour >= 12])
        elif token == "0":
            pieces.append(f"{moment.microsecond:06}"[len("".join(pieces).rpartition(".")[2]) % 6])
        else:
            pieces.append(token.removeprefix('"'))
    return "".join(pieces)


@lru_cache(maxsize=1024)
def _sections(code: str) -> list[_Section]:
    sections: list[list[str]] = [[]]
    for token in _TOKEN.findall(code or "General"):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    korean = bool(re.search(r"412\]|ko-KR", code))
    return [
        _Section(
            list(filter(None, map(_meaning, tokens))), _CONDITION.search("".join(tokens)), korean
        )
        for tokens in sections
    ]


def _meaning(token: str) -> str:
    if token[0] in '"\\':
        return '"' + (token.strip('"') if token[0] == '"' else token[1:])
    if token.startswith("[$"):  # A currency and a locale, as in [$€-407].
        return '"' + token[2:-1].partition("-")[0]
    if token[0] in "[_*" and not _DATE_PART.fullmatch(token.lower()):
        return ""  # Colours and padding.
    return (
        '"' + token if len(token) == 1 and token.lower() not in "0#?.,%/@ymdhs" else token.lower()
    )


def _holds(condition: re.Match[str] | None, value: float) -> bool:
    return condition is None or _COMPARE[condition[1]](value, float(condition[2]))


def _literals(section: _Section) -> str:
    return "".join(token[1:] for token in section.tokens if token[0] == '"').replace(" ", "")


def _digits(value: float, tokens: list[str]) -> str:
    places = [index for index, token in enumerate(tokens) if token in _DIGIT_PLACES]
    if places and "/" in tokens[places[0] : places[-1] + 2] and "?" in tokens:
        return cell_text(value)  # A fraction is more useful as its decimal.
    point = tokens.index(".") if "." in tokens else len(tokens)
    if exponent := next((index for index, token in enumerate(tokens) if token[0] == "e"), 0):
        return f"{value:.{sum(point < index < exponent for index in places)}E}"
    pieces = [
        cell_text(value) if t in _GENERAL else "" if t == "," else t.removeprefix('"')
        for t in tokens
    ]
    if not places or any(token in _GENERAL for token in tokens):
        return "".join(pieces)
    whole_places, decimal_places = (
        [i for i in places if i < point],
        [i for i in places if i > point],
    )
    commas = [index for index, token in enumerate(tokens) if token == ","]
    grouped = any(places[0] < index < max(whole_places, default=0) for index in commas)
    thousands = sum(index > max(whole_places, default=0) for index in commas)
    number = Decimal(f"{value:.15g}").scaleb(2 * tokens.count("%") - 3 * thousands)
    number = number.quantize(Decimal(1).scaleb(-len(decimal_places)), context=_ROUNDING)
    whole, _, decimals = f"{number:f}".partition(".")
    whole = whole.lstrip("0").zfill(sum(tokens[index] == "0" for index in whole_places))
    decimals = decimals.rstrip("0").ljust(sum(tokens[i] == "0" for i in decimal_places), "0")
    if grouped:
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", ",", whole)
    # Digits fill their places from the right, around literals such as a telephone number's dashes.
    for index in reversed(whole_places[1:]):
        pieces[index], whole = whole[-1:], whole[:-1]
    for position, index in enumerate(decimal_places):
        pieces[index] = decimals[position : position + 1]
    if point < len(tokens):
        pieces[point] = "." if decimals else ""
    if whole_places:
        pieces[whole_places[0]] = whole
    else:
        pieces[point] = whole + pieces[point]
    return "".join(pieces)


def _date_part(token: str, moment: datetime.datetime, days: float, twelve_hours: bool) -> str:
    letter, width = token.strip("[]")[0], len(token.strip("[]"))
    if token[0] == "[":
        return f"{round(days * 86400) // {'h': 3600, 'm': 60, 's': 1}[letter]:0{width}}"
    if letter == "y":
        return str(moment.year) if width > 2 else f"{moment.year % 100:02}"
    if letter == "a":
        return "월화수목금토일"[moment.weekday()] + "요일" * (width == 4)
    if letter in "md" and width > 2:
        name = (
            _MONTHS.split()[moment.month - 1]
            if letter == "m"
            else _WEEKDAYS.split()[moment.weekday()]
        )
        return name[:3] if width == 3 else name
    hour = (moment.hour - 1) % 12 + 1 if twelve_hours else moment.hour
    numbers = {
        "m": moment.month,
        "d": moment.day,
        "h": hour,
        "n": moment.minute,
        "s": moment.second,
    }
    return f"{numbers[letter]:0{min(width, 2)}}"
