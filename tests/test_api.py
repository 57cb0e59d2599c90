import io
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rst_from_scratch as rst
from rst_from_scratch import RSTError, RSTWarning
from rst_from_scratch.examples import running_example

PAGE = (Path(__file__).parents[1] / "docs" / "api.md").read_text("utf-8")
TEXT = "The bridge closed because the river rose.  We took the ferry.\n\nIt was late, but we got home.\n"
EDUS = ["The bridge  closed", "because the river rose.", "We took the ferry."]


def test_the_public_names_are_these_and_are_documented():
    functions = {"parse", "segment", "read", "write", "evaluate", "draw", "load_model"}
    assert set(rst.__all__) == functions | {"Document", "EDU", "Tree", "Arc", "RSTError", "RSTWarning"}
    assert [name for name in rst.__all__ if not re.search(f"`{name}[`(]", PAGE)] == []


def test_importing_the_package_loads_no_library():
    script = (
        "import sys, rst_from_scratch; print({'numpy', 'matplotlib', 'nltk', 'click'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b"set()"


def test_the_example_in_the_docs_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.warns(RSTWarning, match="rs3 dropped"):
        exec(re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1], {})
    assert "Original Parseval" in capsys.readouterr().out
    assert "ferry" in Path("ferry.svg").read_text("utf-8")


@pytest.mark.parametrize("model", ["chart", "transition"])
def test_raw_text_gets_a_tree_over_slices_of_itself(model):
    document = rst.parse(TEXT, model)
    assert document.text == TEXT and document.tree.span == (0, len(document.edus))
    assert " ".join(TEXT[edu.start : edu.end] for edu in document.edus).split() == TEXT.split()
    assert (document.edus[-1].sentence, document.edus[-1].paragraph) == (2, 1)
    assert rst.parse(rst.segment(TEXT), rst.load_model(model)) == document


def test_given_edus_are_kept():
    for edus in (EDUS, tuple(EDUS), iter(EDUS)):
        assert [edu.text for edu in rst.parse(edus).edus] == EDUS


def test_a_given_tree_is_ignored():
    gold = running_example()
    assert rst.parse(gold).tree == rst.parse(gold.with_structure(None)).tree


def test_a_path_is_read_and_a_string_is_text(tmp_path):
    (tmp_path / "story.txt").write_bytes(TEXT.encode())
    assert rst.parse(tmp_path / "story.txt") == rst.parse(TEXT)
    with pytest.warns(RSTWarning, match=r"pass read\('story.txt'\)"):
        assert rst.parse("story.txt").text == "story.txt"


def test_reasons_are_recorded_on_request():
    assert rst.parse(EDUS).explanation is None
    assert len(rst.parse(EDUS, explain=True).explanation.decisions) == 2


def test_draw_takes_a_file_and_returns_a_figure(tmp_path):
    rst.write(running_example(), tmp_path / "river.json")
    rst.draw(str(tmp_path / "river.json"), gold=tmp_path / "river.json").savefig(tmp_path / "river.svg")
    assert (tmp_path / "river.svg").stat().st_size > 1000


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: rst.parse(b"Some text."), "not bytes"),
        (lambda: rst.parse(io.StringIO("Some text.")), "open file"),
        (lambda: rst.parse(None), "not NoneType"),
        (lambda: rst.parse({"one", "two"}), "not set"),
        (lambda: rst.parse(" \n"), "empty"),
        (lambda: rst.parse([]), "empty"),
        (lambda: rst.parse(["One", " "]), "EDU 2 is empty"),
        (lambda: rst.parse([EDUS, EDUS]), "item 1 is list"),
        (lambda: rst.parse(EDUS, "segmenter"), "cannot parse"),
        (lambda: rst.parse(EDUS, "chrat"), "chrat"),
        (lambda: rst.parse(EDUS, search="beam"), "beam"),
        (lambda: rst.segment(TEXT, "chart"), "cannot segment"),
        (lambda: rst.segment(EDUS), "one text"),
        (lambda: rst.read(3), "expected a path"),
        (lambda: rst.write("river.rs3", running_example()), "Document and then a path"),
        (lambda: rst.draw(running_example().with_structure(None)), "parse it first"),
    ],
)
def test_a_newcomers_mistakes_are_explained(call, cause):
    with pytest.raises(RSTError, match=cause):
        call()


@pytest.mark.parametrize(
    ("source", "model", "way_out"),
    [
        (["It rained."] * 3001, "chart", "3,001 EDUs .* --model transition"),
        ("It rained. " * 30_000, "chart", "330,000 characters .* --model transition"),
        ("It rained. " * 200_000, "chart", "limit of 300,000: divide the text"),
        ("It rained. " * 200_000, "transition", "limit of 2,000,000: divide the text"),
    ],
    ids=["EDUs", "text", "too long for either", "transition"],
)
def test_too_long_a_document_is_refused_before_any_work(source, model, way_out, monkeypatch):
    monkeypatch.setattr("rst_from_scratch.text.preprocessor.Preprocessor._tag", None)
    with pytest.raises(rst.RSTError, match=way_out):
        rst.parse(source, model)
