"""From whatever a caller hands to a public function to documents, or to a clear error."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import replace
from pathlib import Path
from typing import Any

from rst_from_scratch import formats
from rst_from_scratch.errors import RSTError
from rst_from_scratch.formats import names
from rst_from_scratch.formats.names import as_path
from rst_from_scratch.trees.document import Document

_FOR_MANY = "for many texts, call the function for each: [rst.parse(text) for text in texts]"
_FOR_EDUS = "for one document's EDUs, pass rst.Document.from_edus(items)"
_SENTENCE_BREAK = re.compile(r"(\b(?!vs|al)[a-z]{2,}\.|[!?])[\"”’)]*\s+[\"“‘(]?[A-Z]|\n\s*\n")
_LONGEST_EDU = 50  # words


def as_document(source: object) -> Document:
    """Text or EDUs to segment or to parse. A file's tree is not read, so it may be broken."""
    if isinstance(source, Document):
        return source
    if isinstance(source, os.PathLike):
        return formats.read(source, tree=False)
    if isinstance(source, str):
        return _from_text(source)
    if isinstance(source, bytes | bytearray):
        raise RSTError("expected text, not bytes: decode them, or pass read(path)")
    if hasattr(source, "read"):
        raise RSTError("expected text, not an open file: pass file.read() or read(path)")
    if hasattr(source, "columns") or hasattr(source, "dtype"):  # as in pandas, polars and NumPy
        raise RSTError(f"expected one text, not a table or a column: {_FOR_MANY}; {_FOR_EDUS}")
    if not isinstance(source, Iterable) or isinstance(source, Mapping | Set):
        raise RSTError(f"expected text, a list of EDUs or a Document, not {type(source).__name__}")
    return _from_edus(list(source))


def _from_text(text: str) -> Document:
    insist = "to take it as the text itself, pass rst.Document(text)"
    if _is_file_name(text):
        raise RSTError(f"{text!r} is a file's name: pass pathlib.Path({text.strip()!r}); {insist}")
    kind = names.looks_like(text)
    if kind:
        raise RSTError(f"the text looks like {kind}, not like prose; {insist}")
    return formats.loads(text, "txt")


def _is_file_name(text: str) -> bool:
    """It names something that exists, or is one word with the extension of a document."""
    name = text.strip()
    if not any(map(str.isalnum, name)):  # as a text, "..." or "/" is likelier
        return False
    has_extension = names.format_of(name) or names.advice(name)
    return os.path.exists(as_path(name)) or bool(has_extension and len(name.split()) == 1)


def _from_edus(edus: list[Any]) -> Document:
    if not edus:
        raise RSTError("the list of EDUs is empty")
    too_long = 0
    for number, edu in enumerate(edus, 1):
        if not isinstance(edu, str):
            found = f"item {number} is {type(edu).__name__}"
            raise RSTError(f"a list holds one document's EDUs as strings, but {found}; {_FOR_MANY}")
        if _SENTENCE_BREAK.search(edu) or len(edu.split()) > _LONGEST_EDU:
            too_long += 1
    if too_long >= len(edus) / 10:
        raise RSTError(f"the items look like whole texts, not like EDUs: {_FOR_MANY}; {_FOR_EDUS}")
    if all(map(_is_file_name, edus)):
        raise RSTError("the items are files' names: call the function for each, as a pathlib.Path")
    return Document.from_edus(edus)


def _one_or_many(given: Any) -> Any:
    return given if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def named_documents(documents: Any) -> Iterator[Document]:
    """One document or many. One with no name takes its key in a dict or a pandas column, or its position."""
    documents = _one_or_many(documents)
    keyed = documents.items() if hasattr(documents, "items") else enumerate(documents)
    for key, document in keyed:
        if not isinstance(document, Document):
            raise RSTError(f"expected parsed Documents, not {type(document).__name__}")
        if document.parsed and not document.name:
            document = replace(document, name=str(key))
        yield document


def training_documents(
    sources: Any, format: str | None, need_trees: bool, output: str | Path
) -> list[Document]:
    """Every bad file is named, and then nothing is trained: a model must not quietly miss its data."""
    documents = []
    faults = []
    for source in _one_or_many(sources):
        if isinstance(source, Document):
            documents.append(source)
            continue
        paths = [Path(as_path(source, "documents, files or folders"))]
        if paths[0].is_dir():
            paths = list(names.annotated_files(paths[0], format, need_trees).values())
        for path in paths:
            refuse_to_replace(path, output)
            for document in documents_in(path, format):
                if isinstance(document, RSTError):
                    faults.append(str(document))
                elif not document.edus or (need_trees and not document.parsed):
                    faults.append(f"{path}: it has no {'tree' if need_trees else 'EDUs'} to learn from")
                else:
                    documents.append(document)
    if faults:
        raise RSTError("; ".join(dict.fromkeys(faults)))
    return documents


def documents_in(path: str | Path, format: str | None, **choices: Any) -> Iterator[Document | RSTError]:
    """`formats.read_many`, with a fault of the whole file handed on like that of a row."""
    try:
        yield from formats.read_many(path, format, **choices)
    except RSTError as error:
        yield error


def refuse_to_replace(source: str | Path | None, output: str | Path) -> None:
    """A picture or a model never takes the place of what it is made from, under whatever name or link."""
    if source and os.path.isfile(source) and os.path.isfile(output) and os.path.samefile(source, output):
        raise RSTError(f"{output}: it is an input and would be overwritten: choose another output")
