"""Pre-trained word vectors: GloVe's text format, and the map of Li et al.'s eq. 29."""

import gzip
import zlib
from pathlib import Path

import numpy as np

from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.nn.operations import Array
from rst_from_scratch.text.vectors import Vectors


def read_vectors(path: Path) -> Vectors:
    """A word and its numbers on each line, plain or gzipped. Words are lower-cased; the first one wins."""
    found: dict[str, Array] = {}
    size = rows = promised = 0
    try:
        with open(path, "rb") as file:
            zipped = file.read(2) == b"\x1f\x8b"
        with (gzip.open if zipped else open)(path, "rt", encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                fields = line.rstrip().replace("\t", " ").split(" ")
                if number == 1 and len(fields) == 2 and all(map(str.isdecimal, fields)):
                    promised = int(fields[0][:20])  # word2vec and fastText put the table's shape first
                    continue
                if not line.strip():
                    continue
                size = size or len(fields) - 1
                rows += 1
                word = " ".join(fields[: len(fields) - size])
                found.setdefault(word.lower(), _numbers(fields, size, f"{path}: line {number}"))
    except (OSError, EOFError, zlib.error) as error:
        raise RSTError(f"{path}: cannot read vectors: {getattr(error, 'strerror', None) or error}") from error
    if not found:
        raise RSTError(f"{path}: holds no word vectors")
    if rows < promised:
        warn(f"{path}: its first line promises {promised:,} words, but it holds {rows:,}: is it cut off?")
    return Vectors.from_matrix(list(found), np.stack(list(found.values())))


def _numbers(fields: list[str], size: int, place: str) -> Array:
    try:
        vector = np.array(fields[1:][-size:], dtype=np.float32)
        surplus = len(fields) > size + 1 and fields[-size - 1].lstrip("-").replace(".", "").isdigit()
        if size and len(vector) == size and not surplus and np.isfinite(vector).all():
            return vector
    except ValueError:
        pass
    raise RSTError(
        f"{place}: expected a word and {size or 'its'} numbers, as in GloVe's text format: "
        "unpack a .zip file first, and take the .vec or .txt form of a .bin file"
    )


def fit_map(pretrained: Array, tuned: Array) -> tuple[Array, Array]:
    """Eq. 29: the W and b that minimise |tuned - pretrained W - b|^2. Both tables are (words, size)."""
    with_ones = np.hstack([pretrained, np.ones((len(pretrained), 1), pretrained.dtype)])
    solution = np.linalg.lstsq(with_ones, tuned, rcond=None)[0]
    return solution[:-1], solution[-1]
