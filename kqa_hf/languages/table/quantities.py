"""The numbers, times and periods that a question spells."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from kqa_hf.tables.symbols import ORDINALS
from kqa_hf.tables.values import parse_time
from kqa_hf.tables.values.dates import MONTHS, read_any_date
from kqa_hf.tables.values.numbers import AMOUNT, read_any_number
from kqa_hf.tables.values.times import PART_OF_DAY

_MONTH_NAMES = (
    "January February March April May June July August September October November December"
)
_NATIVE = {word: n for n, word in enumerate(ORDINALS, 1)} | {
    "한": 1,
    "하나": 1,
    "둘": 2,
    "셋": 3,
    "넷": 4,
}
_CARDINALS = "zero one two three four five six seven eight nine ten eleven twelve"
_RANKS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth"
_ENGLISH = {word: n for words in (_CARDINALS, _RANKS) for n, word in enumerate(words.split())}
_ENGLISH |= {"once": 1, "twice": 2, "fifteen": 15, "twenty": 20, "thirty": 30, "fifty": 50}
_SINO = str.maketrans("일이삼사오육칠팔구", "123456789")
_UNITS = (
    r"개월|시간|[원명개건권회번층위년월일주분초점세살도평톤]|%|°c|℃|㎡|€"
    r"|(?:k?g|[kcm]?m|m?l|[km]wh?|[kmgt]b|kcal|k|th|st|nd|rd"
    r"|(?:hour|minute|day|week|month|year)s?)(?![a-z])"
)
_QUANTITY = re.compile(
    rf"(?:(?:{PART_OF_DAY}) ?)?\d\d?(?::\d\d(?::\d\d)?(?:\.\d+)?(?: ?[ap]m\b)?"
    r"|시(?!간)(?: ?\d\d?분| ?반)?)"
    r"|\d\d? ?[ap]m\b|\d+ ?시간 ?\d+ ?분|\d+ ?분 ?\d+ ?초"
    rf"|(?:영하 ?|(?<![\w.])-)?[$€£₩]?(?<![a-z\d])(?:{AMOUNT})"
    rf"(?: ?(?:thousand|million|billion))?(?: ?(?:{_UNITS}))?"
    r"|(?<![가-힣\d])(?:[일이삼사오육칠팔구]?[십백천만억])+"
    r"(?: ?원|(?= ?(?:명|개|이상|이하|미만|넘)))"
    rf"|(?<![가-힣])(?:{'|'.join(_NATIVE)})"
    r"(?= ?(?:번|째|[개명곳건권회사대]|가지|군데|시간)|[은는만을를]? |$)"
    rf"|(?:{'|'.join(_NATIVE)})(?= ?번째)"
    rf"|\b(?:{'|'.join(_ENGLISH)})\b",
    re.IGNORECASE,
)
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])\.?"
)
_YEAR = r"(?P<year>[12]\d{3}|\d\d(?= ?년))"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?(?!\d)"
# The first number of `1~3월` or `1, 2월` borrows the unit of the last.
_BEFORE = r"(?=(?: ?[~,·-] ?\d\d?)+ ?{})"
_PERIODS = [
    re.compile(rf"(?<![\da-z]){pattern}", re.IGNORECASE)
    for pattern in [
        r"(?P<whole>\d{1,4}([-./]) ?\d\d?\2 ?\d{1,4})(?!\d)",
        rf"(?:{_YEAR}(?: ?년도?|\.)? ?)?(?P<month>\d\d?)(?: ?월|{_BEFORE.format('월')})"
        rf"(?: ?(?P<day>\d\d?)(?: ?일|{_BEFORE.format('일')}))?",
        rf"(?:{_YEAR}(?: ?년도?)?[ .-]?)?(?:q(?=\d(?!\d))|(?=\d(?:/4|[~,·-] ?\d)? ?(?:분기|q\b)))"
        r"(?P<quarter>[1-4])(?:/4)?(?: ?분기|q\b)?(?: (?:of )?(?P<late>[12]\d{3}))?",
        r"(?P<rank>first|second|third|fourth) (?P<part>quarter|half)(?: (?:of )?(?P<late>\d{4}))?",
        rf"(?:{_YEAR}(?: ?년도?)? ?)?(?P<half>[상하]반기|h[12]\b)",
        rf"{_DAY} (?:of )?(?P<name>{_MONTH})(?:,? (?P<year>\d{{4}}))?",
        rf"(?P<name>{_MONTH})(?: (?:the )?{_DAY})?(?:(?:,? |,|-)(?:of )?(?P<year>\d{{4}}))?",
        r"(?P<year>(?:19|20)\d\d)[-./](?P<month>\d\d?)(?!\d)",
        r"(?P<month>\d\d?)/(?P<day>\d\d?)(?![\d/])",
        r"(?P<year>(?:1[5-9]|20)\d\d(?![.,]?\d)|\d\d(?= ?년))(?: ?년도?)?",
        rf"(?P<day>\d\d?)(?: ?일|{_BEFORE.format('일')})",
    ]
]
_MAY_BE_DATED = re.compile(rf"\d|반기|quarter|half|\b{_MONTH}", re.IGNORECASE)


class Quantity(NamedTuple):
    """A number with the unit that it was said in. `seconds` is its reading as a time, if any."""

    value: float
    unit: str = ""
    seconds: float | None = None
    is_scaled: bool = False  # It has a word such as 만 or million.


class Period(NamedTuple):
    """A day, or `months` months from `month`, or a year. A part that is not said is 0."""

    year: int = 0
    month: int = 0
    day: int = 0
    months: int = 1

    def spelled(self, korean: bool) -> str:
        """As `read_period` reads it."""
        if not korean and (self.month or not self.day):
            place = self.month // self.months + 1
            name = "".join(_MONTH_NAMES.split()[self.month - 1 : self.month])
            part = {3: f"Q{place}", 6: f"H{place}"}.get(self.months, name)
            said = (self.year, part) if self.months > 1 else (self.day, part, self.year)
            return " ".join(map(str, filter(None, said)))
        parts = [f"{self.year}년"] * bool(self.year)
        if self.months > 1:
            half = "상반기" if self.month == 1 else "하반기"
            return " ".join([*parts, half if self.months == 6 else f"{self.month // 3 + 1}분기"])
        parts += [f"{self.month}월"] * bool(self.month) + [f"{self.day}일"] * bool(self.day)
        return " ".join(parts)

    def holds(self, other: "Period") -> bool:
        """Whether `other` lies within this period, as far as both say."""
        if self.year and other.year and self.year != other.year:
            return False
        if not self.month:
            return other.day == self.day if self.day else bool(other.year)
        inside = self.month <= other.month <= self.month + self.months - other.months
        return inside and self.day in (0, other.day)


@lru_cache(maxsize=4096)
def read_quantity(text: str) -> Quantity | None:
    word = text.strip().lower()
    if (named := _NATIVE.get(word, _ENGLISH.get(word))) is not None:
        return Quantity(named)
    if re.fullmatch("[일이삼사오육칠팔구십백천만억]+ ?원?", word):
        text = re.sub(
            r"^(?=\D)|(?<=[십백천만억])(?=[십백천])(?<![만억])", "1", word.translate(_SINO)
        )
    seconds = parse_time(re.sub(r"^(\d\d?)( ?[ap]m)$", r"\1:00\2", word).replace("반", "30분"))
    if number := read_any_number(text):
        is_scaled = re.search("[십백천만억조]|illion|thousand", word) is not None
        return Quantity(number.value, number.unit, seconds, is_scaled)
    return None if seconds is None else Quantity(seconds / 60, "분", seconds)


def find_quantities(question: str) -> Iterator[tuple[int, int, Quantity]]:
    for match in _QUANTITY.finditer(question):
        text = match[0].rstrip()
        if quantity := read_quantity(text):
            yield match.start(), match.start() + len(text), quantity


@lru_cache(maxsize=4096)
def read_period(text: str) -> Period | None:
    """The first period that a text names."""
    return next((period for _, _, period in find_periods(text)), None)


def find_periods(text: str) -> list[tuple[int, int, Period]]:
    """Each period as it is written, from left to right."""
    found: list[tuple[int, int, Period]] = []
    for pattern in _PERIODS if _MAY_BE_DATED.search(text) else ():
        for match in pattern.finditer(text):
            is_new = all(match.end() <= start or stop <= match.start() for start, stop, _ in found)
            if is_new and (period := _period(match.groupdict())):
                found.append((*match.span(), period))
    return sorted(found)


def completed(period: Period, earlier: Period) -> Period:
    """A period with what an earlier one says for it: the 15일 of `3월 1일부터 15일까지`."""
    if period.year or (not period.month and not earlier.day):
        return period
    return period._replace(year=earlier.year, month=period.month or earlier.month)


def _period(parts: dict[str, str | None]) -> Period | None:
    if whole := parts.get("whole"):
        date = read_any_date(whole)
        return date and Period(date.year or 0, date.month or 0, date.day or 0)
    year, month, day, quarter = (
        int(parts.get(key) or 0) for key in ("year", "month", "day", "quarter")
    )
    year = int(parts.get("late") or year)
    year += 0 if year > 99 or not year else 2000 if year < 50 else 1900
    months, place = 3, quarter
    if rank := parts.get("rank"):
        months, place = 3 if "q" in str(parts["part"]).lower() else 6, _ENGLISH[rank.lower()]
    elif half := parts.get("half"):
        months, place = 6, 1 if half[0] == "상" or half[-1] == "1" else 2
    if place:
        return Period(year, (place - 1) * months + 1, 0, months) if place * months <= 12 else None
    if name := parts.get("name"):
        month = MONTHS[name.lower()[:3]]
    is_valid = month <= 12 and day <= 31 and bool(month or not parts.get("month"))
    return Period(year, month, day) if is_valid and (year or month or day) else None
