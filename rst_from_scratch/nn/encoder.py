"""One vector for each phrase of a text, from a bi-LSTM over its words (Li's section 2.1, Jia's 5.1.2).

Neither paper lets an EDU see its neighbours. With `context_size`, a second bi-LSTM reads all the phrase
vectors in order, with some facts about each, and its outputs are added on.
"""

import autograd.numpy as np
import numpy

from rst_from_scratch.nn.fast_lstm import run_bilstm
from rst_from_scratch.nn.lstm import bilstm, init_bilstm, summary
from rst_from_scratch.nn.operations import Array, Dropout, no_dropout, run_starts, take
from rst_from_scratch.nn.parameters import Initializer, Params


def init_encoder(
    init: Initializer, inputs: int, size: int, facts: int, context_size: int, peepholes: bool = False
) -> Params:
    params = {"words": init_bilstm(init, inputs, size, peepholes)}
    if context_size:
        params["context"] = init_bilstm(init, 2 * size + facts, context_size, peepholes)
    return params


def encode_slowly(params: Params, embedded: Array, lengths: Array, facts: Array) -> list[Array]:
    """embedded: (words, inputs); lengths: the words in each phrase; facts: (phrases, facts)."""
    phrases = [
        summary(*bilstm(params["words"], list(embedded[first : first + length])))
        for first, length in zip(run_starts(lengths), lengths)
    ]
    if "context" not in params:
        return phrases
    forward, backward = bilstm(params["context"], [np.concatenate(pair) for pair in zip(phrases, facts)])
    return [np.concatenate(parts) for parts in zip(phrases, forward, backward)]


def encode(
    params: Params, embedded: Array, lengths: Array, facts: Array, drop: Dropout = no_dropout
) -> Array:
    """The fast twin: (phrases, 2 * size + 2 * context_size)."""
    first = run_starts(lengths)
    forward, backward = run_bilstm(params["words"], embedded, lengths)
    phrases = np.concatenate([take(forward, first + lengths - 1), take(backward, first)], axis=1)
    if "context" not in params:
        return drop(phrases)
    inputs = np.concatenate([drop(phrases), facts], axis=1)
    context = run_bilstm(params["context"], inputs, numpy.array([len(lengths)]))
    return drop(np.concatenate([phrases, *context], axis=1))
