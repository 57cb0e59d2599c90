import pytest
from hypothesis import given

from rst_from_scratch import pictures
from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.pictures.differences import AGREES, LABEL, STRUCTURE, compare
from rst_from_scratch.pictures.shapes import BLUE, GREY, RED
from rst_from_scratch.testing.strategies import dependency_trees, trees
from rst_from_scratch.trees.constituency import join, leaf
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.metrics import attachment, parseval
from rst_from_scratch.trees.relations import rename_relations

SIX = Document.from_edus(list("abcdef"))


@given(trees(6), trees(6))
def test_the_marks_are_what_parseval_counts(gold, predicted):
    counts = parseval(gold, predicted)
    for side in compare(SIX.with_structure(gold), SIX.with_structure(predicted), range(6), "tree"):
        verdicts = [verdict for (start, end), verdict in side.verdicts.items() if end - start > 1]
        assert verdicts.count(AGREES) == counts["Full"].correct
        assert verdicts.count(STRUCTURE) == 5 - counts["S"].correct


@given(dependency_trees(6), dependency_trees(6))
def test_the_marks_are_what_uas_and_las_count(gold, predicted):
    counts = attachment(gold, predicted)
    for side in compare(SIX.with_structure(gold), SIX.with_structure(predicted), range(6), "arcs"):
        verdicts = list(side.verdicts.values())
        assert verdicts.count(AGREES) == counts["LAS"].correct
        assert verdicts.count(STRUCTURE) == 6 - counts["UAS"].correct


def test_the_picture_compares_classes_and_colours_the_differences(story):
    left = join(join(leaf(0), leaf(1), "SN", "adversative"), leaf(2), "NS", "causal")
    predicted = story.with_structure(join(left, join(leaf(3), leaf(4), "NS", "joint"), "NS", "causal"))
    colours = {
        text.get_text(): text.get_color() for text in pictures.draw(predicted, gold=story).axes[0].texts
    }
    assert [colours[span] for span in ("1–5", "4–5", "1–2", "2–3")] == [GREY, BLUE, RED, RED]
    assert {"Gold", "Predicted", "span in one tree only"} <= set(colours)


def test_other_segmentations_are_aligned_by_their_text():
    gold = Document.from_edus(["a b", "c", "d ."], forest=(join(leaf(0), join(leaf(1), leaf(2))),))
    tree = join(join(leaf(0), leaf(1)), join(leaf(2), leaf(3), "NS"))
    above, below = compare(
        gold, Document.from_edus(["a", "b", "c", "d."], forest=(tree,)), range(1, 3), "tree"
    )
    assert above.shown == range(0, 2)
    assert [below.verdicts[span] for span in [(0, 4), (2, 4), (0, 1), (2, 3)]] == [
        AGREES,
        LABEL,
        STRUCTURE,
        AGREES,
    ]


def test_treebank_escapes_are_the_same_text_as_they_are_for_evaluate():
    gold = Document.from_edus(["Jo (our cook)", "said “no”."], forest=(join(leaf(0), leaf(1)),))
    tree = join(join(leaf(0), leaf(1)), leaf(2))
    predicted = Document.from_edus(["Jo", "-LRB- our cook -RRB-", "said `` no '' ."], forest=(tree,))
    verdicts = compare(gold, predicted, range(3), "tree")[1].verdicts
    assert [verdicts[span] for span in [(0, 3), (2, 3), (0, 2)]] == [AGREES, AGREES, STRUCTURE]


@pytest.mark.parametrize("n", [4, 5])
def test_another_text_is_refused_however_many_edus_it_has(story, long_document, tmp_path, n):
    with pytest.raises(RSTError, match="the texts differ: gold EDU 1 "):
        pictures.draw(story, tmp_path / "both.svg", gold=long_document(n))
    assert not list(tmp_path.iterdir())


def test_gold_needs_a_tree(story):
    with pytest.raises(RSTError, match="the gold analysis .* has no tree"):
        pictures.draw(story, gold=story.with_structure(None))


def test_relations_are_named_as_evaluate_names_them(story):
    shouted = rename_relations(story, str.upper)
    assert set(compare(shouted, story, range(5), "tree")[1].verdicts.values()) == {AGREES}
    german = rename_relations(story, lambda name: "Grund")
    with pytest.warns(RSTWarning, match="not compared"):
        ours = compare(german, story, range(5), "tree")[1]
    assert (set(ours.verdicts.values()), ours.legend[AGREES]) == ({AGREES}, "same span and nuclearity")
