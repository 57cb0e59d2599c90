"""Match the documents that are analyses of one text, and name whatever has no match."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rst_from_scratch import formats
from rst_from_scratch.errors import RSTError, about, option, warn
from rst_from_scratch.evaluation.report import counted
from rst_from_scratch.formats import many, names
from rst_from_scratch.trees.alignment import Alignment, align
from rst_from_scratch.trees.document import Document

Source = Document | str | os.PathLike[str]
Sources = Source | Iterable[Source]
Text = dict[str, Document]  # the analyses of one text, by the name of their side

_EXPORT = re.compile(r"(.+_.+?)\.(?:rs[234]|txt|xml)_(.+)")  # rstWeb's PROJECT_story.rs3_USER


class Side(NamedTuple):
    """One person's or one parser's documents."""

    folder: str  # or a file of several documents. "" for documents that are paired in their order.
    entries: Mapping[str, Path | Document]  # by stem. A file is read only once it has a partner.
    format: str | None
    unreadable: Sequence[str] = ()


class Pair(NamedTuple):
    gold: Document
    predicted: Document
    marks: Alignment

    @property
    def same_edus(self) -> bool:
        return self.marks.gold == self.marks.predicted


def open_sides(name: str, source: Sources, format: str | None) -> dict[str, Side]:
    """One side under this name. But rstWeb exports all its users' work into one folder: each is a side."""
    side = _open(source, format)
    exports = list(filter(None, map(_EXPORT.fullmatch, side.entries)))
    if len(exports) < len(side.entries) or len({export[1] for export in exports}) == len(exports):
        return {name: side}  # no two users did the same text
    sides = {}
    for user in sorted({export[2] for export in exports}):
        entries = {export[0]: side.entries[export[0]] for export in exports if export[2] == user}
        sides[user] = side._replace(folder=f"{side.folder} ({user})", entries=entries)
    return sides


def _open(source: Sources, format: str | None) -> Side:
    if not isinstance(source, str | os.PathLike):
        listed = source if isinstance(source, Iterable) and not isinstance(source, bytes) else [source]
        return Side("", {f"{k:09}": _document(one, format, k) for k, one in enumerate(listed, 1)}, format)
    path = os.fspath(names.as_path(source))
    if os.path.isdir(path):
        return Side(path, names.annotated_files(Path(path), format), format)
    if not os.path.exists(path) and not Path(path).suffix:
        raise RSTError(f"{source}: no such folder or file")
    if not many.holds_many(path, format):
        return _open([source], format)
    entries = {}
    unreadable = []
    for found in formats.read_many(path, format):
        if isinstance(found, RSTError):
            unreadable.append(str(found))
        else:
            stem = names.stem(found.name.replace("/", "_") + ".json")  # as if it had been saved
            entries[stem.casefold()] = replace(found, name=f"{path}: {found.name}")
    return Side(path, entries, format, unreadable)


def gather(sides: dict[str, Side], needed: int, skip_bad: bool) -> tuple[list[Text], list[str]]:
    """The texts that at least `needed` sides have, and a line for each document that was left out."""
    folders = [side.folder for side in sides.values() if side.folder]
    sizes = [len(side.entries) for side in sides.values()]
    if 0 < len(folders) < len(sides):
        raise RSTError(f"{folders[0]}: a folder of documents can be compared only with another folder")
    if not folders and (len(set(sizes)) > 1 or not sizes[0]):
        raise RSTError(f"cannot pair {sizes[0]} documents with {' and '.join(map(str, sizes[1:]))}")

    texts = []
    faults = [line for side in sides.values() for line in side.unreadable]
    for _, entries in sorted(_by_text(sides).items()):
        lacking = [side.folder for name, side in sides.items() if name not in entries]
        if lacking:
            entry = next(iter(entries.values()))
            where = entry.name if isinstance(entry, Document) else entry
            faults.append(f"{where}: not scored against {', '.join(lacking)}: nothing there has this stem")
        if len(entries) < needed:
            continue
        text: Text = {}
        for name, entry in entries.items():
            try:
                document = _document(entry, sides[name].format)
                for other in text.values():
                    pair(other, document)
                text[name] = document
            except RSTError as error:
                faults.append(str(error))
        if len(text) >= needed:
            texts.append(text)
    for name in sides:
        faults += _drop_unfinished([text for text in texts if name in text], name)
    texts = [text for text in texts if len(text) >= needed]

    can_go_on = any(could_differ(text.values()) for text in texts)
    if faults and not (skip_bad and can_go_on):
        others = f" (and {len(faults) - 1:,} more faults)" if len(faults) > 1 else ""
        way_out = f"add {option('skip_bad')} to score the rest" if can_go_on else "nothing is left to score"
        raise RSTError(f"{faults[0]}{others}; {way_out}")
    for fault in faults:
        warn(fault)
    return texts, faults


def could_differ(analyses: Iterable[Document]) -> bool:
    """Analyses of one EDU each always agree, so a score over those alone is 100 and tells nothing."""
    return any(len(document.edus) > 1 for document in analyses)


def _drop_unfinished(texts: list[Text], side: str) -> list[str]:
    """Leaves this side with a tree for each of its texts or for none. Returns a line for each one dropped."""
    unfinished = [text for text in texts if not text[side].parsed]
    if any(text[side].parsed and len(text[side].edus) > 1 for text in texts):
        return [f"{text.pop(side).name}: it has no tree yet" for text in unfinished]
    if unfinished:  # in an rs3 file, a single EDU is a tree before anyone has worked on it
        for text in texts:
            text[side] = text[side].with_structure(None)
    return []


def _by_text(sides: dict[str, Side]) -> dict[str, dict[str, Path | Document]]:
    """An export goes by the longest ending of PROJECT_story that another side has too."""

    def titles(stem: str) -> list[str]:
        export = _EXPORT.fullmatch(stem)
        parts = export[1].split("_") if export else []
        return [stem, *("_".join(parts[k:]) for k in range(len(parts)))]

    offered: Counter[str] = Counter()
    for side in sides.values():
        offered.update({title for stem in side.entries for title in titles(stem)})
    texts: dict[str, dict[str, Path | Document]] = {}
    for name, side in sides.items():
        for stem in sorted(side.entries, key=lambda stem: len(titles(stem))):  # "walk" before "late_walk"
            free = [title for title in titles(stem) if name not in texts.get(title, ())]
            texts.setdefault(max(free, key=offered.__getitem__), {})[name] = side.entries[stem]
    return texts


def _document(source: object, format: str | None, number: int = 1) -> Document:
    """A file's document is named by its path, since the stem is the same on all sides."""
    if isinstance(source, str | os.PathLike):
        source = replace(formats.read(source, format), name=os.fspath(source))
    if not isinstance(source, Document):
        raise RSTError(f"expected documents, files or a folder, not {type(source).__name__}")
    document = source if source.name else replace(source, name=f"document {number}")
    if not document.edus:
        raise RSTError(f"{document.name}: raw text has no EDUs to score: segment or parse it first")
    return document


def pair(gold: Document, predicted: Document) -> Pair:
    with about(f"{gold.name} and {predicted.name}"):
        marks = align([edu.text for edu in gold.edus], [edu.text for edu in predicted.edus])
    return Pair(gold, predicted, marks)


def pairs_of(texts: Sequence[Text], a: str, b: str) -> list[Pair]:
    """The two sides' documents, for each text that both have."""
    pairs = [pair(text[a], text[b]) for text in texts if a in text and b in text]
    for ours, theirs, marks in pairs:
        if marks.differences:
            letters = counted(marks.differences, "letter")
            warn(f"{ours.name} and {theirs.name}: the texts differ in {letters} and were aligned")
    return pairs
