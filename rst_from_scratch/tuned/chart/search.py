"""The fast twin of `li2016/cky.py`: a lattice of the spans that may be built, and CKY over it in batches.

Nearly every sentence is a subtree, and so are most paragraphs. Keeping them whole makes three small
problems out of a cubic one: EDUs into sentences, sentences into paragraphs, paragraphs into the document.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rst_from_scratch.nn.operations import Array
from rst_from_scratch.trees.constituency import Tree, join, leaf
from rst_from_scratch.trees.layout import EDGE, PARAGRAPH, SENTENCE
from rst_from_scratch.tuned.chart.batched import BatchedScorer, Labels, join_score, slices

# For each search: the kinds of break that end a unit to be kept whole, and how many units one chart joins.
SEARCHES = {"paragraphs": ((SENTENCE, PARAGRAPH), 96), "sentences": ((SENTENCE,), 160), "full": ((), 260)}
BLOCK = 48  # more units than that are first joined in blocks of at most this many

# These keep the arrays in the processor's cache, and bound the memory.
SPLITS_AT_ONCE = 512  # one piece of a batch
PIECES_AT_ONCE = 32  # for features


class SpanBatch(NamedTuple):
    """Spans with equally many splits, whose parts are all in earlier batches. All three hold span numbers."""

    spans: Array  # (spans,)
    lefts: Array  # (spans, splits)
    rights: Array  # (spans, splits)


@dataclass(frozen=True)
class Lattice:
    """Spans are numbered: first the n EDUs, then batch by batch, and last the whole document."""

    starts: Array
    ends: Array
    batches: list[SpanBatch]
    imposed: Array  # for each span, whether it exists only because a long document was cut into blocks

    def numbers(self) -> dict[tuple[int, int], int]:
        return {span: k for k, span in enumerate(zip(self.starts.tolist(), self.ends.tolist()))}

    def splits(self) -> dict[int, tuple[Array, Array]]:
        """The left and the right parts into which each span may be split."""
        return {
            span: (a, b) for batch in self.batches for span, a, b in zip(batch.spans.tolist(), *batch[1:])
        }


def build_lattice(breaks: Array, search: str) -> Lattice:
    """breaks: the kind of break at each of the n + 1 edges of EDUs (see trees/layout.py)."""
    kinds, most = SEARCHES[search]
    n = len(breaks) - 1
    tiers = [np.arange(n + 1)]  # the edges of the EDUs, then those of the sentences, and so on
    blockings = []
    for kind in (*kinds, EDGE):
        groups = np.flatnonzero(np.asarray(breaks) >= kind)
        while np.diff(np.searchsorted(tiers[-1], groups)).max() > most:
            tiers.append(_blocks(tiers[-1], groups, most))
            blockings.append((tiers[-1], groups))
        tiers.append(groups)

    cuts = [cut for units, groups in pairwise(tiers) for cut in _cuts(units, groups)]
    starts = np.concatenate([np.arange(n), *(cut[:, 0] for cut in cuts)])
    ends = np.concatenate([np.arange(n) + 1, *(cut[:, -1] for cut in cuts)])
    number = np.zeros((n + 1, n + 1), np.int32)
    number[starts, ends] = np.arange(len(starts))
    batches = []
    for cut in cuts:
        start, splits, end = cut[:, :1], cut[:, 1:-1], cut[:, -1:]
        batches.append(SpanBatch(number[start, end].ravel(), number[start, splits], number[splits, end]))
    imposed = np.zeros(len(starts), bool)
    for blocks, groups in blockings:
        is_whole_blocks = np.isin([starts, ends], blocks).all(axis=0)
        imposed |= is_whole_blocks & ~np.isin([starts, ends], groups).all(axis=0)
    return Lattice(starts, ends, batches, imposed)


def _cuts(units: Array, groups: Array) -> list[Array]:
    """For each width, the edges of every run of that many units within one group: (runs, width + 1)."""
    group = np.searchsorted(groups, units[:-1], side="right")  # of each unit
    cuts = []
    for width in range(2, np.bincount(group).max() + 1):
        first_units = np.flatnonzero(group[: 1 - width] == group[width - 1 :])
        cuts.append(units[first_units[:, None] + np.arange(width + 1)])
    return cuts


def _blocks(units: Array, groups: Array, most: int) -> Array:
    """The edges of `groups`, and even cuts through each group that has too many units."""
    edges: Array = np.searchsorted(units, groups)
    cuts = [
        np.linspace(a, b, math.ceil((b - a) / BLOCK) + 1).astype(int)
        for a, b in pairwise(edges)
        if b - a > most
    ]
    return units[np.unique(np.concatenate([edges, *cuts]))]


class Cells:
    """The chart, with one entry for each span of a lattice. `cost` is added for each span that is built."""

    def __init__(self, cost: Array) -> None:
        self.cost = cost
        self.best = np.zeros(len(cost))
        self.left, self.right = np.full((2, len(cost)), -1)  # the parts of the best split
        self.relation = np.zeros(len(cost), int)  # of the best subtree, from 1, if the model reads that
        self.scored: list[tuple[SpanBatch, Array]] = []  # the score of every split, in the order of filling

    def fill(self, batch: SpanBatch, scores: Array) -> tuple[Array, Array]:
        """Eq. 23 and 24. scores: (spans, splits). Returns the row and the column of each span's winner."""
        spans, lefts, rights = batch
        totals = scores + self.best[lefts] + self.best[rights]
        winners = np.arange(len(spans)), totals.argmax(axis=1)
        self.best[spans] = totals[winners] + self.cost[spans]
        self.left[spans], self.right[spans] = lefts[winners], rights[winners]
        self.scored.append((batch, scores))
        return winners

    def with_cost(self, cost: Array) -> "Cells":
        """The search again, over the same scores."""
        cells = Cells(cost)
        for batch, scores in self.scored:
            cells.fill(batch, scores)
        return cells

    def nodes(self) -> Array:
        """The inner nodes of the best tree, parents first."""
        spans = [len(self.best) - 1]
        for span in spans:
            if self.left[span] >= 0:
                spans += [self.left[span], self.right[span]]
        return np.array([span for span in spans if self.left[span] >= 0], dtype=int)

    def tree(self, labels: list[tuple[str, str]]) -> Tree:
        """The best tree. labels: a nuclearity and a relation for each of `nodes()`."""
        built = {position: leaf(position) for position in range(len(labels) + 1)}
        for span, label in zip(reversed(self.nodes()), reversed(labels)):  # children first
            built[span] = join(built[self.left[span]], built[self.right[span]], *label)
        return built[len(self.best) - 1]


def search(lattice: Lattice, scorer: BatchedScorer, labels: Labels, cost: Array) -> Cells:
    cells = Cells(cost)
    for batch, features in _with_features(lattice, scorer):
        shape = batch.lefts.shape  # (spans, splits)
        lefts, rights = batch.lefts.ravel(), batch.rights.ravel()
        v = scorer(lefts, rights, cells.relation, features)
        winners = cells.fill(batch, join_score(scorer.params, scorer.settings, v).reshape(shape))
        if scorer.settings.subtree_relations:
            best_v = v.reshape(*shape, -1)[winners]
            cells.relation[batch.spans] = labels.choose_relation(scorer.params, best_v) + 1
    return cells


def _with_features(lattice: Lattice, scorer: BatchedScorer) -> Iterator[tuple[SpanBatch, Array]]:
    """The batches in pieces. Features do not depend on the search, so they are made for many at once."""
    pieces = [
        SpanBatch(*(part[k] for part in batch))
        for batch in lattice.batches
        for k in slices(len(batch.spans), max(1, SPLITS_AT_ONCE // batch.lefts.shape[1]))
    ]
    for k in slices(len(pieces), PIECES_AT_ONCE):
        lefts = np.concatenate([piece.lefts.ravel() for piece in pieces[k]])
        rights = np.concatenate([piece.rights.ravel() for piece in pieces[k]])
        ends = np.cumsum([piece.lefts.size for piece in pieces[k]])
        yield from zip(pieces[k], np.split(scorer.features(lefts, rights), ends))
