"""Files that hold many documents, cut into records line by line, so that their size does not matter."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple, TextIO

from rst_from_scratch.errors import RSTError, option, warn
from rst_from_scratch.formats import conllu, decoding
from rst_from_scratch.formats.decoding import Warn, decode, field, lines_from_start, named, open_text
from rst_from_scratch.formats.names import HTML, TABLES, File, as_path, format_of, stem
from rst_from_scratch.trees.document import Document

Dialect = tuple[str, Any]  # the delimiter, and csv's quoting
Cells = tuple[str, ...]

_NEW_DOCUMENT = re.compile(r"\s*# *newdoc(?:[ _]*id)?\b\s*=?(.*)")
_ENDS_IN_A_ROW = re.compile(r"\n\S*\d[,;|][^\W\d].*\Z")  # a last line such as "17,It rained", with no space
_MAX_TITLE_ROWS = 50
_NO_DELIMITER = "\x1f"  # no text holds it, so a file of one column is never cut at a comma
_DIALECTS: list[Dialect] = [(delimiter, csv.QUOTE_MINIMAL) for delimiter in ",;\t|" + _NO_DELIMITER]
_DIALECTS.append(("\t", csv.QUOTE_NONE))  # spreadsheets quote between tabs, and most programs do not


class Record(NamedTuple):
    line: int  # where it begins in the file, from 1
    id: str = ""
    content: str | None = ""  # None for an empty row, which only counts
    fault: str = ""  # why it cannot be read


def holds_many(path: File, format: str | None = None) -> bool:
    """Whether this is a table of texts, or a CoNLL-U file of several documents."""
    format = (format or format_of(path) or "").lower().lstrip(".")
    path = as_path(path)
    if format == "conllu" and os.path.isfile(path):
        with suppress(RSTError, OSError), open_text(path, lambda note: None) as file:  # reading will say why
            return several_in_conllu(lines_from_start(file))
    return format in TABLES


def documents(
    path: File, format: str, text_column: str, id_column: str, tree: bool
) -> Iterator[Document | RSTError]:
    first_lines: dict[str, int] = {}  # of each id
    with named(path), open_text(path, lambda note: warn(f"{path}: {note}")) as file:
        rows = _jsonl_records if format == "jsonl" else _table_records
        lines = lines_from_start(file)
        records = _conllu_records(lines) if format == "conllu" else rows(file, text_column, id_column)
        for number, record in enumerate(records, 1):
            if record.content is None:
                continue
            id = record.id.strip()
            name = id or f"{stem(path)}-{number}"
            first_line = first_lines.setdefault(name, record.line)
            where = f"{path}: line {record.line}" + (f" (id {id[:60]!r})" if id else "")
            try:
                with named(where) as note:
                    if record.fault or first_line != record.line:
                        raise RSTError(record.fault or f"line {first_line} has the same id")
                    document = _document(record, format, note, tree)
                yield replace(document, name=name)
            except RSTError as error:
                yield error
        if not first_lines:
            raise RSTError("it holds no texts")


def _document(record: Record, format: str, warn: Warn, tree: bool) -> Document:
    text = decode(record.content or "", warn)
    if format == "conllu":
        return conllu.read(text, warn, tree, record.line)
    if tag := HTML.search(text):
        raise RSTError(f"it is HTML, not plain text: remove its tags, such as {tag[0]}")
    return Document(text, sentences_known=False)


def _table_records(file: TextIO, text_column: str, id_column: str) -> Iterator[Record]:
    """Of all the ways to read the table, the one under which the header and the rows agree best."""
    csv.field_size_limit(2**31 - 1)  # at its limit, csv would go on in the middle of the cell
    fits = {}
    for dialect in _DIALECTS:
        for line, header in _headers(file, dialect, text_column, id_column):
            agreeing = faulty = 0
            for record in _body(file, dialect, line, header, _matching(header, text_column)[0], header[0]):
                faulty += bool(record.fault)
                # Without quoting, an indented line of a quoted text would pass for a row with no first cell.
                agreeing += bool(record.content and (record.id or dialect[1] != csv.QUOTE_NONE))
            has_ids = bool(_matching(header, id_column))
            more_than_a_title = any(header[1:])
            fits[dialect, line, header] = (agreeing > faulty, has_ids, more_than_a_title, agreeing - faulty)
    if not fits:
        first = decode("".join(islice(lines_from_start(file), _MAX_TITLE_ROWS)), warn).strip().splitlines()[0]
        way_out = f"name it with {option('text_column', 'NAME')}, or put an empty row above the header"
        raise RSTError(f"no column is called {text_column!r}: {way_out}; the file begins {first[:80]!r}")
    best = [reading for reading, fit in fits.items() if fit == max(fits.values())]
    dialect, line, header = best[0]
    delimiters = {delimiter for (delimiter, _), _, _ in best}
    if len(delimiters) > 1:
        raise RSTError(f"line {line}: the columns may end at any of {sorted(delimiters)}: quote their names")
    return _body(file, dialect, line, header, *_keys(header, text_column, id_column))


def _rows(file: TextIO, dialect: Dialect) -> Iterator[tuple[int, Cells, str]]:
    """Each row's first line, its cells, and its fault."""
    delimiter, quoting = dialect
    lines = lines_from_start(file)
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    while True:
        line = reader.line_num + 1
        try:
            yield line, tuple(next(reader)), ""
        except StopIteration:
            return
        except csv.Error:
            rule = 'inside quotes, write it twice (""), and not after a backslash'
            yield line, (), f"a quotation mark is stray or missing, up to line {reader.line_num}: {rule}"


def _headers(file: TextIO, dialect: Dialect, text_column: str, id_column: str) -> Iterator[tuple[int, Cells]]:
    """The rows near the top that name the text column, but for one that only happens to hold the word."""
    above: list[Cells] = []
    for line, cells, _ in list(islice(_rows(file, dialect), _MAX_TITLE_ROWS)):
        is_cut = len(cells) > 1 or dialect[0] == _NO_DELIMITER
        under_header = any(len(row) == len(cells) > 1 and all(row[1:]) for row in above)
        is_data = under_header and (any(above[-1]) or any(map(str.isdecimal, cells)))
        if is_cut and _matching(cells, text_column) and (not is_data or _matching(cells, id_column)):
            yield line, cells
        above.append(cells)


def _body(file: TextIO, dialect: Dialect, top: int, header: Cells, text: str, id: str) -> Iterator[Record]:
    """The rows below the header, which is on line `top`. Files that were joined repeat it."""
    after_text = header.index(text) + 1
    text_is_last = not any(header[after_text:])
    for line, cells, fault in _rows(file, dialect):
        if line <= top:
            continue
        row = dict(zip(header, cells))
        # Empty cells may follow the last column. Anything else there is a piece of the text.
        agrees = text in row and not any(cells[after_text:]) if text_is_last else len(cells) == len(header)
        if fault:
            yield Record(line, fault=fault)
        elif cells == header or not "".join(cells).strip():
            yield Record(line, content=None)
        elif agrees and _ENDS_IN_A_ROW.search(row[text]):
            way_out = 'write a stray quotation mark twice (""), inside quotes'
            yield Record(line, fault=f"the quoted text seems to hold the next rows: {way_out}")
        elif agrees:
            yield Record(line, row.get(id, ""), row[text])
        else:
            yield Record(line, fault=f"{len(cells)} cells do not fit the header: put each text in quotes")


def _matching(names: Iterable[str], column: str) -> list[str]:
    """The names that spell this column exactly, or else but for case and the spaces around them."""
    close = [name for name in names if name.strip().casefold() == column.strip().casefold()]
    return [name for name in close if name == column] or close


def _keys(names: Cells, text_column: str, id_column: str) -> tuple[str, str]:
    """The two columns as the file spells them. Only the default column of ids may be absent."""
    texts = _matching(names, text_column)
    ids = _matching(names, id_column)
    if not ids and id_column == "id":
        ids = [id_column]
    for column, found in [(text_column, texts), (id_column, ids)]:
        if len(found) != 1:
            raise RSTError(f"{len(found) or 'no'} columns are called {column!r} among {list(names[:10])}")
    return texts[0], ids[0]


def _jsonl_records(file: TextIO, text_column: str, id_column: str) -> Iterator[Record]:
    for number, line in enumerate(lines_from_start(file), 1):
        if not line.strip():
            yield Record(number, content=None)
            continue
        try:
            if not line.lstrip().startswith("{"):
                raise RSTError("expected one JSON object on each line")
            row = decoding.json_value(line)
            text_key, id_key = _keys(tuple(row), text_column, id_column)
            text = field(row, text_key, "the row", str | None)
            id = field(row, id_key, "the row", str | int | float | None) if id_key in row else None
            yield Record(number, "" if id is None else str(id), text or "")
        except RSTError as error:
            yield Record(number, fault=re.sub(r"^line \d+, ", "", str(error)))


def several_in_conllu(lines: Iterable[str]) -> bool:
    return len(list(islice(_conllu_records(lines), 2))) == 2


def _conllu_records(lines: Iterable[str]) -> Iterator[Record]:
    """A comment `# newdoc id = ...` begins a document. Words above the first one are a document too."""
    record = Record(1)
    held: list[str] = []
    begun = False
    for number, line in enumerate(lines, 1):
        if heading := _NEW_DOCUMENT.match(line):
            if begun:
                yield record._replace(content="".join(held))
            record = Record(number, heading[1])
            held = []
        begun = begun or bool(heading) or line[:1].isdigit()
        held.append(line)
    yield record._replace(content="".join(held))
