"""Exercises for lesson 2. Check them with `python tutorials/check.py 02`."""

from rst_from_scratch.trees.constituency import Tree


def span_scores(gold: Tree, predicted: Tree) -> tuple[float, float]:
    """Return S under original Parseval and under RST-Parseval, as two percentages.

    Both trees are binary, over the same two or more EDUs. Original Parseval compares the spans of the
    inner nodes. RST-Parseval compares those of all nodes but the root. Count each for itself, without
    `trees/metrics.py`. `tree.nodes()` gives every node, and each has a `span` and `children`.

    For gold ((0 1) (2 3)) and predicted (((0 1) 2) 3), the answer is (66.66..., 83.33...).
    """
    raise NotImplementedError


def crossing(gold: Tree, predicted: Tree) -> int:
    """Return how many nodes of `predicted` cross at least one node of `gold`.

    Two spans cross if they share an EDU and neither contains the other. Spans are half-open: (0, 2)
    crosses (1, 3), but not (2, 4) or (0, 3). Either tree may have nodes with more than two children.
    Do not binarise them.

    Against the flat gold tree (0 1 2), both ((0 1) 2) and (0 (1 2)) give 0. Against each other, they give 1.
    """
    raise NotImplementedError
