"""Solutions for lesson 2."""

from rst_from_scratch.trees.constituency import Tree


def span_scores(gold: Tree, predicted: Tree) -> tuple[float, float]:
    def score(counted) -> float:
        wanted, found = ({node.span for node in tree.nodes() if counted(node)} for tree in (gold, predicted))
        return 100 * len(wanted & found) / len(wanted)

    return score(lambda node: node.children), score(lambda node: node.span != gold.span)


def crossing(gold: Tree, predicted: Tree) -> int:
    def cross(a: Tree, b: Tree) -> bool:
        return a.start < b.start < a.end < b.end or b.start < a.start < b.end < a.end

    return sum(any(cross(ours, theirs) for theirs in gold.nodes()) for ours in predicted.nodes())
