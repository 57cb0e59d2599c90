"""Other names for relations, for files and for characters."""

import pytest

import rst_from_scratch as rst
from rst_from_scratch import Document, RSTError, RSTWarning
from rst_from_scratch.evaluation.mapping import table_for
from rst_from_scratch.evaluation.scoring import evaluate
from rst_from_scratch.trees.constituency import join, leaf
from rst_from_scratch.trees.relations import GUM_CLASSES, RST_DT_CLASSES

pytestmark = pytest.mark.filterwarnings("error")


def labelled(first, second):
    tree = join(join(leaf(0), leaf(1), "SN", first), leaf(2), "NS", second)
    return Document.from_edus(["Though it was late,", "we walked,", "as no bus came."], forest=(tree,))


def mapped(gold, predicted, map, labels="coarse"):
    return evaluate(gold, predicted, labels=labels, map=map)


PARSED = labelled("adversative", "causal")
FINE = labelled("adversative-concession", "causal-cause")


def test_classic_names_score_against_gums_on_either_side():
    classic = labelled("Concession", "nonvolitional-cause")
    for gold, predicted in ((classic, PARSED), (FINE, classic)):
        result = mapped(gold, predicted, "classic")
        assert (result["parseval"]["R"], result["unmapped"]) == (100, [])
    assert mapped(labelled("concession", "purpose"), PARSED, "classic")["parseval"]["R"] == 50


def test_the_spellings_of_classic_names():
    spellings = {
        "causal": ["Non-Volitional Result", "volitional_cause", "consequence-n-e", "cause_r"],
        "restatement": ["restatement-mn", "Summary", "summary-s"],
        "context": ["temporal-after", "context-background"],
        "joint": ["Sequence", "inverted-sequence", "topic-shift", "conjunction"],
        "topic": ["solutionhood", "question-answer-n"],
        "same-unit": ["Same-Unit", "same_unit", "sameunit"],
        "elaboration": ["e-elaboration", "elaboration-object-attribute-e", "example"],
    }
    for target, names in spellings.items():
        assert table_for("classic", names) == {name.lower(): target for name in names}


def test_every_name_of_rst_dt_has_a_class():
    names = [label for name, labels in RST_DT_CLASSES.items() for label in [name, *labels.split()]]
    table = table_for("classic", names)
    assert set(table) == set(names) and set(table.values()) == set(GUM_CLASSES)


@pytest.mark.parametrize("map", ["classic", {"Concession": "Adversative"}])
def test_a_name_that_the_map_lacks_leaves_no_label_score(map):
    with pytest.warns(RSTWarning, match=r"relations are not scored.*\(grund\)"):
        result = mapped(labelled("concession", "grund"), FINE, map)
    assert result["parseval"] == {"S": 100, "N": 100, "R": None, "Full": None}
    assert result["unmapped"] == ["grund"]


@pytest.mark.parametrize("other", [PARSED, FINE])
def test_a_mistyped_new_name_is_an_error(other):
    with pytest.raises(RSTError, match="renames 'grund' to 'causel', which is no relation of the prediction"):
        mapped(labelled("obwohl", "grund"), other, {"obwohl": "adversative", "grund": "causel"})


def test_a_mistyped_old_name_is_an_error_but_an_unused_one_is_not():
    own = labelled("obwohl", "grund")
    with pytest.raises(RSTError, match="has 'gurnd', which no document uses, and no row for 'grund'"):
        mapped(own, PARSED, {"obwohl": "adversative", "gurnd": "causal"})
    longer = {"obwohl": "adversative", "grund": "causal", "grund2": "causal"}
    assert mapped(own, PARSED, longer)["parseval"]["R"] == 100


def test_a_mistyped_keyword_names_the_function_that_was_called():
    with pytest.raises(TypeError, match=r"^evaluate\(\) .* 'lables'"):
        rst.evaluate(FINE, PARSED, lables="fine")
    with pytest.raises(TypeError, match=r"^compare\(\) .* 'lables'"):
        rst.compare(FINE, PARSED, PARSED, lables="fine")


def test_capitals_do_not_tell_relations_apart():
    assert evaluate(labelled("Obwohl", "GRUND"), labelled("obwohl", "grund"))["parseval"]["R"] == 100


def test_a_map_to_fine_labels_or_to_groups_of_ones_own():
    own = labelled("obwohl", "folge")
    to_fine = {"obwohl": "adversative-concession", "folge": "causal-result"}
    assert [mapped(own, FINE, to_fine, labels)["parseval"]["R"] for labels in ("coarse", "fine")] == [100, 50]
    groups = {"obwohl": "against", "adversative": "against", "folge": "for", "causal": "for"}
    assert set(mapped(own, FINE, groups)["relations"]) == {"against", "for"}
    assert mapped(FINE, PARSED, {"adversative": "against"})["parseval"]["R"] == 100


@pytest.mark.parametrize("map", [{"attribution": "speech"}, {"temporal": "background"}, "classic"])
def test_a_map_keeps_rst_dts_fine_labels_with_their_classes(map):
    result = mapped(labelled("attribution", "temporal-after"), labelled("attribution", "temporal"), map)
    assert (result["parseval"]["R"], result["unmapped"]) == (100, [])


@pytest.mark.parametrize(
    "content",
    [
        "einräumung\tadversative\ngrund\tcausal".encode(),
        "einräumung   adversative\n# for week 3, group B\n\n grund causal \n".encode(),
        'Names;;\r\n;;\r\nold name;new name;\r\n"Einräumung";"adversative";\r\nGRUND;causal;\r\n'.encode(),
        "einräumung, adversative\rgrund, causal\r".encode("utf-8-sig"),
        "einräumung\tadversative\r\ngrund\tcausal\r\n".encode("utf-16"),
        "old,new,note\neinra\u0308umung,adversative,rough\ngrund,,later\ngrund,causal,\n".encode(),
        "einräumung\t\tadversative\ngrund\t\t\tcausal\n".encode(),
        "Map:\neinräumung adversative\ngrund causal\nzweck\tpurpose\n".encode(),
        "einräumung -> adversative\ngrund -> causal\n".encode(),
    ],
)
def test_a_map_as_people_save_it(content, tmp_path):
    (tmp_path / "map").write_bytes(content)
    assert mapped(labelled("einräumung", "grund"), FINE, tmp_path / "map")["parseval"]["R"] == 100


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("a b\nc d e\n", "line 2 has 3 columns"),
        ("a,b\n\nA,c\n", "line 3 gives 'A' a second new name"),
        ("a\nb\n", "no line has an old name and a new one"),
        (None, "cannot read.*'classic'"),
    ],
)
def test_a_faulty_map_is_explained(content, cause, tmp_path):
    if content:
        (tmp_path / "map.csv").write_text(content)
    with pytest.raises(RSTError, match=f"map.csv: {cause}"):
        mapped(FINE, FINE, tmp_path / "map.csv")


def test_a_map_may_run_the_other_way_but_one_that_renames_nothing_is_an_error(tmp_path):
    own = labelled("obwohl", "grund")
    assert mapped(own, FINE, {"adversative": "obwohl", "causal": "grund"})["parseval"]["R"] == 100
    (tmp_path / "numbered.csv").write_text(",old,new\n0,obwohl,adversative\n1,grund,causal\n")
    with pytest.raises(RSTError, match="renames nothing"):
        mapped(own, FINE, tmp_path / "numbered.csv")


def test_treebank_escapes_equal_their_characters():
    gold = Document.from_edus(["Jo (our cook) said—", "“add 1/2 [a ‘pinch’] {or two*}…”"])
    escaped = [
        "Jo -LRB- our cook -RRB- said --",
        r"`` add 1\/2 -lsb- a ` pinch ' -rsb- -LCB- or two \* -RCB- ... ''",
    ]
    assert rst.evaluate(gold, Document.from_edus(escaped))["same_edus"]


def test_rstwebs_exports_pair_with_plain_names_and_with_other_projects(tmp_path, monkeypatch):
    other = Document.from_edus(["Stop."], forest=(leaf(0),))
    files = {"walk": PARSED, "late_walk": other}
    for stem, document in files.items():
        for name in (f"a/my_class_{stem}.rs3_jo.rs3", f"b/gold_{stem}.txt_al.rs3", f"c/{stem}.json"):
            rst.write(document, tmp_path / name)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    for folders in (("~/a", "~/c"), ("~/c", "~/b"), ("~/a", "~/b"), ("~/a", "~/a")):
        assert rst.evaluate(*folders)["documents"] == 2
    (tmp_path / "c" / "late_walk.json").unlink()
    with pytest.warns(RSTWarning, match="late_walk.rs3_jo.rs3: not scored"):
        assert evaluate("~/a", "~/c", skip_bad=True)["documents"] == 1
    assert rst.evaluate("~/c/walk.json", PARSED)["parseval"]["Full"] == 100


def test_a_conllu_file_of_several_documents_is_like_a_folder(tmp_path):
    def words(name, *rows):
        lines = (f"{k}\t{word}\t_\t_\t_\t_\t_\t_\t_\tBeginSeg=Yes\n" for k, word in enumerate(rows, 1))
        return f"# newdoc id = {name}\n{''.join(lines)}\n"

    (tmp_path / "all.conllu").write_text(
        words("One", "Go", "stop") + words("two.txt", "Wait") + words("x", "No")
    )
    rst.write(Document.from_edus(["Go stop"]), tmp_path / "cut" / "one.edus")
    rst.write(Document.from_edus(["Wait"]), tmp_path / "cut" / "two.txt.edus")
    with pytest.warns(RSTWarning, match="all.conllu: x: not scored"):
        result = evaluate(tmp_path / "all.conllu", tmp_path / "cut", skip_bad=True)
    assert (result["documents"], result["edus"]) == (2, {"gold": 3, "predicted": 2})
    assert rst.evaluate(tmp_path / "all.conllu", tmp_path / "all.conllu")["documents"] == 3
