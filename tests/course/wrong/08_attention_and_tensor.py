import numpy as np


def padded_attention(H, scores, lengths):
    """Hides the padding after the softmax, so the weights no longer sum to 1."""
    weights = np.exp(scores) / np.exp(scores).sum(axis=1, keepdims=True)
    weights *= np.arange(scores.shape[1]) < lengths[:, None]
    return (weights[:, :, None] * H).sum(axis=1)


def factorize(T, rank):
    """Drops the singular values."""
    U, _, V = np.linalg.svd(T)
    return U[:, :, :rank], V[:, :rank]
