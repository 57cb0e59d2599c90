"""The part of a long document that a picture shows."""

from collections.abc import Iterable
from itertools import groupby
from operator import index
from typing import NamedTuple

from rst_from_scratch.errors import RSTError
from rst_from_scratch.trees.constituency import Tree, leaf, node
from rst_from_scratch.trees.document import Document

Span = tuple[int, int]


def chosen(document: Document, edus: tuple[int, int] | None) -> range:
    """The positions of EDUs `first` to `last`, which count from 1. `last` may lie past the end."""
    count = len(document.edus)
    if edus is None:
        return range(count)
    try:
        first, last = map(index, edus)
    except (TypeError, ValueError):
        raise RSTError(f"edus must be two numbers, (first, last), not {edus!r}") from None
    if not 1 <= first <= min(last, count):
        name = document.name or "the document"
        raise RSTError(f"{name}: cannot show EDUs {first}-{last}: its EDUs are numbered 1-{count}")
    return range(first - 1, min(last, count))


def numbers(start: int, end: int) -> str:
    """A half-open span as readers write it: (2, 5) is "3–5"."""
    return str(end) if end - start == 1 else f"{start + 1}–{end}"


class Excerpt(NamedTuple):
    """Trees whose leaves index `columns`. A column is a chosen EDU, or a stub for a span left out."""

    roots: list[Tree]
    columns: list[Span]

    def span(self, tree: Tree) -> Span:
        """Where a node lies in the whole document."""
        return self.columns[tree.start][0], self.columns[tree.end - 1][1]


def excerpt(roots: Iterable[Tree], shown: range) -> Excerpt:
    """The smallest subtrees that hold the chosen EDUs, with every branch outside them cut to a stub."""

    def outside(tree: Tree) -> bool:
        return tree.end <= shown.start or shown.stop <= tree.start

    columns: list[Span] = []

    def cut(root: Tree) -> Tree:
        while len(inside := [child for child in root.children if not outside(child)]) == 1:
            root = inside[0]
        built: list[Tree] = []
        agenda: list[Tree | list[tuple[Tree, str, str]]] = [root]
        while agenda:
            item = agenda.pop()
            if isinstance(item, list):  # a node whose children have now been built
                _, roles, relations = zip(*item)
                built[-len(item) :] = [node(built[-len(item) :], "".join(roles), relations)]
            elif outside(item) or not item.children:
                built.append(leaf(len(columns)))
                columns.append(item.span)
            else:
                branches = merge_stubs(item)
                agenda += [branches, *(child for child, _, _ in reversed(branches))]
        return built[0]

    def merge_stubs(tree: Tree) -> list[tuple[Tree, str, str]]:
        """Neighbours that are left out, and alike in role and relation, share one stub."""
        branches: list[tuple[Tree, str, str]] = []
        children = zip(tree.children, tree.nuclearity, tree.relations)
        for (out, role, relation), run in groupby(children, lambda c: (outside(c[0]), c[1], c[2])):
            trees = [child for child, _, _ in run]
            if out:
                trees = [node(trees, "N" * len(trees), [relation] * len(trees))]
            branches += [(child, role, relation) for child in trees]
        return branches

    return Excerpt([cut(root) for root in roots if not outside(root)], columns)
