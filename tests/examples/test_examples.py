import re
from pathlib import Path

import pytest

from rst_from_scratch import examples, formats
from rst_from_scratch.errors import RSTError
from rst_from_scratch.trees.baselines import by_layout
from rst_from_scratch.trees.metrics import parseval
from rst_from_scratch.trees.relations import GUM_CLASSES, relations_of

pytestmark = pytest.mark.filterwarnings("error")

GLOSSARY = Path(__file__).parents[2] / "docs" / "relations.md"
GENRES = {"news", "howto", "story", "opinion", "science", "letter", "review"}
MULTINUCLEAR = {"adversative", "joint", "restatement", "same-unit"}


@pytest.fixture(scope="module")
def documents():
    return examples.treebank("train") + examples.treebank("dev")


@pytest.mark.parametrize(("split", "size"), [("train", 48), ("dev", 12)])
def test_each_split_has_its_size_and_every_genre(split, size):
    names = [document.name for document in examples.treebank(split)]
    assert len(names) == size
    assert names == sorted(names)
    assert {name.split("_")[0] for name in names} == GENRES


def test_an_unknown_split_is_refused():
    with pytest.raises(RSTError, match="'train' and 'dev', not 'test'"):
        examples.treebank("test")


def test_no_text_or_name_occurs_twice(documents):
    assert len({d.text for d in documents}) == len({d.name for d in documents}) == len(documents)


def test_every_document_is_short_and_has_one_root(documents):
    for document in documents:
        assert len(document.forest) == 1, document.name
        assert 6 <= len(document.edus) <= 16, document.name


def test_sentences_and_paragraphs_are_marked(documents):
    for document in documents:
        assert document.sentences_known, document.name
        for edu, following in zip(document.edus, document.edus[1:]):
            ends = re.search(r'[.?!]"?$', edu.text) or edu.paragraph != following.paragraph
            assert bool(ends) == (edu.sentence != following.sentence), (document.name, edu.text)
    assert {document.edus[-1].paragraph + 1 for document in documents} == {1, 2, 3}


def test_the_treebank_uses_exactly_the_fifteen_classes(documents):
    assert relations_of(documents) == relations_of(examples.treebank("train")) == set(GUM_CLASSES)


def test_relations_take_the_nuclearity_that_gum_allows(documents):
    nodes = [node for document in documents for node in document.tree.inner_nodes()]
    between_nuclei = {name for node in nodes if "S" not in node.nuclearity for name in node.relations}
    of_satellites = {
        name for node in nodes for role, name in zip(node.nuclearity, node.relations) if role == "S"
    }
    assert between_nuclei == MULTINUCLEAR
    assert of_satellites == set(GUM_CLASSES) - {"joint", "same-unit"}


def test_the_running_example_has_every_kind_of_node():
    river = examples.running_example()
    assert repr(river.tree) == "(SNS:causal+evaluation (SN:context 0 1) (NS:purpose (NN:joint 2 3) 4) 5)"
    assert [edu.sentence for edu in river.edus] == [0, 0, 1, 1, 1, 2]


def test_layout_alone_misses_a_span_of_the_running_example():
    river = examples.running_example()
    assert parseval(river.tree, by_layout(river))["S"].f1 == 80


def test_the_story_is_two_paragraphs_of_raw_text():
    story = formats.read(examples.STORY)
    assert not story.edus
    assert len(story.text.strip().split("\n\n")) == 2


def test_the_glossary_lists_exactly_the_classes_and_their_fine_labels():
    entries = re.findall(r"^### (\S+)\n(.*?)(?=^##)", GLOSSARY.read_text(encoding="utf-8"), re.M | re.S)
    listed = [(name, re.findall(r"^\| `(\S+)` \|.*\[.*\]", body, re.M)) for name, body in entries]
    assert listed == [
        (name, [f"{name}-{kind}" for kind in kinds.split()] or [name]) for name, kinds in GUM_CLASSES.items()
    ]
