"""The EDU segmenter: a bi-LSTM reads a sentence, and a classifier says where an EDU begins.

Neither paper has one; both are given their EDUs. Every sentence begins an EDU.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import autograd.numpy as np
import numpy

from rst_from_scratch.nn.embeddings import (
    Lexicon,
    Words,
    WordSettings,
    embed,
    embedding_size,
    hide_words,
    init_embeddings,
)
from rst_from_scratch.nn.fast_lstm import run_bilstm
from rst_from_scratch.nn.lstm import init_bilstm
from rst_from_scratch.nn.operations import Array, Dropout, dropout, log_sigmoid, no_dropout, relu, take
from rst_from_scratch.nn.parameters import Initializer, Params, affine, init_affine
from rst_from_scratch.nn.runs import run_places
from rst_from_scratch.nn.side_task import role_loss
from rst_from_scratch.text.preprocessor import Preprocessor
from rst_from_scratch.trees.document import EDU, Document

SENTENCES_IN_EXAMPLE = 32
SENTENCES_AT_ONCE = 512


@dataclass(frozen=True)
class Settings:
    words: WordSettings = WordSettings()
    lstm_size: int = 100  # each direction
    layers: int = 2
    hidden_size: int = 100
    dropout: float = 0.3
    role_weight: float = 2.0  # the weight of nn/side_task.py, where the training files hold syntax


PRESETS: dict[str, dict[str, Any]] = {"default": {"epochs": 14, "rate": 0.0025, "averaging": 0.998}}


def read_sentences(params: Params, words: Words, lengths: Array, drop: Dropout = no_dropout) -> Array:
    """The top layer's outputs in both directions, (tokens, 2 * lstm_size)."""
    x = embed(params["embeddings"], words)
    for k in range(len(params["layers"])):
        x = np.concatenate(run_bilstm(params["layers"][str(k)], drop(x), lengths), axis=1)
    return x


def boundary_scores(params: Params, x: Array, lengths: Array) -> Array:
    """For each token, the log-odds that an EDU begins there, from the outputs on both sides of the gap."""
    before = take(x, numpy.arange(len(x)) - (run_places(lengths) > 0))
    hidden = relu(affine(params["hidden"], np.concatenate([before, x], axis=1)))
    return affine(params["output"], hidden).reshape(-1)


@dataclass(frozen=True, eq=False, repr=False)
class Segmenter:
    """Its documents have tokens: see `preprocessor.py`."""

    settings: Settings
    lexicon: Lexicon
    labels: tuple[Any, ...]  # none; the parsers have some
    params: Params

    inventory = frozenset[tuple[str, bool]]()

    def label_axes(self) -> dict[str, Any]:
        return {}

    @staticmethod
    def labels_in(document: Document) -> set[Any]:
        return set()

    def initial_params(self, rng: numpy.random.Generator, documents: Sequence[Document] = ()) -> Params:
        s, init = self.settings, Initializer(rng)
        inputs = [embedding_size(s.words, self.lexicon), *[2 * s.lstm_size] * (s.layers - 1)]
        return {
            "embeddings": init_embeddings(init, s.words, self.lexicon),
            "layers": {str(k): init_bilstm(init, size, s.lstm_size) for k, size in enumerate(inputs)},
            "hidden": init_affine(init, 4 * s.lstm_size, s.hidden_size),
            "output": init_affine(init, s.hidden_size, 1),
            "roles": init_affine(init, 2 * s.lstm_size, len(self.lexicon.roles)),
        }

    def _inputs(self, sentences: Sequence[EDU], table: Array = None) -> tuple[Words, Array]:
        words = self.lexicon.number(self.settings.words, [t for s in sentences for t in s.tokens], table)
        return words, numpy.array([len(sentence.tokens) for sentence in sentences])

    def examples(self, document: Document) -> list[tuple[Words, Array, Array]]:
        sentences, starts = whole_sentences(document).edus, {edu.start for edu in document.edus}
        count = math.ceil(len(sentences) / SENTENCES_IN_EXAMPLE)
        groups = [sentences[k::count] for k in range(count)]
        return [
            (*self._inputs(group), numpy.array([t.start in starts for s in group for t in s.tokens]))
            for group in groups
        ]

    def loss(self, params: Params, example: tuple[Words, Array, Array], rng: numpy.random.Generator) -> Array:
        """Cross-entropy at every gap inside a sentence, for each sentence on average."""
        (words, lengths, begins), settings = example, self.settings
        words = hide_words(words, settings.words.word_dropout, rng)
        drop = dropout(settings.dropout, rng)
        outputs = read_sentences(params, words, lengths, drop)
        scores = boundary_scores(params, drop(outputs), lengths)
        signs = numpy.where(begins, 1, -1).astype(numpy.float32)
        loss = -np.sum(log_sigmoid(signs * scores) * (run_places(lengths) > 0)) / len(lengths)
        return loss + settings.role_weight * role_loss(params["roles"], outputs, words.roles)

    def segment(self, document: Document) -> Document:
        """Cut each of the document's sentences into EDUs. Any EDUs within a sentence are forgotten first."""
        sentences, edus = whole_sentences(document).edus, []
        for k in range(0, len(sentences), SENTENCES_AT_ONCE):
            group = sentences[k : k + SENTENCES_AT_ONCE]
            words, lengths = self._inputs(group, self.params["embeddings"]["words"])
            begins = iter(
                boundary_scores(self.params, read_sentences(self.params, words, lengths), lengths) > 0
            )
            for sentence in group:
                edus += _cut(document.text, sentence, [next(begins) for _ in sentence.tokens])
        return replace(document.with_structure(None), edus=tuple(edus))


def whole_sentences(document: Document) -> Document:
    """The document with one EDU for each sentence."""
    sentences = []
    for _, group in groupby(document.edus, lambda edu: edu.sentence):
        edus = list(group)
        start, end, tokens = edus[0].start, edus[-1].end, tuple(t for edu in edus for t in edu.tokens)
        sentences.append(replace(edus[0], text=document.text[start:end], end=end, tokens=tokens))
    return replace(document.with_structure(None), edus=tuple(sentences))


def tokenize_by_sentence(preprocessor: Preprocessor, document: Document) -> Document:
    """The same EDUs, with tokens found a sentence at a time, so that they give no EDU boundary away."""
    known = document if document.sentences_known else preprocessor.annotate(document)
    tokens = [token for edu in preprocessor.annotate(whole_sentences(known)).edus for token in edu.tokens]
    starts = [token.start for token in tokens]
    edus = [
        replace(edu, tokens=tuple(tokens[bisect_left(starts, edu.start) : bisect_left(starts, edu.end)]))
        for edu in known.edus
    ]
    return replace(known, edus=tuple(edus))


def _cut(text: str, sentence: EDU, begins: list[bool]) -> list[EDU]:
    """Every character of the sentence but the spaces at a cut goes to one of its EDUs."""
    tokens = sentence.tokens
    firsts = [0, *(k for k in range(1, len(tokens)) if begins[k] and tokens[k].start > tokens[k - 1].start)]
    edges = [sentence.start, *(tokens[k].start for k in firsts[1:]), sentence.end]
    pieces = [text[a:b].rstrip() for a, b in zip(edges, edges[1:])]
    return [
        replace(sentence, text=piece, start=start, end=start + len(piece), tokens=tokens[first:last])
        for piece, start, first, last in zip(pieces, edges, firsts, [*firsts[1:], len(tokens)])
    ]
