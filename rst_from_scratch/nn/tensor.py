"""The tensor-based transformation, full and factorised (Li et al., eq. 19-22)."""

from typing import NamedTuple

import autograd.numpy as np

from rst_from_scratch.nn.operations import Array, take
from rst_from_scratch.nn.parameters import Initializer, Params, init_affine


def full_tensor(W: Array, T: Array, b: Array, x: Array) -> Array:
    """Eq. 19 and 20: y_i = (x W)_i + x T[i] x + b_i, with T: (outputs, inputs, inputs)."""
    return x @ W + np.einsum("j,ijk,k->i", x, T, x) + b


def init_tensor(init: Initializer, inputs: int, outputs: int, rank: int) -> Params:
    """Eq. 21: T[i] = P[i] Q[i]. Each of P and Q is stored as one matrix. Rank 0 leaves an affine layer."""
    factors = {name: init.matrix(inputs, rank * outputs) for name in "PQ"} if rank else {}
    return init_affine(init, inputs, outputs) | factors


def unfactorize(params: Params) -> Array:
    """The T that P and Q stand for, (outputs, inputs, inputs)."""
    inputs, outputs = params["W"].shape
    P, Q = (params[name].reshape(inputs, -1, outputs) for name in "PQ")
    return np.einsum("jri,kri->ijk", P, Q)


def _interactions(p: Array, q: Array, outputs: int) -> Array:
    """x T[i] x = (x P[i]) . (Q[i] x): multiply, then sum over the rank."""
    product = p * q
    if product.shape[-1] == outputs:
        return product
    return np.sum(product.reshape(*product.shape[:-1], -1, outputs), axis=-2)


def factorized_tensor(params: Params, x: Array) -> Array:
    """Eq. 22 before its ReLU."""
    y = x @ params["W"] + params["b"]
    return y + _interactions(x @ params["P"], x @ params["Q"], y.shape[-1]) if "P" in params else y


class Half(NamedTuple):
    """What one half of x = [left, right] adds to x W, x P and x Q, whatever the other half is."""

    w: Array
    p: Array = None
    q: Array = None


def halves(params: Params, x: Array) -> tuple[Half, Half]:
    """The products of x: (..., inputs / 2) as the left half, and as the right half (section 3.2)."""
    size, names = x.shape[-1], "WPQ" if "P" in params else "W"
    left = Half(*(x @ take(params[name], slice(None, size)) for name in names))
    right = Half(*(x @ take(params[name], slice(size, None)) for name in names))
    return left, right


def join_halves(params: Params, left: Half, right: Half) -> Array:
    """`factorized_tensor` of [left, right], with no matrix product left to do."""
    y = left.w + right.w + params["b"]
    return y + _interactions(left.p + right.p, left.q + right.q, y.shape[-1]) if "P" in params else y
