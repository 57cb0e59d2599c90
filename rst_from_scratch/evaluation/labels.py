"""Decide how the relations of two sets of documents are compared, and say when they hardly can be."""

from collections.abc import Sequence

from rst_from_scratch.errors import warn
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import coarse, recognize_inventory, relations_of


def shared_classes(gold: Sequence[Document], predicted: Sequence[Document], labels: str) -> str | None:
    """The inventory by whose classes to compare, or None to compare the labels as they are written."""
    ours, theirs = relations_of(gold), relations_of(predicted)
    if not ours or not theirs:
        return None
    common = recognize_inventory(ours | theirs)
    if common and labels == "fine":
        is_coarse = [all(coarse(name, common) == name for name in side) for side in (ours, theirs)]
        if is_coarse[0] != is_coarse[1]:
            side = "gold" if is_coarse[0] else "predicted"
            warn(f"the {side} relations are coarse classes and cannot match fine labels")
    if common:
        return common if labels == "coarse" else None

    inventory = recognize_inventory(ours) if labels == "coarse" else None
    known = recognize_inventory(ours) != recognize_inventory(theirs)
    ours, theirs = ({coarse(name, inventory) for name in side} for side in (ours, theirs))
    declared, their_declared = _declared(gold, inventory), _declared(predicted, inventory)
    only_ours, only_theirs = ours - theirs - their_declared, theirs - ours - declared
    # Two analyses seldom use all the same relations, so a stray one counts only against a known inventory.
    foreign = only_theirs and (declared or known or 2 * len(only_theirs) > len(theirs))
    if foreign or (only_ours and their_declared):
        warn(
            "the relation inventories differ, which lowers R, Full and LAS; "
            f"only in gold: {_listed(only_ours)}; only in predicted: {_listed(only_theirs)}"
        )
    return inventory


def _declared(documents: Sequence[Document], inventory: str | None) -> set[str]:
    return {coarse(name, inventory) for document in documents for name, _ in document.inventory}


def _listed(names: set[str]) -> str:
    return ", ".join(sorted(names)) or "none"
