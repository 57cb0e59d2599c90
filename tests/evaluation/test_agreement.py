import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics.agreement import AnnotationTask

import rst_from_scratch as rst
from rst_from_scratch import Arc, Document, RSTError, RSTWarning
from rst_from_scratch.evaluation.agreement import agree, cohens_kappa
from rst_from_scratch.testing import strategies
from rst_from_scratch.trees.constituency import join, leaf

pytestmark = pytest.mark.filterwarnings("error")

EDUS = ["It snowed,", "so we stayed in.", "We baked", "and we read.", "It was a fine day."]
A, B, C, D, E = map(leaf, range(5))


def analysis(first, second, third, top):
    tree = join(join(join(A, B, *first), join(C, D, *second), *third), E, *top)
    return Document.from_edus(EDUS, forest=(tree,))


ANN = analysis(("SN", "causal"), ("NN", "joint"), ("NS", "causal"), ("NS", "evaluation"))
BEN = analysis(("SN", "causal"), ("NN", "joint"), ("NN", "joint"), ("NS", "evaluation"))
CAT = ANN.with_structure(
    join(join(A, B, "SN", "causal"), join(join(C, D), E, "NS", "evaluation"), "NS", "elaboration")
)


def test_kappa_worked_by_hand():
    # They agree on 35 of 50. One says yes 25 times and the other 30, so chance is 0.5 * 0.6 + 0.5 * 0.4.
    choices = [("yes", "yes")] * 20 + [("yes", "no")] * 5 + [("no", "yes")] * 10 + [("no", "no")] * 15
    assert cohens_kappa(choices) == pytest.approx((0.7 - 0.5) / (1 - 0.5))
    assert cohens_kappa([("yes", "no"), ("no", "yes")]) == -1
    assert cohens_kappa([]) is cohens_kappa([("yes", "yes")]) is None


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abd"))))
def test_kappa_is_nltks(choices):
    choices = [("a", "b"), *choices]
    data = [(coder, item, pair[coder]) for item, pair in enumerate(choices) for coder in (0, 1)]
    assert cohens_kappa(choices) == pytest.approx(AnnotationTask(data).kappa())


def test_three_analyses_worked_by_hand():
    result = agree(ANN, BEN, CAT)
    assert [row["parseval"]["S"] for row in result["pairs"]] == [100, 75, 75]
    assert result["mean"]["parseval"]["R"] == pytest.approx((75 + 50 + 50) / 3)
    # Ann and Ben agree on 3 of 4 nodes. Chance is (2 * 1 causal + 1 * 2 joint + 1 * 1 evaluation) / 16.
    assert result["pairs"][0]["kappa"]["relation"] == pytest.approx((12 - 5) / (16 - 5))
    assert result["pairs"][1]["kappa_items"]["relation"] == 3
    assert [(place["start"], place["end"]) for place in result["differences"]] == [(0, 4), (2, 5), (0, 5)]
    assert json.loads(json.dumps(result)) == result
    assert (
        "  [1] It snowed, … [4] and we read.\n"
        "      A: causal (N 1-2, S 3-4)\n"
        "      B: joint (N 1-2, N 3-4)\n"
        "      C: no node over just these EDUs\n"
    ) in str(result)
    assert "Listed here: 1;" in result.report(1) and "[5]" not in result.report(1)


@given(st.data())
def test_the_scores_are_evaluates_in_either_order_and_the_list_has_every_unmatched_node(data):
    one = data.draw(strategies.documents(parsed=True))
    other = one.with_structure(data.draw(strategies.trees(len(one.edus))))
    result, scores = agree(one, other), rst.evaluate(other, one)
    for metric in ("parseval", "rst_parseval", "dependency"):
        assert result["mean"][metric] == pytest.approx(scores[metric])
    unmatched = sum(place["answers"]["analysis 1"] is not None for place in result["differences"])
    assert unmatched == round((len(one.edus) - 1) * (1 - scores["parseval"]["Full"] / 100))


def test_other_edus_and_a_slip_in_the_text():
    edus = ["It snowwed, so we stayed in.", *EDUS[2:]]
    tree = join(join(A, join(B, C), "NS", "causal"), D, "NS", "evaluation")
    with pytest.warns(RSTWarning, match="1 letter"):
        result = agree(ANN, Document.from_edus(edus, forest=(tree,)))
    assert result["mean"]["segmentation"]["F1"] == pytest.approx(800 / 9)
    assert [(place["kind"], place["text"]) for place in result["differences"]] == [
        ("boundary", "[1] It snowed, [2] so we stayed in."),
        ("node", "[1] It snowed, [2] so we stayed in."),
    ]
    assert "B: no boundary here" in str(result)


def test_arcs_are_compared_as_arcs():
    arcs = [Arc(1, "causal"), Arc(None), Arc(1, "causal"), Arc(2, "joint", True), Arc(2, "evaluation")]
    result = agree(ANN, ANN.with_structure(arcs))
    assert result["mean"]["dependency"] == {"UAS": 80, "LAS": 80}
    assert [list(place["answers"].values()) for place in result["differences"]] == [
        ["evaluation, to [2] so we stayed in.", "evaluation, to [3] We baked"]
    ]


def test_each_kappa_counts_its_own_labels():
    other = analysis(("NS", "causal"), ("NN", "joint"), ("NS", "purpose"), ("NS", "causal"))
    # Nuclearity: they agree on 3 of 4 nodes, and chance is (1 * 1 NN + 2 * 3 NS) / 16.
    # Relations: they agree on 2 of 4, and chance is (2 * 2 causal + 1 * 1 joint) / 16.
    # Arcs: only "and we read" has the same head in both, and one label alone gives no kappa.
    row = agree(ANN, other)["pairs"][0]
    assert row["kappa"] == pytest.approx({"nuclearity": 5 / 9, "relation": 3 / 11, "arc_relation": None})
    assert row["kappa_items"] == {"nuclearity": 4, "relation": 4, "arc_relation": 1}


def test_an_analysis_without_trees_is_left_out_and_the_others_trees_are_compared():
    handout = ANN.with_structure(None)
    with pytest.warns(RSTWarning, match="analysis 3: left out"):
        result = agree(ANN, BEN, handout)
    assert result["mean"] == agree(ANN, BEN)["mean"] and len(result["left_out"]) == 1
    with pytest.raises(RSTError, match="analysis 2: no trees yet"):
        agree(ANN, handout)
    assert agree(handout, handout)["mean"] == {"segmentation": {"F1": 100}}


def test_an_unfinished_document_is_skipped_for_its_analysis_alone():
    with pytest.warns(RSTWarning, match="document 2: it has no tree yet"):
        result = agree([ANN, ANN], [BEN, BEN], [CAT, CAT.with_structure(None)], skip_bad=True)
    assert [row["documents"] for row in result["pairs"]] == [2, 1, 1]


def test_a_text_of_one_edu_does_not_make_a_handout_an_analysis_with_trees():
    title = Document.from_edus(["Snow"], forest=(A,))
    handout = [title, ANN.with_structure(None)]
    with pytest.warns(RSTWarning, match="analysis 3: left out"):
        assert agree([title, ANN], [title, BEN], handout)["analyses"] == ["analysis 1", "analysis 2"]
    assert agree(handout, handout)["mean"] == {"segmentation": {"F1": 100}}
    assert "parseval" not in rst.evaluate([title, ANN], handout)


def test_a_shared_text_of_one_edu_earns_no_score_of_100():
    title = Document.from_edus(["Snow"], forest=(A,))
    bare = ANN.with_structure(None)
    ann, ben, cat = [title, ANN, ANN], [title, BEN, bare], [title, bare, CAT]
    with pytest.warns(RSTWarning, match="no tree yet"):
        result = agree(ann, ben, cat, skip_bad=True)
    assert [row["parseval"]["R"] for row in result["pairs"]] == [75, 50]
    assert result["mean"]["parseval"]["R"] == 62.5
    for score in (agree, rst.evaluate):
        with pytest.raises(RSTError, match="nothing is left to score"):
            score(ben, cat, skip_bad=True)
    with pytest.warns(RSTWarning), pytest.raises(RSTError, match="no two analyses have a tree"):
        agree(ben, cat, [title, bare, bare], skip_bad=True)


def test_trees_of_different_texts_are_not_enough(tmp_path):
    for name in ("ann/x", "ben/y"):
        rst.write(ANN, tmp_path / f"{name}.json")
    for name in ("cat/x", "cat/y"):
        rst.write(ANN.with_structure(None), tmp_path / f"{name}.json")
    with pytest.warns(RSTWarning, match="not scored"), pytest.raises(RSTError, match="cat: no trees yet"):
        agree(tmp_path / "ann", tmp_path / "ben", tmp_path / "cat", skip_bad=True)


def test_edus_are_compared_though_one_analysis_has_none_of_the_texts(tmp_path):
    for name in ("ann/x", "ben/x", "cat/y"):
        rst.write(ANN.with_structure(None), tmp_path / f"{name}.json")
    with pytest.warns(RSTWarning, match="not scored"):
        result = agree(tmp_path / "ann", tmp_path / "ben", tmp_path / "cat", skip_bad=True)
    assert result["mean"] == {"segmentation": {"F1": 100}}


def test_other_inventories_get_no_agreement_on_relations():
    german = analysis(("SN", "grund"), ("NN", "liste"), ("NS", "folge"), ("NS", "urteil"))
    with pytest.warns(RSTWarning, match="relations are not scored"):
        mean = agree(ANN, german)["mean"]
    assert mean["kappa"] == {"nuclearity": 1, "relation": None, "arc_relation": None}
    assert mean["parseval"] == {"S": 100, "N": 100, "R": None, "Full": None}


def test_a_missing_file_is_an_error_or_costs_only_its_own_pairs(tmp_path):
    for name in ("ann/x", "ann/y", "ben/x", "ben/y", "cat/x"):
        rst.write(ANN, tmp_path / f"{name}.json")
    folders = [tmp_path / name for name in ("ann", "ben", "cat")]
    with pytest.raises(RSTError, match="y.json: not scored against .*cat.*skip_bad=True"):
        agree(*folders)
    with pytest.warns(RSTWarning, match="y.json: not scored against .*cat"):
        result = agree(*folders, skip_bad=True)
    assert [row["documents"] for row in result["pairs"]] == [2, 1, 1]
    assert "Incomplete" in str(result) and result["differences"] == []


def test_a_folder_of_exports_counts_once_for_each_user(tmp_path):
    for user, document in (("ann_lee", ANN), ("ben", BEN)):
        rst.write(document, tmp_path / "class" / f"week_1_snow_day.rs3_{user}.rs3")
    rst.write(CAT, tmp_path / "parsed" / "snow_day.json")
    result = agree(tmp_path / "class", tmp_path / "parsed")
    assert result["analyses"][:2] == ["ann_lee", "ben"]
    assert result["mean"] == agree(ANN, BEN, CAT)["mean"]
    with pytest.raises(RSTError, match="the work of ann_lee, ben: keep one, or use agree"):
        rst.evaluate(tmp_path / "class", tmp_path / "parsed")


def test_one_analysis_is_not_enough():
    with pytest.raises(RSTError, match="two analyses or more"):
        agree(ANN)
