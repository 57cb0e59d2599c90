import autograd.numpy as anp
import numpy as np
from autograd import value_and_grad
from hypothesis import given
from hypothesis import strategies as st

from rst_from_scratch.nn.parameters import affine, flatten, value_and_gradient

LAYERS = ("first", "second", "third")


@given(st.lists(st.sampled_from(LAYERS), min_size=1, max_size=6), st.integers(0, 1000))
def test_value_and_gradient_equals_autograds_whether_a_layer_is_used_never_once_or_often(route, seed):
    rng = np.random.default_rng(seed)
    params = {"layers": {name: {"W": rng.normal(size=(3, 3)), "b": rng.normal(size=3)} for name in LAYERS}}

    def loss(params, x, route):
        for name in route:
            x = anp.tanh(affine(params["layers"][name], x))
        return anp.sum(x**2)

    fast, x = value_and_gradient(loss), rng.normal(size=(2, 3))
    fast(params, x, LAYERS)  # a call leaves nothing behind for the next
    value, gradients = fast(params, x, route)
    plain_value, plain = value_and_grad(loss)(params, x, route)
    assert value == plain_value
    assert flatten(gradients).keys() == flatten(plain).keys()
    for name, gradient in flatten(plain).items():
        np.testing.assert_allclose(flatten(gradients)[name], gradient, atol=1e-12, err_msg=name)
