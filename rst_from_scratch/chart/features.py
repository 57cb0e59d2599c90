"""Table 1's handcrafted features, and two kinds that the paper does not have.

`start`, `split` and `end` are whole numbers, or arrays of them for many splits at once.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from rst_from_scratch.chart.settings import Settings
from rst_from_scratch.nn.embeddings import Lexicon, Words
from rst_from_scratch.nn.encoder import Phrases
from rst_from_scratch.nn.operations import Array, one_hot
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.layout import BUCKETS, breaks, layout


@dataclass(frozen=True)
class Inputs:
    """A document of n EDUs as the network sees it."""

    words: Words
    phrases: Phrases
    first_word: Array  # (n + 1,) where each EDU's words begin, and where the last one's end
    sentence: Array  # (n,)
    paragraph: Array  # (n,)
    breaks: Array  # (n + 1,) see trees/layout.py
    shared: Array  # (n + 1, n + 1) the words that EDUs before i share with EDUs before j

    @property
    def n(self) -> int:
        return len(self.sentence)


def prepare(settings: Settings, lexicon: Lexicon, document: Document, table: Array = None) -> Inputs:
    """The document's EDUs must have their tokens. `table` is as in `Lexicon.number`."""
    edus = document.edus
    lengths = np.array([len(edu.tokens) for edu in edus])
    return Inputs(
        lexicon.number(settings.words, [token for edu in edus for token in edu.tokens], table),
        Phrases(lengths, lengths, one_hot(layout(document), BUCKETS)),
        np.cumsum([0, *lengths]),
        np.array([edu.sentence for edu in edus]),
        np.array([edu.paragraph for edu in edus]),
        np.array(breaks(document)),
        _shared_words(document) if settings.overlap_features else None,
    )


def edge_words(inputs: Inputs, start: Array, end: Array) -> Array:
    """The positions of a span's first two words and of its last, (..., 3)."""
    first, last = inputs.first_word[start], inputs.first_word[end] - 1
    return np.stack([first, np.minimum(first + 1, last), last], axis=-1)


def feature_count(settings: Settings) -> int:
    return 7 * settings.shallow_features + 20 * settings.layout_features + 3 * settings.overlap_features


def split_features(settings: Settings, inputs: Inputs, start: Array, split: Array, end: Array) -> Array:
    """(..., feature_count). Counts enter as logarithms."""
    columns = []
    spans = [(start, split), (split, end), (start, end)]
    if settings.shallow_features:
        columns += [np.log(b - a) / 2 for a, b in spans[:2]]
        columns += [np.log(inputs.first_word[b] - inputs.first_word[a]) / 4 for a, b in spans[:2]]
        columns += [inputs.sentence[a] == inputs.sentence[b - 1] for a, b in spans]
    if settings.layout_features:
        columns += [inputs.breaks[edge] == kind for edge in (start, split, end) for kind in range(4)]
        for unit in (inputs.sentence, inputs.paragraph):
            columns += [np.log1p(unit[b - 1] - unit[a]) / 2 for a, b in spans[:2]]
            columns += [unit[a] == unit[b - 1] for a, b in spans[:2]]
    if settings.overlap_features:
        near = np.maximum(start, split - 6), np.minimum(end, split + 6)
        columns += [_cosine(inputs, start, split, end), _cosine(inputs, near[0], split, near[1])]
        columns += [np.sqrt(columns[-2])]
    features = np.empty((len(columns), *np.shape(split)), np.float32)
    for k, column in enumerate(columns):
        features[k] = column
    return features.T


def _shared_words(document: Document) -> Array:
    """Running sums of the dot products of the EDUs' bags of nouns, verbs and adjectives."""
    bags = [{t.lemma.lower() for t in edu.tokens if t.tag[:2] in ("NN", "VB", "JJ")} for edu in document.edus]
    counts = Counter(word for bag in bags for word in bag)
    holders: dict[str, list[int]] = {}
    for position, bag in enumerate(bags, 1):
        for word in sorted(bag):
            holders.setdefault(word, []).append(position)
    products = np.zeros((len(bags) + 1, len(bags) + 1))
    for word, positions in holders.items():
        products[np.ix_(positions, positions)] += np.log((len(bags) + 1) / counts[word]) ** 2
    return products.cumsum(axis=0).cumsum(axis=1)


def _cosine(inputs: Inputs, start: Array, split: Array, end: Array) -> Array:
    def dot(a: Array, b: Array, c: Array, d: Array) -> Array:
        sums = inputs.shared
        return np.maximum(sums[b, d] - sums[a, d] - sums[b, c] + sums[a, c], 0)

    lengths = np.sqrt(dot(start, split, start, split) * dot(split, end, split, end))
    return 4 * dot(start, split, split, end) / (lengths + 1)
