"""Cells, amounts and dates as people type them."""

import calendar
import math
import re
from collections.abc import Sequence
from random import Random

from kqa_hf.tables.values import Date
from kqa_hf.training.table_practice.patterns import fill

_SCALES = {"천": 10**3, "만": 10**4, "백만": 10**6, "억": 10**8}
_SCALED = re.compile(r"(천|만|백만|억) ?원")
# For Korean and English, each grain without its year and with it.
_PERIODS = [
    {
        "year": ("", "{y}년;{y}년;{y}년;{y}년도;{s}년"),
        "half": ("{h}반기", "{y}년 {h}반기"),
        "quarter": ("{q}분기", "{y}년 {q}분기"),
        "month": ("{m}월", "{y}년 {m}월;{y}년 {m}월;{y}년 {m}월;{s}년 {m}월"),
        "day": (
            "{m}월 {d}일;{m}월 {d}일;{m}월 {d}일;{m}월{d}일;{m}/{d}",
            "{y}년 {m}월 {d}일;{y}년 {m}월 {d}일;{y}-{m:02}-{d:02};{y}.{m}.{d}",
        ),
    },
    {
        "year": ("", "{y}"),
        "half": ("H{half}", "H{half} {y}"),
        "quarter": ("Q{q}", "Q{q} {y}"),
        "month": ("{name}", "{name} {y}"),
        "day": (
            "{name} {d};{name} {d};{d} {name}",
            "{name} {d}, {y};{d} {name} {y};{y}-{m:02}-{d:02}",
        ),
    },
]


def mention(text: str, among: Sequence[str], random: Random) -> str:
    """A cell as a person would say it, so that it is still told from the others `among` it."""
    if day := re.fullmatch(r"(\d{4})[-./] ?(\d\d?)[-./] ?(\d\d?)\.?", text):
        y, m, d = (str(int(part)) for part in day.groups())
        spellings = "{y}년 {m}월 {d}일;{y}년 {m}월 {d}일;{m}월 {d}일;{m}월 {d}일;{t}"
        return fill(spellings, random, y=y, m=m, d=d, t=text)
    if year := re.fullmatch(r"((?:19|20)\d\d)년?", text):
        return year[1][2 * (random.random() < 0.08) :] + fill("년;년;년;년도", random)
    if random.random() < 0.85 and (spoken := re.match(r"[^(\u3040-\u9fff]{2,}", text)):
        text = spoken[0].strip()
    text = text.replace(" ~ ", fill("부터 ;에서 ; ~ ", random))
    words = text.split()
    if len(words) > 5 or (len(words) > 1 and random.random() < 0.12):
        start = random.randrange(len(words))
        part = " ".join(words[start : start + 3])
        if len(part) > 1 and sum(part in t for t in among) == 1:
            return part
    return text.replace(" ", "") if random.random() < 0.08 else text


def round_limit(value: float, is_below: bool, random: Random) -> float:
    """A round number just below a value, or just above it."""
    size = math.floor(math.log10(abs(value))) if value else 0
    step = 10 ** max(size - (random.random() < 0.4), 0 if abs(value) >= 1 else -1)
    steps = math.ceil(value / step) - 1 if is_below else math.floor(value / step) + 1
    return round(steps * step, 1) if steps else value


def spell_amount(value: float, unit: str, random: Random, english: bool) -> str:
    """A number in a column's unit, as 5만 원 for 50 in a column of 천원."""
    plain = fill("{v:,.12g};{v:.12g}", random, v=value)
    if english:
        if value >= 1000 and value % 1000 == 0 and random.random() < 0.15:
            plain = f"{value / 1e6:g} million" if value >= 1e6 else f"{value / 1e3:g}k"
        if unit in ("$", "€", "USD"):
            return plain if random.random() < 0.3 else unit.replace("USD", "$") + plain
        unit = unit if unit.isascii() and random.random() < 0.6 else ""
        return plain + unit if unit in ("%", "") else f"{plain} {unit}"
    if scaled := _SCALED.fullmatch(unit):
        if random.random() < 0.2:
            return plain + fill(";{u}", random, u=unit)
        value, unit = value * _SCALES[scaled[1]], "원"
        plain = _in_korean(value, random) or f"{value:,.12g}"
    elif random.random() < 0.75:
        plain = _in_korean(value, random) or plain
    unit = {"%": "%;%;퍼센트;프로", "℃": "도", "세": "세;살", "kcal": "kcal;칼로리"}.get(unit, unit)
    if not unit or "," in unit or random.random() < 0.15:
        return plain
    return plain + fill(" ;" if plain[-1] in "천만억" else "", random) + fill(unit, random)


def _in_korean(value: float, random: Random) -> str:
    """1억 2천만 for 120,000,000; blank for a number that is not round enough to be said so."""
    if value < 1000 or value % (100 if value >= 10**4 else 1000):
        return ""
    parts = []
    for power, name in ((10**12, "조"), (10**8, "억"), (10**4, "만"), (1, "")):
        if count := int(value // power % 10**4):
            in_words = count % 1000 == 0 and (not name or random.random() < 0.6)
            parts.append((f"{count // 1000}천" if in_words else str(count)) + name)
    spelled = fill(" ;", random).join(parts)
    if re.fullmatch("1(만|천|천만)", spelled) and random.random() < 0.5:
        return spelled[1:]
    return fill("100만;백만", random) if spelled == "100만" else spelled


def short_year(year: int) -> int:
    """24 for 2024. Nobody shortens a year that would then be unclear."""
    return year - 2000 if 2013 <= year < 2040 else year


def spell_period(date: Date, grain: str, has_year: bool, random: Random, english: bool) -> str:
    """The year, half, quarter, month or day of a date."""
    month, day = date.month or 1, date.day or 1
    names = {
        "y": date.year,
        "s": short_year(date.year or 0),
        "m": month,
        "d": day,
        "q": (month + 2) // 3,
        "h": "상하"[month > 6],
        "half": "12"[month > 6],
        "name": random.choice([calendar.month_name] * 4 + [calendar.month_abbr])[month],
    }
    return fill(_PERIODS[english][grain][has_year], random, **names)


def plural(noun: str) -> str:
    if noun.endswith("person"):
        return noun.removesuffix("person") + "people"
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + "es" if noun.endswith(("ch", "sh", "ss", "x")) else noun.removesuffix("s") + "s"
