import numpy as np


def counter():
    """Forgets at a comma, but still counts the comma itself."""
    return {"W": np.array([[0.0, -40, 0, 0]]), "U": np.zeros((1, 4)), "b": np.full(4, 20.0)}


def backward(h, x, U_z, U_g, d_new):
    """Treats the gate as a constant."""
    z, g = 1 / (1 + np.exp(-(x + h @ U_z))), np.tanh(x + h @ U_g)
    return d_new * z + (d_new * (1 - z) * (1 - g * g)) @ U_g.T
