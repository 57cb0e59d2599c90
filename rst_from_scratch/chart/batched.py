"""The fast twin of `caches.py` and `cky.py`: the same two caches as arrays, and CKY a wave at a time."""

from collections.abc import Callable
from typing import NamedTuple

import autograd.numpy as np
import numpy

from rst_from_scratch.chart.features import Inputs, split_features
from rst_from_scratch.chart.lattice import Lattice, Wave
from rst_from_scratch.chart.model import classifier_input, join_score, word_features
from rst_from_scratch.chart.settings import Settings
from rst_from_scratch.nn.attention import gate
from rst_from_scratch.nn.embeddings import embed
from rst_from_scratch.nn.encoder import encode
from rst_from_scratch.nn.fast_lstm import run_lstm, sequences
from rst_from_scratch.nn.operations import (
    Array,
    Dropout,
    no_dropout,
    run_log_softmax,
    run_numbers,
    run_places,
    run_starts,
    run_sums,
    take,
    tanh,
)
from rst_from_scratch.nn.parameters import Params
from rst_from_scratch.nn.tensor import Half, halves, join_halves

ROWS_AT_ONCE = 2048  # of attention: keeps its arrays in the processor's cache, and bounds the memory


class Reading(NamedTuple):
    """All that dropout touches. Whatever is scored from one of these shares one draw of the masks."""

    words: Array  # (words, embedding size)
    edus: Array  # (n, EDU vector size)


def encode_document(params: Params, inputs: Inputs, drop: Dropout = no_dropout) -> Reading:
    words = drop(embed(params["embeddings"], inputs.words))
    return Reading(words, encode(params["edus"], words, inputs.phrases, drop).vectors)


def _read_from(params: Params, edus: Array, origins: Array, lengths: Array, step: int) -> tuple[Array, Array]:
    """Cache 1, one direction: run the LSTM once from each distinct origin, as far as any span needs.

    Returns all its outputs, and for each span the row at which its own begin.
    """
    distinct, which = numpy.unique(origins, return_inverse=True)
    reach = numpy.zeros(len(distinct), int)
    numpy.maximum.at(reach, which, lengths)
    reads = numpy.repeat(distinct, reach) + step * run_places(reach)
    return run_lstm(params, edus, sequences(reach), reads), run_starts(reach)[which]


def span_vectors(params: Params, edus: Array, starts: Array, ends: Array) -> tuple[Array, list[Array]]:
    """h of eq. 11 for each span, and the attention weights of all the spans, end to end and in pieces."""
    lengths = ends - starts
    forward, f_origin = _read_from(params["spans"]["forward"], edus, starts, lengths, 1)
    backward, b_origin = _read_from(params["spans"]["backward"], edus, ends - 1, lengths, -1)
    h_s = np.concatenate(
        [take(forward, f_origin + lengths - 1), take(backward, b_origin + lengths - 1)], axis=1
    )
    if "attention" not in params:
        return h_s, []

    attention, size = params["attention"], forward.shape[1]
    forward_keys = forward @ take(attention["W_y"], slice(None, size))
    backward_keys = backward @ take(attention["W_y"], slice(size, None))
    queries = h_s @ attention["W_l"]
    means, weights = [], []
    pieces = numpy.flatnonzero(numpy.diff(run_starts(lengths) // ROWS_AT_ONCE)) + 1
    for spans in numpy.split(numpy.arange(len(starts)), pieces):
        runs = lengths[spans]
        span, place = spans[run_numbers(runs)], run_places(runs)  # one row for each EDU of each span
        f = f_origin[span] + place  # that EDU's row in `forward`
        b = b_origin[span] + lengths[span] - 1 - place  # and in `backward`, which met it from the other end
        M = tanh(take(forward_keys, f) + take(backward_keys, b) + take(queries, span))  # eq. 7
        weights.append(np.exp(run_log_softmax(M @ attention["w_alpha"], runs)))  # eq. 8
        weighted = weights[-1].reshape(-1, 1) * np.concatenate([take(forward, f), take(backward, b)], axis=1)
        means.append(run_sums(weighted, runs))  # eq. 9
    return gate(attention, np.concatenate(means), h_s), weights


class BatchedScorer:
    """Holds cache 2 for a list of spans. Called with pairs of their numbers, gives the classifiers' input."""

    def __init__(
        self, params: Params, settings: Settings, inputs: Inputs, encoded: Reading, starts: Array, ends: Array
    ) -> None:
        self.params, self.settings, self.inputs = params, settings, inputs
        self.starts, self.ends = starts, ends
        self.halves = {"pair": halves(params["pair"], span_vectors(params, encoded.edus, starts, ends)[0])}
        if "word_pair" in params:
            words = word_features(encoded.words, inputs, starts, ends)
            self.halves["word_pair"] = halves(params["word_pair"], words)

    def __call__(self, lefts: Array, rights: Array, below: Array) -> Array:
        """lefts, rights: (splits,). below: the relations of the two subtrees, (splits, 2)."""

        def rows(half: Half, spans: Array) -> Half:
            return Half(*(take(product, spans) for product in half if product is not None))

        pairs = [
            join_halves(self.params[name], rows(as_left, lefts), rows(as_right, rights))
            for name, (as_left, as_right) in self.halves.items()
        ]
        edges = self.starts[lefts], self.ends[lefts], self.ends[rights]
        return classifier_input(self.params, pairs, split_features(self.settings, self.inputs, *edges), below)


class Cells(NamedTuple):
    """The chart, with one entry for each span of a lattice."""

    best: Array
    left: Array  # the parts of the best split
    right: Array
    relation: Array  # of the best subtree, as `below` counts it; filled only for a model that reads it

    def nodes(self) -> Array:
        """The inner nodes of the best tree, parents first."""
        spans = [len(self.best) - 1]
        for span in spans:
            if self.left[span] >= 0:
                spans += [self.left[span], self.right[span]]
        return numpy.array([span for span in spans if self.left[span] >= 0], dtype=int)

    def below(self, lefts: Array, rights: Array) -> Array:
        return numpy.stack([self.relation[lefts], self.relation[rights]], axis=-1)


def search(
    lattice: Lattice, scorer: BatchedScorer, relation_of: Callable[[Array], Array], cost: Array
) -> Cells:
    """CKY over the lattice. `cost` is added for each span that is built; `relation_of` labels inputs v."""
    params, size = scorer.params, len(lattice.starts)
    cells = Cells(numpy.zeros(size), numpy.full(size, -1), numpy.full(size, -1), numpy.zeros(size, int))
    for spans, lefts, rights in (piece for wave in lattice.waves for piece in _pieces(wave)):
        v = scorer(lefts.ravel(), rights.ravel(), cells.below(lefts.ravel(), rights.ravel()))
        scores = join_score(params, scorer.settings, v).reshape(lefts.shape)
        totals = scores + cells.best[lefts] + cells.best[rights]
        winners = numpy.arange(len(spans)), totals.argmax(axis=1)
        cells.best[spans] = totals[winners] + cost[spans]
        cells.left[spans], cells.right[spans] = lefts[winners], rights[winners]
        if "below" in params:
            cells.relation[spans] = relation_of(v.reshape(*lefts.shape, -1)[winners]) + 1
    return cells


def _pieces(wave: Wave) -> list[Wave]:
    step = max(1, 1024 // wave.lefts.shape[1])
    return [Wave(*(part[k : k + step] for part in wave)) for k in range(0, len(wave.spans), step)]
