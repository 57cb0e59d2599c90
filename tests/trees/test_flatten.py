from dataclasses import replace

import pytest
from hypothesis import given

from rst_from_scratch import Arc, Document, RSTWarning
from rst_from_scratch.testing import trees
from rst_from_scratch.trees.constituency import binarize, flatten, join, leaf, node
from rst_from_scratch.trees.document import Confidence

A, B, C, D = map(leaf, range(4))
EDUS = Document.from_edus(["Wash,", "peel,", "chop,", "fry."])


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (join(A, join(B, join(C, D))), "(NNNN:joint 0 1 2 3)"),
        (join(join(A, B), join(C, D)), "(NNNN:joint 0 1 2 3)"),
        (join(A, join(B, join(C, D), "NN", "contrast")), "(NN:joint 0 (NN:contrast 1 (NN:joint 2 3)))"),
        (join(join(A, B, "NS", "joint"), join(C, D)), "(NNN:joint (NS:joint 0 1) 2 3)"),
        (join(join(A, B, "NS", "causal"), C, "NS", "causal"), "(NS:causal (NS:causal 0 1) 2)"),
    ],
)
def test_flattening_by_hand(tree, expected):
    assert repr(flatten(tree)) == expected


def flatten_by_recursion(tree):
    children = [flatten_by_recursion(child) for child in tree.children]
    if set(tree.nuclearity) != {"N"}:
        return node(children, tree.nuclearity, tree.relations) if children else tree
    parts = []
    for child in children:
        same = set(child.nuclearity) == {"N"} and child.relation == tree.relation
        parts += child.children if same else [child]
    return node(parts, "N" * len(parts), [tree.relation] * len(parts))


@given(trees(max_edus=12))
def test_flattening_agrees_with_plain_recursion(tree):
    assert flatten(tree) == flatten_by_recursion(tree)
    assert flatten(binarize(tree)) == flatten_by_recursion(binarize(tree))


def test_a_long_list_comes_back_whole():
    items = node([leaf(position) for position in range(3000)], "N" * 3000, ["joint"] * 3000)
    assert flatten(binarize(items)) == items


def test_confidence_stays_only_with_the_nodes_that_stay():
    figures = {(0, 4): Confidence(1, 0.7), (1, 4): Confidence(0.6, 0.8), (2, 4): Confidence(0.3, 0.9)}
    document = replace(EDUS.with_structure(join(A, join(B, join(C, D)), "NS", "mode")), confidence=figures)
    assert document.flattened().confidence == {span: figures[span] for span in [(0, 4), (1, 4)]}


def test_a_chain_of_arcs_becomes_a_list_and_other_arcs_stay():
    chain = EDUS.with_structure([Arc(None), *(Arc(head, "joint", True) for head in range(3))])
    assert [arc.head for arc in chain.flattened().dependencies] == [None, 0, 0, 0]
    crossing = EDUS.with_structure([Arc(None), Arc(0, "mode"), Arc(0, "mode"), Arc(1, "mode")])
    assert crossing.flattened() == crossing
    both = Document.from_edus(list("abcde"), arcs=(*chain.arcs[:3], Arc(0, "mode"), Arc(2, "mode")))
    with pytest.warns(RSTWarning, match="^the document: crossing arcs"):
        both.flattened()
