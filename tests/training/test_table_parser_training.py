from collections import Counter
from pathlib import Path
from random import Random

import pytest

import kqa_hf
from kqa_hf import Table
from kqa_hf.languages.table.linking import link
from kqa_hf.training.calibration import calibrate_reader, calibration_error, fit_softmax
from kqa_hf.training.runs import Run
from kqa_hf.training.table_checking import read_questions, verdict
from kqa_hf.training.table_parser.alignment import Unlinked, align
from kqa_hf.training.table_parser.lessons import batched, written_lessons
from kqa_hf.training.table_parser.people import read_corpus, search, unanswerable_lessons
from kqa_hf.training.table_parser.recipe import learn, new_table_parser
from kqa_hf.training.table_practice.parser import Example

HEADER = ["이름", "부서", "연차"]
ROWS = [["김민서", "개발팀", "12"], ["박도윤", "영업팀", "7"], ["최하준", "개발팀", "3"]]
STAFF = Table(HEADER, ROWS)


def aligned(question, program):
    return str(align(program, STAFF, link(question, STAFF)))


def test_filters_take_the_order_of_the_question():
    program = 'count where (match "부서=개발팀") above (column "연차") (number "5") all'
    assert aligned("연차 5일 넘는 개발 사람 몇 명", program) == (
        '(count (above (column "연차") (number "5일") (where (match "부서=개발팀") all)))'
    )


def test_what_the_table_lacks_is_unknown_and_what_the_question_lacks_is_an_error():
    program = 'list (column "연봉") where (match "이름=홍길동") all'
    assert aligned("홍길동 연봉", program) == (
        '(list (unknown_column "") (where (unknown_value "") all))'
    )
    with pytest.raises(Unlinked):
        aligned("그 사람 연차", 'list (column "연차") where (match "이름=김민서") all')


def test_a_new_parser_learns_and_serves_the_pipeline(ask, tmp_path):
    examples = [
        Example(STAFF, f"{team} {words}", f'{code} where (match "부서={team}") all')
        for team in ("개발팀", "영업팀")
        for words, code in [("몇 명", "count"), ("연차 합계", 'sum (column "연차")')]
    ]
    sizes = dict.fromkeys(["embedding_size", "encoder_size", "decoder_size"], 24)
    parser = new_table_parser([each.question for each in examples], bigram_buckets=31, **sizes)
    random = Random(0)
    batches = batched(parser[1], written_lessons(parser[1], examples, random, Counter()), 4, random)
    learn(parser, batches * 60, Run("written", str(tmp_path), learning_rate=1e-2))
    ours = kqa_hf.pipeline("table-question-answering", ask.model, parser=tmp_path)
    assert [a["value"] for a in ours(STAFF, ["개발팀 몇 명", "개발팀 연차 합계"])] == [2, 15]


def test_search_finds_programs_from_answers_alone(ask):
    corpus = [
        {"header": HEADER, "rows": ROWS, "question": "박도윤의 부서는?", "answers": [answer]}
        for answer in ("영업팀", "총무팀")
    ]
    solved, unsolved = questions = read_corpus(ask.parser_processor, corpus)
    search(ask.parser, ask.parser_processor, questions, beams=8)
    assert str(solved.programs[0]) == '(list (column "부서") (where (match "이름=박도윤") all))'
    assert unsolved.programs == []
    lesson, *_ = unanswerable_lessons(ask.parser_processor, [solved] * 5, Random(0))
    assert "unknown_" in str(ask.parser_processor.decode(lesson.programs[0], lesson.row.constants))


def test_a_softmax_fit_recovers_the_odds():
    targets = [[True, False]] * 30 + [[False, True]] * 10
    weights = fit_softmax([[{"bias": 1.0}, {}]] * 40, targets, {}, pull=0)
    assert weights["bias"] == pytest.approx(1.0986, abs=1e-3)
    assert calibration_error([0.75] * 40, [right for right, _ in targets]) == 0


def test_calibration_lowers_the_scores_of_a_reader_that_is_often_wrong():
    alone = kqa_hf.pipeline("table-question-answering", parser=False)
    examples = [
        {"header": HEADER, "rows": ROWS, "question": f"{name}의 부서는?", "answers": [answer]}
        for name, team, _ in ROWS
        for answer in [team, "7", "3"] * 3
    ]
    figures = calibrate_reader(alone.model, alone.processor, examples)
    assert figures["calibration_error"] < figures["calibration_error_before"] / 2
    assert alone(STAFF, "김민서의 부서는?")["score"] < 0.6


def test_the_bundled_models_keep_their_accuracy_on_the_validation_questions(ask):
    cases = read_questions(Path(__file__).parents[1] / "data" / "validation")
    verdicts = Counter(map(verdict, ask(cases), cases))
    assert verdicts["right"] >= 0.9 * len(cases)
    assert verdicts["wrong"] <= 0.05 * len(cases)
