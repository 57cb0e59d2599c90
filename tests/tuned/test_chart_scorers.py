from dataclasses import replace
from itertools import combinations

import autograd.numpy as anp
import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from rst_from_scratch.li2016.caches import SpanCache
from rst_from_scratch.li2016.cky import cky
from rst_from_scratch.testing import documents
from rst_from_scratch.trees.document import Document
from rst_from_scratch.tuned.chart.batched import BatchedScorer, encode_document
from rst_from_scratch.tuned.chart.features import edge_words, similarity, split_features
from rst_from_scratch.tuned.chart.settings import PRESETS
from tests import tiny
from tests.tuned.chart_twin import CachedScorer, UncachedScorer

seeds = st.integers(0, 1000)


def cached_equals_uncached(preset, document, seed):
    parser, rng = (
        tiny.network("chart", preset, seed, rank=PRESETS[preset].get("rank", 2)),
        np.random.default_rng(seed),
    )
    inputs = parser.inputs(tiny.tagged(document))
    splits = rng.permutation(list(combinations(range(inputs.n + 1), 3))).tolist()[:5]  # in any order

    def total(scorer_class):
        def loss(params):
            scorer = scorer_class(params, parser.settings, inputs)
            return sum(anp.sum(anp.sin(k + scorer(*split, (k % 3, 1)))) for k, split in enumerate(splits))

        return loss

    tiny.assert_same_loss(total(CachedScorer), total(UncachedScorer), parser.params)


@pytest.mark.parametrize("preset", ["default", "basic", "att-te-hf"])
@settings(max_examples=5)
@given(document=documents(min_edus=3, max_edus=5), seed=seeds)
def test_cached_equals_uncached(preset, document, seed):
    cached_equals_uncached(preset, document, seed)


def test_a_planted_stale_cache_is_caught(monkeypatch):
    read = SpanCache._read

    def forgets_the_start(self, way, states, path):
        return read(self, way, states, [(edu, edu) for edu, _ in path])

    monkeypatch.setattr(SpanCache, "_read", forgets_the_start)

    @settings(max_examples=5, phases=[Phase.generate])
    @given(documents(min_edus=3, max_edus=5), seeds)
    def the_same_property(document, seed):
        cached_equals_uncached("basic", document, seed)

    with pytest.raises(AssertionError, match="Not equal"):
        the_same_property()


@pytest.mark.parametrize("preset", ["default", "basic", "att-te-hf"])
@settings(max_examples=5)
@given(document=documents(min_edus=3, max_edus=6), seed=seeds)
def test_batched_equals_cached(preset, document, seed):
    parser = tiny.network("chart", preset, seed)
    inputs = parser.inputs(tiny.tagged(document))
    spans, splits = (list(combinations(range(inputs.n + 1), k)) for k in (2, 3))
    relations = np.random.default_rng(seed).integers(4, size=len(spans))
    plain = CachedScorer(parser.params, parser.settings, inputs)
    encoded = encode_document(parser.params, inputs, *np.array(spans).T)
    batched = BatchedScorer(parser.params, parser.settings, inputs, encoded, *np.array(spans).T)
    lefts, rights = np.array([(spans.index((a, k)), spans.index((k, b))) for a, k, b in splits]).T
    wanted = [plain(*split, pair) for split, pair in zip(splits, zip(relations[lefts], relations[rights]))]
    np.testing.assert_allclose(batched(lefts, rights, relations), wanted, atol=1e-9)


def work(scorer_class, n):
    parser = tiny.network("chart", "basic")
    scorer = scorer_class(
        parser.params, parser.settings, parser.inputs(tiny.tagged(Document.from_edus(["a"] * n)))
    )
    cky(n, lambda *split: scorer(*split).sum())
    return scorer.work


@pytest.mark.parametrize("n", [2, 5, 7])
def test_the_caches_turn_quartic_work_into_quadratic(n):
    splits, cached, uncached = (n**3 - n) // 6, work(CachedScorer, n), work(UncachedScorer, n)
    assert cached["splits"] == uncached["splits"] == splits
    assert (uncached["span steps"], uncached["span products"]) == (splits * (n + 2), 2 * splits)
    # Every span but the whole document is read once in each direction, and multiplied once for each side.
    assert cached["span steps"] == cached["span products"] == n * (n + 1) - 2
    assert (cached["EDU vectors"], uncached["EDU vectors"]) == (n, splits * (n + 2) // 2)


def test_table_1_by_hand():
    parser = tiny.network("chart", "att-te-hf")
    document = Document.from_edus(["it rained", "but", "we stayed ."], sentences=[0, 1, 1])
    inputs = parser.inputs(tiny.tagged(document))
    assert [edge_words(inputs, *span).tolist() for span in ((0, 3), (1, 2), (1, 3))] == [
        [0, 1, 5],
        [2, 2, 2],
        [2, 3, 5],
    ]
    wanted = [np.log(1) / 2, np.log(2) / 2, np.log(2) / 4, np.log(4) / 4, 1, 1, 0]
    np.testing.assert_allclose(split_features(parser.settings, inputs, 0, 1, 3), wanted, rtol=1e-6)
    assert split_features(replace(parser.settings, shallow_features=False), inputs, 0, 1, 3).size == 0


@given(documents(min_edus=2))
def test_similarity_from_running_sums_equals_counting_words(document):
    document = tiny.tagged(document)
    bags = [{t.lemma.lower() for t in edu.tokens if t.tag != "DT"} for edu in document.edus]
    words = sorted(set().union(*bags))
    weights = [np.log((len(bags) + 1) / sum(word in bag for bag in bags)) for word in words]
    vectors = np.array([[weight * (word in bag) for word, weight in zip(words, weights)] for bag in bags])
    inputs = tiny.network("chart").inputs(document)
    for start, split, end in combinations(range(len(bags) + 1), 3):
        a, b = vectors[start:split].sum(axis=0), vectors[split:end].sum(axis=0)
        wanted = a @ b / (np.linalg.norm(a) * np.linalg.norm(b) + 1)
        assert similarity(inputs, start, split, end) == pytest.approx(wanted, abs=1e-6)
