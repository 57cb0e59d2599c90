"""Jia et al. (2016): read the EDUs from left to right, and build a dependency tree one action at a time.

Read in this order: arc_standard, oracle, features, model, stepwise. Then batched, the fast twin for
training. The perceptron is the paper's baseline, with a transition system of its own in arc_eager.
"""
