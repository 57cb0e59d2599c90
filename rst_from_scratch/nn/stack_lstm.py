"""The multilayer stack LSTM (Jia et al., sections 5.2 and 5.3).

A stack is an immutable linked list in which each entry keeps the LSTM states reached when it was pushed.
The paper's "top" pointer is just a reference to an entry, so a pop restores every layer for free.
"""

from __future__ import annotations

from dataclasses import dataclass

import autograd.numpy as np
import numpy

from rst_from_scratch.nn.fast_lstm import branching, run_lstm
from rst_from_scratch.nn.lstm import State, init_lstm, lstm_step, zero_state
from rst_from_scratch.nn.operations import Array, take
from rst_from_scratch.nn.parameters import Initializer, Params


@dataclass(frozen=True, eq=False, repr=False)
class Stack:
    item: Array
    states: tuple[State, ...]  # one for each layer, lowest first
    below: Stack | None


def init_stack_lstm(init: Initializer, inputs: int, size: int, layers: int, peepholes: bool) -> Params:
    return {
        "empty": init.table(1, inputs),  # the paper's empty symbol, at the bottom of every stack
        "layers": {str(k): init_lstm(init, size if k else inputs, size, peepholes) for k in range(layers)},
    }


def layers_of(params: Params) -> list[Params]:
    return [params["layers"][str(k)] for k in range(len(params["layers"]))]


def _step(params: Params, before: tuple[State, ...], x: Array) -> tuple[State, ...]:
    """Each layer reads the output of the layer under it."""
    after = []
    for layer, state in zip(layers_of(params), before):
        after.append(lstm_step(layer, state, x))
        x = after[-1].h
    return tuple(after)


def empty(params: Params) -> Stack:
    zeros = tuple(zero_state(layer) for layer in layers_of(params))
    return Stack(None, _step(params, zeros, params["empty"][0]), None)


def push(params: Params, stack: Stack, item: Array) -> Stack:
    return Stack(item, _step(params, stack.states, item), stack)


def pop(stack: Stack) -> tuple[Array, Stack]:
    """The top item, and the stack as it was before that was pushed."""
    if stack.below is None:
        raise IndexError("pop from an empty stack")
    return stack.item, stack.below


def top(stack: Stack) -> Array:
    """The summary of the whole stack: the highest layer's output at the top entry, (size,)."""
    return stack.states[-1].h


class History:
    """The fast twin, for when the pushes and pops are known ahead: note them all, then run them at once.

    Items are row numbers. Entry 0 is the empty symbol.
    """

    def __init__(self) -> None:
        self.items, self.parents = [-1], [-1]
        self.top = 0

    def push(self, item: int) -> None:
        self.items.append(item)
        self.parents.append(self.top)
        self.top = len(self.items) - 1

    def pop(self) -> int:
        item, self.top = self.items[self.top], self.parents[self.top]
        return item

    def summaries(self, params: Params, vectors: Array) -> Array:
        """What `top` would give at each entry, (entries, size). vectors: a row for each item."""
        schedule = branching(self.parents)
        x = take(np.concatenate([params["empty"], vectors]), numpy.array(self.items) + 1)
        for layer in layers_of(params):
            x = run_lstm(layer, x, schedule)
        return x
