"""Sheets as people lay them out, each beside the clean table that it must give."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kqa_hf.errors import InputError
from kqa_hf.tables.grid import Grid, Span
from kqa_hf.tables.layout import lay_out

SALES = "지점,권역,매출\n강남,수도권,120\n서면,영남,95\n둔산,충청,70"
PEOPLE = "이름,부서,직급\n한가람,영업팀,과장\n윤새별,개발팀,대리\n도하늬,총무팀,사원"
YEARS = "지역,2023 남,2023 여,2024 남,2024 여\n동부,11,12,13,14\n서부,21,22,23,25"
YEARS_BODY = YEARS.partition("\n")[2]
LIBRARY = "이름,별빛 도서관\n개관,2011년 10월 7일\n장서,12만 권\n쉬는 날,월요일\n좌석,240석"
GROUPS = "구,동,인구\n동부,솔내,10\n동부,달빛,20\n서부,여울,35\n서부,노을,40"


def text(table):
    return "\n".join(",".join(row) for row in [table.header, *table.rows])


@pytest.mark.parametrize("clean", [SALES, PEOPLE, YEARS])
@pytest.mark.parametrize(
    "above",
    [
        "2024년 현황\n",
        "2024년 현황,,\n,,\n",
        ",2024년 현황,\n",
        "\n\n현황\n\n(단위: 명)\n",
        "현황,,(단위: 명)\n",
        "현황,,(2024. 12. 31. 기준)\n",
        "현황\n작성일: 2024-03-02,,작성자: 한가람\n",
        "현황\n작성자,한가람\n\n",
        "현황\n작성일,2024-03-02\n",
        "현황\n,담당,팀장\n\n",
        "# exported 2024-03-02\n# by the sales system\n",
        "현황,현황,현황\n",
        "Sales report, first quarter\n\n",
    ],
)
def test_lines_above_the_header_change_nothing(read, clean, above):
    assert [text(table) for table in read(above + clean)] == [clean]


@pytest.mark.parametrize("clean", [SALES, PEOPLE, YEARS])
@pytest.mark.parametrize(
    "below",
    [
        "\n※ 잠정치",
        "\n주1) 연결 기준\n주2) 반올림",
        "\n\n자료:,통계청",
        "\n자료: 통계청,,작성: 기획과",
        "\n\n부가세 별도",
        "\n\nPrices in EUR",
        "\n\n유의사항\n1) 반올림",
        "\n\n문의는 본사 기획과 담당자에게",
        "\n\nNotes:\n1) Figures are provisional, and may change.",
        "\n- 이하 여백 -",
        "\nSource: internal reports",
        "\nPrinted on 2 March 2024",
        "\n자료: 통계청, 인구동향, 조사, 2024",
        "\n출력일:,,20240302",
        "\n\n2024. 3. 2.\n가온시장",
        "\n위와 같이 보고합니다.",
    ],
)
def test_lines_below_the_table_become_notes(read, clean, below):
    (table,) = read(clean + below)
    assert text(table) == clean
    assert table.notes


SAME_TABLE = {
    "margins": (",,,\n" + "\n".join(f",{line}," for line in SALES.split("\n")), SALES),
    "spacer column": (
        SALES.replace("권역,", "권역,,")
        .replace("권,", "권,,")
        .replace("남,9", "남,,9")
        .replace("청,", "청,,"),
        SALES,
    ),
    "gap under the header": (SALES.replace("\n", "\n\n", 1), SALES),
    "gaps everywhere": (SALES.replace("\n", "\n\n"), SALES),
    "gaps in words": (PEOPLE.replace("\n", "\n\n"), PEOPLE),
    "repeated header": (SALES.replace("\n둔산", "\n지점,권역,매출\n둔산"), SALES),
    "second page": (
        "현황\n" + SALES.replace("\n둔산", "\n- 1 -\n\n현황\n지점,권역,매출\n둔산"),
        SALES,
    ),
    "spaced names": (PEOPLE.replace("이름,부서", "이   름, 부 서 "), PEOPLE),
    "groups left blank": ("지역,2023,,2024,\n,남,여,남,여\n" + YEARS_BODY, YEARS),
    "corner in the lower row": (",2023,,2024,\n지역,남,여,남,여\n" + YEARS_BODY, YEARS),
    "groups repeated": ("지역,2023,2023,2024,2024\n지역,남,여,남,여\n" + YEARS_BODY, YEARS),
    "titled groups": ("인구\n(단위: 명)\n지역,2023,,2024,\n,남,여,남,여\n" + YEARS_BODY, YEARS),
    "one wide group": (
        "지점,매출,,,\n,1분기,2분기,3분기,4분기\n강남,1,5,2,9\n서면,3,4,8,6",
        "지점,매출 1분기,매출 2분기,매출 3분기,매출 4분기\n강남,1,5,2,9\n서면,3,4,8,6",
    ),
    "years under a group": (
        "지역,인구,,가구,\n,2023,2024,2023,2024\n동부,11,12,5,6\n서부,21,22,8,9",
        "지역,인구 2023,인구 2024,가구 2023,가구 2024\n동부,11,12,5,6\n서부,21,22,8,9",
    ),
    "column after the groups": (
        ",2023,,2024,,\n지역,남,여,남,여,비고\n동부,1,5,2,9,신설\n서부,3,4,8,6,",
        "지역,2023 남,2023 여,2024 남,2024 여,비고\n동부,1,5,2,9,신설\n서부,3,4,8,6,",
    ),
    "three rows": (
        "지역,2024,,,\n,상반기,,하반기,\n,건수,금액,건수,금액\n동부,1,50,2,90\n서부,3,40,8,60",
        "지역,2024 상반기 건수,2024 상반기 금액,2024 하반기 건수,2024 하반기 금액\n"
        "동부,1,50,2,90\n서부,3,40,8,60",
    ),
    "grouped words": (
        "이름,연락처,\n,전화,메일\n한가람,내선 가,garam\n윤새별,내선 나,byeol",
        "이름,연락처 전화,연락처 메일\n한가람,내선 가,garam\n윤새별,내선 나,byeol",
    ),
    "row of units": (
        "Site,Area,Price\n,(m²),EUR\nNord,12,300\nOst,15,410",
        "Site,Area (m²),Price (EUR)\nNord,12,300\nOst,15,410",
    ),
    "names written once": ("구,동,인구\n동부,솔내,10\n,달빛,20\n서부,여울,35\n,노을,40", GROUPS),
    "numbers that name groups": (
        "반,이름,점수\n1,가람,90\n,새별,80\n2,하늬,70\n,누리,60",
        "반,이름,점수\n1,가람,90\n1,새별,80\n2,하늬,70\n2,누리,60",
    ),
    "names in two languages": (
        "이름,국어,수학,영어\nName,Korean,Math,English\n가람,90,85,70\n새별,70,65,60",
        "이름 Name,국어 Korean,수학 Math,영어 English\n가람,90,85,70\n새별,70,65,60",
    ),
    "ditto marks": ("구,동,인구\n동부,솔내,10\n〃,달빛,20\n서부,여울,35\n〃,노을,40", GROUPS),
    "groups with totals": (
        "구,동,인구\n합계,,105\n동부,솔내,10\n,달빛,20\n,소계,30\n서부,여울,35\n,노을,40\n,소계,75",
        "구,동,인구\n합계,,105\n동부,솔내,10\n동부,달빛,20\n동부,소계,30\n"
        "서부,여울,35\n서부,노을,40\n서부,소계,75",
    ),
    "sections": (
        "동,세대,인구\n■ 동부\n솔내,4,10\n달빛,7,20\n\n■ 서부\n여울,9,35\n합계,20,65",
        "동,세대,인구,구분\n솔내,4,10,동부\n달빛,7,20,동부\n여울,9,35,서부\n합계,20,65,",
    ),
    "folded": ("동,인구,동,인구\n솔내,10,여울,35\n달빛,20,,", "동,인구\n솔내,10\n달빛,20\n여울,35"),
    "folded with a gutter": (
        "동,인구,,동,인구\n솔내,10,,여울,35\n달빛,20,,,",
        "동,인구\n솔내,10\n달빛,20\n여울,35",
    ),
    "no header": (SALES.partition("\n")[2], ",,\n" + SALES.partition("\n")[2]),
    "infobox": ("별빛 도서관\n" + LIBRARY, "항목,내용\n" + LIBRARY),
    "form": (
        "성명,한가람,입사일,2019-03-02\n부서,영업팀,연봉,5200만 원",
        "항목,내용\n성명,한가람\n입사일,2019-03-02\n부서,영업팀\n연봉,5200만 원",
    ),
    "uneven form": (
        "계좌번호,12-34,,예금주,한가람\n조회기간,1분기,,,",
        "항목,내용\n계좌번호,12-34\n예금주,한가람\n조회기간,1분기",
    ),
    "unit under the header": (SALES.replace("\n", "\n(단위: 원)\n", 1), SALES),
    "rule under the header": (SALES.replace("\n", "\n---,---,---\n", 1), SALES),
    "code fence": (f"```csv\n{SALES}\n```\n", SALES),
    "two group columns": (
        "날짜,요일,메뉴,값\n3월 4일,월,밥,5\n,,국,2\n3월 5일,화,면,6\n,,전,3",
        "날짜,요일,메뉴,값\n3월 4일,월,밥,5\n3월 4일,월,국,2\n3월 5일,화,면,6\n3월 5일,화,전,3",
    ),
    "labels with colons": ("Name:,Ada\nTeam:,Core", "Field,Value\nName,Ada\nTeam,Core"),
}


@pytest.mark.parametrize(("messy", "clean"), SAME_TABLE.values(), ids=SAME_TABLE)
def test_a_laid_out_table_reads_as_its_clean_copy(read, messy, clean):
    assert [text(table) for table in read(messy)] == [clean]


@pytest.mark.parametrize(
    "clean",
    [
        "지역,2022,2023\n동부,1950,2010\n서부,2005,1987",
        ",2022,2023\n동부,15,17\n서부,25,28",
        "Size,90,95,100\nShirt,4,7,2\nCoat,9,1,3",
        "이름,국어,수학\n한가람,결시,결시\n윤새별,90,85\n도하늬,70,65",
        "이름,점수,\n한가람,90,재시험\n윤새별,80,",
        "이름,점수,점수\n한가람,90,70\n윤새별,80,60",
        "이름,부서,내선\n한가람,영업팀,201\n윤새별,,\n도하늬,총무팀,305\n석누리,,",
        "항목,내용\n개관일,2011년 10월 7일\n장서,12만 권\n휴관일,월요일",
        "품목,수량\n사과,3개\n배,2박스\n쌀,1포대\n김,미정",
        "Country,Capital\nFrance,Paris\nPeru,Lima",
        "이름\n한가람\n윤새별",
        "비고,이름,점수\n,한가람,90\n신입,윤새별,80\n,도하늬,70\n휴직,석누리,60",
        "팀,이름,점수\n영업,한가람,90\n영업,윤새별,80\n,도하늬,70\n,석누리,60",
        "상품,가격,재고\n사과,100,3\n*특가 배,200,",
        "부서,인원,예산\n영업,3,12\n개발,10,8\n,13,20",
        "제목,원제,호수\n숲,Forest,특별판\n강,River,12\n산,Hill,14",
        ",Country,Ship\n6 March,Peru,Luna\nMay,Chile,Sol\n2 June,Cuba,Mar",
        "사진,수상자,수상자\n,2000,한가람\n,2001,윤새별",
        "제목,원제,권\n숲,Forest,1\n강,River,3\n,Hill,4\n,Sea,6\n밤,Night,7\n낮,Day,9",
        "맛,가격,친절\n만족,만족,만족\n보통,만족,불만",
        "맛,가격,친절\n만족,보통,만족\n불만,불만,불만\n보통,만족,보통",
        "오전,오후,야간\n휴무,휴무,휴무\n가람,새별,하늬\n점검,점검,점검\n새별,하늬,가람",
        "담당,건수,금액\n가람,3,50\n휴무,휴무,휴무\n새별,4,70",
        "1차,2차,3차\n90,80,70\n60,50,40\n결시,결시,결시",
        # Rows that have only a name.
        "이름,부서,내선\n윤새별,,\n한가람,영업팀,201\n도하늬,총무팀,305\n석누리,,\n마루한,개발팀,410",
        "No,Name,Age\n1,,\n2,Ann,31\n3,Bo,45\n4,,\n5,Cy,28",
        "Client,Orders\nBolt,3\nCrane,5\nAcme Inc.,",
        "번호,이름\n1,한가람",
        # Rows that begin as notes do.
        "Category,Units,Sales\nE-books,10,200\nAudio,5,90\nPrinted books,120,3000",
        "Item,Owner,Status\nSlides,Ann,Done\nBudget,Bo,Open\nPrinted flyers,Cy,Open",
        "Page,Views,Clicks\nPage 1,10,200\nPage 2,5,90",
        "유형,건수,담당,비고\n환불,10,가람,\n배송,5,새별,\n문의,3,,",
        "품목,단가,수량\n사과,10,20\n배,5,9\n※특가 감,3,4",
        # A blank under an amount is no amount.
        "번호,입금,출금,잔액,적요\n1,100,,100,가\n2,,30,70,나\n3,50,,120,다\n4,,20,100,라",
        "할인,품목,금액\n10%,가,100\n,나,200\n20%,다,300\n,라,400",
        "이름,국어,수학,영어\n한가람,결시,면제,미응시\n윤새별,90,85,70\n도하늬,70,65,60",
        "번호,의견을 적어 주세요.\n1,방이 깨끗했습니다.\n2,직원이 친절합니다.",
        "구분,2023,2024\n매출,120,150\n이익률,8.5%,9.1%\n직원,12명,15명",
    ],
)
def test_a_clean_table_is_left_alone(read, clean):
    assert [text(table) for table in read(clean)] == [clean]


@pytest.mark.parametrize(
    ("above", "last"),
    [
        (SALES, "상무,,"),
        (PEOPLE, "석누리,,\n마루한,,"),
        ("City,Sales\nParis,3\nLyon,5", "Rio de Janeiro,"),
        ("번호,이름,점수\n1,가람,90\n2,새별,80\n3,누리,70", ",하늬,"),
        ("번호,이름,점수\n1,가람,90\n2,새별,80", "3,,"),
    ],
)
@pytest.mark.parametrize("notes", [[], ["※ 잠정치"]])
def test_a_lone_name_after_a_blank_row_is_a_row(read, above, last, notes):
    (table,) = read("\n".join([above, "", last, *notes]))
    assert (text(table), table.notes) == (f"{above}\n{last}", notes)


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        ("[동부]", "[서부]", ["동부", "서부"]),
        ("1. 동부", "2. 서부", ["1. 동부", "2. 서부"]),
        ("수도권", "영남권", ["수도권", "영남권"]),
        ("2023", "2024", ["2023", "2024"]),
        ("동부", "\n서부", ["동부", "서부"]),
        ("동부", "소계,11,30\n서부", ["동부", "서부"]),
        ("동부,동부,동부", "서부,서부,서부", ["동부", "서부"]),
    ],
)
def test_lines_that_are_set_apart_head_sections(read, first, second, names):
    (table,) = read(f"동,세대,인구\n{first}\n솔내,4,10\n달빛,7,20\n{second}\n여울,9,35")
    assert [table.rows[0], table.rows[-1]] == [
        ["솔내", "4", "10", names[0]],
        ["여울", "9", "35", names[1]],
    ]


def test_a_line_that_its_rows_restate_heads_them(read):
    (table,) = read("Region,Seed,Team\nWest,,\nWest,1,Owls\nWest,2,Elks\nEast,,\nEast,1,Rams")
    assert table.columns[2].texts == ["Owls", "Elks", "Rams"]


def test_a_word_after_a_blank_row_does_not_cut_a_table(read):
    (table,) = read("지점,매출\n강남,120\n서면,95\n\n둔산,휴업\n상무,70\n전주,60")
    assert len(table) == 5
    assert table.columns[1].unreadable_rows == [2]


@pytest.mark.parametrize(
    ("first", "between", "second"),
    [
        (SALES, "\n\n", "품목,수량\n사과,3\n배,5"),
        (SALES, "\n※ 잠정치\n\n2. 직원\n", PEOPLE),
        (PEOPLE, "\n\n", SALES),
        (SALES, "\n\n2023년\n", SALES.replace("120", "110")),
        (SALES, "\n\n\n연도별\n(단위: 명)\n", "지역,2022,2023\n동부,15,17\n서부,25,28"),
    ],
)
def test_tables_below_one_another(read, first, between, second):
    tables = read(first + between + second)
    assert [text(table) for table in tables] == [first, second]
    assert [table.name for table in tables] == ["table.csv [table 1]", "table.csv [table 2]"]


def test_tables_beside_one_another(read):
    tables = read("매출,,,재고,\n지점,매출,,품목,수량\n강남,120,,사과,3\n서면,95,,배,5\n둔산,70,,,")
    assert [(table.title, text(table)) for table in tables] == [
        ("매출", "지점,매출\n강남,120\n서면,95\n둔산,70"),
        ("재고", "품목,수량\n사과,3\n배,5"),
    ]
    assert tables[1].locate(1, 1)[2:] == (4, 5)


@pytest.mark.parametrize("gap", ["\n\n", "\n"])
def test_a_form_above_its_items_loses_neither(read, gap):
    items = "품목,규격,수량,단가,금액\n볼펜,흑색,10,500,5000\n공책,A5,4,1200,4800"
    form, table = read("견적서\n거래처,한결문구\n견적일,2024-03-02\n담당,한가람" + gap + items)
    assert form.rows == [["거래처", "한결문구"], ["견적일", "2024-03-02"], ["담당", "한가람"]]
    assert text(table) == items


def test_a_summary_under_a_table_stays_out_of_its_rows(read):
    table, summary = read(
        YEARS.replace("지역,", "지역,군,").replace("부,", "부,갑,") + "\n\n지역 수,2\n조사원,14"
    )
    assert len(table) == 2
    assert summary.rows == [["지역 수", "2"], ["조사원", "14"]]


@pytest.mark.parametrize(
    ("above", "title", "unit"),
    [
        ("(주)새솔 실적 (단위: 백만원)", "(주)새솔 실적", "백만원"),
        ("실적\n,,[단위 : 천원]", "실적", "천원"),
        ('실적\n"단위: 명, %"', "실적", "명, %"),
        ("■ 실적\n※ 단위: 억 원", "실적", "억 원"),
        ("실적\n(천원)", "실적", "천원"),
        ("Sales (in EUR thousands)", "Sales", "EUR thousands"),
        ("Umsatz\nAngaben in Tsd. €", "Umsatz", "Tsd. €"),
        ("실적 (잠정)", "실적 (잠정)", ""),
        ("단위농협 현황", "단위농협 현황", ""),
        ("Sales (Unit A)", "Sales (Unit A)", ""),
    ],
)
def test_title_and_unit(read, above, title, unit):
    (table,) = read(f"{above}\n{SALES}")
    assert (table.title, table.unit) == (title, unit)


def test_cells_are_located_in_the_file(read):
    (table,) = read("현황\n\n,구,동,인구\n,동부,솔내,10\n\n,,달빛,20\n,서부,여울,35\n,,노을,40")
    assert table.locate(-1, 2)[2:] == (3, 4)
    assert table.locate(1, 2)[2:] == (6, 4)
    assert table.locate(1, 0)[2:] == (4, 2)  # Where 동부 is written.
    assert table.locate(0, 0).file.endswith("table.csv")


def test_header_row_overrules_the_guess(read):
    content = "가,나,다\n이름,부서,직급\n한가람,영업팀,과장"
    assert text(read(content, header_row=2)[0]) == content.partition("\n")[2]
    assert text(read(content, header_row=0)[0]) == ",,\n" + content
    with pytest.raises(InputError, match="row 2 is blank"):
        read("현황\n\n" + SALES, header_row=2)
    with pytest.raises(InputError, match="no table"):
        read(SALES, header_row=9)


_WORDS = ["", "", "", "구분", "합계", "소계", "※ 주", "(단위: 원)", "작성자", "2024", "-", "(명)"]


@settings(max_examples=300)
@given(st.randoms(use_true_random=True))
def test_no_layout_loses_a_number_or_misplaces_a_cell(chance):
    height, width = chance.randint(1, 9), chance.randint(1, 6)
    figures = iter(range(101, 999))

    def cell(row):
        if row and chance.random() < 0.4:
            return str(next(figures))
        return chance.choice([*_WORDS, *"가나다라"])

    cells = [
        [cell(row) for _ in range(width)] if chance.random() < 0.8 else [] for row in range(height)
    ]
    top, left = chance.randrange(height), chance.randrange(width)
    span = Span(top, left, top + chance.randint(1, 2), left + chance.randint(1, 3))
    grid = Grid(cells, spans=[span], free_form=True)
    tables = lay_out(grid, "a.xlsx")
    shown = " ".join(
        text for t in tables for line in [[t.title], t.notes, t.header, *t.rows] for text in line
    )
    numbers = {text for row in grid.cells for text in row if len(text) == 3 and text.isdigit()}
    assert not tables or all(number in shown for number in numbers)
    for table in tables:
        assert set(table.total_rows) <= set(range(len(table)))
        for row, texts in enumerate(table.rows):
            for column, text in enumerate(texts):
                place = table.locate(row, column)
                assert text not in numbers or grid.cells[place.row - 1][place.column - 1] == text


def test_one_blank_among_names_is_a_missing_name(read):
    (table,) = read("비고,품목,수량\n정기,용지,12\n긴급,토너,3\n,볼펜,48\n별관,의자,2")
    assert table.columns[0].texts == ["정기", "긴급", "", "별관"]
