import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rst_from_scratch.testing import check_tree, documents
from rst_from_scratch.trees.constituency import binarize, join, leaf
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.layout import breaks
from rst_from_scratch.tuned.chart.search import BLOCK, build_lattice
from tests.tuned.chart_twin import learned_tree


def keeps_whole(edges, search, start, end):
    kinds = {"paragraphs": (1, 2), "sentences": (1,), "full": ()}[search]
    return all(
        max(edges[start + 1 : end], default=0) < k or min(edges[start], edges[end]) >= k for k in kinds
    )


searches = st.sampled_from(["paragraphs", "sentences", "full"])


@given(documents(max_edus=10), searches)
def test_the_lattice_holds_exactly_the_splits_that_cut_no_unit(document, search):
    edges, n = breaks(document), len(document.edus)
    lattice = build_lattice(np.array(edges), search)
    spans = list(lattice.numbers())
    allowed = {(a, b) for a in range(n) for b in range(a + 1, n + 1) if keeps_whole(edges, search, a, b)}
    assert (sorted(spans), spans[-1]) == (sorted(allowed), (0, n))
    found = {(*spans[a], spans[b][1]) for parts in lattice.splits().values() for a, b in zip(*parts)}
    assert found == {(a, k, b) for a, b in allowed for k in range(a, b) if {(a, k), (k, b)} <= allowed}
    assert all(max(wave.lefts.max(), wave.rights.max()) < wave.spans.min() for wave in lattice.batches)


@given(documents(parsed=True), searches)
def test_gold_is_rebuilt_only_if_the_search_cannot_reach_it(document, search):
    lattice, gold = build_lattice(np.array(breaks(document)), search), binarize(document.tree)
    fitted = learned_tree(document, search)
    check_tree(fitted, len(document.edus), binary=True)
    assert all(node.span in lattice.numbers() for node in fitted.nodes())
    assert (fitted == gold) == all(node.span in lattice.numbers() for node in gold.nodes())


def test_the_deepest_gold_tree_of_one_example_is_kept():
    """160 sentences, of which the last has 160 EDUs: the most that two charts join without blocks."""
    sentences = [*range(159), *[159] * 160]
    tree = leaf(len(sentences) - 1)
    for position in reversed(range(len(sentences) - 1)):
        tree = join(leaf(position), tree)
    document = Document.from_edus(["a"] * len(sentences), sentences, forest=(tree,))
    assert learned_tree(document, "sentences") == tree


def test_the_imposed_spans_are_the_runs_of_blocks_short_of_a_whole_paragraph():
    lattice = build_lattice(np.array([3, *[1] * 99, 2, 1, 3]), "paragraphs")  # of 100 sentences, and of 2
    imposed = {span for span, number in lattice.numbers().items() if lattice.imposed[number]}
    assert imposed == {(0, 33), (33, 66), (66, 100), (0, 66), (33, 100)}


@pytest.mark.parametrize("kind", [0, 1, 2], ids=["one sentence", "one paragraph", "many paragraphs"])
def test_the_work_of_a_long_document_grows_linearly(kind):
    for n in (300, 3000):
        lattice = build_lattice(np.array([3, *[kind] * (n - 1), 3]), "paragraphs")
        assert lattice.imposed.any()
        assert (lattice.starts[-1], lattice.ends[-1]) == (0, n)
        assert sum(wave.lefts.size for wave in lattice.batches) < n * BLOCK**2 / 5
