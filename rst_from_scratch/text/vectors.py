"""A table of pre-trained word vectors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False, repr=False)
class Vectors:
    """One signed byte for each value and one scale for each word: a quarter of the size of float32."""

    words: list[str]
    codes: np.ndarray  # (words, size), int8
    scales: np.ndarray  # (words,), float32

    @classmethod
    def from_matrix(cls, words: list[str], matrix: np.ndarray) -> "Vectors":
        scales = (np.maximum(np.abs(matrix).max(axis=1), 1e-12) / 127).astype(np.float32)
        return cls(words, np.round(matrix / scales[:, None]).astype(np.int8), scales)

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Vectors":
        words = arrays["words"].tobytes().decode().split("\n")
        if not len(words) == len(arrays["codes"]) == len(arrays["scales"]):
            raise ValueError("its word vectors do not match their words")
        return cls(words, arrays["codes"], arrays["scales"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        words = np.frombuffer("\n".join(self.words).encode(), np.uint8)
        return {"words": words, "codes": self.codes, "scales": self.scales}

    @property
    def size(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words))))

    def look_up(self, words: list[str]) -> np.ndarray:
        """(len(words), size), with zeros for a word that has no vector."""
        rows = np.array([self.rows.get(word, -1) for word in words], dtype=int)
        return self.codes[rows] * (self.scales[rows] * (rows >= 0))[:, None]
