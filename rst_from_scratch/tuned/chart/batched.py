"""The chart parser's network: the fast twin of `li2016/model.py` and `caches.py`.

It has the same weights, caches and classifiers, and computes them for many spans at once.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import autograd.numpy as np
import numpy

from rst_from_scratch.nn.operations import Array, Dropout, no_dropout
from rst_from_scratch.nn.weights import Initializer, Params, init_affine
from rst_from_scratch.trees.layout import BUCKETS, LAYOUT_FACTS
from rst_from_scratch.tuned.chart.features import Inputs, edge_words, feature_count, split_features
from rst_from_scratch.tuned.chart.settings import Settings
from rst_from_scratch.tuned.edu_vectors import encode, init_encoder
from rst_from_scratch.tuned.embeddings import Lexicon, embed, embedding_size, init_embeddings
from rst_from_scratch.tuned.fast_lstm import run_lstm, sequences
from rst_from_scratch.tuned.first_weights import init_attention, init_bilstm, init_tensor
from rst_from_scratch.tuned.operations import affine, log_sigmoid, relu, sigmoid, take, tanh
from rst_from_scratch.tuned.runs import run_log_softmax, run_numbers, run_places, run_starts, weighted_sums

NUCLEARITIES = ("NS", "SN", "NN")
RELATION_SIZE = 8
ROWS_AT_ONCE = 2048  # of attention; this keeps its arrays in the processor's cache


def init_model(init: Initializer, settings: Settings, lexicon: Lexicon, relations: int) -> Params:
    s = settings
    word = embedding_size(s.words, lexicon)  # the size of a word's vector; next, an EDU's and a span's
    edu = 2 * (s.edu_size + s.context_size)
    span = 2 * s.span_size
    params = {
        "embeddings": init_embeddings(init, s.words, lexicon),
        "edus": init_encoder(init, word, s.edu_size, LAYOUT_FACTS * BUCKETS, s.context_size),
        "spans": init_bilstm(init, edu, s.span_size),
        "pair": init_tensor(init, 2 * span, s.pair_size, s.rank),
    }
    if s.attention_size:
        params["attention"] = init_attention(init, span, s.attention_size)
    if s.word_features_size:
        params["word_pair"] = init_tensor(init, 2 * 3 * word, s.word_features_size, s.rank)
    v = s.pair_size + s.word_features_size + feature_count(s)  # the size of the classifiers' input
    if s.subtree_relations:
        params["below"] = init.table(relations + 1, RELATION_SIZE)  # the two subtrees' relations
        v += 2 * RELATION_SIZE
    for name, hidden, classes in (
        ("join", s.hidden_size, 1),
        ("nuclearity", s.hidden_size, len(NUCLEARITIES)),
        ("relation", 2 * s.hidden_size, relations),
    ):
        params[name] = {"hidden": init_affine(init, v, hidden), "output": init_affine(init, hidden, classes)}
    if s.fine_weight:
        params["fine"] = init_affine(init, edu, len(lexicon.fine))
    return params


def classify(params: Params, v: Array) -> Array:
    """One of the three classifiers: its hidden layer (eq. 13-15), then its scores (inside eq. 16-18)."""
    return affine(params["output"], relu(affine(params["hidden"], v)))


def join_score(params: Params, settings: Settings, v: Array) -> Array:
    """What a node adds to its tree's score: the logarithm of eq. 16, or the score inside it."""
    score = classify(params["join"], v).reshape(v.shape[:-1])
    return score if settings.raw_scores else log_sigmoid(score)


class EncodedDocument(NamedTuple):
    """The words, the EDUs and cache 1. All that is scored from it shares one draw of dropout's masks."""

    words: Array  # (words, embedding size)
    edus: Array  # (n, size)
    forward: Array  # the span LSTM's outputs, for a run from each EDU to the right, end to end
    forward_origins: Array  # (n,) the row at which each EDU's run begins
    backward: Array  # likewise, to the left
    backward_origins: Array


def encode_document(
    params: Params, inputs: Inputs, starts: Array, ends: Array, drop: Dropout = no_dropout
) -> EncodedDocument:
    """Enough for the spans from `starts` to `ends`."""
    words = drop(embed(params["embeddings"], inputs.words))
    edus = encode(params["edus"], words, inputs.phrases, drop).vectors
    forward = _read_from(params["spans"]["forward"], edus, starts, ends - starts, 1)
    backward = _read_from(params["spans"]["backward"], edus, ends - 1, ends - starts, -1)
    return EncodedDocument(words, edus, *forward, *backward)


def _read_from(params: Params, edus: Array, origins: Array, lengths: Array, step: int) -> tuple[Array, Array]:
    """Cache 1, one direction: run the LSTM once from each EDU, as far as any span needs."""
    reach = numpy.ones(len(edus), int)
    numpy.maximum.at(reach, origins, lengths)
    reads = run_numbers(reach) + step * run_places(reach)
    return run_lstm(params, edus, sequences(reach), reads), run_starts(reach)


def span_vectors(params: Params, encoded: EncodedDocument, starts: Array, ends: Array) -> tuple[Array, Array]:
    """h of eq. 11 for each span, and the attention weights of all the spans, end to end."""
    forward, backward = encoded.forward, encoded.backward
    lengths = ends - starts
    f_first = encoded.forward_origins[starts]  # the row of each span's first EDU, in each direction
    b_first = encoded.backward_origins[ends - 1] + lengths - 1
    h_s = np.concatenate([take(forward, f_first + lengths - 1), take(backward, b_first)], axis=1)
    if "attention" not in params:
        return h_s, numpy.zeros(0)

    # One entry for each EDU of each span: its row in `forward`, and in `backward`, which runs the other way.
    span, place = run_numbers(lengths), run_places(lengths)
    f = f_first[span] + place
    b = b_first[span] - place
    attention, size = params["attention"], forward.shape[1]
    forward_keys = forward @ take(attention["W_y"], slice(None, size))
    backward_keys = backward @ take(attention["W_y"], slice(size, None))
    queries = h_s @ attention["W_l"]
    scores = []
    for k in slices(len(span), ROWS_AT_ONCE):
        M = tanh(take(forward_keys, f[k]) + take(backward_keys, b[k]) + take(queries, span[k]))  # eq. 7
        scores.append(M @ attention["w_alpha"])
    weights = np.exp(run_log_softmax(np.concatenate(scores), lengths))  # eq. 8
    means = [weighted_sums(forward, weights, f, lengths), weighted_sums(backward, weights, b, lengths)]
    r = np.concatenate(means, axis=1)  # eq. 9
    kept = sigmoid(r @ attention["W_hr"] + h_s @ attention["W_hh"])  # eq. 10
    return kept * h_s + (1 - kept) * r, weights  # eq. 11


def _products(tensor: Params, vectors: Array) -> dict[str, tuple[Array, Array]]:
    """Cache 2: for each of W, P and Q, every span's product with its upper half and with its lower half."""
    upper, lower = slice(None, vectors.shape[1]), slice(vectors.shape[1], None)
    names = "WPQ" if "P" in tensor else "W"
    return {k: (vectors @ take(tensor[k], upper), vectors @ take(tensor[k], lower)) for k in names}


def _tensor_layer(
    tensor: Params, products: dict[str, tuple[Array, Array]], lefts: Array, rights: Array
) -> Array:
    """Eq. 22 for pairs of spans."""
    sums = {k: take(as_left, lefts) + take(as_right, rights) for k, (as_left, as_right) in products.items()}
    y = sums["W"] + tensor["b"]
    if "P" not in sums:
        return relu(y)
    terms = sums["P"] * sums["Q"]  # (pairs, rank * outputs)
    rank = terms.shape[1] // y.shape[1]
    if rank > 1:
        terms = np.sum(terms.reshape(len(y), rank, y.shape[1]), axis=1)
    return relu(y + terms)


class BatchedScorer:
    """Holds cache 2 for a list of spans. Called with pairs of their numbers, gives the classifiers' input."""

    def __init__(
        self,
        params: Params,
        settings: Settings,
        inputs: Inputs,
        encoded: EncodedDocument,
        starts: Array,
        ends: Array,
    ) -> None:
        self.params, self.settings, self.inputs = params, settings, inputs
        self.starts, self.ends = starts, ends
        spans, _ = span_vectors(params, encoded, starts, ends)
        self.products = {"pair": _products(params["pair"], spans)}
        if "word_pair" in params:
            words = take(encoded.words, edge_words(inputs, starts, ends)).reshape(len(starts), -1)
            self.products["word_pair"] = _products(params["word_pair"], settings.word_features_scale * words)

    def features(self, lefts: Array, rights: Array) -> Array:
        edges = self.starts[lefts], self.ends[lefts], self.ends[rights]
        return split_features(self.settings, self.inputs, *edges)

    def __call__(self, lefts: Array, rights: Array, relations: Array, features: Array = None) -> Array:
        """lefts, rights: (splits,). relations: that of each span's subtree, (spans,)."""
        params = self.params
        parts = [_tensor_layer(params[name], self.products[name], lefts, rights) for name in self.products]
        parts.append(self.features(lefts, rights) if features is None else features)
        if self.settings.subtree_relations:
            below = numpy.stack([relations[lefts], relations[rights]], axis=1)
            parts.append(take(params["below"], below).reshape(-1, 2 * RELATION_SIZE))
        return np.concatenate(parts, axis=1)


def slices(count: int, size: int) -> list[slice]:
    return [slice(k, k + size) for k in range(0, count, size)]


@dataclass(frozen=True)
class Labels:
    """The pairs of nuclearity and relation that training saw.

    The two classifiers are independent, so their favourites may not go together, like "NS" and "joint".
    The likeliest pair among those seen is taken instead.
    """

    pairs: tuple[tuple[str, str], ...]

    @cached_property
    def relations(self) -> list[str]:
        return list(dict.fromkeys(relation for _, relation in self.pairs))

    @cached_property
    def numbers(self) -> Array:
        """(2, pairs): each pair's nuclearity and relation, as the classifiers count them."""
        return numpy.array([(NUCLEARITIES.index(n), self.relations.index(r)) for n, r in self.pairs]).T

    def scores(self, params: Params, v: Array) -> Array:
        """For each classifier input, a score for each pair."""
        nuclearity, relation = classify(params["nuclearity"], v), classify(params["relation"], v)
        return nuclearity[..., self.numbers[0]] + relation[..., self.numbers[1]]

    def choose_relation(self, params: Params, v: Array) -> Array:
        """The number of the best pair's relation."""
        return self.numbers[1][self.scores(params, v).argmax(axis=-1)]
