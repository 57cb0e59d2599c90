"""What students' parsers hand over: NumPy's types are taken, and wrong types are explained."""

import numpy as np
import pytest

from rst_from_scratch import EDU, Arc, Document, RSTError, Tree, formats
from rst_from_scratch.testing import check_arcs, check_parser, check_tree
from rst_from_scratch.trees.baselines import by_layout
from rst_from_scratch.trees.constituency import join, leaf

TEXTS = ["It rained,", "so we stayed.", "Nobody minded."]
BARE = Document.from_edus(TEXTS)


def analyses(integer, flag, many):
    edus = Document.from_edus(many(TEXTS), many([0, 0, 1]), many([5, 5, 6]))
    arcs = [Arc(None), *(Arc(integer(0), "joint", flag(True), integer(depth)) for depth in (0, 1))]
    pair = join(leaf(integer(0)), leaf(integer(1)), "SN", "causal")
    tree = Tree(integer(0), integer(3), [pair, leaf(integer(2))], "NN", many(["joint", "joint"]))
    by_offsets = Document("Go on.", [EDU("Go on.", *map(integer, (0, 6, 0, 0)))], [leaf(integer(0))])
    return edus.with_structure(many(arcs)), edus.with_structure(tree), by_offsets


@pytest.mark.filterwarnings("ignore:.*dropped")
@pytest.mark.parametrize("format", formats.names.WRITABLE)
@pytest.mark.parametrize("integer", [np.int64, np.uint8, np.array])
def test_numpys_types_are_written_as_pythons_are(format, integer):
    for theirs, plain in zip(analyses(integer, np.bool_, np.array), analyses(int, bool, list)):
        assert formats.dumps(theirs, format) == formats.dumps(plain, format)
        assert hash(theirs.tree) == hash(plain.tree)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: Arc(np.float64(1), "x"), "Arc.head must be an integer"),
        (lambda: Arc(np.array([0, 1]), "x"), "Arc.head must be an integer"),
        (lambda: Arc("causal", 0), "Arc.head must be an integer"),
        (lambda: Arc(0, np.int64(3)), "Arc.relation must be a name"),
        (lambda: join(0, 1), r"such as leaf\(0\), but item 1 is int"),
        (lambda: Tree(0.0, 1.0), "Tree.start must be an integer"),
        (lambda: Tree(0, 2, (0, 1), "NN", ("x", "x")), "a Tree for each child, but item 1 is int"),
        (lambda: Tree(0, 2, (leaf(0), leaf(1)), "NN", "xx"), "a name for each relation, not str"),
        (lambda: Tree(0, 2, (leaf(0), leaf(1)), 0, ("x", "x")), "nuclearity as a string"),
        (lambda: BARE.with_structure([None, 0, 0]), r"Arc\(head, relation\) .* item 1 is NoneType"),
        (lambda: BARE.with_structure(np.array([-1, 0, 0])), "item 1 is int"),
        (lambda: BARE.with_structure(BARE), "expected a Tree, .* not Document"),
        (lambda: Document.from_edus("Hello"), "list of strings, not str"),
        (lambda: Document.from_edus(["a", None]), "item 2 is NoneType"),
        (lambda: Document.from_edus(TEXTS, 3), "a number for each EDU, not int"),
        (lambda: Document(TEXTS), "text as a string, not list"),
        (lambda: Document("It rained,", ["It rained,"]), "list of EDUs, but item 1 is str"),
    ],
)
def test_a_wrong_type_is_explained(call, cause):
    with pytest.raises(RSTError, match=cause):
        call()


@pytest.mark.parametrize("caught_as", [RSTError, AssertionError])
@pytest.mark.parametrize(
    ("check", "cause"),
    [
        (lambda: check_parser(by_layout, BARE), "return a Document, .*with_structure.* not Tree"),
        (lambda: check_parser(lambda document: None, BARE), "return a Document, .* not NoneType"),
        (lambda: check_parser(BARE, by_layout), "expected a function"),
        (lambda: check_parser(by_layout, TEXTS), "a Document to parse, not list"),
        (lambda: check_arcs([None, 0, 0], 3), "for each EDU, not NoneType"),
        (lambda: check_arcs(by_layout(BARE), 3), "list of Arcs, not Tree"),
        (lambda: check_tree(BARE, 3), "a Tree, not Document"),
    ],
)
def test_a_check_says_what_it_expected(check, cause, caught_as):
    with pytest.raises(caught_as, match=cause):
        check()
