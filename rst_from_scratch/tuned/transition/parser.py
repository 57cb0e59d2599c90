"""The transition parser as one object: what training needs of it, and parsing."""

from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

import numpy as np

from rst_from_scratch.jia2016.arc_standard import Action, arcs_of, relations_in
from rst_from_scratch.jia2016.oracle import actions_for, buildable, oracle
from rst_from_scratch.jia2016.trace import as_step
from rst_from_scratch.nn.gradients import value_and_gradient
from rst_from_scratch.nn.operations import Array, dropout
from rst_from_scratch.nn.weights import Initializer, Params
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.explanation import TransitionExplanation
from rst_from_scratch.trees.tasks import ARCS, Task
from rst_from_scratch.tuned.embeddings import Lexicon, hide_words
from rst_from_scratch.tuned.fine_relations import with_fine_relations
from rst_from_scratch.tuned.operations import affine
from rst_from_scratch.tuned.paragraph_vectors import infer_paragraph_vectors, learn_word_weights
from rst_from_scratch.tuned.transition.batched import Plan, batched_loss, init_model, plan
from rst_from_scratch.tuned.transition.cached import CachedStepper
from rst_from_scratch.tuned.transition.features import Inputs, prepare
from rst_from_scratch.tuned.transition.settings import OLDER_VALUES, PRESETS, TUNABLE, Settings


@dataclass(frozen=True, eq=False, repr=False)
class TransitionParser:
    """Its documents have EDUs with tokens: see `text/preprocessor.py`."""

    settings: Settings = Settings()
    lexicon: Lexicon = Lexicon()
    labels: tuple[tuple[str, str, bool], ...] = ()  # the actions
    params: Params = field(default_factory=dict)

    task: ClassVar[Task] = ARCS
    limits: ClassVar[dict[str, int]] = {"characters": 2_000_000, "EDUs": 50_000}
    presets: ClassVar[dict[str, dict[str, Any]]] = PRESETS
    tunable: ClassVar[Set[str]] = TUNABLE
    unused: ClassVar[Set[str]] = set()
    older_values: ClassVar[dict[str, Any]] = OLDER_VALUES

    @property
    def actions(self) -> list[Action]:
        return [Action(*label) for label in self.labels]

    @property
    def inventory(self) -> set[tuple[str, bool]]:
        return relations_in(self.actions)

    def label_axes(self) -> dict[str, tuple[int, Sequence[object]]]:
        """The arrays that have a place for each action: along which axis, and in what order."""
        return {
            "output/W": (1, self.labels),
            "output/b": (0, self.labels),
            "action_vectors": (0, self.labels),
        }

    @staticmethod
    def labels_in(document: Document) -> set[Action]:
        return actions_for(document.dependencies)

    def initial_params(self, rng: np.random.Generator, documents: Sequence[Document] = ()) -> Params:
        params = init_model(Initializer(rng), self.settings, self.lexicon, len(self.labels))
        if documents and (size := self.settings.paragraph_vector_size):
            prepared = [prepare(self.settings, self.lexicon, document) for document in documents]
            texts = [(inputs.words.ids, inputs.phrases.lengths) for inputs in prepared]
            params["paragraph_vectors"] = learn_word_weights(texts, len(self.lexicon.words), size, rng)
        return params

    def inputs(self, document: Document, training: bool = False) -> Inputs:
        table = None if training else self.params["embeddings"]["words"]
        inputs = prepare(self.settings, self.lexicon, document, table)
        if not self.settings.paragraph_vector_size:
            return inputs
        weights = self.params["paragraph_vectors"]
        vectors = infer_paragraph_vectors(weights, inputs.words.ids, inputs.phrases.lengths)
        return replace(inputs, paragraph_vectors=vectors)

    def examples(self, document: Document) -> list[tuple[Inputs, Plan]]:
        actions = self.actions
        path = [actions.index(action) for action in oracle(buildable(document.dependencies))]
        inputs = self.inputs(document, training=True)
        return [(inputs, plan(self.settings, inputs, actions, path))]

    def loss(self, params: Params, example: tuple[Inputs, Plan], rng: np.random.Generator) -> Array:
        inputs, steps = example
        settings = self.settings
        inputs = replace(inputs, words=hide_words(inputs.words, settings.words.word_dropout, rng))
        return batched_loss(params, settings, inputs, steps, dropout(settings.dropout, rng))

    def gradient(self, params: Params, example: Any, rng: np.random.Generator) -> tuple[float, Params]:
        return value_and_gradient(self.loss)(params, example, rng)

    def parse(self, document: Document, explain: bool = False, fine: bool = False) -> Document:
        actions = self.actions
        stepper = CachedStepper(self.params, self.settings, actions, self.inputs(document))
        steps = []
        while not stepper.state.final:
            before = stepper.state
            log_probabilities = stepper.log_probabilities()
            best = int(log_probabilities.argmax())
            stepper.advance(best)
            if explain:
                steps.append(as_step(before, log_probabilities, actions[best], stepper.state, actions))
        parsed = document.with_structure(arcs_of(stepper.state))
        if explain:
            parsed = replace(parsed, explanation=TransitionExplanation(tuple(steps)))
        if fine:
            scores = affine(self.params["fine"], stepper.edus[:-1])
            parsed = with_fine_relations(parsed, self.inventory, self.lexicon.fine, scores)
        return parsed
