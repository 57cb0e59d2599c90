import json
import os
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest

from rst_from_scratch import pictures
from rst_from_scratch.trees.baselines import right_branching
from rst_from_scratch.trees.constituency import binarize
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.explanation import ChartExplanation, Decision, Step, TransitionExplanation

FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
--disable-component-update --disable-sync --window-size=1400,1000"""


def with_chart(document):
    """Made-up numbers for the document's own tree. The first EDU of each child has triple attention."""

    def attention(child):
        size = child.end - child.start
        return (3 / (size + 2),) + (1 / (size + 2),) * (size - 1)

    tree = binarize(document.tree)
    decisions = [
        Decision(
            node.start,
            node.children[0].end,
            node.end,
            np.float32(0.75),
            {name: 0.8 if name == node.nuclearity else 0.1 for name in ("NS", "SN", "NN")},
            {"rival": 0.4, node.relation: 0.6},
            attention(node.children[0]) + attention(node.children[1]),
        )
        for node in tree.inner_nodes()
    ]
    cells = {(k, k + 2): (-np.inf, np.int64(k + 1)) for k in range(tree.end - 1)}
    cells |= {(d.start, d.end): (-0.5 * (d.end - d.start), d.split) for d in decisions}
    return replace(document.with_structure(tree), explanation=ChartExplanation(tuple(decisions), cells))


def with_steps(document):
    """Shift everything, attach each EDU to the one before it, and the first to ROOT."""
    n, steps = len(document.edus), []

    def add(top, front, action, arc):
        stack, buffer = tuple(range(max(0, top - 3), top)), tuple(range(front, min(front + 3, n + 1)))
        steps.append(Step(stack, top, buffer, n + 1 - front, action, arc, {"SWAP": 0.1, action: 0.9}))

    for k in range(n):
        add(k, k, "SHIFT", None)
    for k in range(n, 1, -1):
        add(k, n, "LEFT-HEAD(<b>&)", (k - 2, k - 1, "<b>&"))
    add(1, n, "RIGHT-HEAD(ROOT)", (n, 0, "ROOT"))
    parsed = document.with_structure(right_branching(document))
    return replace(parsed, explanation=TransitionExplanation(tuple(steps)))


def data_of(page):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(re.search(r'application/json">(.*?)</script>', page)[1], parse_constant=refuse)


def test_the_page_is_one_file_in_which_text_is_not_markup(hostile):
    page = pictures.render(with_chart(hostile), "html").decode()
    assert not re.search(r"\b(src|href)=|@import|url\((?!#)", page)
    assert (page.count("<script"), page.count("</title>"), page.count("<!-- &")) == (2, 1, 0)
    assert data_of(page)["edus"][0] == pictures.terminal.printable(hostile.edus[0].text)


def test_a_part_does_not_carry_the_rest_of_the_text(story):
    page = pictures.render(story, "html", edus=(1, 2)).decode()
    assert "forecast" in page and "passengers" not in page


def test_only_the_heaviest_attention_weights_are_kept():
    document = Document.from_edus(["x"] * 400)
    page = pictures.render(with_chart(document.with_structure(right_branching(document))), "html")
    left, right = data_of(page.decode())["decisions"][0]["attention"]
    assert (left, len(right), right[0]) == ([[0, 1]], 12, [1, round(3 / 401, 4)])


@pytest.fixture(scope="module")
def browser():
    webdriver = pytest.importorskip("selenium.webdriver")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium or not shutil.which("chromedriver"):
        pytest.skip("chromium and chromedriver must be on PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in FLAGS.split() + (["--no-sandbox"] if os.name == "posix" and os.geteuid() == 0 else []):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


class Page:
    def __init__(self, driver):
        self.driver = driver

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def texts(self, selector):
        return [" ".join(element.text.split()) for element in self.all(selector) if element.is_displayed()]

    def press(self, *keys):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver).send_keys(*(getattr(Keys, key) for key in keys)).perform()


@pytest.fixture
def visit(browser, tmp_path):
    """Opens a document's page. The test fails if the browser logs any error."""

    def visit(document, **options):
        pictures.draw(document, tmp_path / "page.html", **options)
        browser.get((tmp_path / "page.html").as_uri())
        return Page(browser)

    yield visit
    assert browser.get_log("browser") == []


@pytest.mark.browser
def test_folding_leaves_the_nucleus_as_a_gist(visit, story):
    page = visit(story)
    assert (len(page.texts(".row")), page.texts("aside")) == (8, [])
    page.all("button.fold")[1].click()
    assert page.texts(".row")[1:3] == ["N 1–3 the ferry stayed in port", "S↑ causal-result 4–5"]
    page.press("ENTER")
    assert len(page.texts(".row")) == 8
    page.all("#levels")[0].click()
    page.press("HOME")
    assert page.texts(".row") == ["1–5 the ferry stayed in port"]


@pytest.mark.browser
def test_a_node_shows_its_probabilities_attention_and_chart(visit, story):
    page = visit(with_chart(story))
    assert page.texts(".chosen") == ["Join 1–3 with 4–5 75.0%", "NS 80.0%", "causal-result 60.0%"]
    assert [text[-5:] for text in page.texts(".attention")] == ["60.0%", "20.0%", "20.0%", "75.0%", "25.0%"]
    assert page.texts("#cell") == ["Searched spans: 6 of 10. Point at one to read it."]
    page.press("RIGHT")
    assert page.texts(".chosen")[:2] == ["Join 1 with 2–3 75.0%", "SN 80.0%"]
    page.all(".row")[-1].click()
    assert page.texts("#node-title") == ["Node 4–5"]
    page.all("#chart")[0].click()
    assert page.texts("#cell") == ["EDUs 4–5: best score -1, joining 4 with 5."]


@pytest.mark.browser
def test_the_stepper(visit, story):
    page = visit(with_steps(story))
    assert page.texts("#stack") == ["empty"]
    page.press("LEFT", "RIGHT", "RIGHT")
    assert page.texts("#step-title") == ["Step 3 of 10"]
    assert page.texts("#stack .item") == ["2 the ferry stayed in port", "1 Although the forecast was fine,"]
    assert page.texts("#buffer .note") == ["and 1 more"]
    assert not page.all("#arcs path")
    page.press("END")
    assert (len(page.all("#arcs path")), page.texts("#buffer")) == (5, ["ROOT"])
    page.all("#previous-step")[0].click()
    assert page.texts("#actions .bar") == ["LEFT-HEAD(<b>&) 90.0%", "SWAP 10.0%"]
    page.all(".row")[-1].click()
    assert page.texts("#action") == ["Next action: LEFT-HEAD(<b>&) makes EDU 4 the head of EDU 5."]


@pytest.mark.browser
@pytest.mark.parametrize("explain", [with_chart, with_steps])
def test_text_stays_text_in_the_browser(visit, hostile, explain):
    page, printable = visit(explain(hostile)), pictures.terminal.printable
    assert page.driver.title == page.texts("h1")[0] == printable(hostile.name)
    assert printable(hostile.edus[0].text) in page.texts(".row .text")
    assert (len(page.all("script")), len(page.all("i"))) == (2, 0)


@pytest.mark.browser
@pytest.mark.parametrize("explain", [with_chart, with_steps])
@pytest.mark.parametrize("n, edus, rows", [(1, None, 1), (9, (4, 4), 1), (9, (4, 5), 5), (2000, None, 3999)])
def test_any_size_fits_the_window(visit, explain, n, edus, rows):
    document = Document.from_edus(["https://example.org/" + "long" * 40] * n)
    page = visit(explain(document.with_structure(right_branching(document))), edus=edus)
    page.press("END")
    assert page.driver.execute_script("return document.querySelectorAll('.row').length") == rows
    assert page.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
