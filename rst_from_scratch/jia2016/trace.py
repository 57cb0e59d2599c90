"""What a trace or an HTML page shows of one step of the parser."""

import numpy as np

from rst_from_scratch.jia2016.arc_standard import Action, State
from rst_from_scratch.nn.operations import Array
from rst_from_scratch.trees.explanation import Step

SHOWN = 6  # how many stack items, buffer items and actions are kept


def as_step(state: State, log_p: Array, action: Action, after: State, actions: list[Action]) -> Step:
    """`log_p` has a log-probability for each of `actions`, and `action` led from `state` to `after`."""
    probabilities = {}
    for number in np.argsort(-log_p, kind="stable")[:SHOWN]:
        if log_p[number] != -np.inf:
            probabilities[str(actions[number])] = float(np.exp(log_p[number]))
    arc = None
    if action.relation:
        head, dependent, _ = after.arcs.first
        arc = head, dependent, action.relation
    stack = tuple(item.head for item in reversed(state.stack.take(SHOWN)))
    buffer = tuple(item.head for item in state.buffer.take(SHOWN))
    return Step(stack, len(state.stack), buffer, len(state.buffer), str(action), arc, probabilities)
