"""What the paths on a command line stand for: the documents to read, and where their results go."""

import os
import re
import sys
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, NamedTuple

import click

from rst_from_scratch import formats, pictures
from rst_from_scratch.arguments import documents_in
from rst_from_scratch.cli import console
from rst_from_scratch.errors import RSTError
from rst_from_scratch.formats import many, names
from rst_from_scratch.formats.decoding import MAX_BYTES
from rst_from_scratch.trees.document import Document

STANDARD = "-"  # standard input as an INPUT, standard output after -o
_OTHER_DATA = (".parquet", ".feather", ".pkl", ".db", ".sqlite", ".npz", ".sav", ".dta", ".rds", ".jpg")
# What a file's name cannot hold on every system, or what would hide the file or make it a Windows device.
_UNSAFE = re.compile(r'[\x00-\x1f/\\:*?"<>|]|^[.~]|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$)).', re.IGNORECASE)


def load(source: str, format: str | None, tree: bool = True) -> Document:
    """`tree=False` reads only the EDUs, so the tree may be broken."""
    if source != STANDARD:
        if os.path.isdir(source):
            raise RSTError(f"{source}: it is a folder: name one of its files")
        return formats.read(source, format, tree=tree)
    if sys.stdin is None:
        raise RSTError("stdin: it is closed")
    if sys.stdin.isatty():
        console.note("Reading what you type. End it with Ctrl-D (on Windows, Ctrl-Z and Enter).")
    return formats.loads(sys.stdin.buffer.read(MAX_BYTES + 1), format, "stdin", tree=tree)


def label(source: str) -> str:
    """What messages call a source."""
    return "stdin" if source == STANDARD else source


class Job(NamedTuple):
    """One document to work on."""

    source: str  # a file; or, as messages name it, a row of one
    target: str | None = None  # a file for this result alone
    row: Document | RSTError | None = None  # a row has been read already


@dataclass
class Plan:
    """What parse, segment or convert is asked to do. It iterates over the jobs, and reads rows as it goes."""

    inputs: tuple[str, ...]
    source_format: str | None
    text_column: str
    id_column: str
    to: str | None  # None to show the results in the terminal
    output: str | None  # None for standard output
    overwrite: bool
    jobs: int  # how many at a time
    writable: tuple[str, ...] = names.OUTPUTS
    skip_raw_text: bool = False  # in a folder that also holds annotated files
    tree: bool = False  # whether the inputs' trees are read

    def __post_init__(self) -> None:
        if STANDARD in self.inputs and len(self.inputs) > 1:
            raise click.UsageError("Standard input (-) must be the only INPUT.")
        if STANDARD in self.inputs and self.source_format in names.TABLES:
            self.inputs = ("/dev/stdin",)  # tables are read by their path
        if self.output in (STANDARD, "/dev/stdout"):
            self.output = None
        listed = [file for source in self.inputs for file in self._files_of(source)]
        self.sources = list({Path(file): file for file in listed}.values())  # ./a.txt is a.txt
        self.tables = {source for source in self.sources if many.holds_many(source, self.source_format)}
        self.several = len(self.sources) > 1 or bool(self.tables)
        self.folder = None if self.output is None else self._read_output(self.output)

    def _files_of(self, source: str) -> list[str]:
        if source == STANDARD or not os.path.isdir(source):
            return [source]
        paths = names.files_in(source, self.source_format, mention_others=True)
        annotated = [path for path in paths if names.format_of(path) not in names.RAW]
        if self.skip_raw_text and annotated:
            paths = annotated
        return [str(path) for path in paths]

    def _read_output(self, output: str) -> str | None:
        """Returns `output` if it is a folder for each document's file. If not, it may give the format."""
        if os.path.isdir(output) or output.endswith(("/", os.sep)):
            if self.to == "csv":
                raise click.UsageError("--to csv writes one table, so -o must name a file.")
            return output
        extension = Path(output).suffix.lower()
        implied = names.format_of(output)
        if extension[1:] in pictures.FORMATS:
            raise click.UsageError(f"{output} is a picture: use the draw command.")
        if self.to is None and implied in self.writable:
            self.to = implied
        names_a_format = implied not in (None, "txt") or names.advice(output) or extension in _OTHER_DATA
        if names_a_format and (self.to is None or self.to != implied):
            wanted = self.to or ", .".join(self.writable)
            raise click.UsageError(f"{output}: the result is not {extension}: end the name in .{wanted}.")
        is_batch = self.several or len(self.inputs) > 1 or os.path.isdir(self.inputs[0])
        if self.to == "csv" or not is_batch:
            return None
        if os.path.exists(output):
            raise RSTError(f"{output}: it is a file, but with several documents -o names a folder")
        if implied or extension[1:].isalpha():
            raise click.UsageError(f"With several documents, -o must name a folder, such as {output}/.")
        return output

    @classmethod
    def take_from(cls, options: dict[str, Any], **more: Any) -> "Plan":
        """Removes the plan's options from a command's, which leaves those for the work itself."""
        taken = {field.name: options.pop(field.name) for field in fields(cls) if field.name in options}
        return cls(**taken, **more)

    def must_keep(self, path: str | None) -> bool:
        """Whether this is a file that may hold somebody's work."""
        if path is None or self.overwrite:
            return False
        return os.path.isfile(path) and os.path.getsize(path) > 0

    def __iter__(self) -> Iterator[Job]:
        single = [Path(label(source)) for source in self.sources if source not in self.tables]
        owners: dict[str, object] = {}  # the source of each name that a result has
        if self.folder or self.to == "csv":
            for path in names.by_stem(single).values():
                owners[self._key(names.stem(path))] = path
        for source in self.sources:
            if source in self.tables:
                yield from self._rows(source, owners)
            else:
                yield Job(source, self._target(names.stem(label(source))))

    def _rows(self, table: str, owners: dict[str, object]) -> Iterator[Job]:
        columns = {"text_column": self.text_column, "id_column": self.id_column}
        for row in documents_in(table, self.source_format, tree=self.tree, **columns):
            if isinstance(row, RSTError):
                yield Job(table, row=row)
                continue
            source = f"{table} (id {row.name!r})"
            name = row.name
            if self.folder:
                name = _UNSAFE.sub(lambda match: f"%{ord(match[0]):02X}", name)
            key = self._key(name)
            if self.to and key in owners:
                yield Job(source, row=RSTError(f"{source}: a document of {owners[key]} has this name"))
            elif self.folder and len(name.encode()) > 240:
                yield Job(source, row=RSTError(f"{source}: the id is too long for a file's name"))
            else:
                owners[key] = table
                yield Job(source, self._target(name), row)

    def _target(self, name: str) -> str | None:
        if self.folder:
            return os.path.join(self.folder, f"{name}.{self.to}")
        return None if self.to == "csv" else self.output

    def _key(self, name: str) -> str:
        """Windows and macOS tell no two files apart by case, and macOS none by how an accent is stored."""
        return unicodedata.normalize("NFD", name).casefold() if self.folder else name
