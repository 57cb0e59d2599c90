"""Counting what two analyses of the same EDUs agree on. Add the counts of documents to micro-average."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rst_from_scratch.trees.constituency import Tree, binarize
from rst_from_scratch.trees.dependency import Arc


@dataclass(frozen=True)
class Count:
    """Scores are percentages. Where there is nothing to find and nothing was found, they are 100."""

    correct: int = 0
    gold: int = 0
    predicted: int = 0

    def __add__(self, other: Count) -> Count:
        return Count(self.correct + other.correct, self.gold + other.gold, self.predicted + other.predicted)

    @property
    def precision(self) -> float:
        return 100 * self.correct / self.predicted if self.predicted else self.f1

    @property
    def recall(self) -> float:
        return 100 * self.correct / self.gold if self.gold else self.f1

    @property
    def f1(self) -> float:
        return 200 * self.correct / (self.gold + self.predicted) if self.gold + self.predicted else 100.0


def overlap(gold: Iterable[object], predicted: Iterable[object]) -> Count:
    wanted, found = set(gold), set(predicted)
    return Count(len(wanted & found), len(wanted), len(found))


def total(counts: Iterable[dict[str, Count]]) -> dict[str, Count]:
    summed: dict[str, Count] = {}
    for count in counts:
        for key, value in count.items():
            summed[key] = summed.get(key, Count()) + value
    return summed


class Bracket(NamedTuple):
    span: tuple[int, int]
    nuclearity: str
    relation: str


def _binary_nodes(tree: Tree) -> list[Tree]:
    nodes = tree.inner_nodes()
    return nodes if len(nodes) == tree.end - tree.start - 1 else binarize(tree).inner_nodes()


def brackets(tree: Tree) -> list[Bracket]:
    """Original Parseval (Morey, Muller and Asher 2017): the n - 1 inner nodes, labelled NS, SN or NN."""
    return [Bracket(node.span, node.nuclearity, node.relation) for node in _binary_nodes(tree)]


def rst_brackets(tree: Tree) -> list[Bracket]:
    """RST-Parseval, which both papers report: the 2n - 2 nodes under the root, labelled N or S."""
    return [
        Bracket(child.span, role, relation)
        for node in _binary_nodes(tree)
        for child, role, relation in zip(node.children, node.nuclearity, node.relations)
    ]


def match(gold: Sequence[Bracket], predicted: Sequence[Bracket]) -> dict[str, Count]:
    """Spans alone (S), with their nuclearity (N), with their relation (R), and with both (Full)."""
    return {
        "S": overlap((b.span for b in gold), (b.span for b in predicted)),
        "N": overlap(((b.span, b.nuclearity) for b in gold), ((b.span, b.nuclearity) for b in predicted)),
        "R": overlap(((b.span, b.relation) for b in gold), ((b.span, b.relation) for b in predicted)),
        "Full": overlap(gold, predicted),
    }


def parseval(gold: Tree, predicted: Tree) -> dict[str, Count]:
    return match(brackets(gold), brackets(predicted))


def rst_parseval(gold: Tree, predicted: Tree) -> dict[str, Count]:
    return match(rst_brackets(gold), rst_brackets(predicted))


def attachment(gold: Sequence[Arc], predicted: Sequence[Arc]) -> dict[str, Count]:
    """EDUs with the right head (UAS), and with the right relation too (LAS). The root's arc counts."""
    attached = [(g, p) for g, p in zip(gold, predicted, strict=True) if g.head == p.head]
    labelled = sum(g.head is None or g.relation == p.relation for g, p in attached)
    return {"UAS": Count(len(attached), len(gold), len(gold)), "LAS": Count(labelled, len(gold), len(gold))}


def by_relation(
    gold: Iterable[tuple[object, str]], predicted: Iterable[tuple[object, str]]
) -> dict[str, Count]:
    """One count for each relation, from (place, relation) pairs. A place is a span or an arc."""
    wanted, found = set(gold), set(predicted)
    tallies = [Counter(relation for _, relation in pairs) for pairs in (wanted & found, wanted, found)]
    return {relation: Count(*(tally[relation] for tally in tallies)) for relation in tallies[1] + tallies[2]}
