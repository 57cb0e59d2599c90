from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import rst_from_scratch as rst
from rst_from_scratch.examples import treebank
from rst_from_scratch.trees.constituency import join, leaf
from rst_from_scratch.trees.document import Confidence
from rst_from_scratch.trees.relations import coarsen, relations_of
from rst_from_scratch.tuned.fine_relations import with_fine_relations

NAMES = ("", "ROOT", "adversative-concession", "adversative-contrast", "adversative-antithesis")
NAMES += ("joint-list", "joint-sequence")
CLASSES = (("adversative", False), ("adversative", True), ("joint", True))
THREE = rst.Document.from_edus(["a", "b", "c"])


def test_a_node_takes_the_likeliest_name_that_fits_its_class_and_nuclearity():
    tree = join(leaf(0), join(leaf(1), leaf(2), "NN", "adversative"), "SN", "adversative")
    sure = {(0, 3): Confidence(1, 0.8), (1, 3): Confidence(0.5, 0.6)}
    parsed = replace(THREE.with_structure(tree), confidence=sure)
    scores = np.log([[9, 9, 1, 9, 3, 9, 9], [1] * 7, [9, 9, 9, 1, 9, 9, 9]])
    fine = with_fine_relations(parsed, CLASSES, NAMES, scores)
    assert repr(fine.tree) == "(SN:adversative-antithesis 0 (NN:adversative-contrast 1 2))"
    assert fine.confidence == {(0, 3): pytest.approx((1, 0.8 * 3 / 4)), (1, 3): pytest.approx((0.5, 0.6))}


def test_the_nuclei_of_one_node_share_one_name():
    arcs = [rst.Arc(None), rst.Arc(0, "joint", True), rst.Arc(0, "joint", True)]
    parsed = THREE.with_structure(arcs)
    scores = np.log([[1] * 7, [1, 1, 1, 1, 1, 2, 1], [1, 1, 1, 1, 1, 1, 3]])
    assert repr(with_fine_relations(parsed, CLASSES, NAMES, scores).tree) == "(NNN:joint-sequence 0 1 2)"


@pytest.mark.parametrize("name", ["chart", "transition"])
def test_the_shipped_parsers_give_the_same_trees_under_gums_32_names(name):
    model = rst.load_model(name)
    for document in treebank("dev")[:4]:
        fine = model.parse(document, labels="fine")
        assert coarsen(fine, "gum").tree == model.parse(document).tree
        assert len(fine.inventory) == 32
        assert relations_of([fine]) <= {relation for relation, _ in fine.inventory}


def test_a_model_without_fine_relations_says_so():
    fixtures = Path(__file__).parents[1] / "fixtures"
    with pytest.raises(rst.RSTError, match="only coarse relations"):
        rst.load_model(fixtures / "models-v1" / "chart.npz").parse(
            rst.read(fixtures / "flood.conllu"), labels="fine"
        )
