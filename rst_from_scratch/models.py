"""A model: a network together with the preprocessor that it was trained with."""

import os
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from rst_from_scratch import pretrained
from rst_from_scratch.chart import settings as chart_settings
from rst_from_scratch.chart.parser import ChartParser
from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.nn.parameters import flatten
from rst_from_scratch.nn.vectors import Vectors
from rst_from_scratch.text import segmenter
from rst_from_scratch.text.preprocessor import Preprocessor
from rst_from_scratch.training.model_file import ModelFile, read_model_file, write_model_file
from rst_from_scratch.training.settings import Recipe, as_flat, override
from rst_from_scratch.transition import perceptron
from rst_from_scratch.transition import settings as transition_settings
from rst_from_scratch.transition.parser import TransitionParser
from rst_from_scratch.trees.document import Document

# For each kind of model: its network, and the module with its `Settings` and `PRESETS`.
KINDS: dict[str, tuple[Any, Any]] = {
    "chart": (ChartParser, chart_settings),
    "transition": (TransitionParser, transition_settings),
    "perceptron": (perceptron.Perceptron, perceptron),
    "segmenter": (segmenter.Segmenter, segmenter),
}
# A file written before a setting existed lacks it. These values give the behaviour that it had.
ADDED_SETTINGS = {"chart": {"fine_weight": 0.0}, "transition": {"fine_weight": 0.0}}
LIMITS = {"characters": 2_000_000, "EDUs": 50_000}
CHART_LIMITS = {"characters": 300_000, "EDUs": 3_000}


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    kind: str
    network: Any
    preprocessor: Preprocessor
    recipe: Recipe = Recipe()
    about: dict[str, Any] = field(default_factory=dict)

    def __repr__(self) -> str:
        weights = sum(array.size for array in flatten(self.network.params).values())
        return f"<{self.kind} model: {weights:,} weights>"

    def check_length(self, document: Document) -> None:
        """Refuse at once what would take too much time or memory. See docs/speed.md."""
        sizes = {"characters": len(document.text), "EDUs": len(document.edus)}
        for unit, limit in (CHART_LIMITS if self.kind == "chart" else LIMITS).items():
            if sizes[unit] > limit:
                other = "use --model transition, or " * (self.kind == "chart" and sizes[unit] <= LIMITS[unit])
                raise RSTError(
                    f"{sizes[unit]:,} {unit} are more than the {self.kind} model's limit of {limit:,}: "
                    f"{other}divide the text into several files"
                )

    def prepare(self, document: Document) -> Document:
        """The document as the network takes it: with its sentences, and tagged tokens in its EDUs."""
        if not document.edus:
            raise RSTError(f"{document.name or 'the text'} has no EDUs: segment it first")
        self.check_length(document)
        if self.kind == "segmenter":
            return segmenter.tokenize_by_sentence(self.preprocessor, document)
        return self.preprocessor.annotate(document)

    def parse(self, document: Document, *, explain: bool = False, search: str | None = None) -> Document:
        """The same EDUs with a tree of this model's making. A tree that they had is never looked at."""
        network = self.network
        if self.kind == "segmenter":
            raise RSTError("this model is a segmenter, and cannot parse")
        if search is not None:
            if self.kind != "chart":
                raise RSTError(f"only the chart parser has a choice of search, not the {self.kind} parser")
            network = replace(network, settings=override(network.settings, {"search": search}))
        prepared = self.prepare(document.with_structure(None))
        self._warn_if_foreign(prepared)
        return replace(network.parse(prepared, explain), inventory=tuple(sorted(network.inventory)))

    def segment(self, document: Document) -> Document:
        """Raw text as EDUs. A document that has EDUs keeps its sentences, and is cut anew within them."""
        if self.kind != "segmenter":
            raise RSTError(f"this model is a {self.kind} parser, and cannot segment")
        if document.edus:
            sentences = self.prepare(document)
        else:
            self.check_length(document)
            sentences = replace(self.preprocessor.sentences(document.text), name=document.name)
        self._warn_if_foreign(sentences)
        return self.network.segment(sentences)

    def _warn_if_foreign(self, document: Document) -> None:
        lexicon = self.network.lexicon
        learned, vectors = set(lexicon.words), lexicon.vectors.rows if lexicon.vectors else {}
        words = [
            (t.word.lower(), t.lemma.lower()) for edu in document.edus for t in edu.tokens if t.word.isalpha()
        ]
        unknown = sum(len(word) for word, lemma in words if not (word in vectors or {word, lemma} & learned))
        if unknown >= 15 and unknown > 0.5 * sum(len(word) for word, _ in words):  # counted in letters
            warn("most of this text is unknown to the model (another language?), so the result is unreliable")

    def as_file(self) -> ModelFile:
        network, settings = self.network, as_flat(self.network.settings) | as_flat(self.recipe)
        preprocessor = self.preprocessor.to_arrays()
        return ModelFile(
            self.kind, settings, network.labels, network.lexicon, network.params, preprocessor, self.about
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        """One file that needs no other."""
        write_model_file(Path(path), self.as_file())


def load_model(name: str | os.PathLike[str]) -> Model:
    """A shipped model ("chart", "transition" or "segmenter"), or the model file at a path."""
    if isinstance(name, str) and name in pretrained.NAMES:
        return _shipped(name)
    if not Path(name).exists():
        raise RSTError(f"{name}: no such model file; the shipped models are {', '.join(pretrained.NAMES)}")
    return _load(Path(name))


@cache
def _shipped(name: str) -> Model:
    return _load(pretrained.FOLDER / f"{name}.npz")


@cache
def english() -> tuple[Preprocessor, Vectors | None]:
    """What the shipped models share, and what a new model starts from."""
    shared = read_model_file(pretrained.FOLDER / "english.npz")
    return Preprocessor.from_arrays(shared.preprocessor), shared.lexicon.vectors


def _load(path: Path) -> Model:
    stored = read_model_file(path)
    if stored.kind not in KINDS:
        raise RSTError(f"{path}: holds no parser or segmenter, but '{stored.kind}'")
    network_class, module = KINDS[stored.kind]
    try:
        values = ADDED_SETTINGS.get(stored.kind, {}) | stored.settings
        settings, recipe = override(module.Settings(), values), override(Recipe(), values)
        # No default may stand in for a missing setting: defaults follow the shipped models, and change.
        if odd := set(values) ^ set(as_flat(settings) | as_flat(recipe)):
            raise RSTError(f"its setting '{min(odd)}' is missing, or unknown to this release")
        if stored.preprocessor:
            preprocessor, lexicon = Preprocessor.from_arrays(stored.preprocessor), stored.lexicon
        elif stored.about.get("english") == pretrained.english_checksum():
            preprocessor, lexicon = english()[0], replace(stored.lexicon, vectors=english()[1])
        else:
            raise RSTError("it was shipped with other word vectors than this release has, and holds none")
        network = network_class(settings, lexicon, stored.labels, stored.params)
        arrays = flatten(stored.params)
        for name, blank in flatten(network.initial_params(np.random.default_rng(0))).items():
            if name not in arrays or arrays[name].shape != blank.shape or not np.isfinite(arrays[name]).all():
                raise RSTError(f"its weights '{name}' are missing, not finite or of the wrong shape")
    except (TypeError, ValueError) as error:
        raise RSTError(f"{path}: the model file is damaged, or of another release: {error}") from error
    return Model(stored.kind, network, preprocessor, recipe, stored.about)
