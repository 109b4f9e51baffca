import datetime
import gc
import weakref

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kqa_hf import Table
from kqa_hf.languages.table import TABLE, run
from kqa_hf.languages.table.linking import link
from kqa_hf.languages.table.quantities import Period, read_period
from kqa_hf.languages.table.wording import _WORDS
from kqa_hf.programs import ExecutionError
from kqa_hf.tables import as_tables

SALES = Table(
    ["지점", "권역", "개점일", "1월", "2월", "합계"],
    [
        ["강남", "수도권", "2019-03-02", "120", "150", "270"],
        ["분당", "수도권", "2021-07-15", "80", "0", "80"],
        ["둔산", "충청", "2022-01-10", "70", "210", "280"],
        ["합계", "", "", "270", "360", "630"],
    ],
    unit="천원",
)

ledgers = st.lists(
    st.tuples(
        st.sampled_from(["동부", "서부", "남부"]),
        st.dates(datetime.date(2023, 11, 1), datetime.date(2024, 4, 30)),
        st.none() | st.integers(-5000, 5000),
        st.integers(1, 400).map(lambda quarters: quarters / 4),
    ),
    min_size=1,
    max_size=30,
).filter(lambda rows: any(row[2] is not None for row in rows))

filters = st.lists(
    st.sampled_from(
        [
            ('where (match "권역=동부")', "권역 == '동부'"),
            ('where_not (match "권역=서부")', "권역 != '서부'"),
            ('where (match "날짜=2024년 1분기")', "'2024-01-01' <= 날짜 <= '2024-03-31'"),
            ('above (column "금액") (number "1천")', "금액 > 1000"),
            ('at_most (column "무게") (number "50.5")', "무게 <= 50.5"),
            ('at_least (column "날짜") (date "2023년 12월")', "날짜 >= '2023-12-01'"),
            ('above (column "날짜") (date "2023년 12월")', "날짜 > '2023-12-31'"),
            ('below (column "날짜") (date "2024-03-15")', "날짜 < '2024-03-15'"),
            ('filled (column "금액")', "금액 == 금액"),
        ]
    ),
    max_size=3,
    unique=True,
)


def both(rows, chosen):
    """A ledger as a table with a total row, the filters as a program, and pandas' selection."""
    frame = pd.DataFrame(rows, columns=["권역", "날짜", "금액", "무게"]).astype({"금액": float})
    frame["날짜"] = frame["날짜"].astype(str)
    shown = [[a, b, "" if c is None else f"{c:,}원", d] for a, b, c, d in rows]
    total = ["합계", "", f"{frame['금액'].sum():,.0f}원", frame["무게"].sum()]
    selected = frame.query(" and ".join(f"({query})" for _, query in chosen) or "무게 > 0")
    program = " ".join([*(code for code, _ in chosen), "all"])
    return Table(frame.columns, [*shown, total]), program, selected


@given(ledgers, filters, st.sampled_from(["sum", "average", "median", "max", "min"]))
def test_aggregates_agree_with_pandas(rows, chosen, name):
    table, program, selected = both(rows, chosen)
    assert run(f"count {program}", table).value == len(selected)
    assert run(f'count_distinct (column "권역") {program}', table).value == selected.권역.nunique()
    amounts = selected.금액.dropna()
    if amounts.empty:
        with pytest.raises(ExecutionError):
            run(f'{name} (column "금액") {program}', table)
        return
    outcome = run(f'{name} (column "금액") {program}', table)
    assert outcome.value == pytest.approx(amounts.agg(name.replace("average", "mean")))
    if name not in ("max", "min"):
        assert outcome.coordinates == [(row, 2) for row in amounts.index]


@given(ledgers, filters)
def test_rankings_and_groups_agree_with_pandas(rows, chosen):
    table, program, selected = both(rows, chosen)
    if selected.empty:
        return
    groups = selected.groupby("권역").무게
    for code, scores in {
        'group_most (column "권역") (column "무게")': groups.sum(),
        'group_least_average (column "권역") (column "무게")': -groups.mean(),
        'commonest (column "권역")': groups.size(),
    }.items():
        assert set(run(f"{code} {program}", table).items()) == set(
            scores[scores == scores.max()].index
        )
    lightest = selected.nsmallest(2, "무게", keep="all")
    if len(selected) > 1:
        found = run(f'list (column "날짜") bottom (number "2") (column "무게") {program}', table)
        assert set(found.items()) == set(lightest.날짜)
    latest = selected[selected.날짜 == selected.날짜.max()]
    assert set(run(f'list (column "권역") most (column "날짜") {program}', table).items()) == set(
        latest.권역
    )


def cell(column, branch):
    return f'sum (column "{column}") where (match "지점={branch}") all'


@pytest.mark.parametrize(
    ("program", "items", "value"),
    [
        ('sum (columns "1월|2월") all', ["630"], 630),
        (
            'sum (column "1월") where (match "지점=강남") where (match "지점=둔산") all',
            ["190"],
            190,
        ),
        ('list (column "1월") where (match "지점=합계") all', ["270"], None),
        ('count above (column "1월") (number "10만 원") all', ["1"], 1),
        ('count above (column "1월") (number "500") all', ["0"], 0),
        ('count at_least (column "개점일") (number "2021년") all', ["2"], 2),
        (f"difference {cell('1월', '둔산')} {cell('1월', '강남')}", ["50"], 50),
        (f"difference {cell('개점일', '분당')} {cell('개점일', '둔산')}", ["179"], 179),
        (f"change {cell('1월', '강남')} {cell('2월', '강남')}", ["25"], 25),
        (f'percent {cell("2월", "둔산")} sum (column "2월") all', ["58.33"], 175 / 3),
        (f"greater {cell('1월', '둔산')} {cell('1월', '분당')}", ["no"], False),
        ('header_most (columns "1월|2월") where (match "지점=분당") all', ["1월"], None),
        ('list (column "지점") most minus (column "2월") (column "1월") all', ["둔산"], None),
        ('list (column "지점") nth_most (number "두") (column "1월") all', ["분당"], None),
        ('list (column "지점") same (column "권역") where (match "지점=강남") all', ["분당"], None),
        (
            'list (column "지점") above (column "2월") average (column "2월") all all',
            ["강남", "둔산"],
            None,
        ),
        ('list (column "지점") last all', ["둔산"], None),
    ],
)
def test_programs_give_what_a_person_works_out(program, items, value):
    outcome = run(program, SALES)
    assert outcome.items() == items
    assert outcome.value == (value if value is None else pytest.approx(value))


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        ('sum (column "권역") all', "holds text"),
        ('sum (column "개점일") all', "holds dates"),
        (f"ratio {cell('1월', '분당')} {cell('2월', '분당')}", "divide by zero"),
        ('average (column "1월") above (column "1월") (number "500") all', "no row meets"),
        ('list (column "지점") nth_most (number "9") (column "1월") all', "no place 9"),
        ('sum (column "3월") all', "no column '3월'"),
        ('sum minus (column "1월") (column "1월") all', "named twice"),
        ("unsupported", "cannot be computed"),
    ],
)
def test_a_program_with_no_value_says_why(program, cause):
    with pytest.raises(ExecutionError, match=cause):
        run(program, SALES)


def test_a_cell_that_is_not_a_number_is_never_left_out_in_silence():
    def total(odd):
        table = Table(["이름", "점수"], [["가", "10"], ["나", odd], ["다", "30"], ["라", "5"]])
        outcome = run('sum (column "점수") all', table)
        return outcome.skipped, outcome.trace.doubts, outcome.explanation

    skipped, doubts, explanation = total("결시")
    assert (skipped, doubts) == ([(1, 1)], [])
    assert "'결시'" in explanation
    assert "'10~20' is not a number (row 3, column 2)" in total("10~20")[1]


def test_a_merged_amount_counts_once(tmp_path):
    page = tmp_path / "costs.html"
    page.write_text(
        "<table><tr><th>항목<th>비용<tr><td>무대<td rowspan=2>500"
        "<tr><td>음향<tr><td>홍보<td>70</table>",
        "utf-8",
    )
    [table] = as_tables(page)
    assert run('sum (column "비용") all', table).value == 570


def test_decimals_add_up_as_written():
    table = Table(["이름", "값"], [["가", "0.1"], ["나", "0.2"]])
    assert run('sum (column "값") all', table).value == 0.3


def test_the_explanation_names_the_conditions_and_counts_the_rows():
    outcome = run('sum (column "1월") where (match "권역=수도권") all', SALES)
    assert outcome.explanation == (
        "the sum of 1월 in the rows where 권역 is 수도권 (2 of 4 rows; 1 total row left out)"
    )
    assert (outcome.coordinates, outcome.evidence) == ([(0, 3), (1, 3)], [(0, 1), (1, 1)])


def test_every_function_has_plain_words():
    grammar = TABLE.grammar
    assert grammar.signatures.keys() - grammar.inputs.keys() - _WORDS.keys() == {
        "read",
        "unsupported",
    }


STAFF = Table(
    ["성명", "부서", "성별", "입사일", "단가", "Home Town"],
    [
        ["김민서", "개발팀", "여", "2024-03-02", "1,200", "São Paulo"],
        ["박도윤", "해외 영업팀", "남", "2023-11-20", "300", "New York"],
    ],
)


@pytest.mark.parametrize(
    ("question", "kind", "text", "words"),
    [
        ("김민서의부서는", "match", "성명=김민서", "김민서"),
        ("해외영업팀에는 누가 있어", "match", "부서=해외 영업팀", "해외영업팀"),
        ("개발 쪽은 몇 명?", "match", "부서=개발팀", "개발"),
        ("남자는 몇 명?", "match", "성별=남", "남자"),
        ("가격이 얼마야", "column", "단가", "가격"),
        ("24년 3월에 들어온 사람", "match", "입사일=2024년 3월", "24년 3월"),
        ("3월 1일부터 15일까지", "date", "3월 15일", "15일"),
        ("단가 천 원 이상", "number", "천 원", "천 원"),
        ("who is from sao paulo?", "match", "Home Town=São Paulo", "sao paulo"),
    ],
)
def test_links_survive_particles_spacing_and_synonyms(question, kind, text, words):
    [constant] = [each for each in link(question, STAFF) if each[:2] == (kind, text)]
    start, stop, _ = constant.spans[-1]
    assert question[start:stop] == words


texts = st.text("가나월일년분기 019/.,-:%~=|()aQ\0", max_size=8)


@given(st.lists(st.lists(texts, min_size=3, max_size=3), min_size=2, max_size=5), texts, texts)
def test_every_linked_cell_can_be_selected(lines, before, after):
    table = Table(lines[0], lines[1:])
    for kind, text, *_ in link(f"{before} {lines[1][0]} {after}", table):
        if kind == "match":
            trace = TABLE.read_context(table)
            field, rows = trace.fields.match(text)
            assert rows.any() or field.kind == "date" or field.unit == "월"


def test_linking_does_not_keep_a_table_alive():
    table = Table(["이름", "값"], [["가", "1"]])
    link("가의 값", table)
    reference = weakref.ref(table)
    del table
    gc.collect()
    assert reference() is None


@given(st.dates(datetime.date(1900, 1, 1), datetime.date(2099, 12, 31)), st.booleans())
def test_a_period_reads_as_it_is_spelled(day, korean):
    quarter, half = (day.month - 1) // 3 * 3 + 1, (day.month - 1) // 6 * 6 + 1
    for year in (day.year, 0):
        parts = [(day.month, day.day), (day.month, 0), (quarter, 0, 3), (half, 0, 6)]
        for period in (Period(day.year), *(Period(year, *each) for each in parts)):
            assert read_period(period.spelled(korean)) == period


def test_both_gives_two_cells_of_one_row_in_the_order_asked():
    outcome = run('(both (column "2월") (column "권역") (where (match "지점=둔산") all))', SALES)
    assert (outcome.items(), outcome.coordinates) == (["210", "충청"], [(2, 4), (2, 1)])
    with pytest.raises(ExecutionError, match="several rows"):
        run('(both (column "2월") (column "권역") all)', SALES)


@pytest.mark.parametrize(
    ("header", "cells", "minutes"),
    [
        (["오픈 시간", "마감 시간"], ["10:00", "22:00"], 720),
        (["오픈 시간", "마감 시간"], ["18:00", "02:00"], 480),
        (["Start time", "End time"], ["22:00", "06:30"], 510),
        (["예정 시각", "도착 시각"], ["14:00", "13:50"], -10),
        (["시작 시각", "도착 시각"], ["14:00", "13:50"], -10),
        (["1차 기록", "2차 기록"], ["9시간 10분", "4시간 5분"], -305),
        (["계획 시간", "실제 시간"], ["9:10", "4:05"], -305),
    ],
)
def test_only_times_of_day_run_on_past_midnight(header, cells, minutes):
    program = f'sum minus (column "{header[1]}") (column "{header[0]}") all'
    assert run(program, Table(header, [cells])).value == minutes


def test_an_hour_of_the_evening_is_not_linked_to_the_morning():
    table = Table(["노선", "출발"], [["가", "08:00"], ["나", "20:00"]])
    matches = [c.text for c in link("저녁 8시에 떠나는 노선은?", table) if c.kind == "match"]
    assert matches == ["출발=20:00"]


@pytest.mark.parametrize(
    ("units", "cells"),
    [
        (["백만원", "천원"], [12, 3000]),
        (["만 명", "명"], [12, 30_000]),
        (["km", "m"], [12, 3000]),
        (["USD millions", "$"], [12, 3_000_000]),
        (["원", "원"], [12, 3]),
    ],
)
def test_two_columns_meet_in_one_unit(units, cells):
    table = Table([f"계획({units[0]})", f"실적({units[1]})"], [cells])
    plan, done = (f'(column "{name}")' for name in table.header)
    expected = {
        f"percent sum {done} all sum {plan} all": 25,
        f"difference sum {plan} all sum {done} all": 9,
        f"greater sum {done} all sum {plan} all": False,
        f"sum minus {plan} {done} all": 9,
        f"sum per {plan} {done} all": 4,
        f'sum (columns "{"|".join(table.header)}") all': 15,
    }
    assert {program: run(program, table).value for program in expected} == expected


def test_hours_over_days_are_hours_a_day():
    table = Table(["근무(시간)", "출근(일)"], [[160, 20]])
    hours, days = (f'(column "{name}")' for name in table.header)
    assert run(f"sum per {hours} {days} all", table).value == 8
    assert run(f"ratio sum {hours} all sum {days} all", table).value == 8


@pytest.mark.parametrize(
    ("yes", "no"), [("Y", "N"), ("O", "X"), ("가능", "불가"), ("예", "아니오")]
)
def test_a_columns_name_covers_its_yes_and_not_its_no(yes, no):
    table = Table(["매장", "주차"], [["북문", no], ["남문", yes]])
    features = {c.text: c.features for c in link("주차 되는 곳은?", table) if c.kind == "match"}
    assert features.keys() == {f"주차={yes}", f"주차={no}"}
    assert sum(features[f"주차={yes}"]) > sum(features[f"주차={no}"])
