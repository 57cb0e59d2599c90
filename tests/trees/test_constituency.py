import pickle

import pytest
from hypothesis import given

from rst_from_scratch.errors import RSTError
from rst_from_scratch.testing.strategies import trees
from rst_from_scratch.trees.baselines import right_branching
from rst_from_scratch.trees.constituency import binarize, join, leaf, node, relabel
from rst_from_scratch.trees.document import EDU, Document

LEAVES = [leaf(position) for position in range(4)]


@pytest.mark.parametrize(
    ("nuclearity", "relations", "expected"),
    [
        ("NNNN", "j j j j", "(NN:j 0 (NN:j 1 (NN:j 2 3)))"),
        ("NSSS", "span a b c", "(NS:c (NS:b (NS:a 0 1) 2) 3)"),
        ("SSNS", "a b span c", "(SN:a 0 (SN:b 1 (NS:c 2 3)))"),
    ],
)
def test_binarisation_by_hand(nuclearity, relations, expected):
    assert repr(binarize(node(LEAVES, nuclearity, relations.split()))) == expected


@given(trees())
def test_binarisation_only_adds_spans(tree):
    binary = binarize(tree)
    assert [len(each.children) for each in binary.inner_nodes()] == [2] * (tree.end - 1)
    assert {each.span for each in tree.nodes()} <= {each.span for each in binary.nodes()}
    assert binarize(binary) == binary


@pytest.mark.parametrize(
    ("children", "nuclearity", "relations", "cause"),
    [
        ([leaf(0), leaf(2)], "NN", "a a", "not adjacent"),
        (LEAVES[:2], "SS", "a a", "one nucleus or only nuclei"),
        (LEAVES[:3], "NNS", "a a b", "one nucleus or only nuclei"),
        (LEAVES[:2], "NS", "a a", "must carry 'span'"),
        (LEAVES[:2], "NN", "a", "one relation for each child"),
    ],
)
def test_a_bad_node_cannot_be_built(children, nuclearity, relations, cause):
    with pytest.raises(RSTError, match=cause):
        node(children, nuclearity, relations.split())


@given(trees(), trees())
def test_trees_are_equal_when_they_print_alike(a, b):
    assert (a == b) == (repr(a) == repr(b))


def test_nothing_recurses():
    tree = right_branching(Document.from_edus(["a"] * 5000), "x")
    copy = pickle.loads(pickle.dumps(tree))
    assert copy == tree and hash(copy) == hash(tree)
    assert repr(relabel(binarize(tree), str.upper)).count("NS:X") == 4999


def test_a_document_lays_out_its_edus():
    document = Document.from_edus(["a,", "b.", "c.", "d."], [5, 5, 6, 6], [1, 1, 1, 2])
    assert document.text == "a, b. c.\n\nd."
    assert document.edus[2:] == (EDU("c.", 6, 8, 1, 0), EDU("d.", 10, 12, 2, 1))
    assert [document.distance(0, k) for k in (1, 2, 3)] == [0, 1, 2]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Document.from_edus(["a", " "]), "EDU 2 is empty"),
        (lambda: Document("ab", (EDU("a", 1, 2),)), "not the text at its offsets"),
        (lambda: Document("ab", (EDU("a", 0, 1), EDU("b", 1, 2, 2))), "out of order"),
        (lambda: Document.from_edus(["a"], forest=(join(leaf(0), leaf(1)),)), "exactly the 1 EDUs"),
        (lambda: Document.from_edus(["a"]).tree, "no tree"),
    ],
)
def test_a_bad_document_cannot_be_built(build, cause):
    with pytest.raises(RSTError, match=cause):
        build()


def test_to_nltk():
    document = Document.from_edus(["a", "b"], forest=(join(leaf(0), leaf(1), "NS", "x"),))
    assert str(document.to_nltk()) == "(NS:x (EDU a) (EDU b))"
