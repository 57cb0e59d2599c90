"""Mark where a predicted analysis differs from the gold one, node by node or arc by arc."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.evaluation.differences import CLAIMS
from rst_from_scratch.evaluation.labels import settle_names
from rst_from_scratch.pictures.excerpt import Span, redacted
from rst_from_scratch.trees.alignment import align
from rst_from_scratch.trees.constituency import binarize
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import rename_relations

AGREES, LABEL, STRUCTURE = "agrees", "label", "structure"
LEGENDS = {  # what the three mean, by what is compared and whether relations are
    ("node", True): ("same span and label", "other nuclearity or relation", "span in one tree only"),
    ("node", False): ("same span and nuclearity", "other nuclearity", "span in one tree only"),
    ("arc", True): ("same head and relation", "other relation", "other head"),
    ("arc", False): ("same head", "", "other head"),
}


@dataclass
class Side:
    """One analysis to draw. Its documents hold the words of the chosen EDUs only."""

    document: Document  # as it was compared: with coarse relations, and binarised for a tree
    as_written: Document  # the same structure, with its own relations
    shown: range
    edges: Sequence[int] = ()  # where its EDUs begin and end, on a scale that both sides share
    verdicts: Mapping[Span, str] = field(default_factory=dict)  # for each node, or for each dependent
    legend: Mapping[str, str] = field(default_factory=dict)


def compare(gold: Document, predicted: Document, shown: range, style: str) -> list[Side]:
    """As original Parseval, or UAS and LAS, would count. `shown` are EDUs of the predicted document."""
    if not gold.parsed:
        raise RSTError("the gold analysis that it is compared with has no tree")
    kind = "arc" if style == "arcs" else "node"
    if kind == "node":
        gold = replace(gold, forest=(binarize(gold.tree),), arcs=())
        predicted = replace(predicted, forest=(binarize(predicted.tree),), arcs=())
    marks = align([edu.text for edu in gold.edus], [edu.text for edu in predicted.edus])
    naming = settle_names({"gold": [gold], "the prediction": [predicted]}, "coarse", None)
    with_relations = not naming.incomparable
    if naming.incomparable:
        warn("the two trees' relations are of different inventories, so they are not compared")
    meanings = zip((AGREES, LABEL, STRUCTURE), LEGENDS[kind, with_relations])
    legend = {verdict: meaning for verdict, meaning in meanings if meaning}

    # The marks count letters, and so would tell how long a hidden EDU is. Their order is enough.
    rank = {mark: k for k, mark in enumerate(sorted({*marks.gold, *marks.predicted}))}
    gold_edges = [rank[mark] for mark in marks.gold]
    edges = [rank[mark] for mark in marks.predicted]

    # Gold may be cut into other EDUs. One that reaches outside the chosen text is drawn without its words.
    low, high = edges[shown.start], edges[shown.stop]
    beside = range(bisect_right(gold_edges, low) - 1, bisect_left(gold_edges, high))
    within = range(bisect_left(gold_edges, low), bisect_right(gold_edges, high) - 1)
    gold = redacted(gold, within)
    predicted = redacted(predicted, shown)

    theirs = Side(rename_relations(gold, naming.rename), gold, beside, gold_edges, legend=legend)
    ours = Side(rename_relations(predicted, naming.rename), predicted, shown, edges, legend=legend)
    theirs.verdicts = _verdicts(theirs, ours, kind, with_relations)
    ours.verdicts = _verdicts(ours, theirs, kind, with_relations)
    return [theirs, ours]


def _verdicts(side: Side, other: Side, kind: str, with_relations: bool) -> dict[Span, str]:
    verdicts = {}
    other_edus = set(pairwise(other.edges))
    for edu, place in enumerate(pairwise(side.edges)):
        verdicts[edu, edu + 1] = AGREES if place in other_edus else STRUCTURE
    answers = CLAIMS[kind](other.document, other.edges)
    for place, claim in CLAIMS[kind](side.document, side.edges).items():
        if place not in answers:
            verdicts[claim.edus] = STRUCTURE
        elif claim.form != answers[place].form:  # the nuclearity of a node, or the head of an arc
            verdicts[claim.edus] = LABEL if kind == "node" else STRUCTURE
        elif with_relations and claim.relation != answers[place].relation:
            verdicts[claim.edus] = LABEL
        else:
            verdicts[claim.edus] = AGREES
    return verdicts
