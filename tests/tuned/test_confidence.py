import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rst_from_scratch as rst
from rst_from_scratch.examples import running_example
from rst_from_scratch.li2016.cky import all_trees, tree_score
from rst_from_scratch.testing import charts, documents
from rst_from_scratch.trees.constituency import join, leaf
from rst_from_scratch.trees.layout import breaks
from rst_from_scratch.trees.whole_units import at_strongest_breaks
from rst_from_scratch.tuned.chart import confidence
from rst_from_scratch.tuned.chart.inside import inside, marginals
from rst_from_scratch.tuned.chart.search import Cells, build_lattice
from tests import tiny


@settings(max_examples=20)
@given(charts(max_edus=6).filter(lambda scores: scores.n > 1))
def test_inside_and_its_marginals_equal_enumeration(scores):
    weights = {tree: math.exp(tree_score(tree, scores)) for tree in all_trees(0, scores.n)}
    z = sum(weights.values())
    assert inside(scores.n, scores) == pytest.approx(math.log(z), abs=1e-9)
    for span, marginal in marginals(scores.n, scores).items():
        holders = [weight for tree, weight in weights.items() if span in {node.span for node in tree.nodes()}]
        assert marginal == pytest.approx(sum(holders) / z, abs=1e-9)


@settings(max_examples=20)
@given(documents(min_edus=2), st.integers(0, 1000))
def test_fast_marginals_equal_plain_ones(document, seed):
    n, lattice = len(document.edus), build_lattice(np.array(breaks(document)), "paragraphs")
    table, cells = (
        np.random.default_rng(seed).normal(0, 2, (n + 1,) * 3),
        Cells(np.zeros(len(lattice.starts))),
    )
    for batch in lattice.batches:
        cells.fill(
            batch, table[lattice.starts[batch.lefts], lattice.ends[batch.lefts], lattice.ends[batch.rights]]
        )
    fast = dict(zip(lattice.numbers(), confidence.span_marginals(cells)))
    for span, marginal in marginals(
        n, lambda *split: table[split], at_strongest_breaks(breaks(document))
    ).items():
        assert fast.get(span, 0) == pytest.approx(marginal, abs=1e-9)


def test_the_regression_finds_the_rule_that_made_its_data():
    rng, rule = np.random.default_rng(0), np.array([1.5, -0.5])
    inputs = rng.normal(size=(8000, 2))
    outcomes = rng.random(8000) < 1 / (1 + np.exp(-inputs @ rule))
    assert confidence._regression(np.c_[inputs, outcomes], np.zeros(2)) == pytest.approx(rule, abs=0.1)
    assert confidence._regression([], rule) == pytest.approx(rule)


def sigmoid(x):
    return 1 / (1 + math.exp(-x))


def test_fit_finds_the_share_of_right_spans_and_of_right_labels_among_those():
    """Of 20 nodes, 10 have the right span. Of those, 1 is wholly right, 2 have only the right nuclearity,
    3 only the right relation, and 4 neither. The top node, always right, has inputs of its own."""
    three = rst.Document.from_edus(["a", "b", "c"])

    def with_first_pair(*label):
        return three.with_structure(join(join(leaf(0), leaf(1), *label), leaf(2), "NS", "context"))

    parsed = with_first_pair("NS", "causal")
    dev = [parsed, *[with_first_pair("NS", "purpose")] * 2, *[with_first_pair("SN", "causal")] * 3]
    dev += [with_first_pair("SN", "purpose")] * 4
    dev += [three.with_structure(join(leaf(0), join(leaf(1), leaf(2)), "NS", "context"))] * 10
    evidence = {(0, 2): 30 * np.eye(9)[0], (0, 3): 30 * np.eye(9)[2]}  # large, to outweigh the start
    weights = confidence.fit(dev, [(parsed, evidence)] * 20)
    assert confidence.estimate(weights, evidence)[0, 2] == pytest.approx((10 / 20, 1 / 10), abs=0.01)
    assert weights[0, 2] == pytest.approx(confidence.SHIPPED_WEIGHTS[0, 2])  # the top span is not counted
    assert confidence.estimate(weights, evidence)[0, 3].label > 0.98  # but its label is


def test_estimate_applies_each_regression_and_is_sure_only_of_the_whole():
    weights = np.array([[1.0, 0], [0.5, -2]])
    found = confidence.estimate(weights, {(1, 3): np.array([2, 1]), (0, 3): np.array([-4, 0])})
    assert found == {
        (1, 3): pytest.approx((sigmoid(2), sigmoid(-1))),
        (0, 3): pytest.approx((1, sigmoid(-2))),
    }


def test_the_evidence_of_each_kind_of_node():
    """Sentences 0-3 and 3-4 are one paragraph, and 4-5 is another. Only the first sentence has two trees."""
    document = rst.Document.from_edus(list("abcde"), [0, 0, 0, 1, 2], [0, 0, 0, 0, 1])
    lattice = build_lattice(np.array(breaks(document)), "paragraphs")
    cells = Cells(np.zeros(len(lattice.starts)))
    for batch in lattice.batches:
        cells.fill(batch, math.log(3) * (batch.lefts == lattice.numbers()[0, 2]))  # 3 to 1 for (a b) c
    label_scores = np.log([[1, 1], [1, 4], [9, 1], [1, 1e9]])  # from the top node down
    assert confidence.gather(document, lattice, cells, label_scores) == {
        (0, 5): pytest.approx([0, 0, 1, 0, 0, math.log(5), 0, 0, 0]),
        (0, 4): pytest.approx([0, 1, 0, 0, 1, math.log(4), 0, 0, math.log(4)]),
        (0, 3): pytest.approx([1, 0, 0, 1, 0, math.log(3), 0, 0, math.log(9)]),
        (0, 2): pytest.approx([1, 0, 0, 0, 0, math.log(2), math.log(3), math.log(3), math.log(999)]),
    }


def test_the_length_of_a_span_that_does_not_begin_the_text():
    document = rst.Document.from_edus(list("abc"), [0, 1, 1])
    lattice = build_lattice(np.array(breaks(document)), "sentences")
    cells = Cells(np.zeros(len(lattice.starts)))
    for batch in lattice.batches:
        cells.fill(batch, np.zeros(batch.lefts.shape))
    evidence = confidence.gather(document, lattice, cells, np.zeros((2, 2)))
    assert evidence[1, 3][5] == pytest.approx(math.log(2))


def with_confidence(parser, document):
    return parser.parse(document, with_confidence=True)


def test_the_even_blocks_of_a_long_document_get_no_confidence():
    document = tiny.tagged(rst.Document.from_edus(["it rained"] * 100, range(100), range(100)))
    with pytest.warns(rst.RSTWarning, match="even blocks"):
        found = with_confidence(tiny.network("chart"), document).confidence
    assert all(found[block].span < 0.01 for block in [(0, 33), (33, 66), (66, 100)])
    assert found[0, 100].span == 1


@settings(max_examples=15)
@given(documents(), st.sampled_from(["default", "att-te-hf"]))
def test_every_node_has_a_confidence_and_the_tree_is_the_same(document, preset):
    parser, document = tiny.network("chart", preset), tiny.tagged(document)
    parsed = with_confidence(parser, document)
    assert (parsed.tree, parser.parse(document).confidence) == (parser.parse(document).tree, {})
    assert set(parsed.confidence) == {node.span for node in parsed.tree.inner_nodes()}
    assert all(0 <= value <= 1 for pair in parsed.confidence.values() for value in pair)
    assert [span for span, sure in parsed.confidence.items() if sure.span == 1] == [parsed.tree.span][
        : len(document.edus) - 1
    ]


def test_a_sentence_that_the_search_keeps_whole_is_not_taken_for_certain():
    story = running_example()
    parsed = rst.load_model("chart").parse(story, confidence=True)
    assert [edu.sentence for edu in story.edus[:3]] == [0, 0, 1]
    assert 0.7 < parsed.confidence[0, 2].span < 0.99


def test_calibration_follows_how_often_the_parser_is_right():
    parser, document = (
        tiny.network("chart"),
        tiny.tagged(rst.Document.from_edus(["it rained", "we", "but", "a"])),
    )
    own = parser.parse(document)
    other = next(
        t
        for t in all_trees(0, 4)
        if len({n.span for n in t.nodes()} & {n.span for n in own.tree.nodes()}) == 5
    )
    for gold, low, high in (own, 0.9, 1), (document.with_structure(other), 0, 0.1):
        found = with_confidence(parser.calibrated([gold] * 60), document).confidence
        assert all(low < sure.span < high for span, sure in found.items() if span != (0, 4))


def test_only_the_chart_parser_has_a_confidence():
    with pytest.raises(rst.RSTError, match="only the chart parser"):
        rst.load_model("transition").parse(running_example(), confidence=True)
