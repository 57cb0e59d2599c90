from dataclasses import replace

import pytest
from hypothesis import given

from rst_from_scratch.errors import RSTError
from rst_from_scratch.testing.strategies import dependency_trees, trees
from rst_from_scratch.trees.constituency import join, leaf, node
from rst_from_scratch.trees.conversion import to_arcs, to_forest, with_depths
from rst_from_scratch.trees.dependency import Arc, nonprojective, projectivize, top_down
from rst_from_scratch.trees.document import Document


def without_depths(arcs):
    return tuple(replace(arc, depth=None) for arc in arcs)


def ancestors(arcs, edu):
    return [] if edu is None else [edu, *ancestors(arcs, arcs[edu].head)]


def test_arcs_by_hand():
    nuclei = node([leaf(1), leaf(2), leaf(3)], "NNN", ["list"] * 3)
    assert to_arcs(join(leaf(0), nuclei, "SN", "cause")) == (
        Arc(1, "cause", False, 1),
        Arc(None),
        Arc(1, "list", True, 0),
        Arc(1, "list", True, 0),
    )


@given(trees())
def test_tree_to_arcs_to_tree(tree):
    arcs = to_arcs(tree)
    assert not nonprojective(arcs)
    assert to_forest(arcs) == (tree,)


@given(trees().map(to_arcs) | dependency_trees().map(projectivize))
def test_arcs_to_tree_to_arcs(arcs):
    arcs = [replace(arc, multinuclear=arc.multinuclear and arc.head < k) for k, arc in enumerate(arcs)]
    assert without_depths(to_arcs(*to_forest(without_depths(arcs)))) == without_depths(arcs)


@given(dependency_trees().map(projectivize))
def test_writing_the_depths_down_changes_no_tree(arcs):
    def distance(a, b):
        return abs(a - b)

    assert to_forest(with_depths(arcs, distance)) == to_forest(arcs, distance)


@given(dependency_trees())
def test_nonprojective_is_its_definition(arcs):
    assert nonprojective(arcs) == [
        edu
        for edu, arc in enumerate(arcs)
        if arc.head is not None
        and any(arc.head not in ancestors(arcs, k) for k in range(min(edu, arc.head), max(edu, arc.head)))
    ]


@given(dependency_trees())
def test_lifting_moves_heads_only_upwards(arcs):
    lifted = projectivize(arcs)
    assert not nonprojective(lifted) and (lifted == arcs) == (not nonprojective(arcs))
    for edu, (old, new) in enumerate(zip(arcs, lifted)):
        assert new.relation == old.relation
        assert new.head in (ancestors(arcs, edu)[1:] or [None])


@pytest.mark.parametrize(
    ("sentences", "expected"), [([0, 0, 1], "(NS:y (SN:x 0 1) 2)"), ([0, 1, 1], "(SN:x 0 (NS:y 1 2))")]
)
def test_without_depths_a_head_first_takes_its_own_sentence(sentences, expected):
    document = Document.from_edus(list("abc"), sentences, arcs=(Arc(1, "x"), Arc(None), Arc(1, "y")))
    assert repr(document.tree) == expected


def test_an_arc_over_another_root_is_cut():
    assert to_forest([Arc(None), Arc(None), Arc(0, "x")]) == (leaf(0), leaf(1), leaf(2))


def test_cycles_and_absent_heads_are_refused():
    with pytest.raises(RSTError, match="EDU 2 lead into a cycle"):
        top_down([Arc(None), Arc(2, "x"), Arc(1, "x")])
    with pytest.raises(RSTError, match="EDU 2 has a head that does not exist"):
        top_down([Arc(None), Arc(2, "x")])
