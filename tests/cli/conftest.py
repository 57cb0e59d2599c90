import io
import sys
from typing import NamedTuple

import pytest

from rst_from_scratch import Document, write
from rst_from_scratch.cli import main
from rst_from_scratch.trees.constituency import leaf, node


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def refused(self, cause, status=1):
        """Nothing but one line, which gives the cause."""
        assert (self.status, self.out) == (status, "")
        assert self.err.startswith("error: ") and self.err.count("\n") == 1
        assert cause in self.err


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run(capsys, monkeypatch):
    """Run a command in this process. The words of a string are its arguments; a path stays whole."""

    def run(*parts, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main(
            [word for part in parts for word in (part.split() if isinstance(part, str) else [str(part)])]
        )
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture
def walk(in_an_empty_folder):
    """A document with a three-way node, also saved as walk.json."""
    steps = node([leaf(1), leaf(2), leaf(3)], "NNN", ["joint-sequence"] * 3)
    tree = node([leaf(0), steps], "SN", ["context-circumstance", "span"])
    edus = ["When the café shut,", "we paid,", "crossed the square", "and went home."]
    document = Document.from_edus(edus, forest=(tree,))
    write(document, "walk.json")
    return document
