from hypothesis import given
from hypothesis import strategies as st

from rst_from_scratch.testing.strategies import documents, trees
from rst_from_scratch.trees.baselines import attach_to_previous, by_layout, right_branching
from rst_from_scratch.trees.constituency import binarize, join, leaf
from rst_from_scratch.trees.conversion import to_arcs
from rst_from_scratch.trees.dependency import Arc
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.metrics import Count, attachment, parseval, rst_parseval, total

A, B, C, D = map(leaf, range(4))
GOLD = join(join(A, B, "NS", "cause"), join(C, D, "NN", "list"), "NS", "result")
PREDICTED = join(join(join(A, B, "SN", "cause"), C, "NS", "detail"), D, "NS", "detail")


def correct(scores):
    return {key: count.correct for key, count in scores.items()}


def test_parseval_by_hand():
    """AB has the right relation but the wrong nuclearity, ABCD the reverse, and ABC is not in GOLD."""
    assert correct(parseval(GOLD, PREDICTED)) == {"S": 2, "N": 1, "R": 1, "Full": 0}
    assert parseval(GOLD, PREDICTED)["S"] == Count(2, 3, 3)


def test_rst_parseval_by_hand():
    """The four leaves and AB match. Only AB is a nucleus, with "span", in both trees."""
    assert correct(rst_parseval(GOLD, PREDICTED)) == {"S": 5, "N": 1, "R": 1, "Full": 1}
    assert rst_parseval(GOLD, PREDICTED)["S"] == Count(5, 6, 6)


@given(st.integers(2, 8).flatmap(lambda n: st.tuples(trees(n), trees(n))))
def test_rst_parseval_adds_the_leaves_and_takes_away_the_root(pair):
    assert rst_parseval(*pair)["S"].correct == parseval(*pair)["S"].correct + pair[0].end - 1


@given(trees())
def test_a_tree_scores_100_against_its_binarisation(tree):
    for metric in (parseval, rst_parseval):
        assert {count.f1 for count in metric(tree, binarize(tree)).values()} == {100}


def test_attachment_by_hand():
    gold = [Arc(None), Arc(0, "a"), Arc(0, "b"), Arc(2, "c")]
    predicted = [Arc(None), Arc(0, "a"), Arc(1, "b"), Arc(2, "x")]
    assert attachment(gold, predicted) == {"UAS": Count(3, 4, 4), "LAS": Count(2, 4, 4)}


def test_counts_are_micro_averaged():
    count = total([{"S": Count(1, 1, 1)}, {"S": Count(0, 3, 1)}])["S"]
    assert (count.precision, count.recall, round(count.f1, 1)) == (50, 25, 33.3)
    assert (Count(0, 2, 0).precision, Count().f1) == (0, 100)


def test_baselines_by_hand():
    document = Document.from_edus(list("abcde"), [0, 0, 1, 2, 3], [0, 0, 0, 1, 1])
    assert repr(right_branching(document, "x")) == "(NS:x 0 (NS:x 1 (NS:x 2 (NS:x 3 4))))"
    assert repr(by_layout(document, "x")) == "(NS:x (NS:x (NS:x 0 1) 2) (NS:x 3 4))"


@given(documents())
def test_right_branching_is_attaching_to_the_previous_edu(document):
    assert attachment(to_arcs(right_branching(document)), attach_to_previous(document))["LAS"].f1 == 100
