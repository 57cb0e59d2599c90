"""Short texts that come with the package, so that the demo and the first lessons need no download.

A language model wrote them and their trees: the treebank is model-labelled, and a score on it
is no evidence of a parser's accuracy. docs/relations.md describes it.
"""

from pathlib import Path
from typing import Literal

from rst_from_scratch import formats
from rst_from_scratch.errors import RSTError
from rst_from_scratch.trees.document import Document

__all__ = ["STORY", "TREEBANK", "running_example", "treebank"]

STORY = Path(__file__).with_name("story.txt")
TREEBANK = Path(__file__).with_name("treebank")


def running_example() -> Document:
    """The course's six EDUs. The root has a satellite on each side; below it are SN, NS and NN nodes."""
    return formats.read(Path(__file__).with_name("river.json"))


def treebank(split: Literal["train", "dev"]) -> list[Document]:
    """The 48 training or 12 development documents, sorted by name. A name is genre_topic."""
    if split not in ("train", "dev"):
        raise RSTError(f"the bundled treebank has the splits 'train' and 'dev', not {split!r}")
    return [formats.read(path) for path in formats.files_in(TREEBANK / split)]
