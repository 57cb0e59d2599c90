"""Jia et al.'s perceptron as a network that `train` and model files know: see `jia2016/perceptron.py`."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from rst_from_scratch.jia2016 import perceptron
from rst_from_scratch.jia2016.arc_eager import REDUCE
from rst_from_scratch.jia2016.arc_standard import SHIFT, Action, relations_in
from rst_from_scratch.jia2016.features import Text, as_numbers
from rst_from_scratch.nn.vocabulary import make_vocabulary
from rst_from_scratch.nn.weights import Params, map_arrays
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.layout import tokens_of
from rst_from_scratch.trees.tasks import ARCS, Task
from rst_from_scratch.tuned.embeddings import Lexicon, WordSettings


@dataclass(frozen=True)
class Settings:
    words: WordSettings = WordSettings(pretrained="none", shapes=False, word_dropout=0.0)


PRESETS: dict[str, dict[str, Any]] = {"default": {"epochs": 8, "optimizer": "sgd", "rate": 1.0, "clip": 0.0}}


@dataclass(frozen=True, eq=False, repr=False)
class Perceptron:
    """Its documents have EDUs with tokens: see `text/preprocessor.py`."""

    settings: Settings = Settings()
    lexicon: Lexicon = Lexicon()
    labels: tuple[tuple[str, str, bool], ...] = ()  # the actions
    params: Params = field(default_factory=dict)

    task: ClassVar[Task] = ARCS
    limits: ClassVar[dict[str, int]] = {"characters": 2_000_000, "EDUs": 50_000}
    presets: ClassVar[dict[str, dict[str, Any]]] = PRESETS
    tunable: ClassVar[Set[str]] = {"min_count"}
    unused: ClassVar[Set[str]] = {"word_size", "tag_size", "pretrained", "shapes", "word_dropout"}
    older_values: ClassVar[dict[str, Any]] = {}

    @cached_property
    def actions(self) -> list[Action]:
        return [Action(*label) for label in self.labels]

    @property
    def inventory(self) -> set[tuple[str, bool]]:
        return relations_in(self.actions)

    def label_axes(self) -> dict[str, tuple[int, Sequence[object]]]:
        return dict.fromkeys(perceptron.TEMPLATES, (2, self.labels))

    @staticmethod
    def labels_in(document: Document) -> set[Action]:
        return {SHIFT, REDUCE, *perceptron.gold_actions(document.dependencies)}

    def initial_params(self, rng: np.random.Generator, documents: Sequence[Document] = ()) -> Params:
        return perceptron.init_perceptron(len(self.lexicon.words), len(self.lexicon.tags), len(self.labels))

    def _text(self, document: Document) -> Text:
        """The paper's features, with the words numbered as the lexicon numbers them."""
        text = as_numbers(document, {}, make_vocabulary(self.lexicon.tags))
        words = self.lexicon.number(self.settings.words, tokens_of(document)).ids.tolist()
        for features, (start, end) in zip(text.features, pairwise(text.first_word)):
            second = min(start + 1, end - 1)
            features |= {"fw": [words[start]], "sw": [words[second]], "lw": [words[end - 1]]}
        return text

    def examples(self, document: Document) -> list[list[perceptron.GoldStep]]:
        return [perceptron.gold_steps(self._text(document), document.dependencies, self.actions)]

    def gradient(
        self, params: Params, path: list[perceptron.GoldStep], rng: np.random.Generator
    ) -> tuple[float, Params]:
        """The share of mistakes, and the perceptron's change as a gradient, which the loop subtracts."""
        learned = map_arrays(np.copy, params)
        mistakes = perceptron.learn(learned, path)
        return mistakes / len(path), {name: params[name] - learned[name] for name in params}

    def parse(self, document: Document, explain: bool = False) -> Document:
        return document.with_structure(perceptron.parse(self.params, self._text(document), self.actions))
