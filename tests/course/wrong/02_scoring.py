def span_scores(gold, predicted):
    """Counts the root in RST-Parseval."""
    inner = [{node.span for node in tree.inner_nodes()} for tree in (gold, predicted)]
    every = [{node.span for node in tree.nodes()} for tree in (gold, predicted)]
    return tuple(100 * len(wanted & found) / len(wanted) for wanted, found in (inner, every))


def crossing(gold, predicted):
    """Counts crossing pairs, so that one node can count twice."""
    pairs = [sorted([a.span, b.span]) for a in gold.nodes() for b in predicted.nodes()]
    return sum(a[0] < b[0] < a[1] < b[1] for a, b in pairs)
