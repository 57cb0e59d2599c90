"""Tiny networks for property tests, and ways to compare their gradients.

Their weights are large and float64. With small weights all spans look alike, and a broken cache would pass.
"""

from dataclasses import replace

import numpy as np

from rst_from_scratch.models import KINDS
from rst_from_scratch.models.settings import as_flat, override
from rst_from_scratch.nn.gradients import flatten, value_and_gradient
from rst_from_scratch.nn.weights import map_arrays
from rst_from_scratch.testing.strategies import ACTIONS, MULTINUCLEAR_RELATIONS, SATELLITE_RELATIONS, WORDS
from rst_from_scratch.text.vectors import Vectors
from rst_from_scratch.trees.document import Document, Token
from rst_from_scratch.tuned.embeddings import Lexicon

LABELS = {
    "chart": (
        *((nuclearity, relation) for nuclearity in ("NS", "SN") for relation in SATELLITE_RELATIONS),
        *(("NN", relation) for relation in MULTINUCLEAR_RELATIONS),
    ),
    "transition": ACTIONS,
    "segmenter": (),
}


def tagged(document):
    """With made-up tags, so that no tagger is needed."""

    def tokens(edu):
        start = edu.start
        for word in edu.text.split(" "):
            yield Token(
                word,
                ("NN", "VB", "DT")[len(word) % 3],
                word[:4],
                start,
                start + len(word),
                ("nsubj>", "", "obj<")[start % 3],
            )
            start += len(word) + 1

    return replace(document, edus=tuple(replace(edu, tokens=tuple(tokens(edu))) for edu in document.edus))


ALL_WORDS = tagged(Document.from_edus([" ".join(WORDS[:-3])] * 2))  # the last three stay unseen


def small_sizes(kind, preset="default", size=3):
    """Settings that shrink every layer that the preset has."""
    blank = KINDS[kind]()
    flat = as_flat(override(blank.settings, blank.presets[preset]))
    return {name: size for name, value in flat.items() if name.endswith("_size") and value}


def network(kind, preset="default", seed=0, **settings):
    network_class, blank = KINDS[kind], KINDS[kind]()
    values = (
        blank.presets[preset]
        | small_sizes(kind, preset)
        | {"dropout": 0, "word_dropout": 0, "role_weight": 0, "head_weight": 0, "fine_weight": 0}
        | settings
    )
    settings, rng = override(blank.settings, values), np.random.default_rng(seed)
    vectors = Vectors.from_matrix([word.lower() for word in WORDS], rng.normal(size=(len(WORDS), 4)))
    lexicon = Lexicon(vectors=vectors).grown(settings.words, (t for e in ALL_WORDS.edus for t in e.tokens))
    blank = network_class(settings, lexicon, LABELS[kind], {})
    params = blank.initial_params(rng, [ALL_WORDS])
    return replace(blank, params=map_arrays(lambda array: rng.normal(0, 0.7, array.shape), params))


def assert_same_loss(first, second, params):
    """Two functions of the parameters agree in value and in every gradient."""
    (a, a_gradients), (b, b_gradients) = value_and_gradient(first)(params), value_and_gradient(second)(params)
    np.testing.assert_allclose(a, b, rtol=1e-8, atol=1e-10)
    for name, gradient in flatten(a_gradients).items():
        np.testing.assert_allclose(gradient, flatten(b_gradients)[name], rtol=1e-6, atol=1e-9, err_msg=name)


def assert_finite_differences(loss, params, frozen=()):
    """Along a random direction in each array, the gradient is the slope; and it reaches every array."""
    rng, step = np.random.default_rng(0), 1e-6
    gradients = flatten(value_and_gradient(loss)(params)[1])
    for name, array in flatten(params).items():
        assert gradients[name].any() != name.startswith(frozen), name
        direction, kept, values = rng.normal(size=array.shape), array.copy(), []
        for sign in (1, -1):
            array[...] = kept + sign * step * direction
            values.append(loss(params))
        array[...] = kept
        slope = (values[0] - values[1]) / (2 * step)
        np.testing.assert_allclose(np.sum(gradients[name] * direction), slope, 1e-4, 1e-7, err_msg=name)
