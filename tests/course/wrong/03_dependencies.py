from math import comb

from rst_from_scratch.trees.constituency import join, leaf


def smallest_pair():
    """Rebrackets two satellites on the same side, which changes a head."""
    a, b, c = leaf(0), leaf(1), leaf(2)
    return join(join(a, b, "NS"), c, "NS"), join(a, join(b, c, "NS"), "NS")


def count_trees(heads):
    """Forgets that heads below the root have a choice too."""
    root = heads.index(None)
    return comb(heads.count(root), heads[:root].count(root))
