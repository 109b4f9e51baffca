"""Telling a row of names from a row of data, by the shapes of its cells and of those below."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from kqa_hf.tables.values import parse_time
from kqa_hf.tables.values.dates import read_any_date
from kqa_hf.tables.values.marks import is_missing
from kqa_hf.tables.values.numbers import read_any_number

Row = Sequence[str]

TEXT, BLANK, NUMBER, YEAR, DATE = "text", "blank", "number ", "year", "date"
_YEAR = re.compile(r"(?:19|20)\d\d(?:\.[01]\d)?(?: ?\(?[pe]\)?)?")
# Words that head columns, for tables whose body is as wordy as their header.
_COMMON_NAMES = re.compile(
    r"구분|항목|내용|내역|값|세부내용|상세|정보|설명|비고|번호|순번|연번|순위|이름|성명|명칭"
    r"|부서|소속|직급|직위|지역|품목|품명|제품|상품|분류|종류|수량|단가|금액|가격|매출|인원"
    r"|날짜|일자|담당자?|연락처|주소|상태|결과"
    r"|no\.?|id|name|item|field|key|label|value|details?|description|attribute|property|parameter"
    r"|category|type|product|region|department|date|amount|price|quantity|qty|status|notes?|metric"
    r"|feld|wert|merkmal|bezeichnung|artikel|menge|preis|betrag|datum|nom|valeur",
    re.IGNORECASE,
)
# Words that label a value in a form.
_FORM_LABELS = re.compile(
    r"(?:회사|기관|업체|사업|행사|프로젝트|과제|시설|공사|건|부서)명|상호|거래처|수신|발신|참조|제목|장소|일시|목적"
    r"|대표(?:자|이사)?|(?:작성|담당|신청|책임|보고)(?:자|부서)?"
    r"|(?:작성|기준|설립|견적|입사|발행|신청|개관|조회|출력)일[자시]?"
    r"|.*기간|.+번호|.+부서|위치|예금주|휴[관무]일|소재지|전화|이메일|홈페이지"
    r"|업종|생년월일|근무지"
    r"|성명|부서|소속|직급|직위|주소|연락처|주최|주관"
    r"|company|client|customer|author|prepared(?:by|for)|owner|founded|headquarters|address|phone"
    r"|e-?mail|website|period|project|location|ceo|kunde|firma|anschrift|telefon|zeitraum",
    re.IGNORECASE,
)
BULLETS = "■□▣○●◎◆◇▶"
# How a line is set off as a heading: a bullet, a number, a colon, capitals, or a word for a group.
_HEADING_MARK = re.compile(
    rf"^[{BULLETS}\[<〈【#=-]|^(?:\d+|[A-ZⅠ-Ⅻ가나다라마바]|[IVX]+)[.)] |:$"
    r"|^[A-Z][A-Z &]{4,}$|(?:[팀권층류]|본부|부문|[분반]기)$"
)


@lru_cache(maxsize=4096)
def shape(text: str) -> str:
    """What a cell looks like. A number's shape is `NUMBER` followed by its unit."""
    if is_missing(text):
        return BLANK
    if not any(map(str.isdigit, text)):
        return TEXT
    if _YEAR.fullmatch(text):
        return YEAR
    if number := read_any_number(text):
        return NUMBER + number.unit
    if read_any_date(text):
        return DATE
    return TEXT if parse_time(text) is None else "time"


def is_value(text: str) -> bool:
    return shape(text) not in (TEXT, BLANK)


def is_common_name(text: str) -> bool:
    return _COMMON_NAMES.fullmatch(text.replace(" ", "")) is not None


def is_form_label(text: str) -> bool:
    return text.endswith(":") or _FORM_LABELS.fullmatch(text.replace(" ", "")) is not None


def is_marked_heading(text: str) -> bool:
    return _HEADING_MARK.search(text) is not None


def stands_out(text: str, column: Row) -> bool:
    """Whether a line is plainly not one more cell of a column: by its shape, or by its marks."""
    kinds = {shape(cell).split()[0] for cell in column} - {BLANK}
    if shape(text).split()[0] not in kinds:
        return True
    return is_marked_heading(text) and not any(map(is_marked_heading, column))


def value_columns(rows: Sequence[Row]) -> dict[int, str]:
    """The usual shape of each column that mostly holds values."""
    usual = {}
    for column, cells in enumerate(zip(*rows, strict=True)):
        values = Counter(map(shape, cells))
        del values[BLANK]
        if values.pop(TEXT, 0) < values.total():
            usual[column] = values.most_common(1)[0][0]
    return usual


def fitting_columns(row: Row, usual: dict[int, str]) -> list[int]:
    """The value columns in which this row's cell is like the others.

    `2024` over sales and `1월` over visitors are names, although they can be read as numbers.
    """
    return [
        column
        for column, expected in usual.items()
        if shape(row[column]) == expected or (shape(row[column]) == NUMBER and expected != DATE)
    ]


def naming_columns(row: Row, usual: dict[int, str]) -> list[int]:
    """The value columns that this row gives a name; none if it has data in any of them."""
    if fitting_columns(row, usual):
        return []
    return [column for column in usual if shape(row[column]) != BLANK]


def is_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether a table's first row is plainly data, so that the table has no header."""
    usual = value_columns(below)
    if not usual or not row[0] or any(map(is_common_name, row)):
        return False
    filled = [column for column in usual if shape(row[column]) != BLANK]
    if not filled or fitting_columns(row, usual) != filled:
        return False
    # Sizes, days of the month and years run upward along a header.
    series = [
        int(row[column]) for column in filled if row[column].isdecimal() and len(row[column]) < 5
    ]
    enough = 2 if all(shape(row[column]) == YEAR for column in filled) else 3
    return len(series) < max(enough, len(filled)) or series != sorted(set(series))
