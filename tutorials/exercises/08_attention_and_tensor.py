"""Exercises for lesson 8. Check them with `python tutorials/check.py 08`."""

import numpy as np


def padded_attention(H: np.ndarray, scores: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Return the weighted mean r of eq. 8 and 9 for each of several spans, with the shape (spans, size).

    H has the shape (spans, longest, size), and scores (spans, longest). Span k has `lengths[k]` EDUs,
    at least one. Whatever stands after them in H[k] and scores[k] is padding: arbitrary finite numbers
    that must not affect the result. Scores lie between -20 and 20. Try to do without a loop.

    For H = [[[1], [3], [9]]], scores = [[0, 0, 5]] and lengths = [2], the answer is [[2]].
    """
    raise NotImplementedError


def factorize(T: np.ndarray, rank: int) -> tuple[np.ndarray, np.ndarray]:
    """Return P and Q such that each P[i] @ Q[i] is as near to T[i] as that rank allows.

    T has the shape (outputs, inputs, inputs), and 1 <= rank <= inputs. P must have the shape
    (outputs, inputs, rank), and Q (outputs, rank, inputs). "Near" is by the sum of squared differences.
    At full rank, the factorised tensor equals the full one.

    `U, s, V = np.linalg.svd(M)` writes a matrix as the sum over k of s[k] * np.outer(U[:, k], V[k]),
    with the largest s[k] first. The first r terms are the nearest matrix of rank r.
    """
    raise NotImplementedError
