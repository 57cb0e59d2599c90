"""The LSTM, one step at a time: Li et al., eq. 1-6, with the optional peepholes of Jia et al., section 3.

This is the version to read. `fast_lstm.py` is its twin.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import autograd.numpy as np

from rst_from_scratch.nn.operations import Array, sigmoid, tanh
from rst_from_scratch.nn.parameters import Initializer, Params


class State(NamedTuple):
    h: Array  # the output, (size,)
    c: Array  # the memory cell, (size,)


def init_lstm(init: Initializer, inputs: int, size: int, peepholes: bool = False) -> Params:
    """The four gates' matrices stand side by side: input, forget, candidate, output."""
    params = {"W": init.matrix(inputs, 4 * size), "U": init.matrix(size, 4 * size), "b": init.bias(4 * size)}
    if not init.limit:
        params["b"][size : 2 * size] = 1  # begin by remembering
    if peepholes:
        params |= {name: 0.1 * init.matrix(size, size) for name in ("peep_i", "peep_f", "peep_o")}
    return params


def zero_state(params: Params) -> State:
    zeros = np.zeros(params["U"].shape[0], params["U"].dtype)
    return State(zeros, zeros)


def lstm_step(params: Params, state: State, x: Array) -> State:
    """Read one input x: (inputs,). Without peepholes the gates do not see the cell."""
    i, f, candidate, o = (x @ params["W"] + state.h @ params["U"] + params["b"]).reshape(4, -1)
    if "peep_i" in params:
        i = i + state.c @ params["peep_i"]
        f = f + state.c @ params["peep_f"]
    input_gate = sigmoid(i)  # eq. 1
    forget_gate = sigmoid(f)  # eq. 2
    c = forget_gate * state.c + input_gate * tanh(candidate)  # eq. 3 and 4
    if "peep_o" in params:
        o = o + c @ params["peep_o"]
    output_gate = sigmoid(o)  # eq. 5
    return State(output_gate * tanh(c), c)  # eq. 6


def lstm(params: Params, inputs: Iterable[Array]) -> list[Array]:
    """The output after each input."""
    state, outputs = zero_state(params), []
    for x in inputs:
        state = lstm_step(params, state, x)
        outputs.append(state.h)
    return outputs


def init_bilstm(init: Initializer, inputs: int, size: int, peepholes: bool = False) -> Params:
    return {way: init_lstm(init, inputs, size, peepholes) for way in ("forward", "backward")}


def bilstm(params: Params, inputs: Sequence[Array]) -> tuple[list[Array], list[Array]]:
    """The forward and the backward outputs, both in the order of the inputs."""
    return lstm(params["forward"], inputs), lstm(params["backward"], inputs[::-1])[::-1]


def summary(forward: Sequence[Array], backward: Sequence[Array]) -> Array:
    """A sequence as one vector: the output of each direction once it has read everything."""
    return np.concatenate([forward[-1], backward[0]])
