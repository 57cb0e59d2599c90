import math
from dataclasses import replace


def without(params, stack, depth):
    """Unlinks the entry, but keeps the states that have read its item."""
    return replace(stack, below=without(params, stack.below, depth - 1)) if depth else stack.below


def beam_search(stepper, width):
    """Ranks paths by their last action alone."""
    beam = [([], stepper.start())]
    while not beam[0][1].state.final:
        candidates = [
            (log_p, [*path, number], now)
            for path, now in beam
            for number, log_p in enumerate(stepper.log_probabilities(now))
            if log_p > -math.inf
        ]
        candidates.sort(key=lambda candidate: -candidate[0])
        beam = [(path, stepper.advance(now, path[-1])) for _, path, now in candidates[:width]]
    return beam[0][0]
