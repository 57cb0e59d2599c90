"""Files to documents and back.

Each format has a reader, `read(text, warn, tree)`, and most have a writer, `write(document)`.
This module chooses among them, and puts the file's name on every message.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from rst_from_scratch.errors import RSTError, option
from rst_from_scratch.formats import conllu, dependencies, dis, edus, json, many, names, prose, rs3, table
from rst_from_scratch.formats.atomic import open_atomically
from rst_from_scratch.formats.decoding import MAX_BYTES, Warn, check_count, decode, lines, named
from rst_from_scratch.formats.names import File, format_of, looks_like, stem
from rst_from_scratch.formats.names import files_in as files_in
from rst_from_scratch.trees.constituency import UNATTACHED
from rst_from_scratch.trees.dependency import nonprojective
from rst_from_scratch.trees.document import Document

_READERS: dict[str, Callable[[str, Warn, bool], Document]] = {
    "dis": dis.read,
    "rs3": rs3.read,
    "rs4": rs3.read,
    "rsd": dependencies.read_rsd,
    "dep": dependencies.read_dep,
    "json": json.read,
    "edus": edus.read,
    "conllu": conllu.read,
    "txt": prose.read_plain,
    "md": prose.read_markdown,
}
_WRITERS: dict[str, Callable[[Document], str]] = {
    "dis": dis.write,
    "rs3": rs3.write,
    "rsd": dependencies.write_rsd,
    "dep": dependencies.write_dep,
    "json": json.write,
    "edus": edus.write,
}


def read(path: File, format: str | None = None, *, tree: bool = True) -> Document:
    """The document in a file. The extension gives the format, unless `format` does.

    With `tree=False` only its EDUs are read, so a tree that is half done or broken is no obstacle.
    """
    path = names.as_path(path)
    with named(path), open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
        if not format and names.advice(path):
            raise RSTError(f"cannot read this kind of file; {names.advice(path)}")
        if not format and format_of(path) != "txt":  # which any kind of file may be saved as
            format = names.choose(format_of(path), "read")
    return replace(loads(data, format, str(path), tree=tree), name=stem(path))


def read_many(
    path: File,
    format: str | None = None,
    *,
    text_column: str = "text",
    id_column: str = "id",
    tree: bool = True,
) -> Iterator[Document | RSTError]:
    """A file's documents, one at a time and named by their ids. Most formats hold just one.

    A bad row comes as an `RSTError` in its document's place. A fault of the whole file is raised.
    """
    if many.holds_many(path, format):
        format = names.choose(format or format_of(path), "read")
        yield from many.documents(names.as_path(path), format, text_column, id_column, tree)
    else:
        yield read(path, format, tree=tree)


def loads(data: bytes | str, format: str | None, name: str = "", *, tree: bool = True) -> Document:
    """The document in a file's content. Without a format it is plain text, and must look like it."""
    with named(name or "input") as warn:
        chosen = names.choose(format or "txt", "read")
        text = decode(data, warn)
        if chosen in names.TABLES or (chosen == "conllu" and many.several_in_conllu(lines(text))):
            raise RSTError("it holds several documents: use read_many, or convert it to a folder of files")
        other = looks_like(text)
        if other and not format:
            way_out = f"add {option('format', other)}" if other in names.INPUTS else "save it as plain text"
            raise RSTError(f"it looks like {other}: {way_out}, or insist with {option('format', 'txt')}")
        if other in names.WITH_TREES and chosen not in names.RAW and _READERS[other] != _READERS[chosen]:
            raise RSTError(f"it looks like {other}, not {chosen}: add {option('format', other)}")
        document = _READERS[chosen](text, warn, tree)
        check_count(len(document.edus))
    return replace(document, name=name)


def dumps(document: Document, format: str) -> str:
    """A file's content. It is read back, and one warning says what did not survive."""
    with named(document.name or "the document") as warn:
        format = names.choose(format, "write")
        if not document.edus and format != "json":
            raise RSTError(f"cannot write {format}: it has no EDUs: segment or parse it first")
        if not document.parsed and format in ("dis", "rsd", "dep", "csv"):
            raise RSTError(f"cannot write {format}: it has no tree: parse it first")
        if format == "csv":
            return table.HEADER + "".join(table.csv_lines(document))
        check_count(len(document.edus))
        text = _WRITERS[format](document)
        copy = _READERS[format](decode(text, warn), lambda note: None, True)
        if lost := "; ".join(_losses(document, copy)):
            warn(f"writing {format} dropped {lost}")
    return text


def write(document: Document, path: File, format: str | None = None) -> None:
    """Save as UTF-8, whole or not at all. The extension gives the format, unless `format` does."""
    if not isinstance(document, Document):
        raise RSTError(f"write takes a Document and then a path, but got {type(document).__name__} first")
    path = names.as_path(path)
    with named(path):
        format = names.choose(format or format_of(path), "write")
    parts: Iterable[str]
    if format == "csv":
        parts = chain([table.BOM, table.HEADER], table.csv_lines(document))
    else:
        parts = [dumps(document, format)]
    with open_atomically(path) as file:
        file.writelines(map(str.encode, parts))


def _losses(document: Document, copy: Document) -> Iterator[str]:
    """What the copy lacks. Offsets and the white space between EDUs do not count: only json keeps them."""
    yield from document.unread
    pairs = list(zip(document.edus, copy.edus))
    if changed := [k for k, (a, b) in enumerate(pairs, 1) if a.text.split() != b.text.split()]:
        yield f"characters that it cannot hold (first in EDU {changed[0]})"
    if document.sentences_known and any(a.sentence != b.sentence for a, b in pairs):
        yield "the sentence breaks"
    if any(a.paragraph != b.paragraph for a, b in pairs):
        yield "the paragraph breaks"
    if document.parsed and (document.forest, document.arcs) != (copy.forest, copy.arcs):
        yield from _lost_structure(document, copy) if copy.parsed else ["the tree"]
    if document.confidence and copy.parsed and not copy.confidence:
        yield "the confidence"


def _lost_structure(document: Document, copy: Document) -> Iterator[str]:
    roots = len(document.roots)
    if roots > len(copy.roots):
        yield f"the separate roots (all {roots} are joined under one '{UNATTACHED}' node)"
    if not copy.arcs and (crossing := nonprojective(document.arcs)):
        yield f"the crossing arcs ({len(crossing)} lifted to a higher head, first EDU {crossing[0] + 1})"
    pairs = [(a, b) for a, b in zip(document.dependencies, copy.dependencies) if a.head is not None]
    renamed = sorted({a.relation for a, b in pairs if a.relation != b.relation})
    if renamed:
        yield f"the relation names {', '.join(map(repr, renamed[:5]))} as written"
    has_order = document.forest or any(arc.depth is not None for arc in document.arcs)
    if any(a.multinuclear != b.multinuclear for a, b in pairs):
        yield "the nuclearity of some relations"
    elif has_order and not renamed and document.tree != copy.tree:
        yield "the order in which some EDUs attach, or the relation of a first nucleus"
