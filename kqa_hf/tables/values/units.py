"""Units named in headers and captions, and columns that mix them."""

import re
from collections import Counter
from collections.abc import Sequence

from kqa_hf.tables.values.marks import FULL_WIDTH
from kqa_hf.tables.values.numbers import CURRENCIES, parse_number

_SCALES: list[dict[str, float]] = [
    {"mg": 1, "㎎": 1, "g": 1e3, "kg": 1e6, "Kg": 1e6, "㎏": 1e6, "t": 1e9, "톤": 1e9},
    {"mm": 1, "㎜": 1, "cm": 10, "㎝": 10, "m": 1e3, "km": 1e6, "Km": 1e6, "㎞": 1e6},
    {"ml": 1, "mL": 1, "㎖": 1, "cl": 10, "l": 1e3, "L": 1e3, "ℓ": 1e3, "리터": 1e3},
    {"㎡": 1, "m²": 1, "m2": 1, "평": 400 / 121, "ha": 1e4, "㎢": 1e6, "km²": 1e6, "km2": 1e6},
    {"KB": 1, "MB": 2**10, "GB": 2**20, "TB": 2**30},
    {"W": 1, "kW": 1e3, "MW": 1e6},
    {"Wh": 1, "kWh": 1e3, "MWh": 1e6, "GWh": 1e9},
    {"초": 1, "분": 60, "시간": 3600, "일": 86400, "주일": 604800, "주간": 604800},
    {"일": 1, "주": 7},
    {"s": 1, "sec": 1, "min": 60, "h": 3600, "hour": 3600, "hours": 3600},
    {"day": 1, "days": 1, "week": 7, "weeks": 7},
    {"개월": 1, "년": 12, "month": 1, "months": 1, "year": 12, "years": 12},
    {"": 1, "k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9},
]
_WORDS = (
    "원 달러 유로 엔 명 인 개 건 대 회 점 세 곳 개소 가구 세대 호 권 부 매 장 석 박스 병 잔 "
    "층 배 위 % %p ‰ ℃ °C °F kcal ㎥ m³ m3 km/h mph ft mi lb lbs pcs Stk Stück EA ppm ㎍/㎥ TEUR"
)
_KNOWN = {*_WORDS.split(), *CURRENCIES, *(unit for scale in _SCALES for unit in scale)}
_KNOWN -= {"", "주", "k", "K", "M", "B", "s", "l"}  # In brackets, rarely units: (주), (B).
_MULTIPLE = re.compile(
    r"^(?:in |en )?(?:1,?000|[십백천만억조]+"
    r"|thousands?|millions?|billions?|(?:Tsd|Mio|Mrd)\.?)? ?"
    r"(?:of )?| (?:thousands?|millions?|billions?|'?000s?|m|bn)$"
)
_MULTIPLIER = re.compile(r"^[십백천만억조]+|(?:thousand|million|billion)s?")
_PERIOD = re.compile("일|주[일간]?|년|(?:day|week|year)s?")
_BRACKETED = re.compile(r"[(\[]\s*(?:단위\s*:?\s*)?([^()\[\]]{1,24}?)\s*[)\]]| in (\S+(?: \S+)?)$")
_RATE = re.compile(r"[율률]|비중|구성비|%|\b(?:rate|ratio|share|margin|percent)", re.IGNORECASE)
_ORDINAL = re.compile(
    r"번호|[연순]번|순위|코드|^[연년]도$|준공|^(?:no\.?|id|year|rank|code)$", re.IGNORECASE
)
_COUNT = re.compile(
    r"수량|인원|인구|[^수]수$|\b(?:qty|quantity|count|units|headcount)\b", re.IGNORECASE
)
_PRICE = re.compile(
    r"[단원정]가|가격|금액|매출|[액료비]$|예산|price|amount|cost|preis", re.IGNORECASE
)


def is_unit(text: str) -> bool:
    """Whether `text` names a unit, such as `백만원`, `kg` or `EUR millions`."""
    base = _MULTIPLE.sub("", text) or text
    return text in _KNOWN or all(part.strip() in _KNOWN for part in base.split("/"))


def is_unit_header(text: str) -> bool:
    return text.strip("()").lower() in ("단위", "unit", "units", "einheit", "unité")


def header_unit(header: str) -> str:
    """The unit in a header such as `매출(만원)` or `Preis in €`, else the empty string."""
    found = (first or second for first, second in _BRACKETED.findall(header.translate(FULL_WIDTH)))
    return next(filter(is_unit, found), "")


def row_unit(cells: Sequence[tuple[str, str]], column: int) -> str:
    """The unit that a row states for its figures, given its cells with their headers.

    Where years are the columns, it is in the row's label or under the header `단위`.
    """
    for name, text in cells[:column]:
        if is_unit_header(name) and not _PRICE.search(cells[column][0]):
            return text
    return header_unit(cells[0][1]) if column else ""


def caption_unit(caption: str, name: str) -> str:
    """Which of a caption's units, as in `(단위: 명, %)`, suits the column or row called `name`."""
    units = [unit for unit in re.split(r", ?(?!\d)", caption) if unit]
    if _RATE.search(name):
        return "%" if "%" in units else ""
    if _ORDINAL.search(name):
        return ""
    amounts = [unit for unit in units if unit != "%"] or units
    money = [unit for unit in amounts if _MULTIPLE.sub("", unit) in CURRENCIES]
    if _PRICE.search(name):
        amounts = money or amounts
    elif _COUNT.search(name):
        amounts = [unit for unit in amounts if unit not in money]
    return ", ".join(amounts)


def multiplier_of(unit: str) -> tuple[float, str]:
    """`천원` is 1,000 and `원`."""
    power = _MULTIPLIER.search(unit)
    if power is None:
        return 1, unit
    return parse_number(f"1 {power[0].rstrip('s')}") or 1, unit.replace(power[0], "").strip()


def factor_between(unit: str, target: str, *, divides: bool = False) -> float:
    """How many of `target` make one `unit`; 1 unless the two plainly measure the same thing.

    A period that `divides` stays as it is: hours over days are hours a day.
    """
    (size, base), (target_size, target_base) = multiplier_of(unit), multiplier_of(target)
    if not base or not target_base or (divides and _PERIOD.fullmatch(base)):
        return 1
    if CURRENCIES.get(base, base) == CURRENCIES.get(target_base, target_base):
        return size / target_size
    for scale in _SCALES:
        if base in scale and target_base in scale:
            return size * scale[base] / (target_size * scale[target_base])
    return 1


def conversions(units: Counter[str]) -> tuple[str, dict[str, float]]:
    """The unit to state a column in, given how often its cells show each, and each one's factor."""
    commonest = [unit for unit, _ in units.most_common()]
    for scale in _SCALES:
        measured = [unit for unit in commonest if unit in scale]
        if len(measured) > 1:
            target = "" if "" in scale else measured[0]
            return target, {unit: scale[unit] / scale[target] for unit in measured}
    named = [unit for unit in commonest if unit]
    alike = len({CURRENCIES.get(unit, unit) for unit in named}) == 1
    # Accounts mark only the first and last amounts as money; a few rates among amounts are apart.
    usual = alike and (named[0] in CURRENCIES or 2 * units[""] < units.total())
    return (named[0] if usual else ""), {}
