import datetime
import unicodedata

import pandas as pd
import pytest

import kqa_hf
from kqa_hf import InputError
from kqa_hf.languages.table import run

MOUNTAINS = [
    ["산 이름", "소재지", "높이", "국립공원 지정일"],
    ["설악산", "강원 속초시", "1,708m", "1970년 3월 24일"],
    ["한라산", "제주 서귀포시", "1,947m", "1970년 3월 25일"],
    ["무등산", "광주 동구", "1,187m", "2013년 3월 4일"],
    ["계룡산", "충남 공주시", "847m", "1968년 12월 31일"],
    ["월악산", "충북 제천시", "1,097m", "1984년 12월 31일"],
]


def test_the_papers_example(ask, climate):
    answer = ask(table=climate, query="인천의 최저기온은?")
    assert (answer["answer"], answer["cells"], answer["coordinates"]) == ("9.1", ["9.1"], [(2, 2)])
    assert answer["aggregator"] == "NONE"
    assert answer["evidence"] == [{"coordinates": (2, 0), "cell": "최저기온(°C)"}]
    assert 0.5 < answer["score"] <= 1


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("무등산은 어디에 있어?", "광주 동구"),
        ("월악산 높이", "1,097m"),
        ("공주시에 있는 산은?", "계룡산"),
        ("가장 높은 산은 무엇입니까?", "한라산"),
        ("높이가 제일 낮은 산은?", "계룡산"),
        ("가장 최근에 국립공원으로 지정된 산은?", "무등산"),
    ],
)
def test_everyday_questions(ask, question, expected):
    assert ask(MOUNTAINS, question)["answer"] == expected


def test_every_form_of_table_gives_the_same_answer(ask, tmp_path):
    header, *rows = MOUNTAINS
    frame = pd.DataFrame(rows, columns=header)
    frame.to_csv(tmp_path / "cp949.csv", index=False, encoding="cp949")
    frame.to_html(tmp_path / "page.html", index=False)
    decomposed = [[unicodedata.normalize("NFD", cell) for cell in row] for row in MOUNTAINS]
    forms = [frame, frame.to_dict("list"), frame.to_dict("records"), decomposed]
    forms += [kqa_hf.Table(header, rows), tmp_path / "cp949.csv", str(tmp_path / "page.html")]
    answers = ask([{"table": form, "query": "월악산의 소재지는?"} for form in forms])
    assert [(a["answer"], a["coordinates"]) for a in answers] == [("충북 제천시", [(4, 1)])] * 7


def test_any_dtype_and_any_index(ask):
    frame = pd.DataFrame(
        {
            "제품": ["책상", "의자", "조명", "선반"],
            "출시 연도": [2018, None, 2020, 2021],
            "입고일": [datetime.date(2024, month, 5) for month in (1, 2, 3, 4)],
            "무게": [12.5, 4.25, 1.5, 8.0],
        }
    ).iloc[[1, 2, 3]]
    year, day, blank = ask(frame, ["조명의 출시 연도는?", "선반 입고일은?", "의자의 출시 연도는?"])
    assert (year["answer"], year["coordinates"]) == ("2020", [(1, 1)])
    assert day["answer"] == "2024-04-05"
    assert blank["answer"] is None


def test_repeated_and_blank_headers_short_rows_and_mask_cells(ask):
    table = [
        ["이름", "", "비고", "비고", "도시"],
        ["김하늘", "[MASK]"],
        ["이바다", "[SEP]", "", "", "부산"],
    ]
    assert ask(table, "이바다의 도시는?")["answer"] == "부산"


def test_a_long_table_is_answered_from_all_its_rows(ask):
    rows = [[f"PX-{n}", f"{n % 7 + 1}번 창고", (n * 7919 + 13) % 20011] for n in range(20_000)]
    table = kqa_hf.Table(["품번", "보관 위치", "수량"], rows)
    lookup, most = ask(table, ["PX-17654의 수량은?", "수량이 가장 많은 품번은?"])
    assert lookup["coordinates"] == [(17654, 2)]
    assert most["answer"] == max(rows, key=lambda row: row[2])[0]


def test_a_batch_answers_as_single_calls_do(ask, climate):
    requests = [
        {"table": MOUNTAINS, "query": "설악산은 언제 국립공원으로 지정됐나요?"},
        {"table": climate, "query": "서울 평균기온"},
        {"table": climate, "query": "which is the only player from germany?"},  # no word links
        {
            "table": MOUNTAINS,
            "query": "국립공원으로 지정된 날이 가장 늦은 산은 어디에 있는 산인지 알려 주세요",
        },
    ]
    for batched, single in zip(ask(requests), map(ask, requests), strict=True):
        assert batched == single | {"score": pytest.approx(single["score"], abs=1e-4)}


def test_top_k_lists_answers_best_first(ask):
    answers = ask(MOUNTAINS, "한라산의 높이는?", top_k=3)
    assert answers[0]["answer"] == "1,947m"
    assert len({answer["answer"] for answer in answers}) == 3
    assert answers == sorted(answers, key=lambda answer: -answer["score"])


@pytest.mark.parametrize(
    ("question", "cause"),
    [
        ("지리산의 높이는?", "no row"),
        ("한라산의 입장료는 얼마야?", "no column"),
        ("높이가 3000m 이상인 산의 평균 높이는?", "no row meets"),
    ],
)
def test_no_answer_by_default_and_a_guess_on_request(ask, question, cause):
    declined, other = ask(MOUNTAINS, [question, "월악산 높이"])
    assert (declined["answer"], declined["cells"], other["answer"]) == (None, [], "1,097m")
    assert cause in declined["reason"]
    assert ask(MOUNTAINS, question, min_score=0)["answer"] is not None


def test_a_computed_answer_has_its_value_program_and_cells(ask):
    answer = ask(MOUNTAINS, "높이가 1500m 이상인 산들의 높이를 모두 더하면 얼마야?")
    assert (answer["answer"], answer["value"], answer["unit"]) == ("3,655", 3655, "m")
    assert (answer["aggregator"], answer["coordinates"]) == ("SUM", [(0, 2), (1, 2)])
    assert answer["cells"] == ["1,708m", "1,947m"]
    assert run(answer["program"], kqa_hf.Table(MOUNTAINS[0], MOUNTAINS[1:])).value == 3655
    assert "2 of 5 rows" in answer["explanation"]


@pytest.mark.parametrize(
    ("question", "items"),
    [
        ("1980년 이전에 지정된 산은 몇 개야?", ["3"]),
        ("높이가 3000m 넘는 산은 몇 개야?", ["0"]),
        ("계룡산과 월악산의 높이 차이는?", ["250"]),
        ("높이가 1500m 넘는 산을 모두 알려줘", ["설악산", "한라산"]),
        ("설악산이 한라산보다 높아?", ["아니요"]),
    ],
)
def test_everyday_computed_questions(ask, question, items):
    assert ask(MOUNTAINS, question)["items"] == items


SHOPS = [
    ["지점", "담당자", "1월", "2월", "3월"],
    ["광주점", "한지우", 900, 310, 220],
    ["울산점", "서보람", 100, 420, 380],
    ["세종점", "문덕수", 250, 150, 300],
]


@pytest.mark.parametrize(
    ("question", "items"),
    [
        ("울산점 1월과 2월 매출은?", ["100", "420"]),
        ("세종점의 담당자와 3월 매출 알려줘", ["문덕수", "300"]),
        ("울산점 빼고 3월 매출 1위는?", ["세종점"]),
        ("2월 매출이 큰 순서대로 지점 나열해 줘", []),
        ("3월 매출의 합계와 평균은?", []),
    ],
)
def test_a_question_is_answered_whole_or_not_at_all(ask, question, items):
    assert ask(SHOPS, question)["items"] == items


STAFF = [
    ["이름", "생년월일", "입사일", "교육 이수 여부"],
    ["강보라", "1990-02-11", "2014-05-12", "Y"],
    ["임찬우", "1976-09-03", "2020-01-06", "N"],
    ["송다인", "1998-12-24", "2022-08-22", "Y"],
]
SPENDING = [
    ["날짜", "부서", "금액"],
    ["2024-05-02", "총무팀", 100],
    ["2024-05-14", "영업팀", 200],
    ["2024-05-27", "총무팀", 300],
    ["2024-06-03", "영업팀", 500],
    ["2024-06-11", "개발팀", 400],
    ["2024-06-25", "총무팀", 300],
]
ORDER = [
    ["품목", "수량", "단가", "금액"],
    ["의자", 1, 90_000, 90_000],
    ["형광등", 40, 5_000, 200_000],
    ["멀티탭", 3, 12_000, 36_000],
]
PROJECTS = [
    ["과제", "시작일", "종료일"],
    ["설문 조사", "2024-01-02", "2024-03-02"],
    ["시제품 제작", "2024-02-01", "2024-07-01"],
    ["현장 시험", "2024-08-05", "2024-08-15"],
]


@pytest.mark.parametrize(
    ("table", "question", "items"),
    [
        (STAFF, "나이가 가장 많은 사람은?", ["임찬우"]),
        (STAFF, "가장 어린 직원은 누구야?", ["송다인"]),
        (STAFF, "근속 기간이 가장 긴 사람은?", ["강보라"]),
        (STAFF, "강보라는 몇 살이야?", []),
        (STAFF, "교육 이수 안 한 사람은?", ["임찬우"]),
        (STAFF, "교육을 이수한 사람은 몇 명이야?", ["2"]),
        (SPENDING, "평균 금액은?", ["300"]),
        (SPENDING, "월평균 금액은?", ["900"]),
        (SPENDING, "부서당 평균 금액은?", ["600"]),
        (ORDER, "가장 비싼 품목은?", ["의자"]),
        (PROJECTS, "기간이 가장 긴 과제는?", ["시제품 제작"]),
        (PROJECTS, "현장 시험은 며칠 걸렸어?", ["10"]),
    ],
)
def test_what_no_column_states_is_worked_out_or_declined(ask, table, question, items):
    assert ask(table, question)["items"] == items


def test_last_year_counts_from_today(ask):
    year = datetime.date.today().year
    spent = [(year - 2, 700), (year - 1, 20), (year - 1, 300), (year, 5000)]
    table = [["구매일", "금액"], *([f"{y}-01-0{n + 1}", won] for n, (y, won) in enumerate(spent))]
    assert ask(table, "작년 구매 금액 합계는?")["value"] == 320
    assert ask(table[:-1], "올해 총 구매 금액은?")["answer"] is None


def test_a_sum_with_an_unreadable_amount_is_refused(ask):
    table = {"품목": ["볼펜", "공책", "풀", "자"], "수량": ["10", "5~8", "3", "4"]}
    answer = ask(table, "수량 합계는?")
    assert answer["answer"] is None
    assert "'5~8' is not a number" in answer["reason"]


def test_a_question_too_long_for_the_parser_goes_to_the_reader(ask):
    answer = ask(MOUNTAINS, "혹시 아신다면 " * 30 + "월악산의 소재지는?", min_score=0)
    assert answer["answer"] == "충북 제천시"
    assert "program" not in answer


def test_the_reader_answers_alone_on_request(ask):
    alone = kqa_hf.pipeline("table-question-answering", ask.model, ask.processor, parser=False)
    lookup, total = alone(MOUNTAINS, ["월악산 높이", "산들의 높이를 모두 더하면 얼마야?"])
    assert (lookup["answer"], "program" in lookup) == ("1,097m", False)
    assert "no single cell" in total["reason"]


def test_a_parser_of_another_language_is_refused(ask):
    with pytest.raises(InputError, match="writes the language 'nlvr'"):
        kqa_hf.pipeline("table-question-answering", ask.model, parser=kqa_hf.checkpoint("nlvr"))


def test_an_ambiguous_date_is_named_only_when_its_order_matters(ask):
    table = {
        "이름": ["김하늘", "이바다", "박구름"],
        "입사일": ["01/02/2024", "02/01/2024", "01/01/2024"],
    }
    latest, lookup = ask(table, ["가장 최근에 입사한 사람은?", "이바다의 입사일은?"])
    assert latest["answer"] is None
    assert "date order" in latest["reason"]
    assert lookup["answer"] == "02/01/2024"


def test_the_right_table_of_a_folder_is_found_and_named(ask, climate, tmp_path):
    for name, rows in {"기후": climate, "산": MOUNTAINS}.items():
        pd.DataFrame(rows).to_csv(tmp_path / f"{name}.csv", index=False, header=False)
    answer = ask(tmp_path, "한라산의 높이는?")
    assert (answer["answer"], answer["table"], answer["unit"]) == ("1,947m", "산.csv", "m")
    assert (answer["source"]["row"], answer["source"]["column"]) == (3, 3)


def test_an_edited_file_is_read_again(ask, tmp_path):
    path = tmp_path / "prices.csv"
    for price in ("3500", "3900"):
        path.write_text(f"메뉴,가격\n녹차,{price}\n라떼,4500\n", "utf-8")
        assert ask(path, "녹차의 가격은?")["answer"] == price


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"table": [], "query": "왜"}, "empty"),
        ({"table": MOUNTAINS[:1], "query": "왜"}, "empty"),
        ({"table": MOUNTAINS, "query": " "}, "empty"),
        ({"table": MOUNTAINS}, "a table and a query"),
        ({"table": "missing.csv", "query": "왜"}, "missing.csv"),
        ({"table": MOUNTAINS, "query": "왜", "top_k": 0}, "top_k"),
        ({"table": MOUNTAINS, "query": "왜", "min_score": 2}, "min_score"),
    ],
)
def test_bad_input_names_its_cause(ask, arguments, cause):
    with pytest.raises(InputError, match=cause):
        ask(**arguments)


def test_a_folder_of_another_model_is_refused(tiny_encoders):
    with pytest.raises(InputError, match="holds a bert model"):
        kqa_hf.pipeline("table-question-answering", tiny_encoders["bert"])


def test_a_saved_pipeline_answers_the_same(ask, climate, tmp_path):
    ask.save_pretrained(tmp_path)
    again = kqa_hf.pipeline("table-question-answering", tmp_path)
    before, after = ask(climate, "서울의 최고기온은?"), again(climate, "서울의 최고기온은?")
    assert after == before | {"score": pytest.approx(before["score"], abs=1e-5)}
