import json
import re
import warnings
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rst_from_scratch as rst
from rst_from_scratch import Arc, Document, RSTError, RSTWarning, examples
from rst_from_scratch.evaluation.scoring import evaluate
from rst_from_scratch.testing import strategies
from rst_from_scratch.trees import baselines, metrics
from rst_from_scratch.trees.alignment import align
from rst_from_scratch.trees.constituency import join, leaf, relabel

pytestmark = pytest.mark.filterwarnings("error")

EDUS = ["Because it rained,", "the river rose.", "We didn't leave,", "but we worried."]
A, B, C, D = map(leaf, range(4))
GOLD_TREE = join(
    join(A, B, "SN", "causal-cause"), join(C, D, "NN", "adversative-contrast"), "NS", "causal-result"
)
GOLD = Document.from_edus(EDUS, [0, 0, 1, 1], forest=(GOLD_TREE,))
GUESS = GOLD.with_structure(join(join(join(A, B, "SN", "causal"), C, "NN", "joint"), D, "NS", "adversative"))


def flat(edus):
    document = Document.from_edus(edus)
    return document.with_structure(baselines.right_branching(document))


def renamed(document, names, **fields):
    return replace(document.with_structure(relabel(document.tree, lambda old: names.get(old, old))), **fields)


def test_scores_worked_by_hand():
    result = evaluate(GOLD, GUESS)
    # Gold has the nodes 1-2, 3-4 and 1-4; the guess has 1-2, 1-3 and 1-4 (by another relation).
    assert result["parseval"] == pytest.approx({"S": 200 / 3, "N": 200 / 3, "R": 100 / 3, "Full": 100 / 3})
    assert result["rst_parseval"] == pytest.approx(
        {"S": 500 / 6, "N": 400 / 6, "R": 300 / 6, "Full": 200 / 6}
    )
    assert result["dependency"] == {"UAS": 75, "LAS": 50}
    assert result["segmentation"] == {"P": 100, "R": 100, "F1": 100}
    assert result["relations"]["causal"] == pytest.approx(
        {"P": 100, "R": 50, "F1": 200 / 3, "gold": 2, "predicted": 1}
    )
    assert json.loads(json.dumps(result)) == result


def test_baselines_worked_by_hand():
    result = evaluate(GOLD, GUESS)
    floors = result["baselines"]
    assert result["baseline_relation"] == "causal"
    assert floors["right_branching"]["parseval"]["S"] == pytest.approx(200 / 3)
    assert floors["by_layout"]["parseval"] == pytest.approx(
        {"S": 100, "N": 100 / 3, "R": 200 / 3, "Full": 100 / 3}
    )
    assert floors["attach_to_previous"]["dependency"] == {"UAS": 50, "LAS": 25}
    assert floors["edu_per_sentence"]["segmentation"] == pytest.approx({"P": 100, "R": 50, "F1": 200 / 3})


def test_layouts_arcs_join_the_first_edus_of_sentences():
    arcs = [Arc(None), Arc(0, "causal"), Arc(0, "causal"), Arc(2, "joint")]
    gold = Document.from_edus(["It rained", "and hailed.", "We stayed", "and read."], [0, 0, 1, 1], arcs=arcs)
    floors = evaluate(gold, gold)["baselines"]
    assert floors["by_layout"]["dependency"] == {"UAS": 100, "LAS": 75}
    assert floors["attach_to_previous"]["dependency"] == {"UAS": 75, "LAS": 50}


def test_layout_comes_from_whichever_side_knows_it():
    bare = Document.from_edus(EDUS, forest=GOLD.forest)
    assert set(evaluate(bare, bare)["baselines"]) == {"right_branching", "attach_to_previous"}
    assert (
        evaluate(bare, GOLD)["baselines"]
        == evaluate(GOLD, bare)["baselines"]
        == evaluate(GOLD, GOLD)["baselines"]
    )


def test_the_table_names_each_metric_and_shows_its_baselines():
    table = str(evaluate(GOLD, GUESS))
    assert re.search(
        r"Original Parseval \(micro\) +S +N +R +Full\n +predicted +66.7 +66.7 +33.3 +33.3\n", table
    )
    for words in ("RST-Parseval (micro)", "UAS", "right-branching", "previous EDU", "GUM's coarse classes"):
        assert words in table
    assert "Original Parseval (macro)" in str(evaluate(GOLD, GUESS, average="macro"))


@given(st.data())
def test_on_the_same_edus_the_ruler_changes_nothing(data):
    gold = data.draw(strategies.documents(parsed=True))
    predicted = gold.with_structure(data.draw(strategies.trees(len(gold.edus))))
    result = evaluate(gold, predicted)
    plain = {
        "parseval": metrics.parseval(gold.tree, predicted.tree),
        "rst_parseval": metrics.rst_parseval(gold.tree, predicted.tree),
        "dependency": metrics.attachment(gold.dependencies, predicted.dependencies),
    }
    for metric, counts in plain.items():
        assert result[metric] == pytest.approx({column: count.f1 for column, count in counts.items()})
    assert result["rst_parseval"]["S"] == pytest.approx((100 + result["parseval"]["S"]) / 2)


def test_micro_weighs_nodes_and_macro_documents():
    pair, single = flat(["It rained,", "so we left."]), flat(["Hello."])
    gold, predicted = [GOLD, pair, single], [GUESS, pair, single]
    assert evaluate(gold, predicted)["parseval"]["S"] == 75
    assert evaluate(gold, predicted, average="macro")["parseval"]["S"] == pytest.approx((200 / 3 + 100) / 2)


def test_other_edus_are_scored_end_to_end_whatever_the_tokenisation():
    predicted = Document.from_edus(
        ["Because it rained , the river rose .", "We did n’t leave ,", "but we\nworried ."],
        forest=(join(A, join(B, C, "NN", "adversative"), "NS", "causal"),),
    )
    result = evaluate(GOLD, predicted)
    assert result["segmentation"] == pytest.approx({"P": 100, "R": 75, "F1": 600 / 7})
    assert result["parseval"]["Full"] == 80  # both of its two nodes are among gold's three
    assert result["dependency"]["UAS"] == pytest.approx(200 / 7)  # only the last arc joins two gold EDUs
    assert result["baselines"]["by_layout"]["parseval"]["S"] == 80
    assert "end-to-end" in str(result) and "one EDU a sentence" in str(result)


def test_without_trees_only_the_edus_are_scored():
    result = evaluate(GOLD, Document.from_edus([" ".join(EDUS)]))
    assert result["segmentation"] == {"P": 100, "R": 25, "F1": 40}
    assert "parseval" not in result and "Only the EDUs" in str(result)


def test_an_unfinished_document_among_trees_is_refused_or_skipped():
    sides = [GOLD, GOLD], [GUESS, GOLD.with_structure(None)]
    with pytest.raises(RSTError, match="document 2: it has no tree yet; add skip_bad"):
        evaluate(*sides)
    with pytest.warns(RSTWarning, match="document 2: it has no tree yet"):
        result = evaluate(*sides, skip_bad=True)
    assert result["parseval"] == evaluate(GOLD, GUESS)["parseval"] and result["documents"] == 1


@given(st.data())
def test_a_slip_anywhere_moves_no_boundary(data):
    k = data.draw(st.integers(0, 3))
    place = data.draw(st.integers(0, len(EDUS[k])))
    slip, removed = data.draw(st.sampled_from(["", "t", "W", "b", ",", "é"])), data.draw(st.integers(0, 1))
    marks = align(EDUS, [*EDUS[:k], EDUS[k][:place] + slip + EDUS[k][place + removed :], *EDUS[k + 1 :]])
    assert marks.gold == marks.predicted


def test_a_few_other_letters_are_aligned_and_named():
    predicted = Document.from_edus(["Becaus it rained, the rivver rose.", *EDUS[2:]], name="typed")
    with pytest.warns(RSTWarning, match="typed: the texts differ in 2 letters"):
        assert evaluate(GOLD, predicted)["segmentation"]["P"] == 100


def test_accents_count_alike_composed_or_not():
    assert align(["café", "noir"], ["cafe\u0301", "noir"]).differences == 0


@pytest.mark.parametrize(
    ("edus", "cause"),
    [
        (["Because it rained,", "the harvest failed.", *EDUS[2:]], "gold EDU 2 is 'the river rose.'"),
        (EDUS[:3], "predicted ends after EDU 3"),
        ([*EDUS, "!"], "only the predicted one has EDU 5"),
    ],
)
def test_another_text_is_refused(edus, cause):
    with pytest.raises(RSTError, match=cause):
        evaluate(GOLD, flat(edus))


def test_fine_labels_count_only_on_request():
    other = renamed(GOLD, {"causal-cause": "causal-result"})
    assert evaluate(GOLD, other)["parseval"]["R"] == 100
    assert evaluate(GOLD, other, labels="fine")["parseval"]["R"] == pytest.approx(200 / 3)
    with pytest.warns(RSTWarning, match="the prediction are coarse"):
        assert evaluate(GOLD, GUESS, labels="fine")["parseval"]["R"] is None


def test_rst_dt_is_compared_by_its_own_classes():
    gold = renamed(
        GOLD, {"causal-cause": "consequence-n-e", "causal-result": "result", "adversative-contrast": "List"}
    )
    predicted = renamed(
        GOLD, {"causal-cause": "cause", "causal-result": "cause", "adversative-contrast": "joint"}
    )
    result = evaluate(gold, predicted)
    assert (result["classes"], result["parseval"]["Full"]) == ("rst-dt", 100)


OWN = {"causal-cause": "grund-a", "causal-result": "grund-b", "adversative-contrast": "kontrast"}


def test_any_other_inventory_is_compared_as_written():
    result = evaluate(renamed(GOLD, OWN), renamed(GOLD, OWN | {"causal-cause": "grund-b"}))
    assert (result["classes"], result["parseval"]["R"]) == (None, pytest.approx(200 / 3))


CLASSIC = {"causal-cause": "cause", "causal-result": "elaboration", "adversative-contrast": "joint"}


@pytest.mark.parametrize("names", [OWN, CLASSIC])
def test_different_inventories_get_no_label_score(names):
    for gold, predicted in ((renamed(GOLD, names), GUESS), (GUESS, renamed(GOLD, names))):
        with pytest.warns(RSTWarning, match="relations are not scored"):
            result = evaluate(gold, predicted)
        assert result["parseval"] == pytest.approx({"S": 200 / 3, "N": 200 / 3, "R": None, "Full": None})
        assert result["dependency"]["LAS"] is result["baselines"]["by_layout"]["parseval"]["Full"] is None
        assert result["relations"] == {} and "map='classic'" in result["incomparable"]
        assert re.search(r"predicted +66.7 +66.7 +- +-", str(result))


def test_headers_tell_a_rare_relation_from_another_inventory():
    def declaring(names, *more):
        return renamed(GOLD, names, inventory=tuple((name, False) for name in [*names.values(), *more]))

    gold, other = declaring(OWN, "zweck"), OWN | {"causal-cause": "zweck"}
    for predicted in (declaring(other), renamed(GOLD, OWN | {"causal-cause": "ziel"})):
        assert evaluate(gold, predicted)["parseval"]["R"] == pytest.approx(200 / 3)
    with pytest.warns(RSTWarning, match=r"\(ziel\)"):
        assert evaluate(gold, declaring(OWN | {"causal-cause": "ziel"}))["parseval"]["R"] is None


def test_arcs_without_depths_are_shown_with_their_ceiling():
    tree = join(join(A, B, "SN", "causal"), C, "NS", "elaboration")
    gold = Document.from_edus(EDUS[:3], forest=(tree,))
    result = evaluate(gold, gold.with_structure([replace(arc, depth=None) for arc in gold.dependencies]))
    assert result["dependency"]["LAS"] == 100
    assert result["parseval"]["S"] == result["ceiling"]["parseval"]["S"] == 50
    assert "ceiling" in str(result)
    assert "ceiling" not in evaluate(gold, gold.with_structure(gold.dependencies))


def test_stray_roots_stay_in_the_scores():
    gold = GOLD.with_structure([Arc(None), Arc(0, "joint"), Arc(None), Arc(2, "joint")])
    with pytest.warns(RSTWarning, match="document 1: several gold roots"):
        result = evaluate(gold, gold.with_structure(baselines.attach_to_previous(gold, "joint")))
    assert result["dependency"] == {"UAS": 75, "LAS": 75}
    assert result["relations"]["joint"]["gold"] == 2


def test_crossing_arcs_are_scored_as_they_are():
    gold = GOLD.with_structure([Arc(None), Arc(0, "joint"), Arc(0, "joint"), Arc(1, "joint")])
    lifted = GOLD.with_structure([Arc(None), *[Arc(0, "joint")] * 3])
    with pytest.warns(RSTWarning, match="crossing gold arcs"):
        assert evaluate(gold, lifted)["dependency"]["UAS"] == 75


def test_folders_pair_by_stem_and_name_the_rest(tmp_path):
    files = {
        "gold": {"a": GOLD, "b": GOLD, "c": GOLD},
        "guess": {"a": GUESS, "c": flat(["Other."]), "d": GUESS},
    }
    for folder, documents in files.items():
        for stem, document in documents.items():
            rst.write(document, tmp_path / folder / f"{stem}.json")
    (tmp_path / "gold" / "a.txt").write_text(GOLD.text)
    with pytest.raises(RSTError, match=r"b.json: not scored .*2 more faults.*skip_bad=True"):
        evaluate(tmp_path / "gold", tmp_path / "guess")
    with pytest.warns(RSTWarning) as caught:
        result = evaluate(tmp_path / "gold", str(tmp_path / "guess"), skip_bad=True)
    assert result["parseval"] == evaluate(GOLD, GUESS)["parseval"]
    assert result["left_out"] == [str(warning.message) for warning in caught]
    assert [re.search(r"\w+\.json", line)[0] for line in result["left_out"]] == ["b.json", "c.json", "d.json"]
    assert "Incomplete: 3 more" in str(result)


@pytest.mark.parametrize("skip_bad", [False, True])
def test_folders_that_share_no_stem_are_refused(tmp_path, skip_bad):
    rst.write(GOLD, tmp_path / "gold" / "a.json")
    rst.write(GUESS, tmp_path / "guess" / "a_parsed.json")
    with pytest.raises(RSTError, match="a.json: not scored .* has this stem .*nothing is left to score"):
        evaluate(tmp_path / "gold", tmp_path / "guess", skip_bad=skip_bad)


@pytest.mark.parametrize(
    ("gold", "predicted", "options", "cause"),
    [
        ([], [], {}, "0 documents"),
        ([GOLD, GOLD], [GOLD], {}, "2 documents with 1"),
        (GOLD_TREE, GOLD_TREE, {}, "not Tree"),
        (examples.TREEBANK / "dev", GOLD, {}, "another folder"),
        (examples.TREEBANK / "dev", "no-such-place", {}, "no such folder"),
        (GOLD, Document(GOLD.text), {}, "raw text"),
        (GOLD, GOLD, {"labels": "all"}, "labels must be"),
        (GOLD, GOLD, {"average": "mean"}, "average must be"),
    ],
)
def test_mistakes_are_explained(gold, predicted, options, cause):
    with pytest.raises(RSTError, match=cause):
        evaluate(gold, predicted, **options)


def test_a_tree_5000_levels_deep():
    edus = [f"item number {k}" for k in range(5000)]
    with pytest.warns(RSTWarning, match="1 letter "):
        result = evaluate(flat(edus), flat(["items number 0", *edus[1:-2], " ".join(edus[-2:])]))
    assert result["relations"]["elaboration"]["P"] == 100 and result["edus"]["predicted"] == 4999


@pytest.mark.corpus
def test_the_baselines_on_gum_dev(corpora):
    listed = (corpora / "gum" / "splits.md").read_text().split("## dev")[1].split("##")[0]
    names = [name for name in re.findall(r"GUM_\w+", listed) if "reddit" not in name]
    gold = [corpora / "gum" / "rst" / "dependencies" / f"{name}.rsd" for name in names]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RSTWarning)
        result = evaluate(gold, [corpora / "gum" / "dep" / f"{name}.conllu" for name in names])
    floors = result["baselines"]
    assert (result["edus"]["gold"], result["same_edus"], result["parseval"]["Full"]) == (3634, True, 100)
    assert round(floors["right_branching"]["parseval"]["S"], 1) == 8.4
    assert round(floors["by_layout"]["parseval"]["S"], 1) == 52.1
    assert round(floors["attach_to_previous"]["dependency"]["UAS"], 1) == 36.1
    assert round(floors["by_layout"]["dependency"]["UAS"], 1) == 38.4
