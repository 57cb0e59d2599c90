"""Decide by which names the relations of several analyses are compared, or why they cannot be."""

from collections.abc import Callable, Mapping
from difflib import get_close_matches
from itertools import combinations
from typing import Any, NamedTuple

from rst_from_scratch.errors import RSTError, option, warn
from rst_from_scratch.evaluation.mapping import Map, folded, table_for
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import belongs_to, coarse, recognize_inventory, relations_of


class Naming(NamedTuple):
    rename: Callable[[str], str]  # from a relation as written to the name by which it is compared
    classes: str | None  # "gum" or "rst-dt", if those are the classes of one of them
    unmapped: list[str] | None  # names for which the map, if there is one, has nothing
    incomparable: str | None  # why no relation can be scored, if none can

    def announce(self) -> dict[str, Any]:
        """Warn if relations are not scored, and give the keys of a result that tell of their names."""
        if self.incomparable:
            warn(f"relations are not scored: {self.incomparable}")
        keys = {"classes": self.classes, "incomparable": self.incomparable}
        return keys if self.unmapped is None else {**keys, "unmapped": self.unmapped}


class Names(NamedTuple):
    """The relations of one side."""

    used: set[str]
    declared: set[str]  # by the headers of its files, or by its parser

    @property
    def known(self) -> set[str]:
        return self.used | self.declared


def settle_names(sides: dict[str, list[Document]], labels: str, map: Map | None) -> Naming:
    """`sides` has each side's documents, under its name for messages."""
    if labels not in ("coarse", "fine"):
        raise RSTError(f"labels must be 'coarse' or 'fine', not {labels!r}")
    if map == "classic" and labels == "fine":
        raise RSTError(f"the classic map leads to GUM's classes, so it takes no {option('labels', 'fine')}")
    written = {}
    for side, documents in sides.items():
        declared = {name for document in documents for name, _ in document.inventory}
        written[side] = Names(relations_of(documents), declared)
    all_used = {name for own in written.values() for name in own.used}
    family = "rst-dt" if labels == "coarse" and recognize_inventory(all_used) == "rst-dt" else "gum"
    mapped = {} if map is None else _apply(map, written, family)
    left_alone = all_used - set(mapped)

    spellings: dict[str, str] = {}

    def respell(name: str) -> str:
        """The map's name for it. Of names that differ only in capitals, the first stands for all."""
        name = mapped.get(name, name)
        if mapped and labels == "coarse":  # also where the map's own groups make the inventory a new one
            name = coarse(name, family if left_alone else "gum")
        return spellings.setdefault(folded(name), name)

    names = {}
    for side, (used, declared) in written.items():
        names[side] = Names({respell(name) for name in sorted(used)}, {respell(name) for name in declared})
    inventory = recognize_inventory(name for own in names.values() for name in own.used)
    incomparable = None
    if inventory is None:
        incomparable = _other_inventories(names)
    elif labels == "fine":
        incomparable = _fine_against_coarse(names, inventory)

    classes = inventory if labels == "coarse" else None
    unmapped = None
    if map is not None:
        unmapped = sorted(name for name in left_alone if not belongs_to(name, inventory or family))
    return Naming(lambda name: coarse(respell(name), classes), classes, unmapped, incomparable)


def _apply(map: Map, sides: dict[str, Names], family: str) -> dict[str, str]:
    """The new name of each relation that the map has. A row for a class of `family` covers its labels."""
    known = {name for own in sides.values() for name in own.known}
    table = table_for(map, known)
    mapped = {}
    for name in known:
        if new := table.get(folded(name)) or table.get(coarse(name, family)):
            mapped[name] = new

    source = "the map" if isinstance(map, Mapping) else f"{map}: the map"
    used = {name for own in sides.values() for name in own.used}
    if used and not mapped:
        raise RSTError(f"{source} renames nothing: none of its old names is among {', '.join(sorted(used))}")

    # A side that the map leaves alone shows which new names there can be. Any other is a typing mistake.
    spelt = {folded(name) for name in known}
    for side, own in sides.items():
        has_inventory = own.declared or (own.used and recognize_inventory(own.used))
        if not has_inventory or own.known & set(mapped):
            continue
        for old in sorted(used & set(mapped)):
            new = mapped[old]
            if not (folded(new) in spelt or belongs_to(new, "gum") or belongs_to(new, "rst-dt")):
                raise RSTError(f"{source} renames {old!r} to {new!r}, which is no relation of {side}")

    # A map may hold names that these documents lack, but none that nearly spells a name that has no row.
    targets = {folded(new): new for new in table.values()}
    missed = {folded(name) for name in used - set(mapped)} - set(targets)
    for old in table:
        is_known = old in spelt or belongs_to(old, "gum") or belongs_to(old, "rst-dt")
        if not is_known and (meant := get_close_matches(old, missed, cutoff=0.8)):
            raise RSTError(f"{source} has {old!r}, which no document uses, and no row for {meant[0]!r}")
    return {name: targets[folded(name)] for name in known if folded(name) in targets} | mapped


def _fine_against_coarse(sides: dict[str, Names], inventory: str) -> str | None:
    labelled = {side: own.used for side, own in sides.items() if own.used}
    classes_only = [side for side, used in labelled.items() if all(coarse(n, inventory) == n for n in used)]
    if 0 < len(classes_only) < len(labelled):
        cause = f"the relations of {classes_only[0]} are coarse classes, which cannot match fine labels"
        return f"{cause}: leave out {option('labels', 'fine')}, or parse with it"
    return None


def _other_inventories(sides: dict[str, Names]) -> str | None:
    """Two analyses seldom use all the same relations, so a name that one lacks does not prove a mismatch."""
    standard_first = sorted(sides.items(), key=lambda side: recognize_inventory(side[1].known) is None)
    for (first, ours), (second, theirs) in combinations(standard_first, 2):
        if not ours.used or not theirs.used:
            continue
        only_ours = ours.used - theirs.known
        only_theirs = theirs.used - ours.known
        if inventory := recognize_inventory(ours.known):
            only_theirs = {name for name in theirs.used if not belongs_to(name, inventory)}
            differ = bool(only_theirs)
        elif ours.declared and theirs.declared:
            differ = bool(only_ours and only_theirs)
        else:
            differ = 2 * len(only_ours) >= len(ours.used) and 2 * len(only_theirs) >= len(theirs.used)
        if differ:
            lacking = ", ".join(sorted(only_theirs))
            way_out = f"rename them with {option('map', 'classic')} or a map of your own"
            return f"{second} has relations that the inventory of {first} lacks ({lacking}): {way_out}"
    return None
