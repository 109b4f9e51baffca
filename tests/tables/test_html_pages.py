import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kqa_hf.errors import InputError
from kqa_hf.tables import html_grids

SALES = "<table><tr><td>지점<td>매출<tr><td>강남<td>120<tr><td>서면<td>95</table>"


def test_grids_expand_spans_and_keep_private_use_marks():
    html = (
        "<table><tr><th rowspan=2>a<th colspan='2;'>b<tr><td>\ue000c\ue001<td rowspan=9>d"
        "<tr><td>e<table><tr><td>x<td>y</table></table>"
    )
    assert html_grids(html) == [
        [["a", "b", "b"], ["a", "\ue000c\ue001", "d"], ["e x y", "", "d"]],
        [["x", "y"]],
    ]
    assert html_grids("") == []


def test_text_is_what_a_browser_shows():
    cell = (
        "a<br>b&nbsp;<b>c</b>d<!-- x --><script>x</script><i style='display: none'>x</i>&lt;e&gt;"
    )
    assert html_grids(f"<table><form><tr><td>{cell}</td></tr></form></table>") == [[["a b cd<e>"]]]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("1,234<sup>1)</sup>", "1,234¹)"),
        ("<b>10</b><sup><a>3</a></sup>", "10³"),
        ("5 m<sup>2</sup>", "5 m2"),
        ("<del>9,000원</del><b>8,000원</b>", "8,000원"),
        ("<s>9,000원</s>", "9,000원"),
        ("<s>둔산</s> (폐점)", "둔산 (폐점)"),
    ],
)
def test_raised_and_struck_digits_do_not_join_a_number(read, cell, text):
    (table,) = read(SALES.replace("120", cell), "a.html")
    assert table.rows[0][1] == text


def test_a_raised_footnote_mark_leaves_the_value(read):
    (table,) = read(SALES.replace("120", "120<sup>1)</sup>"), "a.html")
    assert table.columns[1].values.tolist() == [120, 95]


def test_a_footer_comes_last_and_a_span_stays_in_its_group():
    html = "<table><thead><tr><th rowspan=2>h<tfoot><tr><td>f<tbody><tr><td>b</table>"
    assert html_grids(html) == [[["h"], ["b"], ["f"]]]


def test_each_table_has_its_own_heading_and_unit(read):
    page = (
        f"<h1>보고</h1><h2>가을</h2><p>(단위: 천원)</p><div>{SALES}</div><p>※ 잠정치</p>"
        f"<h2>겨울</h2><p><b>표 2. 매출</b></p>{SALES}"
    )
    tables = read(page.encode("cp949"), "a.xls")
    assert [(t.name, t.title, t.unit) for t in tables] == [
        ("a.xls [table 1]", "보고 / 가을", "천원"),
        ("a.xls [table 2]", "보고 / 겨울 / 표 2. 매출", ""),
    ]
    for sheet in ("2", "table 2", "겨울"):
        assert [table.name for table in read(page, "a.html", sheet=sheet)] == ["a.html [table 2]"]


def test_a_table_that_frames_the_page_is_no_table(read):
    page = f"<table><tr><td>메뉴<td>홈<tr><td>소개<td>{SALES * 2}</table>"
    assert [table.header for table in read(page, "a.html")] == [["지점", "매출"]] * 2


@pytest.mark.parametrize("tag", ["th", "td"])
def test_a_merged_header_gives_joined_names(read, tag):
    header = "<tr><X rowspan=2>지역<X colspan=2>인구<tr><X>2023<X>2024".replace("X", tag)
    (table,) = read(
        f"<table>{header}<tr><th>동부<td>10<td>12<tr><th>서부<td>7<td>9</table>", "a.html"
    )
    assert table.header == ["지역", "인구 2023", "인구 2024"]
    assert table.rows == [["동부", "10", "12"], ["서부", "7", "9"]]


def test_an_infobox_loses_no_row(read):
    (table,) = read(
        "<table><tr><th colspan=4>별빛 도서관<tr><th>개관<td>2011년<th>관장<td>한가람"
        "<tr><th>주소<td colspan=3>가온시 달빛동<tr><th colspan=4>이용"
        "<tr><th rowspan=2>요금<th>성인<td colspan=2>6,000원<tr><th>아동<td colspan=2>무료</table>",
        "a.html",
    )
    assert (table.title, table.header) == ("별빛 도서관", ["항목", "내용"])
    assert table.rows == [
        ["개관", "2011년"],
        ["관장", "한가람"],
        ["주소", "가온시 달빛동"],
        ["이용", ""],
        ["요금 성인", "6,000원"],
        ["요금 아동", "무료"],
    ]
    assert table.locate(1, 1)[2:] == (2, 4)


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("<p>표가 없다</p>", "no table"),
        ("<table><tr><td>" * 30, "tables inside one another"),
        ("<div>" * 3000 + SALES, "nested"),
        ("<table><tr>" + "<td colspan=1000 rowspan=999>x" * 3 + "<tr>" * 999, "merged cells"),
    ],
    ids=["none", "tables", "elements", "spans"],
)
def test_bad_pages(read, page, cause):
    with pytest.raises(InputError, match=cause):
        read(page, "a.html")


def test_nothing_in_a_file_is_fetched(read):
    requests = []

    class Recorder(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/x"
        doctype = f'<!DOCTYPE x SYSTEM "{url}" [<!ENTITY e SYSTEM "{url}">]>'
        assert read(f'{doctype}<img src="{url}">{SALES}', "a.html")
        with pytest.raises(InputError, match="no table"):
            read(f'<?xml version="1.0"?>{doctype}<Workbook>&e;</Workbook>', "a.xls")
        server.shutdown()
    assert requests == []
