"""A table with a row for each relation, for pandas and for spreadsheets. It cannot be read back."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from rst_from_scratch.errors import warn
from rst_from_scratch.trees.constituency import Tree
from rst_from_scratch.trees.dependency import nonprojective
from rst_from_scratch.trees.document import Document

BOM = "\ufeff"  # without this mark at the start of a file, Excel does not read it as UTF-8
HEADER = (
    "document,relation,nuclearity,start,end,depth,within_sentence,within_paragraph,"
    "confidence,label_confidence,left_start,left_end,right_start,right_end,left_text,right_text\r\n"
)
_MAX_CELL = 32_000  # a little under Excel's limit, beyond which a cell spills into the next rows
# A spreadsheet that splits at semicolons or tabs misses the quotes, so there a cell may begin inside a text.
_BEFORE_FORMULA = re.compile(r'[;\t\r\n](?=(?:"|[^\S\t\r\n])*[-+=@])')


def noting_those_without_relations(documents: Iterable[Document]) -> Iterator[Document]:
    """Passes on the documents for a table of relations, and then says how many will have no row."""
    total = 0
    without = 0
    for document in documents:
        total += 1
        if len(document.roots) == len(document.edus):
            without += 1
        yield document
    if without:
        warn(f"{without:,} of {total:,} texts had no relation, and so have no row: a relation joins two EDUs")


def csv_lines(document: Document) -> Iterator[str]:
    """One document's lines, to follow `HEADER`. They are made one at a time: a deep tree's are long."""
    return map(_line, rows_of(document, _MAX_CELL))


def _line(row: dict[str, Any]) -> str:
    """A spreadsheet would run a text that starts like a formula, unless an apostrophe comes first."""
    if row["document"].startswith("'"):  # so that taking one apostrophe off always gives the name back
        row["document"] = "'" + row["document"]
    for key in ("document", "relation", "left_text", "right_text"):
        row[key] = _BEFORE_FORMULA.sub(r"\g<0>'", "\n" + row[key])[1:]  # the line break is the cell's start
    line = io.StringIO()
    csv.writer(line).writerow(row.values())
    return line.getvalue()


def rows_of(document: Document, longest: int) -> Iterator[dict[str, Any]]:
    """A dict for each relation, parents first. A text of more than `longest` characters is shortened."""
    if crossing := nonprojective(document.arcs):
        where = document.name or "the document"
        warn(f"{where}: the table lifts {len(crossing)} crossing arcs to a higher head")
    agenda = [(root, 0) for root in reversed(document.roots)]
    while agenda:
        node, depth = agenda.pop()
        agenda += [(child, depth + 1) for child in reversed(node.children)]
        confidence = document.confidence.get(node.span)
        for left, right, nuclearity, relation in _related_children(node):
            distance = document.distance(left.start, right.end - 1)
            yield {
                "document": document.name,
                "relation": relation,
                "nuclearity": nuclearity,
                "start": node.start,
                "end": node.end,
                "depth": depth,
                "within_sentence": distance == 0 if document.sentences_known else None,
                "within_paragraph": distance < 2,
                "confidence": confidence.span if confidence else None,
                "label_confidence": confidence.label if confidence else None,
                "left_start": left.start,
                "left_end": left.end,
                "right_start": right.start,
                "right_end": right.end,
                "left_text": _text(document, left, longest),
                "right_text": _text(document, right, longest),
            }


def _related_children(node: Tree) -> Iterator[tuple[Tree, Tree, str, str]]:
    """Each satellite with its nucleus, or each nucleus with the next. So n EDUs give n - 1 relations."""
    if "S" not in node.nuclearity:
        for (left, right), relation in zip(pairwise(node.children), node.relations[1:]):
            yield left, right, "NN", relation
        return
    nucleus = node.children[node.nuclearity.index("N")]
    for child, relation in zip(node.children, node.relations):
        if child.start < nucleus.start:
            yield child, nucleus, "SN", relation
        elif child.start > nucleus.start:
            yield nucleus, child, "NS", relation


def _text(document: Document, side: Tree, longest: int) -> str:
    start = document.edus[side.start].start
    end = document.edus[side.end - 1].end
    if end - start <= longest:
        return document.text[start:end]
    return f"{document.text[start : start + longest // 2]} […] {document.text[end - longest // 2 : end]}"
