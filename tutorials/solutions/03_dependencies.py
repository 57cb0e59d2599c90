"""Solutions for lesson 3."""

from math import comb, prod

from rst_from_scratch.trees.constituency import Tree, join, leaf


def smallest_pair() -> tuple[Tree, Tree]:
    """A head with one satellite on each side. Two EDUs have only one way to be joined."""
    left_first = join(join(leaf(0), leaf(1), "SN", "context"), leaf(2), "NS", "purpose")
    right_first = join(leaf(0), join(leaf(1), leaf(2), "NS", "purpose"), "SN", "context")
    return left_first, right_first


def count_trees(heads: list[int | None]) -> int:
    """Each head chooses, independently of the others, which of its turns go to its left dependents."""
    return prod(comb(heads.count(edu), heads[:edu].count(edu)) for edu in range(len(heads)))
