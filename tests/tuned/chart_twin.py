"""The slow twin of the tuned chart parser: the paper's own code, handed other vectors and features."""

from collections import Counter
from functools import partial

import autograd.numpy as np
from autograd.tracer import getval

from rst_from_scratch.li2016 import max_margin, model, parsing
from rst_from_scratch.li2016.caches import Caches
from rst_from_scratch.li2016.cky import splits_of
from rst_from_scratch.li2016.model import TWO_EDUS, Encoded
from rst_from_scratch.nn.lstm import bilstm, summary
from rst_from_scratch.nn.operations import Array, log_softmax
from rst_from_scratch.nn.weights import Params, map_arrays
from rst_from_scratch.trees.constituency import Tree, join, leaf
from rst_from_scratch.trees.document import Document
from rst_from_scratch.tuned.chart.batched import NUCLEARITIES, Labels
from rst_from_scratch.tuned.chart.features import Inputs, split_features
from rst_from_scratch.tuned.chart.settings import Settings
from rst_from_scratch.tuned.edu_vectors import Phrases
from rst_from_scratch.tuned.embeddings import embed
from rst_from_scratch.tuned.runs import run_starts
from tests import tiny


def encode_slowly(params: Params, embedded: Array, phrases: Phrases) -> list[Array]:
    """The slow twin of `edu_vectors.encode`."""
    forward: list[Array] = []
    backward: list[Array] = []
    for first, length in zip(run_starts(phrases.runs), phrases.runs):
        outputs = bilstm(params["words"], list(embedded[first : first + length]))
        forward, backward = forward + outputs[0], backward + outputs[1]
    vectors = [
        summary(forward[first : first + length], backward[first : first + length])
        for first, length in zip(run_starts(phrases.lengths), phrases.lengths)
    ]
    if "context" not in params:
        return vectors
    context = bilstm(params["context"], [np.concatenate(pair) for pair in zip(vectors, phrases.layout)])
    return [np.concatenate(parts) for parts in zip(vectors, *context)]


def paper_params(params: Params) -> Params:
    """The same arrays, under the names that `li2016` gives them."""
    renamed = {"subtree_relations" if name == "below" else name: part for name, part in params.items()}
    return renamed | {"edus": params["edus"]["words"]}


def paper_encoded(params: Params, settings: Settings, inputs: Inputs, edus: Array = None) -> Encoded:
    tokens = embed(params["embeddings"], inputs.words)
    if edus is None:
        edus = np.array(encode_slowly(params["edus"], tokens, inputs.phrases))
    rescaled = tokens * (settings.word_features_scale / model.WORD_FEATURES_SCALE)
    return Encoded(rescaled, inputs.first_word, edus, partial(split_features, settings, inputs))


class UncachedScorer:
    """Called with a split, computes the classifiers' input from nothing. `work` counts what that took."""

    def __init__(self, params: Params, settings: Settings, inputs: Inputs) -> None:
        self.params, self.settings, self.inputs, self.work = params, settings, inputs, Counter[str]()

    def __call__(self, start: int, split: int, end: int, relations: tuple[int, int] = TWO_EDUS) -> Array:
        params, inputs = self.params, self.inputs
        a, b = (0, inputs.n) if self.settings.context_size else (start, end)  # the EDUs that this one needs
        tokens = embed(params["embeddings"], inputs.words)[inputs.first_word[a] : inputs.first_word[b]]
        edus = encode_slowly(params["edus"], tokens, Phrases(*(part[a:b] for part in inputs.phrases)))
        self.work.update(
            {"splits": 1, "EDU vectors": b - a, "span steps": 2 * (end - start), "span products": 2}
        )
        encoded = paper_encoded(params, self.settings, inputs, [None] * a + edus)
        return model.classifier_input(paper_params(params), encoded, start, split, end, relations)


class CachedScorer(Caches):
    """The same through the paper's two caches."""

    def __init__(self, params: Params, settings: Settings, inputs: Inputs) -> None:
        super().__init__(paper_params(params), paper_encoded(params, settings, inputs))
        self.splits = 0

    def __call__(self, start: int, split: int, end: int, relations: tuple[int, int] = TWO_EDUS) -> Array:
        self.splits += 1
        return self.classifier_input(start, split, end, relations)

    @property
    def work(self) -> Counter[str]:
        spans = {"span steps": self.spans.steps, "span products": self.pairs[0].products}
        return Counter({"splits": self.splits, "EDU vectors": len(self.spans.edus)} | spans)


def learned_tree(document: Document, search: str) -> Tree:
    """The gold tree that training takes from a document, put together again from its span numbers."""
    parser = tiny.network("chart", search=search)
    trees = {position: leaf(position) for position in range(len(document.edus))}
    for _, gold in parser.examples(tiny.tagged(document)):
        rows = zip(gold.spans, gold.lefts, gold.rights, gold.nuclearities, gold.relations)
        for span, left, right, nuclearity, relation in reversed(list(rows)):
            label = NUCLEARITIES[nuclearity], parser.label_set.relations[relation]
            trees[span] = join(trees[left], trees[right], *label)
    return trees[max(trees)]  # the whole document is the last span


def plain_loss(params: Params, settings: Settings, labels: Labels, inputs: Inputs, gold: Tree) -> Array:
    """The twin of `batched_loss` under the full search, without the side task. `gold` is binary."""
    if settings.raw_scores:  # far below 0, log sigmoid(s) is s; and a shift of every score cancels
        output = params["join"]["output"]
        params = params | {"join": params["join"] | {"output": output | {"b": output["b"] - 200}}}
    scorer, names = CachedScorer(params, settings, inputs), parsing.Labels(labels.pairs)
    loss = max_margin.loss(scorer.params, scorer.encoded, names, gold, kappa=settings.margin)
    if settings.split_softmax:
        untraced = CachedScorer(map_arrays(getval, params), settings, inputs)
        relations = parsing.search(untraced.params, untraced.encoded, names).relations
        for start, split, end in splits_of(gold):
            v = [
                scorer(start, k, end, (relations[start, k], relations[k, end])) for k in range(start + 1, end)
            ]
            scores = np.array([model.log_p_join(params, row) for row in v])
            loss -= log_softmax(scores)[split - start - 1] / (inputs.n - 1)
    return loss
