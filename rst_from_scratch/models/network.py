"""What training, model files and the commands need of a network, and the table of those that exist.

To add a parser, write a class that offers this and give it a row in `KINDS`: see docs/extending.md.
"""

from collections.abc import Collection, Sequence, Set
from dataclasses import Field
from typing import Any, ClassVar, Protocol

from numpy.random import Generator

from rst_from_scratch.nn.weights import Params
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.tasks import Task
from rst_from_scratch.tuned.chart.parser import ChartParser
from rst_from_scratch.tuned.embeddings import Lexicon
from rst_from_scratch.tuned.perceptron import Perceptron
from rst_from_scratch.tuned.segmenter import Segmenter
from rst_from_scratch.tuned.transition.parser import TransitionParser


class Network(Protocol):
    """A frozen dataclass of four fields, each with a default. Its documents have EDUs with tagged tokens."""

    __dataclass_fields__: ClassVar[dict[str, Field[Any]]]

    task: ClassVar[Task]  # what it predicts, its metric and its baseline
    limits: ClassVar[dict[str, int]]  # the most "characters" and "EDUs" of a document that it accepts
    presets: ClassVar[dict[str, dict[str, Any]]]  # named groups of settings, among them "default"
    tunable: ClassVar[Set[str]]  # the settings that may change without changing what the weights mean
    unused: ClassVar[Set[str]]  # settings that it has no use for, and refuses
    older_values: ClassVar[dict[str, Any]]  # for each setting that old files lack, the value that they imply

    @property
    def settings(self) -> Any:
        """A frozen dataclass, with a `WordSettings` as its field `words`."""

    @property
    def lexicon(self) -> Lexicon: ...

    @property
    def labels(self) -> tuple[Any, ...]:
        """What it chooses between, each as a tuple of strings and numbers."""

    @property
    def params(self) -> Params: ...

    @property
    def inventory(self) -> Set[tuple[str, bool]]:
        """Each relation that it can predict, and whether that is multinuclear."""

    def labels_in(self, document: Document) -> Collection[tuple[Any, ...]]:
        """The labels that it needs in order to learn this document."""

    def label_axes(self) -> dict[str, tuple[int, Sequence[object]]]:
        """The arrays that have a place for each label: along which axis, and in what order."""

    def initial_params(self, rng: Generator, documents: Sequence[Document] = ()) -> Params: ...

    def examples(self, document: Document) -> Sequence[Any]:
        """A training document, in whatever form `gradient` takes."""

    def gradient(self, params: Params, example: Any, rng: Generator) -> tuple[float, Params]:
        """The loss on one example, and its gradient."""

    def parse(self, document: Document, explain: bool = False) -> Document:
        """The document with what this network predicts: a tree, arcs, or EDUs."""


KINDS: dict[str, type[Network]] = {
    "chart": ChartParser,
    "transition": TransitionParser,
    "perceptron": Perceptron,
    "segmenter": Segmenter,
}
