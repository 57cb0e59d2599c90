"""Exercises for lesson 3. Check them with `python tutorials/check.py 03`."""

from rst_from_scratch.trees.constituency import Tree, join, leaf  # noqa: F401


def smallest_pair() -> tuple[Tree, Tree]:
    """Return two binary trees with different spans but the same arcs, over as few EDUs as possible.

    Each EDU must have the same head and relation in both, and be multinuclear in both or in neither.
    Build them from `leaf(0)`, `leaf(1)`, ... with `join(left, right, "NS", "purpose")`.
    """
    raise NotImplementedError


def count_trees(heads: list[int | None]) -> int:
    """Return how many binary trees, with only NS and SN nodes, convert to these heads. Ignore relations.

    `heads[k]` is the position of the head of EDU k, or None for the root. At least one such tree exists.
    The story's heads, [1, 2, None, 2, 2, 2], give 4.

    Hint: in how many orders can one head take 2 dependents on its left and 3 on its right?
    """
    raise NotImplementedError
