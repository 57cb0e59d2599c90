"""Under the paper's presets and with the same weights, the tuned chart parser is `li2016`."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rst_from_scratch.li2016 import max_margin, model, parsing, words
from rst_from_scratch.li2016.cky import every_split, splits_of
from rst_from_scratch.models.settings import override
from rst_from_scratch.nn.gradients import flatten
from rst_from_scratch.nn.vocabulary import make_vocabulary
from rst_from_scratch.nn.weights import Initializer, map_arrays
from rst_from_scratch.testing import documents
from rst_from_scratch.trees import whole_units
from rst_from_scratch.trees.constituency import binarize
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.layout import breaks
from rst_from_scratch.tuned.chart.batched import BatchedScorer, classify, encode_document, join_score
from rst_from_scratch.tuned.chart.parser import ChartParser
from rst_from_scratch.tuned.chart.search import SpanBatch, build_lattice
from rst_from_scratch.tuned.chart.settings import PRESETS, Settings
from rst_from_scratch.tuned.embeddings import Lexicon
from rst_from_scratch.tuned.operations import log_softmax
from tests import tiny
from tests.tuned.chart_twin import learned_tree, paper_params

OF_THE_PAPER = [name for name in PRESETS if name != "default"]
seeds = st.integers(0, 1000)


def network(preset, seed):
    return tiny.network("chart", preset, seed, hidden_size=8, pair_size=8)


def distinct(document):
    """Every EDU is made different, since under a tie the two searches may choose different trees."""
    texts = [f"{edu.text} {'it ' * k}rose" for k, edu in enumerate(document.edus)]
    sentences, paragraphs = zip(*((edu.sentence, edu.paragraph) for edu in document.edus))
    return tiny.tagged(Document.from_edus(texts, sentences, paragraphs, forest=document.forest))


def encode(parser, params, document, after_training=False):
    """The paper's way from a document to its EDU vectors."""
    params, lexicon = paper_params(params), parser.lexicon
    vocabulary = make_vocabulary(lexicon.words)
    if after_training and parser.settings.words.pretrained == "mapped":
        pretrained = dict(zip(lexicon.vectors.words, lexicon.vectors.look_up(lexicon.vectors.words)[:, :3]))
        vocabulary, table = words.expand(pretrained, vocabulary, params["embeddings"]["words"])
        params = params | {"embeddings": params["embeddings"] | {"words": table}}
    return params, model.encode(params, words.as_numbers(document, vocabulary, make_vocabulary(lexicon.tags)))


def splits_for(parser, document):
    whole = parser.settings.search == "paragraphs"
    return whole_units.at_strongest_breaks(breaks(document)) if whole else every_split


@pytest.mark.parametrize("preset", OF_THE_PAPER)
@settings(max_examples=4)
@given(document=documents(min_edus=3, max_edus=4), seed=seeds)
def test_the_scores_are_the_same(preset, document, seed):
    parser, document = network(preset, seed), tiny.tagged(document)
    inputs, (params, encoded) = parser.inputs(document), encode(parser, parser.params, document, True)
    spans, splits = (list(combinations(range(inputs.n + 1), k)) for k in (2, 3))
    relations = np.random.default_rng(seed).integers(4, size=len(spans))
    edges = np.array(spans).T
    scorer = BatchedScorer(
        parser.params, parser.settings, inputs, encode_document(parser.params, inputs, *edges), *edges
    )
    parts = np.array([(spans.index((a, k)), spans.index((k, b))) for a, k, b in splits])
    v = scorer(*parts.T, relations)
    pairs = relations[parts]
    plain = [model.classifier_input(params, encoded, *split, pair) for split, pair in zip(splits, pairs)]
    for batched, log_p in [
        (join_score(parser.params, parser.settings, v), model.log_p_join),
        (log_softmax(classify(parser.params["nuclearity"], v)), model.log_p_nuclearity),
        (log_softmax(classify(parser.params["relation"], v)), model.log_p_relation),
    ]:
        np.testing.assert_allclose(batched, [log_p(params, row) for row in plain], rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("preset", OF_THE_PAPER)
@settings(max_examples=4)
@given(document=documents(min_edus=3, max_edus=6, parsed=True), seed=seeds)
def test_the_loss_and_its_gradients_are_the_same(preset, document, seed):
    parser, document = network(preset, seed), distinct(document)
    splits, labels, (example,) = (
        splits_for(parser, document),
        parsing.Labels(parser.labels),
        parser.examples(document),
    )
    gold = whole_units.within_reach(binarize(document.tree), splits)
    tiny.assert_same_loss(
        lambda p: max_margin.loss(*encode(parser, p, document), labels, gold, splits),
        lambda p: parser.loss(p, example, np.random.default_rng(0)),
        parser.params,
    )


@pytest.mark.parametrize("preset", OF_THE_PAPER)
@settings(max_examples=6)
@given(document=documents(max_edus=7), seed=seeds)
def test_the_trees_are_the_same(preset, document, seed):
    parser, document = network(preset, seed), distinct(document)
    params, encoded = encode(parser, parser.params, document, after_training=True)
    found = parsing.search(params, encoded, parsing.Labels(parser.labels), splits_for(parser, document))
    assert found.tree == parser.parse(document).tree


@given(documents(max_edus=10, parsed=True))
def test_the_lattice_and_its_gold_tree_are_those_of_whole_units(document):
    splits, n = whole_units.at_strongest_breaks(breaks(document)), len(document.edus)
    lattice = build_lattice(np.array(breaks(document)), "paragraphs")
    spans = list(lattice.numbers())
    assert {(*spans[a], spans[b][1]) for parts in lattice.splits().values() for a, b in zip(*parts)} == {
        (a, k, b) for a, b in combinations(range(n + 1), 2) if b - a > 1 for k in splits(a, b)
    }
    assert learned_tree(document, "paragraphs") == whole_units.within_reach(binarize(document.tree), splits)


def test_a_gold_tree_that_beats_all_that_the_search_can_reach_earns_nothing():
    """The search is allowed only right-branching trees, and gold is whichever tree scores best of all."""
    parser = tiny.network("chart", "att-te", 1, search="full", margin=0, hidden_size=8, pair_size=8)
    document = parser.parse(distinct(Document.from_edus(["the river", "because", "we", "Anna", "but"])))
    assert any(split > start + 1 for start, split, _ in splits_of(document.tree))
    ((inputs, gold),) = parser.examples(document)
    narrow = [SpanBatch(b.spans, b.lefts[:, :1], b.rights[:, :1]) for b in gold.lattice.batches]
    out_of_reach = replace(gold, lattice=replace(gold.lattice, batches=narrow))
    only_labels = parser.loss(
        parser.params, (inputs, gold), np.random.default_rng(0)
    )  # gold is its own rival
    assert parser.loss(parser.params, (inputs, out_of_reach), np.random.default_rng(0)) == pytest.approx(
        only_labels
    )
    params, encoded = encode(parser, parser.params, document)
    labels, first_split = parsing.Labels(parser.labels), lambda start, end: [start + 1]
    assert max_margin.loss(params, encoded, labels, document.tree, first_split, 0) == pytest.approx(
        only_labels
    )


@pytest.mark.parametrize(
    ("preset", "switches"),
    [
        ("basic", {"attention": False, "tensor": False, "handcrafted": False}),
        ("att", {"tensor": False, "handcrafted": False}),
        ("att-te", {"handcrafted": False}),
        ("att-te-hf", {}),
    ],
)
def test_the_presets_have_the_vocabulary_and_the_shapes_of_the_paper_package(preset, switches):
    chosen, rng = override(Settings(), PRESETS[preset]), np.random.default_rng(0)
    document = tiny.tagged(Document.from_edus(["The river rose 3.5 metres", "the Rivers rose"]))
    lexicon = Lexicon().grown(chosen.words, [token for edu in document.edus for token in edu.tokens])
    vocabulary, tags = words.vocabularies([document])
    assert (set(vocabulary), set(tags)) == (set(lexicon.words), set(lexicon.tags))
    tuned = ChartParser(chosen, lexicon, (("NS", "a"), ("SN", "a"), ("NN", "b"))).initial_params(rng)
    plain = model.init_model(Initializer(rng), len(vocabulary), len(tags), 2, **switches)
    assert flatten(map_arrays(np.shape, paper_params(tuned))) == flatten(map_arrays(np.shape, plain))
    assert (chosen.margin, chosen.word_features_scale) == (max_margin.KAPPA, model.WORD_FEATURES_SCALE)
