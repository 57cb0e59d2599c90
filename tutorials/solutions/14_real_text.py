"""Solutions for lesson 14."""

import numpy as np


def paired_bootstrap(
    a: np.ndarray, b: np.ndarray, spans: np.ndarray, samples: int, rng: np.random.Generator
) -> np.ndarray:
    """Each row of `drawn` is one test set. Counts are added up first, and divided last."""
    drawn = rng.integers(len(spans), size=(samples, len(spans)))
    return 100 * (a - b)[drawn].sum(axis=1) / spans[drawn].sum(axis=1)
