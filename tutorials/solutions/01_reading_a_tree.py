"""Solutions for lesson 1."""

from rst_from_scratch.trees.constituency import Tree, join, leaf


def storm_tree() -> Tree:
    actions = join(leaf(1), leaf(2), "NN", "joint")
    return join(join(leaf(0), actions, "SN", "causal"), leaf(3), "NS", "evaluation")


def summary(tree: Tree, detail: int) -> list[int]:
    """`detail` is a budget: entering a satellite costs one, and entering a nucleus is free."""
    if detail < 0:
        return []
    if not tree.children:
        return [tree.start]
    branches = zip(tree.children, tree.nuclearity)
    return [position for child, role in branches for position in summary(child, detail - (role == "S"))]
