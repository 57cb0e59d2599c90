"""The chart parser as one object: what training needs of it, and parsing."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from rst_from_scratch.errors import warn
from rst_from_scratch.nn.gradients import value_and_gradient
from rst_from_scratch.nn.operations import Array, dropout
from rst_from_scratch.nn.weights import Initializer, Params
from rst_from_scratch.trees.constituency import Tree, binarize
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.explanation import ChartExplanation, Decision
from rst_from_scratch.trees.pieces import piece
from rst_from_scratch.trees.tasks import TREES, Task
from rst_from_scratch.tuned.chart import confidence
from rst_from_scratch.tuned.chart.batched import (
    NUCLEARITIES,
    BatchedScorer,
    EncodedDocument,
    Labels,
    classify,
    encode_document,
    init_model,
    span_vectors,
)
from rst_from_scratch.tuned.chart.features import Inputs, prepare
from rst_from_scratch.tuned.chart.max_margin import Gold, batched_loss, index_gold
from rst_from_scratch.tuned.chart.search import BLOCK, Cells, Lattice, build_lattice, search
from rst_from_scratch.tuned.chart.settings import OLDER_VALUES, PRESETS, TUNABLE, Settings
from rst_from_scratch.tuned.embeddings import Lexicon, hide_words
from rst_from_scratch.tuned.fine_relations import with_fine_relations
from rst_from_scratch.tuned.operations import affine, softmax

LONGEST_EXAMPLE = 500  # EDUs. A longer document is learned in even parts, which bounds the memory.


class _Chart(NamedTuple):
    """What parsing one document has computed."""

    lattice: Lattice
    encoded: EncodedDocument
    cells: Cells
    tree: Tree
    v: Array  # the classifiers' input at each of `cells.nodes()`
    label_scores: Array


@dataclass(frozen=True, eq=False, repr=False)
class ChartParser:
    """Its documents have EDUs with tokens: see `text/preprocessor.py`."""

    settings: Settings = Settings()
    lexicon: Lexicon = Lexicon()
    labels: tuple[tuple[str, str], ...] = ()  # nuclearity and relation
    params: Params = field(default_factory=dict)

    task: ClassVar[Task] = TREES
    limits: ClassVar[dict[str, int]] = {"characters": 300_000, "EDUs": 3_000}
    presets: ClassVar[dict[str, dict[str, Any]]] = PRESETS
    tunable: ClassVar[Set[str]] = TUNABLE
    unused: ClassVar[Set[str]] = set()
    older_values: ClassVar[dict[str, Any]] = OLDER_VALUES

    @cached_property
    def label_set(self) -> Labels:
        return Labels(self.labels)

    @property
    def inventory(self) -> set[tuple[str, bool]]:
        """Each relation, and whether it is multinuclear."""
        return {(relation, nuclearity == "NN") for nuclearity, relation in self.labels}

    def label_axes(self) -> dict[str, tuple[int, Sequence[object]]]:
        """The arrays that have a place for each label: along which axis, and in what order."""
        names = self.label_set.relations
        return {
            "relation/output/W": (1, names),
            "relation/output/b": (0, names),
            "below": (0, [None, *names]),
        }

    @staticmethod
    def labels_in(document: Document) -> set[tuple[str, str]]:
        return {(node.nuclearity, node.relation) for node in binarize(document.tree).inner_nodes()}

    def initial_params(self, rng: np.random.Generator, documents: Sequence[Document] = ()) -> Params:
        init = Initializer(rng, self.settings.init_limit)
        return init_model(init, self.settings, self.lexicon, len(self.label_set.relations))

    def inputs(self, document: Document, training: bool = False) -> Inputs:
        table = None if training else self.params["embeddings"]["words"]
        return prepare(self.settings, self.lexicon, document, table)

    def examples(self, document: Document) -> list[tuple[Inputs, Gold]]:
        n = len(document.edus)
        parts = [document]
        if n > LONGEST_EXAMPLE:
            tree = binarize(document.tree)
            edges = np.linspace(0, n, math.ceil(n / LONGEST_EXAMPLE) + 1).astype(int).tolist()
            parts = [piece(document, tree, start, end) for start, end in pairwise(edges)]
        examples = []
        for part in parts:
            if len(part.edus) > 1:
                inputs = self.inputs(part, training=True)
                examples.append((inputs, index_gold(self.settings, self.label_set, inputs, part.tree)))
        return examples

    def loss(self, params: Params, example: tuple[Inputs, Gold], rng: np.random.Generator) -> Array:
        inputs, gold = example
        settings = self.settings
        inputs = replace(inputs, words=hide_words(inputs.words, settings.words.word_dropout, rng))
        return batched_loss(params, settings, self.label_set, inputs, gold, dropout(settings.dropout, rng))

    def gradient(self, params: Params, example: Any, rng: np.random.Generator) -> tuple[float, Params]:
        return value_and_gradient(self.loss)(params, example, rng)

    def parse(
        self, document: Document, explain: bool = False, with_confidence: bool = False, fine: bool = False
    ) -> Document:
        chart = self._fill_chart(document)
        if chart.lattice.imposed.any():
            warn(
                f"a long document ({len(document.edus):,} EDUs): its parts are first joined in even blocks "
                f"of at most {BLOCK}, so the spans of the few nodes at the top follow from its length"
            )
        parsed = document.with_structure(chart.tree)
        if explain:
            parsed = replace(parsed, explanation=self._explain(chart))
        if with_confidence:
            weights = self.params.get("calibration", confidence.SHIPPED_WEIGHTS)
            evidence = confidence.gather(document, chart.lattice, chart.cells, chart.label_scores)
            parsed = replace(parsed, confidence=confidence.estimate(weights, evidence))
        if fine:
            scores = affine(self.params["fine"], chart.encoded.edus)
            parsed = with_fine_relations(parsed, self.inventory, self.lexicon.fine, scores)
        return parsed

    def calibrated(self, dev: Sequence[Document]) -> "ChartParser":
        """With its confidence fitted to how often it is right on these documents."""
        parses = []
        for gold in dev:
            chart = self._fill_chart(gold)
            evidence = confidence.gather(gold, chart.lattice, chart.cells, chart.label_scores)
            parses.append((gold.with_structure(chart.tree), evidence))
        return replace(self, params=self.params | {"calibration": confidence.fit(dev, parses)})

    def _fill_chart(self, document: Document) -> _Chart:
        params = self.params
        inputs = self.inputs(document)
        lattice = build_lattice(inputs.breaks, self.settings.search)
        encoded = encode_document(params, inputs, lattice.starts, lattice.ends)
        scorer = BatchedScorer(params, self.settings, inputs, encoded, lattice.starts, lattice.ends)
        cells = search(lattice, scorer, self.label_set, cost=np.zeros(len(lattice.starts)))
        lefts = cells.left[cells.nodes()]
        rights = cells.right[cells.nodes()]
        v = scorer(lefts, rights, cells.relation)
        label_scores = self.label_set.scores(params, v)
        tree = cells.tree([self.labels[k] for k in label_scores.argmax(axis=1)])
        return _Chart(lattice, encoded, cells, tree, v, label_scores)

    def _explain(self, chart: _Chart) -> ChartExplanation:
        lattice, encoded, cells, tree, v, _ = chart
        if not tree.children:
            return ChartExplanation((), {})
        starts = lattice.starts.tolist()
        ends = lattice.ends.tolist()
        best = {}
        joins = {}  # the probability of each span's best split
        for batch, scores in cells.scored:
            # A raw score means something only beside the other splits of its span.
            probabilities = softmax(scores) if self.settings.raw_scores else np.exp(scores)
            is_best = batch.lefts == cells.left[batch.spans, None]
            for span, probability in zip(batch.spans, probabilities[is_best].tolist()):
                best[starts[span], ends[span]] = (float(cells.best[span]), ends[cells.left[span]])
                joins[span] = probability
        nodes = cells.nodes()
        parts = np.stack([cells.left[nodes], cells.right[nodes]], axis=1).ravel()
        _, weights = span_vectors(self.params, encoded, lattice.starts[parts], lattice.ends[parts])
        widths = (lattice.ends - lattice.starts)[nodes]
        decisions = []
        for span, row, attention in zip(nodes, v, np.split(weights, np.cumsum(widths))):
            edges = starts[span], ends[cells.left[span]], ends[span]
            nuclearity = _distribution(self.params["nuclearity"], row, NUCLEARITIES)
            relations = _distribution(self.params["relation"], row, self.label_set.relations)
            decisions.append(Decision(*edges, joins[span], nuclearity, relations, tuple(attention.tolist())))
        return ChartExplanation(tuple(decisions), best)


def _distribution(classifier: Params, v: Array, names: Sequence[str]) -> dict[str, float]:
    return dict(zip(names, softmax(classify(classifier, v)).tolist()))
