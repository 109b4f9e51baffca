import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import kqa_hf
from kqa_hf.cli.main import main
from kqa_hf.demo.views import story_answer

pytest.importorskip("gradio", reason="needs the demo extra")
playwright = pytest.importorskip("playwright.sync_api", reason="needs playwright")
expect = playwright.expect
expect.set_options(timeout=60_000)

LIBRARIES = Path(__file__).parents[2] / "docs" / "examples" / "libraries.csv"
MARKUP = [
    "<img src=x onerror=document.title=1>",
    "<script>document.title=1</script>",
    "{{#if 1}}x{{/if}}",
    "${document.title=1}",
    "**a** `b` &amp;",
]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@contextmanager
def running_demo(folder):
    command = [sys.executable, "-m", "kqa_hf", "demo", "--port", str(free_port())]
    env = os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(command, env=env, cwd=folder, stdout=subprocess.PIPE, text=True) as demo:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+/", demo.stdout.readline())[0]
        finally:
            demo.terminate()


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    with running_demo(folder) as address:
        yield address
    assert not list(folder.rglob("*.csv")), "uploads outlived the demo"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    """The page, which must ask nothing of any other server."""
    outside = []
    with browser.new_page() as page:
        page.route(
            lambda url: not url.startswith(address),
            lambda route: outside.append(route.request.url) or route.abort(),
        )
        page.goto(address)
        yield page
    assert outside == []


def ask(page, path, question):
    page.locator("input[type=file]").set_input_files(path)
    expect(page.locator(".result table")).to_be_visible()
    page.get_by_label("Question", exact=True).fill(question)
    page.get_by_role("button", name="Ask").click()


def test_a_dropped_file_is_answered_with_its_cell_lit(page):
    ask(page, LIBRARIES, "솔바람도서관의 휴관일은?")
    expect(page.locator(".answer b")).to_have_text("금요일")
    expect(page.locator("td.lit")).to_have_text("금요일")
    expect(page.locator("td.condition")).to_have_text("솔바람도서관")


def test_a_computed_answer_shows_its_program_and_its_cells(page):
    ask(page, LIBRARIES, "휴관일이 월요일인 도서관의 좌석 수 합계는?")
    expect(page.locator(".answer b")).to_have_text("1,380")
    expect(page.locator(".program")).to_contain_text("sum")
    expect(page.locator("td.lit")).to_have_text(["820", "560"])


def test_markup_in_a_cell_stays_text(page, tmp_path):
    path = tmp_path / "<i>notes.csv"
    rows = [f"{name},{text}" for name, text in zip("가나다라마", MARKUP, strict=True)]
    path.write_text("\n".join(["이름,메모", *(f"김{row}" for row in rows)]), "utf-8")
    ask(page, path, "김가의 메모는?")
    expect(page.locator(".answer b")).to_have_text(MARKUP[0])
    expect(page.locator(".result td:last-child")).to_have_text(MARKUP)
    expect(page.locator(".result :is(img, script, i)")).to_have_count(0)
    assert page.title() == "kqa"


def test_a_long_table_shows_the_answers_row(page, tmp_path):
    path = tmp_path / "orders.csv"
    path.write_text(
        "주문번호,수량\n" + "".join(f"A{n:04},{n + 7000}\n" for n in range(3000)), "utf-8"
    )
    ask(page, path, "A2500의 수량은?")
    expect(page.locator("td.lit")).to_have_text("9500")
    expect(page.locator(".result").first).to_contain_text("1 of 3,000 rows shown")


def test_a_bad_file_gets_its_cause(page, tmp_path):
    (tmp_path / "report.pdf").write_bytes(b"%PDF-1.7")
    page.locator("input[type=file]").set_input_files(tmp_path / "report.pdf")
    expect(page.locator(".result [role=alert]")).to_have_text(re.compile("^report.pdf: PDF is not"))


def test_the_scene_tab_runs_its_example(page):
    page.get_by_role("tab", name="Scenes").click()
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".answer b")).to_have_text("True")
    expect(page.locator(".program")).to_contain_text("yellow")
    expect(page.locator(".result circle")).to_have_count(3)


def test_the_story_tab_lights_its_evidence(page):
    page.get_by_role("tab", name="Stories").click()
    page.get_by_role("button", name="Read").click()
    expect(page.locator(".answer b")).to_have_text("office")
    expect(page.locator("li.lit")).to_have_text([re.compile("^John")] * 2)


def test_a_story_answer_shows_its_doubt():
    story = ["Ann and Sue went to the barn.", "She went to the mill."]
    answer = kqa_hf.pipeline("story-question-answering")(story, "Where is Sue?", min_score=0)
    assert "is ambiguous" in story_answer(story, answer)


def test_it_answers_only_to_this_machines_names(address):
    def status(host):
        connection = HTTPConnection(urlsplit(address).netloc)
        connection.request("GET", "/", headers={"Host": host})
        return connection.getresponse().status

    assert (status("localhost"), status("elsewhere.invalid")) == (200, 400)


def test_an_impossible_port_is_named(capsys):
    assert main(["demo", "--port", "70000"]) == 2
    assert "between 1 and 65535" in capsys.readouterr().err
