"""A model: a network with the preprocessor that it was trained with. `parse` goes from text to tree."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from rst_from_scratch import models, pretrained
from rst_from_scratch.errors import RSTError, option
from rst_from_scratch.models.language import check_language, names
from rst_from_scratch.models.network import KINDS, Network
from rst_from_scratch.models.settings import Recipe, override
from rst_from_scratch.nn.gradients import flatten
from rst_from_scratch.text.any_language import AnyLanguage, with_sentences
from rst_from_scratch.text.cutting import tokenize_by_sentence
from rst_from_scratch.text.preprocessor import Preprocessor
from rst_from_scratch.trees.document import Document
from rst_from_scratch.tuned.encoder import with_vectors, without_vectors
from rst_from_scratch.tuned.fine_relations import needs_fine_names


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    kind: str
    network: Network
    preprocessor: Preprocessor | AnyLanguage
    recipe: Recipe = Recipe()
    about: dict[str, Any] = field(default_factory=dict)  # how it was trained, for people to read
    languages: tuple[str, ...] = ("en",)  # the codes of those that it learned; none if it reads any
    own_segmenter: "Model | None" = None  # one that was trained with this parser, and is stored in its file

    def __repr__(self) -> str:
        weights = sum(array.size for array in flatten(self.network.params).values())
        return f"<{self.kind} model: {weights:,} weights>"

    @property
    def job(self) -> str:
        """Either "parse" or "segment"."""
        return self.network.task.job

    @property
    def has_confidence(self) -> bool:
        return hasattr(self.network, "calibrated")

    @property
    def segmenter(self) -> str:
        """The shipped segmenter that goes with this parser. One pass of an encoder serves both."""
        encoder = self.network.lexicon.encoder
        if encoder and encoder.checksum == pretrained.ROBERTA:
            return "segmenter-roberta"
        if encoder and encoder.checksum == pretrained.XLM_ROBERTA and self.languages != ("en",):
            return "segmenter-multilingual"
        return "segmenter"

    def for_job(self, job: str) -> "Model":
        """This model, or the segmenter in its file: whichever can "parse" or "segment"."""
        for model in self, self.own_segmenter:
            if model and model.job == job:
                return model
        raise RSTError(f"this is a {self.kind} model, which cannot {job}")

    def parse(
        self,
        document: Document,
        *,
        segmenter: "Model | None" = None,
        explain: bool = False,
        search: str | None = None,
        labels: str = "coarse",
        confidence: bool = False,
        any_language: bool = False,
    ) -> Document:
        """Raw text or given EDUs, with a tree of this model's making. A given tree is never looked at."""
        extras = self.for_job("parse").check_options(search, labels, confidence)
        self._check_text(document, any_language)
        if document.edus:
            prepared = self.prepare(document.with_structure(None))
        else:
            prepared = self._segment_and_prepare(document, segmenter, any_language)

        network = self.network
        if search is not None:
            network = replace(network, settings=override(network.settings, {"search": search}))
        parsed = without_vectors(network.parse(prepared, explain, **extras))
        return replace(parsed, inventory=parsed.inventory or tuple(sorted(network.inventory)))

    def segment(self, document: Document, *, any_language: bool = False) -> Document:
        """Raw text as EDUs. A document that has EDUs keeps its sentences, and is cut anew within them."""
        segmenter = self.for_job("segment")
        segmenter._check_text(document, any_language)
        return without_vectors(segmenter._cut(document))

    def prepare(self, document: Document, stored: Path | None = None) -> Document:
        """The document as the network takes it: with tokens in its EDUs. `stored`: see `with_vectors`."""
        if not document.edus:
            tagged = replace(self.preprocessor.sentences(document.text), name=document.name)
        elif self.job == "segment":
            tagged = tokenize_by_sentence(self.preprocessor, document)
        else:
            tagged = self.preprocessor.annotate(document)
        return with_vectors(self.network.lexicon.encoder, tagged, stored)

    def _cut(self, document: Document) -> Document:
        return with_sentences(self.network.parse(self.prepare(document)))

    def _segment_and_prepare(self, raw: Document, segmenter: "Model | None", any_language: bool) -> Document:
        segmenter = self.choose_segmenter(segmenter, any_language)
        if segmenter.languages not in ((), self.languages):
            segmenter._check_text(raw, any_language, chosen_by="segmenter")
        document = segmenter._cut(raw)
        self.check_length(document)  # only now are its EDUs known
        if segmenter.preprocessor != self.preprocessor:
            return self.prepare(document)
        if segmenter.network.lexicon.encoder != self.network.lexicon.encoder:
            return with_vectors(self.network.lexicon.encoder, document)
        return document  # the segmenter's tokens and vectors serve the parser too

    def choose_segmenter(self, given: "Model | None" = None, any_language: bool = False) -> "Model":
        """The given one, or this parser's own, or a shipped one; but none of another language."""
        segmenter = (given or self.own_segmenter or models.load_model(self.segmenter)).for_job("segment")
        both_are_limited = self.languages and segmenter.languages
        if both_are_limited and set(self.languages).isdisjoint(segmenter.languages) and not any_language:
            raise RSTError(
                f"the parser learned {names(self.languages)}, "
                f"and the segmenter {names(segmenter.languages)}: train with {option('with_segmenter')}, "
                f"use {option('segmenter', 'segmenter-multilingual')} (a download of 1.1 GB), "
                f"or add {option('any_language')} to insist"
            )
        return segmenter

    def check_options(self, search: str | None, labels: str, confidence: bool) -> dict[str, Any]:
        """Refuse what this parser cannot give. Returns the keywords that ask its network for the rest."""
        network = self.network
        if labels not in ("coarse", "fine"):
            raise RSTError(f"labels must be coarse or fine, not {labels!r}")
        if search is not None and not hasattr(network.settings, "search"):
            raise RSTError(f"only the chart parser has a choice of search, not the {self.kind} parser")
        if confidence and not self.has_confidence:
            raise RSTError(f"only the chart parser gives a confidence, not the {self.kind} parser")
        extras = {"with_confidence": True} if confidence else {}
        side_task = network.lexicon.fine if "fine" in network.params else ()
        if labels == "fine" and needs_fine_names(network.inventory, side_task):
            extras["fine"] = True
        return extras

    def _check_text(self, document: Document, any_language: bool, chosen_by: str = "model") -> None:
        if not isinstance(document, Document):
            kind = type(document).__name__
            raise RSTError(f"expected a Document, not {kind}: for text, call rst.{self.job}(text, model)")
        self.check_length(document)
        if not any_language:
            check_language(document.text, self.languages, self._learned_words, self.kind, chosen_by)

    @cached_property
    def _learned_words(self) -> frozenset[str]:
        return frozenset(self.network.lexicon.words)

    def check_length(self, document: Document) -> None:
        """Refuse at once what would take too much time or memory. See docs/speed.md."""
        sizes = {"characters": len(document.text), "EDUs": len(document.edus)}
        for unit, limit in self.network.limits.items():
            if sizes[unit] > limit:
                advice = "divide the text into several files"
                if self.languages == ("en",) and sizes[unit] <= KINDS["transition"].limits[unit]:
                    advice = f"use {option('model', 'transition')}, or {advice}"
                raise RSTError(
                    f"{sizes[unit]:,} {unit} are more than the {self.kind} model's limit of {limit:,}: "
                    f"{advice}"
                )

    def save(self, path: str | os.PathLike[str]) -> None:
        """One file that needs no other, but for the weights of an encoder."""
        models.save_model(self, os.path.expanduser(path))
