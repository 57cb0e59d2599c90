"""The fast twin of `Stepper.log_probabilities`, for parsing with `focus_features`.

Most of eq. 3's input is then the vectors of the EDUs in focus, and these never change. So each EDU is
multiplied once by the block of W for each place in the focus, and a step only adds up rows. It is the trick
of Li et al.'s cache 2.
"""

from collections.abc import Sequence

import numpy as np

from rst_from_scratch.nn.operations import Array, log_softmax, relu
from rst_from_scratch.nn.parameters import Params, affine
from rst_from_scratch.nn.stack_lstm import top
from rst_from_scratch.transition.arc_standard import Action, options
from rst_from_scratch.transition.features import (
    FOCUS,
    LAYOUT_FEATURES,
    Inputs,
    focus,
    layout_features,
    pair_features,
)
from rst_from_scratch.transition.settings import Settings
from rst_from_scratch.transition.stepwise import Configuration, Stepper

PLACES = np.arange(FOCUS)


class CachedStepper(Stepper):
    def __init__(self, params: Params, settings: Settings, actions: Sequence[Action], inputs: Inputs) -> None:
        super().__init__(params, settings, actions, inputs)
        W = params["state"]["W"]  # its rows are in the order of the parts in `action_scores`
        rows = slice(-LAYOUT_FEATURES - FOCUS * settings.item_size, -LAYOUT_FEATURES)
        self.products = self.edus @ W[rows].reshape(FOCUS, settings.item_size, -1)  # (FOCUS, n + 1, p)
        self.rest = params["state"] | {"W": np.delete(W, rows, axis=0)}

    def log_probabilities(self, now: Configuration) -> Array:
        parts, focused = [top(now.stack), top(now.buffer), top(now.actions)], focus(now.state)
        if self.settings.pair_features:
            parts.append(pair_features(self.inputs, focused))
        parts.append(layout_features(self.inputs, focused))
        p = relu(affine(self.rest, np.concatenate(parts)) + self.products[PLACES, focused].sum(axis=0))
        return log_softmax(affine(self.params["output"], p) + self.feasibility[options(now.state)])
