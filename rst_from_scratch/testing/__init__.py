"""Hypothesis strategies and invariants for property-testing any RST parser. Needs the `test` extra.

@given(documents(parsed=True))
def test_my_parser(document):
    check_parser(my_parser, document)
"""

from rst_from_scratch.testing.invariants import check_arcs, check_best, check_parser, check_tree
from rst_from_scratch.testing.strategies import (
    Scores,
    action_sequences,
    charts,
    dependency_trees,
    documents,
    trees,
)

__all__ = [
    "Scores",
    "action_sequences",
    "charts",
    "check_arcs",
    "check_best",
    "check_parser",
    "check_tree",
    "dependency_trees",
    "documents",
    "trees",
]
