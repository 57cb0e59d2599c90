"""A trained parser: all that a model file stores, and the way from a document to its tree."""

from dataclasses import dataclass

import numpy as np

from rst_from_scratch.jia2016.arc_standard import Action, relations_in
from rst_from_scratch.jia2016.features import as_numbers
from rst_from_scratch.jia2016.model import Encoded, encode, greedy, parse
from rst_from_scratch.jia2016.settings import Settings
from rst_from_scratch.jia2016.trace import as_step
from rst_from_scratch.nn.vocabulary import Vocabulary
from rst_from_scratch.nn.weights import Params
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.explanation import TransitionExplanation


@dataclass(frozen=True, eq=False, repr=False)
class Parser:
    """Call it with a document whose EDUs have their tokens."""

    settings: Settings
    words: Vocabulary
    tags: Vocabulary
    labels: tuple[tuple[str, str, bool], ...]  # the fields of each `Action` that training saw
    params: Params

    def __call__(self, document: Document) -> Document:
        arcs = parse(self.params, self.encode(document), self.actions())
        return document.with_structure(arcs)

    def encode(self, document: Document) -> Encoded:
        text = as_numbers(document, self.words, self.tags)
        return encode(self.params, text, self.settings.feature_names(), with_e=self.settings.with_e)

    def actions(self) -> list[Action]:
        return [Action(*fields) for fields in self.labels]

    # The rest is not in the paper: it is what model files and pictures ask of a parser.

    def relations(self) -> set[tuple[str, bool]]:
        """Each relation that it can predict, and whether that is multinuclear."""
        return relations_in(self.actions())

    def numbers(self, document: Document) -> list[float]:
        """All that a parse computes and decides. A model file keeps their sums, to notice other code."""
        numbers: list[float] = []
        for _, log_p, _, _ in greedy(self.params, self.encode(document), self.actions()):
            numbers.extend(log_p[log_p != -np.inf])
        for arc in self(document).arcs:
            numbers.append(-1 if arc.head is None else arc.head)
        return numbers

    def explain(self, document: Document) -> TransitionExplanation:
        """Each state with eq. 4's likeliest actions, for a trace or an HTML page to show."""
        actions = self.actions()
        steps = []
        for state, log_p, action, after in greedy(self.params, self.encode(document), actions):
            steps.append(as_step(state, log_p, action, after, actions))
        return TransitionExplanation(tuple(steps))
