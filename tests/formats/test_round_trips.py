import re
import warnings
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.formats import dumps, loads, read
from rst_from_scratch.formats.names import READABLE, WRITABLE
from rst_from_scratch.testing.strategies import dependency_trees, documents
from rst_from_scratch.trees.baselines import right_branching
from rst_from_scratch.trees.constituency import join, leaf, relabel
from rst_from_scratch.trees.dependency import Arc
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.metrics import parseval

FIXTURES = Path(__file__).parents[1] / "fixtures"
SYNTAX = [
    *"()_!<>&\"'#\\/;\t\n\r 1",
    "_!",
    "<S>",
    "<P>",
    "<\\S>",
    "&amp;",
    "]]>",
    "//TT_ERR",
    "(text ",
    "_!) )",
]
PIECES = st.sampled_from(SYNTAX) | st.text(max_size=3)
ANY_TEXT = st.lists(PIECES, min_size=1, max_size=5).map("".join).filter(str.strip)


def written(document, format):
    """The copy that comes back, and what the warning said."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        text = dumps(document, format)
    assert len(caught) <= 1
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*a lone nucleus")
        return loads(text.encode(), format), "".join(str(warning.message) for warning in caught)


def heads(document):
    return [(arc.head, arc.relation) for arc in document.dependencies]


@pytest.mark.parametrize("format", WRITABLE)
@given(document=documents(parsed=True, texts=ANY_TEXT))
def test_any_text_and_any_tree_come_back(format, document):
    copy, warning = written(document, format)
    unwritable = {"dis": r"\0|_!\s*\)|\(text\s+_!", "rs3": "[\0-\x08\x0e-\x1b\ufffe\uffff]"}
    for before, after in zip(document.edus, copy.edus, strict=True):
        if before.text.split() != after.text.split():
            assert re.search(unwritable.get(format, "\0|\ufeff"), before.text) and "characters" in warning
        if format in ("rsd", "dep", "edus"):
            assert before.sentence == after.sentence
        if format in ("rsd", "rs3", "edus"):
            assert before.paragraph == after.paragraph
    if format == "json":
        assert (copy, warning) == (document, "")
    elif format == "dep":
        assert heads(copy) == heads(document)
        assert (copy.tree == document.tree) == ("order" not in warning and "nuclearity" not in warning)
    elif format != "edus":
        assert copy.tree == document.tree


@pytest.mark.parametrize("format", ["rsd", "dep", "json"])
@given(arcs=dependency_trees())
def test_crossing_arcs_come_back(format, arcs):
    document = Document.from_edus(["word"] * len(arcs), arcs=arcs)
    copy, warning = written(document, format)
    assert heads(copy) == heads(document)
    assert format == "dep" or not warning


@pytest.mark.parametrize("format", ["dis", "rs3", "rsd", "dep", "json"])
@given(name=ANY_TEXT | st.sampled_from(["span", "ROOT", "x_m"]), nuclearity=st.sampled_from(["NS", "NN"]))
def test_a_relation_name_comes_back_or_the_warning_says_so(format, name, nuclearity):
    document = Document.from_edus(["a", "b"], forest=(join(leaf(0), leaf(1), nuclearity, name),))
    copy, warning = written(document, format)
    assert copy.tree == document.tree or warning
    assert format == "dep" or copy.tree.nuclearity == nuclearity


@given(documents(parsed=True))
def test_rs3_keeps_apart_the_two_uses_of_one_name(document):
    document = document.with_structure(relabel(document.tree, lambda name: "contrast"))
    assert written(document, "rs3")[0].tree == document.tree


@pytest.mark.parametrize("format", WRITABLE)
def test_a_right_branching_tree_of_5000_edus(format):
    document = Document.from_edus([f"unit {k}" for k in range(5000)])
    document = document.with_structure(right_branching(document))
    copy, _ = written(document, format)
    assert copy.edus == document.edus
    if format != "edus":
        assert parseval(document.tree, copy.tree)["Full"].correct == 4999


@pytest.mark.parametrize("format", READABLE)
@settings(max_examples=100)
@given(data=st.data())
def test_a_mutated_file_is_read_or_refused_in_one_line(format, data, flood, quietly):
    content = (FIXTURES / "flood.conllu").read_bytes()
    if format != "conllu":
        content = quietly(
            dumps, flood, {"rs4": "rs3", "txt": "edus", "md": "edus"}.get(format, format)
        ).encode()
    parts = re.findall(rb"\w+|.", content, re.DOTALL)
    for _ in range(data.draw(st.integers(1, 3))):
        at, width = data.draw(st.integers(0, len(parts))), data.draw(st.sampled_from([0, 1, 1, 1, 9, 9999]))
        values = st.sampled_from([b"", b"0", b"1", b"-1", b"7", b"null", b"span", b"9" * 5000])
        parts[at : at + width] = [data.draw(values | st.binary(max_size=2) | PIECES.map(str.encode))]
    try:
        document = quietly(loads, b"".join(parts), format, "mutant")
    except RSTError as error:
        assert re.fullmatch("mutant: .{5,300}", str(error))
    else:
        assert loads(quietly(dumps, document, "json"), "json") == document
        assert not document.parsed or document.tree.end == len(document.dependencies) == len(document.edus)


def test_version_1_of_the_json_format_still_opens(flood):
    assert read(FIXTURES / "document-v1.json") == flood


def test_json_of_another_kind_or_version_is_refused(flood):
    with pytest.raises(RSTError, match="version 2"):
        loads(dumps(flood, "json").replace('"version": 1', '"version": 2'), "json")
    with pytest.raises(RSTError, match="looks like dep"):
        loads('{"root": []}', "json")
    with pytest.raises(RSTError, match="nested too deeply"):
        loads("[" * 1_000_000, "json")


@pytest.mark.parametrize(
    ("format", "dropped"),
    [
        ("dis", "the sentence breaks; the paragraph breaks"),
        ("rs3", "the sentence breaks"),
        (
            "dep",
            "the paragraph breaks; the order in which some EDUs attach, or the relation of a first nucleus",
        ),
        ("edus", "the tree"),
    ],
)
def test_one_warning_says_what_was_dropped(flood, format, dropped):
    assert written(flood, format)[1] == f"flood: writing {format} dropped {dropped}"
    assert written(replace(flood, unread=("signals",)), format)[1].endswith(f"dropped signals; {dropped}")


def test_a_forest_is_kept_or_joined_aloud():
    document = Document.from_edus(["Title", "a", "b"], forest=(leaf(0), join(leaf(1), leaf(2))))
    for format in ("rs3", "json"):
        copy, warning = written(document, format)
        assert (copy.forest, warning) == (document.forest, "")
    for format in ("dis", "rsd"):
        copy, warning = written(document, format)
        assert repr(copy.tree) == "(NN:unattached 0 (NN:joint 1 2))" and "'unattached'" in warning


def test_crossing_arcs_are_lifted_aloud():
    document = Document.from_edus(list("abcd"), arcs=(Arc(None), Arc(0, "x"), Arc(0, "y"), Arc(1, "z")))
    with pytest.warns(RSTWarning, match="crossing arcs .*EDU 4"):
        assert heads(loads(dumps(document, "dis"), "dis"))[3] == (0, "z")


def test_what_is_missing_cannot_be_written(flood):
    with pytest.raises(RSTError, match="flood: cannot write dis: it has no tree"):
        dumps(flood.with_structure(None), "dis")
    with pytest.raises(RSTError, match="no EDUs"):
        dumps(Document("Raw text."), "edus")
    with pytest.raises(RSTError, match="cannot write the format 'conllu'"):
        dumps(flood, "conllu")
