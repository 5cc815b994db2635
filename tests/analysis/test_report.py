"""The HTML report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from support import TINY_KEY, TINY_XML, unavailable

MARKUP = "</script><img src=x>"


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page(offline=True)


def test_the_report(wsd, page, write, tmp_path):
    xml = TINY_XML.replace(">She<", f">{MARKUP.replace('<', '&lt;')}<")
    wsd("dataset", "import", "marked", write("m.xml", xml), "--key", write("m.key", TINY_KEY))
    sweep = wsd.rows("submit", "marked", "random", "seed=1,2", "--wait")[0]["job_id"]
    answers = write("a", "t0 bank%1:17:01::\nt1 dog%1:05:00::")
    (imported,) = wsd.rows("answers", "import", "marked", answers, "--name", MARKUP)
    report = tmp_path / "report.html"
    wsd("report", sweep, imported["job_id"], "-o", report, "--plots", tmp_path)
    assert (tmp_path / f"job-{sweep}.pdf").read_bytes().startswith(b"%PDF")

    events = []
    page.on("pageerror", events.append)
    page.on("request", lambda request: events.append(request.url))
    page.goto(report.as_uri())
    assert page.locator("img").count() == 0
    assert page.locator("figure svg").count() == 1
    assert MARKUP in page.inner_text(".ranking")
    baseline = page.locator(".ranking .baseline", has_text="First sense")
    assert baseline.locator(".number").all_inner_texts()[1:] == ["80.0", "50.0", "40.0", "44.4"]

    def words():
        return page.locator(".words td:first-child").all_inner_texts()

    page.select_option("select", str(imported["run_id"]))
    page.get_by_role("button", name="Word").click()
    assert words() == ["aardvark", "bank", "bark", "bing", "dog"]
    for _ in range(2):
        page.get_by_role("button", name="Precision").click()
    assert words()[:2] == ["dog", "bank"]
    page.fill("input", "BAN")
    assert words() == ["bank"]
    (error,) = page.locator(".errors li").all_inner_texts()
    assert f"{MARKUP} deposited money bank" in error
    assert "Answered bank%1:17:01:: — sloping land" in error
    assert events == [report.as_uri()]
