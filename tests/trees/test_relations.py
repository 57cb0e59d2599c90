import pytest

from rst_from_scratch.trees.dependency import Arc
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import (
    RST_DT_CLASSES,
    coarse,
    coarsen,
    gum_inventory,
    recognize_inventory,
    relations_of,
)


@pytest.mark.parametrize(
    ("label", "expected"),
    [
        ("comment", "evaluation"),
        ("Comment-Topic", "topic-comment"),
        ("consequence-n-e", "cause"),
        ("evaluation-S", "evaluation"),
        ("elaboration-object-attribute-e", "elaboration"),
        ("attribution-n", "attribution"),
        ("TextualOrganization", "textual-organization"),
        ("Same-Unit", "same-unit"),
        ("Unheard-Of", "Unheard-Of"),
    ],
)
def test_rst_dt_classes(label, expected):
    assert coarse(label, "rst-dt") == expected


def test_the_sizes_of_the_inventories():
    labels = [name for name, _ in gum_inventory(set())]
    classes = {coarse(label, "gum") for label in labels}
    assert (len(labels), len(classes), len(RST_DT_CLASSES)) == (32, 15, 18)
    assert classes == {label if label == "same-unit" else label.split("-")[0] for label in labels}
    assert {name for name, _ in gum_inventory({"causal"})} == classes
    assert gum_inventory({"causal", "reason"}) == []


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("causal-cause joint-list same-unit", "gum"),
        ("causal joint", "gum"),
        ("elaboration-additional List", "rst-dt"),
        ("reason evaluation-s list", None),
        ("elab-addition joint", None),
    ],
)
def test_recognising_an_inventory(labels, expected):
    assert recognize_inventory(labels.split()) == expected


def test_coarsening_a_document():
    document = Document.from_edus(["a", "b"], arcs=(Arc(None), Arc(0, "causal-result")))
    assert relations_of([coarsen(document, "gum")]) == {"causal"}
    assert relations_of([coarsen(document, None)]) == {"causal-result"}
