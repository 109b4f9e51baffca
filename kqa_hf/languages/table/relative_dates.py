"""Words such as 지난달 and "yesterday", put as the dates that they mean today."""

import datetime
import re

from kqa_hf.languages.table.folding import fold
from kqa_hf.languages.table.linking.index import TableIndex
from kqa_hf.languages.table.quantities import Period
from kqa_hf.tables import Table

_DAY, _MONTH, _QUARTER, _YEAR = 0, 1, 3, 12  # Their lengths in months.
_UNITS = {
    **dict.fromkeys(["달", "month"], _MONTH),
    **dict.fromkeys(["분기", "quarter"], _QUARTER),
    **dict.fromkeys(["해", "year"], _YEAR),
}
_STEPS = {"지난": -1, "저번": -1, "last": -1, "이번": 0, "this": 0, "다음": 1, "next": 1}
_WORDS = {
    **dict.fromkeys(["그저께", "그제"], (_DAY, -2)),
    **dict.fromkeys(["어제", "yesterday"], (_DAY, -1)),
    **dict.fromkeys(["오늘", "금일", "today"], (_DAY, 0)),
    **dict.fromkeys(["내일", "tomorrow"], (_DAY, 1)),
    **dict.fromkeys(["올해", "금년"], (_YEAR, 0)),
    "모레": (_DAY, 2),
    "이달": (_MONTH, 0),
    "재작년": (_YEAR, -2),
    "작년": (_YEAR, -1),
    "내년": (_YEAR, 1),
}
_RELATIVE = re.compile(
    # "The last year" and "2019년 다음 해" count from something other than today.
    r"(?<!\w)(?<!\bthe )(?<!\bhis )(?<!\bher )(?<!\bits )(?<!\btheir )(?<!'s )"
    r"(?<![월년그] )(?<![월년]의 )(?<!분기 )"
    rf"(?:(?P<step>{'|'.join(_STEPS)}) ?(?P<unit>{'|'.join(_UNITS)})|(?P<word>{'|'.join(_WORDS)}))"
    r"(?=[은는이가을를의에도만와과로엔]{0,2}(?!\w)|부터|까지|보다|에서)",
    re.IGNORECASE,
)
# In "2015년 올해의 선수", 올해 is part of an award's name.
_AWARD, _SAID_YEAR = re.compile("(?:올해|이달)의"), re.compile(r"\d ?년")
_KOREAN_WEEKDAYS = "월화수목금토일"
_ENGLISH_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_WEEKDAY = re.compile(
    rf"[{_KOREAN_WEEKDAYS}](?:요일)?|{'|'.join(f'{d[:3]}(?:{d[3:]})?' for d in _ENGLISH_WEEKDAYS)}",
    re.IGNORECASE,
)


def resolve_dates(question: str, table: Table, today: datetime.date) -> str:
    """The question with each such word replaced, if the table has dates or weekdays to meet it.

    A word that the table itself uses, as in a column 작년 매출, stays.
    """

    def resolved(found: re.Match[str]) -> str:
        index, is_korean = TableIndex.of(table), not found[0].isascii()
        is_award = _AWARD.match(question, found.start()) and _SAID_YEAR.search(question)
        if is_award or _is_used(found[0], index):
            return found[0]
        word, unit, step = ((found[name] or "").lower() for name in ("word", "unit", "step"))
        months, steps = _WORDS[word] if word else (_UNITS[unit], _STEPS[step])
        if _is_dated(index):
            return _period(today, months, steps).spelled(is_korean)
        if months == _DAY and _has_weekdays(index):
            weekday = (today.weekday() + steps) % 7
            return f"{_KOREAN_WEEKDAYS[weekday]}요일" if is_korean else _ENGLISH_WEEKDAYS[weekday]
        return found[0]

    return _RELATIVE.sub(resolved, question)


def _period(today: datetime.date, months: int, steps: int) -> Period:
    if months == _DAY:
        day = today + datetime.timedelta(steps)
        return Period(day.year, day.month, day.day)
    year, month = divmod(((12 * today.year + today.month - 1) // months + steps) * months, 12)
    return Period(year) if months == _YEAR else Period(year, month + 1, 0, months)


def _is_used(word: str, index: TableIndex) -> bool:
    texts = (text for profile in index.profiles for text in (profile.name, profile.joined))
    return any(fold(word) in text for text in (fold(index.title), *texts))


def _is_dated(index: TableIndex) -> bool:
    return any(
        each.field.kind == "date" or each.is_years or each.period or each.dated_labels
        for each in index.profiles
    )


def _has_weekdays(index: TableIndex) -> bool:
    columns = [profile.field.column for profile in index.profiles]
    lines = [[column.name for column in columns], *(column.distinct[:20] for column in columns)]
    return any(sum(map(bool, map(_WEEKDAY.fullmatch, texts))) > 2 for texts in lines)
