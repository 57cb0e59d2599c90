"""The project's own format, which loses nothing. Trees are flat lists of nodes, so depth is no problem."""

import json
from types import NoneType
from typing import Any

from rst_from_scratch.errors import RSTError
from rst_from_scratch.formats.decoding import Warn, check_count, field, json_value
from rst_from_scratch.trees.constituency import Tree
from rst_from_scratch.trees.dependency import Arc
from rst_from_scratch.trees.document import EDU, Document

FORMAT = "rst-from-scratch document"
VERSION = 1
_ENCODER = json.JSONEncoder(ensure_ascii=False)
_EDU_NUMBERS = ("start", "end", "sentence", "paragraph")


def write(document: Document) -> str:
    content = {
        "format": FORMAT,
        "version": VERSION,
        "text": document.text,
        "sentences_known": document.sentences_known,
        "edus": [{key: getattr(edu, key) for key in ("text", *_EDU_NUMBERS)} for edu in document.edus],
        "nodes": [
            {"start": node.start, "end": node.end, "nuclearity": node.nuclearity, "relations": node.relations}
            for tree in document.forest
            for node in tree.nodes()
        ],
        "arcs": [vars(arc) for arc in document.arcs],
        "inventory": [{"name": name, "multinuclear": multi} for name, multi in document.inventory],
    }
    return "{\n" + ",\n".join(f' "{key}": {_show(value)}' for key, value in content.items()) + "\n}\n"


def _show(value: Any) -> str:
    """A list gets one line for each record."""
    if isinstance(value, list) and value:
        return "[\n  " + ",\n  ".join(map(_show, value)) + "\n ]"
    return _ENCODER.encode(value)


def read(text: str, warn: Warn) -> Document:
    content = json_value(text)
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise RSTError(f'this is other JSON: it does not say "format": "{FORMAT}"')
    if (version := field(content, "version", "the file", int)) != VERSION:
        raise RSTError(f"the file has version {version}, and this release reads version {VERSION}: upgrade")

    def records(key: str) -> list[tuple[Any, str]]:
        return [(record, f"{key}[{k}]") for k, record in enumerate(field(content, key, "the file", list))]

    check_count(len(field(content, "edus", "the file", list)))
    edus = [
        EDU(field(record, "text", at, str), *(field(record, key, at, int) for key in _EDU_NUMBERS))
        for record, at in records("edus")
    ]
    arcs = [
        Arc(
            field(record, "head", at, int, NoneType),
            field(record, "relation", at, str),
            field(record, "multinuclear", at, bool),
            field(record, "depth", at, int, NoneType),
        )
        for record, at in records("arcs")
    ]
    inventory = [
        (field(record, "name", at, str), field(record, "multinuclear", at, bool))
        for record, at in records("inventory")
    ]
    return Document(
        field(content, "text", "the file", str),
        tuple(edus),
        _forest(records("nodes")),
        tuple(arcs),
        field(content, "sentences_known", "the file", bool),
        tuple(inventory),
    )


def _forest(nodes: list[tuple[Any, str]]) -> tuple[Tree, ...]:
    """Parents stand before their children, so from the back each node finds its children ready."""
    built: list[Tree] = []
    for record, at in reversed(nodes):
        start, end = field(record, "start", at, int), field(record, "end", at, int)
        nuclearity, relations = field(record, "nuclearity", at, str), field(record, "relations", at, list)
        if len(nuclearity) > len(built) or not all(isinstance(name, str) for name in relations):
            raise RSTError(
                f"{at} needs a following node and a relation name for each letter of its nuclearity"
            )
        built.append(Tree(start, end, tuple(built.pop() for _ in nuclearity), nuclearity, tuple(relations)))
    return tuple(reversed(built))
