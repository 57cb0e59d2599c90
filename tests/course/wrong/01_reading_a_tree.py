from rst_from_scratch.trees.constituency import join, leaf


def storm_tree():
    """Takes the cause for the nucleus."""
    actions = join(leaf(1), leaf(2), "NN", "joint")
    return join(join(leaf(0), actions, "NS", "causal"), leaf(3), "NS", "evaluation")


def summary(tree, detail):
    """Looks only at an EDU's own letter, not at those above it."""
    roles = {c.span: role for node in tree.nodes() for c, role in zip(node.children, node.nuclearity)}
    return [edu for edu in range(tree.end) if (roles.get((edu, edu + 1)) == "S") <= detail]
