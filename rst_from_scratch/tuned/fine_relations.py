"""Fine names for a parser's coarse relations, from the side task that it learned in training."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from rst_from_scratch.errors import RSTError
from rst_from_scratch.nn.operations import Array
from rst_from_scratch.trees.conversion import to_forest, with_depths
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import coarse, gum_inventory, recognize_inventory
from rst_from_scratch.tuned.operations import softmax

Relation = tuple[str, bool]  # a name, and whether it is multinuclear


def needs_fine_names(inventory: Collection[Relation], names: Sequence[str]) -> bool:
    """Whether the side task's `names` are finer than the parser's own. If neither are fine, it is refused."""
    for (name, _), choices in _members(inventory, names).items():
        if any(names[k] != name for k in choices):
            return True
    own = {name for name, _ in inventory}
    corpus = recognize_inventory(own)
    if corpus and all(coarse(name, corpus) == name for name in own):
        raise RSTError("this model has learned only coarse relations: train it on files with fine ones")
    return False


def with_fine_relations(
    parsed: Document, classes: Collection[Relation], names: Sequence[str], scores: Array
) -> Document:
    """The same structure, with each relation replaced by the likeliest fine one of its class.

    scores: (EDUs, names), for the relation of each EDU's arc.
    """
    members = _members(classes, names)
    arcs = list(parsed.dependencies)
    nodes: dict[tuple[object, ...], list[int]] = {}
    for edu, arc in enumerate(with_depths(arcs, parsed.distance)):  # the nuclei of one node share one name
        nodes.setdefault((arc.head, arc.depth) if arc.multinuclear else (edu,), []).append(edu)
    sureness = np.ones(len(arcs))
    for edus in nodes.values():
        arc = arcs[edus[0]]
        if choices := members.get((arc.relation, arc.multinuclear)):
            probabilities = softmax(scores[edus][:, choices].sum(axis=0))
            for edu in edus:
                arcs[edu] = replace(arcs[edu], relation=names[choices[probabilities.argmax()]])
                sureness[edu] = probabilities.max()

    confidence = dict(parsed.confidence)  # a label is right only if its fine name is right too
    for node in parsed.tree.inner_nodes() if confidence else ():
        dependent = node.children[node.nuclearity.find("S")]  # the satellite, or else the last nucleus
        while dependent.children:
            dependent = dependent.children[dependent.nuclearity.index("N")]
        before = confidence[node.span]
        confidence[node.span] = before._replace(label=before.label * float(sureness[dependent.start]))

    declared = set()
    for (name, multinuclear), choices in members.items():
        declared |= {(names[k], multinuclear) for k in choices} or {(name, multinuclear)}
    inventory = gum_inventory({name for name, _ in declared}) or sorted(declared)
    parsed = replace(parsed, confidence=confidence, inventory=tuple(inventory))
    return replace(parsed, forest=to_forest(arcs)) if parsed.forest else replace(parsed, arcs=tuple(arcs))


def _members(classes: Collection[Relation], names: Sequence[str]) -> dict[Relation, list[int]]:
    """The numbers of the fine names that fit each class. GUM's are either multinuclear or not."""
    inventory = recognize_inventory(name for name in names if name not in ("", "ROOT"))
    is_multinuclear = dict(gum_inventory({"joint-list"})) if inventory == "gum" else {}
    return {
        (name, multinuclear): [
            k
            for k, fine in enumerate(names)
            if coarse(fine, inventory) == name and is_multinuclear.get(fine, multinuclear) == multinuclear
        ]
        for name, multinuclear in classes
    }
