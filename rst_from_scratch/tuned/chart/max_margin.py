"""The fast twin of `li2016/max_margin.py`, with two more terms.

With `split_softmax`, each gold span is also taught to prefer its own split. With `fine_weight`, each EDU's
vector must name its fine relation.
"""

from dataclasses import dataclass

import autograd.numpy as np
import numpy
from autograd.tracer import getval

from rst_from_scratch.nn.operations import Array, Dropout
from rst_from_scratch.nn.weights import Params, map_arrays
from rst_from_scratch.trees.constituency import Tree, binarize
from rst_from_scratch.trees.whole_units import within_reach
from rst_from_scratch.tuned.chart.batched import (
    NUCLEARITIES,
    BatchedScorer,
    EncodedDocument,
    Labels,
    classify,
    encode_document,
    join_score,
)
from rst_from_scratch.tuned.chart.features import Inputs
from rst_from_scratch.tuned.chart.search import Lattice, build_lattice, search
from rst_from_scratch.tuned.chart.settings import Settings
from rst_from_scratch.tuned.operations import cross_entropy, relu, side_task_loss, take
from rst_from_scratch.tuned.runs import run_log_softmax


@dataclass(frozen=True)
class Gold:
    """A gold tree as span numbers of its lattice, with one row for each inner node."""

    lattice: Lattice
    spans: Array
    lefts: Array
    rights: Array
    nuclearities: Array
    relations: Array
    options: tuple[Array, Array]  # the left and right parts of every split of every gold span, end to end
    option_counts: Array


def index_gold(settings: Settings, labels: Labels, inputs: Inputs, tree: Tree) -> Gold:
    """If the search cannot find `tree`, the gold tree is a similar one that it can find."""
    lattice = build_lattice(inputs.breaks, settings.search)
    number, splits = lattice.numbers(), lattice.splits()

    def allowed(start: int, end: int) -> list[int]:
        left_parts, _ = splits[number[start, end]]
        return lattice.ends[left_parts].tolist()

    nodes = within_reach(binarize(tree), allowed).inner_nodes()
    rows = [[number[part.span] for part in (node, *node.children)] for node in nodes]
    spans, lefts, rights = numpy.array(rows).T
    option_lefts, option_rights = zip(*(splits[span] for span in spans))
    return Gold(
        lattice,
        spans,
        lefts,
        rights,
        numpy.array([NUCLEARITIES.index(node.nuclearity) for node in nodes]),
        numpy.array([labels.relations.index(node.relation) for node in nodes]),
        (numpy.concatenate(option_lefts), numpy.concatenate(option_rights)),
        numpy.array([len(options) for options in option_lefts]),
    )


def batched_loss(
    params: Params, settings: Settings, labels: Labels, inputs: Inputs, gold: Gold, drop: Dropout
) -> Array:
    lattice = gold.lattice
    encoded = encode_document(params, inputs, lattice.starts, lattice.ends, drop)

    # Find the rival, the best tree when each wrong span earns the margin. Autograd does not trace this.
    cost = numpy.full(len(lattice.starts), settings.margin)
    cost[gold.spans] = 0
    weights = map_arrays(getval, params)
    untraced = EncodedDocument(*map(getval, encoded))
    scorer = BatchedScorer(weights, settings, inputs, untraced, lattice.starts, lattice.ends)
    # The cost gives the gold spans away, so the search that predicts the subtrees' relations goes without.
    blind = settings.subtree_relations and settings.blind_relations
    cells = search(lattice, scorer, labels, 0 * cost if blind else cost)
    race = cells.with_cost(cost) if blind else cells
    rival = race.nodes()

    # Score again, traced this time, only the splits that the loss mentions.
    groups = [(gold.lefts, gold.rights), (race.left[rival], race.right[rival])]
    if settings.split_softmax:
        groups.append(gold.options)
    lefts, rights = map(numpy.concatenate, zip(*groups))
    used, renumbered = numpy.unique(numpy.concatenate([lefts, rights]), return_inverse=True)
    scorer = BatchedScorer(params, settings, inputs, encoded, lattice.starts[used], lattice.ends[used])
    v = scorer(renumbered[: len(lefts)], renumbered[len(lefts) :], cells.relation[used])
    scores = join_score(params, settings, v)
    nodes = inputs.n - 1
    in_gold, in_rival, in_options = slice(nodes), slice(nodes, 2 * nodes), slice(2 * nodes, None)

    loss = relu(np.sum(take(scores, in_rival) - take(scores, in_gold)) + float(cost[rival].sum()))
    loss += cross_entropy(classify(params["nuclearity"], take(v, in_gold)), gold.nuclearities)
    loss += cross_entropy(classify(params["relation"], take(v, in_gold)), gold.relations)
    if settings.split_softmax:
        correct = numpy.flatnonzero(gold.options[0] == numpy.repeat(gold.lefts, gold.option_counts))
        loss -= np.sum(take(run_log_softmax(take(scores, in_options), gold.option_counts), correct))
    side_task = side_task_loss(params["fine"], encoded.edus, inputs.fine) if "fine" in params else 0
    return loss / nodes + settings.fine_weight * side_task
