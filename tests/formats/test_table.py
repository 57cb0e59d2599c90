import csv
import io
from dataclasses import replace

import pytest
from hypothesis import given

from rst_from_scratch import relation_table
from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.formats import dumps, loads, table, write
from rst_from_scratch.testing.strategies import documents
from rst_from_scratch.trees.baselines import right_branching
from rst_from_scratch.trees.constituency import join, leaf, node
from rst_from_scratch.trees.dependency import Arc
from rst_from_scratch.trees.document import Confidence, Document


def columns(document, names):
    return [tuple(row[name] for name in names.split()) for row in table.rows_of(document, 1000)]


def test_the_rows_of_a_tree(flood):
    assert columns(flood, "relation nuclearity start end depth within_sentence within_paragraph") == [
        ("context-background", "SN", 0, 5, 0, False, True),
        ("evaluation-comment", "NS", 0, 5, 0, False, False),
        ("causal-cause", "SN", 0, 2, 1, True, True),
        ("joint-list", "NN", 2, 4, 1, True, True),
    ]
    sides = columns(flood, "document left_start left_end left_text right_start right_end right_text")
    assert sides[1] == ("flood", 2, 4, "Zoë’s café shut, and we left.", 4, 5, "What a day!")
    assert relation_table([flood, flood]) == relation_table(flood) * 2


def test_a_list_gives_a_row_for_each_two_neighbours_and_a_loose_title_none():
    items = node([leaf(1), leaf(2), leaf(3)], "NNN", ["list"] * 3)
    document = Document.from_edus(["Title", *"abc"], forest=(leaf(0), items))
    assert columns(document, "left_text right_text within_sentence") == [("a", "b", None), ("b", "c", None)]


@given(documents(parsed=True))
def test_the_rows_and_the_arcs_count_the_same_relations(document):
    relations = sorted((arc.relation,) for arc in document.dependencies if arc.head is not None)
    assert sorted(columns(document, "relation")) == relations
    assert sorted(columns(document.with_structure(document.dependencies), "relation")) == relations


def test_crossing_arcs_are_lifted_aloud():
    document = Document.from_edus(list("abcd"), arcs=(Arc(None), Arc(0, "x"), Arc(0, "y"), Arc(1, "z")))
    with pytest.warns(RSTWarning, match="lifts 1 crossing"):
        assert columns(document, "relation left_text right_text")[0] == ("z", "a b c", "d")


def test_the_file_opens_in_a_spreadsheet(tmp_path):
    texts = ["=1+1", '-é, "x"\ny', "a" * 40_000]
    tree = join(join(leaf(0), leaf(1), "NS", "@r"), leaf(2))
    document = Document.from_edus(texts, forest=(tree,), name="+id")
    write(document, tmp_path / "t.csv")
    assert (tmp_path / "t.csv").read_bytes().startswith(b"\xef\xbb\xbfdocument,")
    with open(tmp_path / "t.csv", encoding="utf-8-sig", newline="") as file:
        top, inner = csv.DictReader(file)
    names, row = ("document", "relation", "left_text", "right_text"), relation_table(document)[1]
    assert [row[name] for name in names] == ["+id", "@r", *texts[:2]]
    assert [inner[name] for name in names] == ["'" + row[name] for name in names]
    assert list(inner) == list(row) and (inner["end"], inner["confidence"]) == ("2", "")
    assert len(top["right_text"]) < 32_767 and "[…]" in top["right_text"]


@pytest.mark.parametrize("delimiter", ",;\t")
def test_no_cell_is_a_formula_wherever_a_spreadsheet_splits_the_lines(delimiter):
    texts = ['We tried;=1+1;"@x";and\t+2', "left\n-3 ; -4"]
    document = Document.from_edus(texts, forest=(join(leaf(0), leaf(1)),), name="'a")
    text = dumps(document, "csv")
    rows = csv.reader(io.StringIO(text), delimiter=delimiter)
    assert not [cell for row in rows for cell in row if cell.strip().startswith(tuple("=+-@"))]
    assert text.splitlines()[1].startswith("''a,")


def test_rows_are_made_one_at_a_time():
    document = Document.from_edus(["a few words"] * 4000)
    lines = table.csv_lines(document.with_structure(right_branching(document)))
    first = next(lines)
    assert len(first) < 32_767 and "[…]" in first and len(next(lines)) < 32_767


def test_only_parsed_documents_have_a_table(flood):
    with pytest.raises(RSTError, match="no tree"):
        relation_table(flood.with_structure(None))


def test_confidence_is_kept_in_json_and_shown_in_the_table(flood):
    sure = replace(flood, confidence={(0, 2): Confidence(0.75, 1 / 3)})
    assert loads(dumps(sure, "json"), "json").confidence == sure.confidence
    assert columns(sure, "confidence label_confidence")[1:3] == [(None, None), (0.75, 1 / 3)]
    assert "confidence" not in dumps(flood, "json")
    with pytest.warns(RSTWarning, match="writing rsd dropped the confidence$"):
        dumps(sure, "rsd")


@pytest.mark.parametrize("bad", ["1.5", "-0.1", "NaN", "true", '"high"', "null", '0.5, "end": 9'])
def test_a_bad_confidence_is_refused(flood, bad):
    text = dumps(replace(flood, confidence={(0, 2): Confidence(0.75, 0.5)}), "json")
    with pytest.raises(RSTError, match=r"confidence\[0\]"):
        loads(text.replace("0.75", bad), "json")
