from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rst_from_scratch.errors import RSTWarning
from rst_from_scratch.li2016.cky import cky, cky_over_subtrees
from rst_from_scratch.li2016.parsing import Labels
from rst_from_scratch.nn.gradients import flatten, value_and_gradient
from rst_from_scratch.testing import check_parser, check_tree, documents
from rst_from_scratch.trees.constituency import binarize, join, leaf, relabel
from rst_from_scratch.trees.document import Document
from rst_from_scratch.tuned.chart import batched
from rst_from_scratch.tuned.chart.batched import join_score
from rst_from_scratch.tuned.chart.search import build_lattice
from rst_from_scratch.tuned.chart.settings import PRESETS
from rst_from_scratch.tuned.embeddings import TrainingEDU
from tests import tiny
from tests.tuned.chart_twin import CachedScorer, plain_loss

seeds = st.integers(0, 1000)
TREE = join(join(leaf(0), join(leaf(1), leaf(2), "NS", "causal"), "SN", "context"), join(leaf(3), leaf(4)))
TEXTS = ["the river rose", "because it", "rained .", "but we stayed", "Anna stayed ."]
FIVE = tiny.tagged(Document.from_edus(TEXTS, [0] * 5, forest=(TREE,)))


@pytest.mark.parametrize("preset", PRESETS)
@settings(max_examples=10)
@given(document=documents(parsed=True), seed=seeds)
def test_every_output_is_a_valid_tree(preset, document, seed):
    check_parser(tiny.network("chart", preset, seed).parse, tiny.tagged(document))


@pytest.mark.parametrize("preset", ["default", "att-te-hf"])
@settings(max_examples=6)
@given(document=documents(min_edus=3, max_edus=6), seed=seeds)
def test_batched_search_equals_plain_cky_and_the_rescored_tree(preset, document, seed):
    parser, document = tiny.network("chart", preset, seed, search="full"), tiny.tagged(document)
    scorer, labels = CachedScorer(parser.params, parser.settings, parser.inputs(document)), parser.label_set

    def combine(left, right):
        v = scorer(
            left.start, left.end, right.end, tuple(map(Labels(labels.pairs).root_relation, (left, right)))
        )
        label = labels.pairs[labels.scores(parser.params, v).argmax()]
        return join_score(parser.params, parser.settings, v), join(left, right, *label)

    parsed = parser.parse(document, explain=True)
    found = parsed.explanation.cells[0, len(document.edus)][0]
    assert found == pytest.approx(cky_over_subtrees(len(document.edus), combine)[0])
    assert found == pytest.approx(sum(combine(*node.children)[0] for node in parsed.tree.inner_nodes()))
    assert all(combine(*node.children)[1] == node for node in parsed.tree.inner_nodes())


@given(documents(min_edus=2), st.sampled_from(["paragraphs", "sentences"]), seeds)
def test_constrained_search_equals_cky_with_the_other_spans_forbidden(document, search, seed):
    parser, document = tiny.network("chart", seed=seed, search=search), tiny.tagged(document)
    inputs = parser.inputs(document)
    scorer, allowed = (
        CachedScorer(parser.params, parser.settings, inputs),
        build_lattice(inputs.breaks, search).numbers(),
    )

    def score(start, split, end):
        if (start, end) not in allowed:
            return -np.inf
        return join_score(parser.params, parser.settings, scorer(start, split, end))

    found = parser.parse(document, explain=True).explanation.cells[0, inputs.n][0]
    assert found == pytest.approx(cky(inputs.n, score).score)


@pytest.mark.parametrize(
    "extras", [{}, {"subtree_relations": True, "word_features_size": 3, "rank": 2}, {"raw_scores": False}]
)
@settings(max_examples=4)
@given(document=documents(min_edus=3, max_edus=5, parsed=True), seed=seeds)
def test_batched_loss_equals_plain(extras, document, seed):
    # Every EDU is made different, since under a tie the two searches may choose different rivals.
    texts = [f"{edu.text} {'it ' * k}rose" for k, edu in enumerate(document.edus)]
    document = tiny.tagged(
        Document.from_edus(texts, [e.sentence for e in document.edus], forest=document.forest)
    )
    parser = tiny.network("chart", "default", seed, search="full", hidden_size=8, pair_size=8, **extras)
    (example,) = parser.examples(document)
    tiny.assert_same_loss(
        lambda p: plain_loss(p, parser.settings, parser.label_set, example[0], binarize(document.tree)),
        lambda p: parser.loss(p, example, np.random.default_rng(0)),
        parser.params,
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_gradients_equal_finite_differences_and_reach_every_parameter(preset):
    parser = tiny.network("chart", preset, 1, dropout=0.2, hidden_size=8, pair_size=8, margin=5)
    (example,) = parser.examples(FIVE)
    # Every tree has as many nodes as any other, so a bias on raw scores cancels.
    cancels = ("join/output/b",) if parser.settings.raw_scores else ()
    tiny.assert_finite_differences(
        lambda p: parser.loss(p, example, np.random.default_rng(0)), parser.params, cancels
    )


def test_the_side_task_adds_its_weight_times_the_mean_cross_entropy_of_the_known_fine_relations():
    parser = tiny.network("chart", fine_weight=3)
    parser = replace(parser, lexicon=replace(parser.lexicon, fine=("", "a", "b")))
    head = {"W": np.zeros((len(parser.params["fine"]["W"]), 3)), "b": np.log([0.125, 0.125, 0.75])}
    edus = tuple(
        TrainingEDU(**vars(edu) | {"fine": name}) for edu, name in zip(FIVE.edus, ["a", "b", "", "new", "b"])
    )
    labelled, unlabelled = (
        parser.loss(parser.params | {"fine": head}, parser.examples(document)[0], np.random.default_rng(0))
        for document in (replace(FIVE, edus=edus), FIVE)
    )
    assert labelled - unlabelled == pytest.approx(3 * -np.log([0.125, 0.75, 0.75]).mean())


def test_gold_relations_do_not_leak_into_the_scores_of_splits():
    parser = tiny.network("chart", "att-te-hf", hidden_size=8, pair_size=8, margin=5)
    swapped = relabel(TREE, lambda name: {"causal": "context", "context": "causal"}.get(name, name))
    gradients = [
        value_and_gradient(parser.loss)(parser.params, example, np.random.default_rng(0))[1]["join"]
        for tree in (TREE, swapped)
        for example in parser.examples(FIVE.with_structure(tree))
    ]
    assert gradients[0]["hidden"]["W"].any()
    np.testing.assert_allclose(gradients[0]["hidden"]["W"], gradients[1]["hidden"]["W"])


def test_the_search_and_both_scorings_share_one_draw_of_dropout(monkeypatch):
    seen = []

    def spy(params, settings, inputs, encoded, starts, ends):
        seen.append(encoded)
        return batched.BatchedScorer(params, settings, inputs, encoded, starts, ends)

    monkeypatch.setattr("rst_from_scratch.tuned.chart.max_margin.BatchedScorer", spy)
    parser = tiny.network("chart", dropout=0.5)
    parser.loss(parser.params, parser.examples(FIVE)[0], np.random.default_rng(0))
    in_search, in_scoring = seen
    assert (in_search.words[:, 0] == 0).any()
    for searched, scored in zip(in_search, in_scoring, strict=True):
        np.testing.assert_array_equal(searched, scored)


@pytest.mark.parametrize("preset", ["default", "paper"])
def test_training_stays_in_float32(preset):
    parser = tiny.network("chart", preset, dropout=0.3)
    params, (example,) = parser.initial_params(np.random.default_rng(0)), parser.examples(FIVE)
    loss, gradients = value_and_gradient(parser.loss)(params, example, np.random.default_rng(0))
    assert {array.dtype for array in (loss, *flatten(gradients).values())} == {np.dtype("float32")}


def test_the_explanation_holds_distributions():
    parsed = tiny.network("chart").parse(FIVE, explain=True)
    decisions = parsed.explanation.decisions
    assert [(d.start, d.end) for d in sorted(decisions, key=lambda d: (d.start, -d.end))] == [
        node.span for node in parsed.tree.inner_nodes()
    ]
    for d in decisions:
        left, right = d.attention[: d.split - d.start], d.attention[d.split - d.start :]
        sums = sum(left), sum(right), sum(d.nuclearity.values()), sum(d.relations.values())
        assert sums == pytest.approx((1, 1, 1, 1))
        assert len(d.attention) == d.end - d.start
        assert 0 < d.probability <= 1


@pytest.mark.parametrize("raw_scores", [True, False])
def test_the_explanation_gives_the_probability_of_each_chosen_split(raw_scores):
    parser = tiny.network("chart", search="full", raw_scores=raw_scores)
    scorer = CachedScorer(parser.params, parser.settings, parser.inputs(FIVE))
    for d in parser.parse(FIVE, explain=True).explanation.decisions:
        odds = {
            split: np.exp(batched.classify(parser.params["join"], scorer(d.start, split, d.end)).item())
            for split in range(d.start + 1, d.end)
        }
        total = sum(odds.values()) if raw_scores else 1 + odds[d.split]
        assert d.probability == pytest.approx(odds[d.split] / total)


@pytest.mark.parametrize("preset", PRESETS)
def test_one_edu_is_a_leaf_with_nothing_to_explain_or_doubt(preset):
    parser, document = tiny.network("chart", preset, rank=2), tiny.tagged(Document.from_edus(["it rained"]))
    parsed = parser.parse(document, explain=True, with_confidence=True)
    assert (parsed.tree, parsed.explanation.decisions, parsed.confidence) == (leaf(0), (), {})


@pytest.mark.parametrize("limit", ["batched.ROWS_AT_ONCE", "search.SPLITS_AT_ONCE", "search.PIECES_AT_ONCE"])
def test_a_chart_filled_in_pieces_equals_one_filled_at_once(monkeypatch, limit):
    parser = tiny.network("chart")
    at_once = parser.parse(FIVE, explain=True).explanation.cells
    monkeypatch.setattr(f"rst_from_scratch.tuned.chart.{limit}", 1)
    in_pieces = parser.parse(FIVE, explain=True).explanation.cells
    np.testing.assert_allclose(list(in_pieces.values()), list(at_once.values()))


def test_a_long_document_is_parsed_with_a_warning():
    parser = tiny.network("chart")
    with pytest.warns(RSTWarning, match="long document"):
        check_tree(parser.parse(tiny.tagged(Document.from_edus(["it rained"] * 200))).tree, 200)


def test_a_long_document_is_learned_in_even_parts_that_keep_its_nodes(monkeypatch):
    monkeypatch.setattr("rst_from_scratch.tuned.chart.parser.LONGEST_EXAMPLE", 3)
    parser = tiny.network("chart")
    (first, first_gold), (second, second_gold) = parser.examples(FIVE)
    names = [[parser.label_set.relations[k] for k in gold.relations] for gold in (first_gold, second_gold)]
    assert (first.n, second.n, names) == (2, 3, [["context"], ["joint", "joint"]])
