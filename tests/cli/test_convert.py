"""convert, and through it the handling of files that parse and segment share."""

import os
from dataclasses import replace
from pathlib import Path

import pytest

from rst_from_scratch import formats, read, write
from rst_from_scratch.trees.constituency import binarize, leaf
from rst_from_scratch.trees.document import Confidence
from rst_from_scratch.trees.relations import relations_of, rename_relations


def names(folder):
    return sorted(os.listdir(folder))


@pytest.mark.parametrize("format", formats.names.WRITABLE)
def test_standard_output_and_a_file_get_the_same(run, walk, format):
    printed = run(f"convert walk.json --to {format.upper()}")
    assert run(f"convert walk.json -o copy.{format}")[:2] == (0, "")
    assert printed.out == Path(f"copy.{format}").read_text("utf-8")
    assert [edu.text for edu in read(f"copy.{format}").edus] == [edu.text for edu in walk.edus]


def test_standard_input_needs_its_format(run, walk):
    content = Path("walk.json").read_bytes()
    assert run("convert - --from json --to dis -o -", stdin=content) == run("convert walk.json --to dis")
    run("convert - --to dis", stdin=content).refused("--from json")


def test_from_and_to_override_extensions(run, walk):
    os.rename("walk.json", "walk.dat")
    run("convert walk.dat --to dis").refused("walk.dat: the extension does not give the format: add --from")
    assert run("convert walk.dat --from json --to dis -o out.dat") == (0, "", "")
    assert read("out.dat", "dis").tree == walk.tree


def test_binarize_and_coarse_labels(run, walk):
    run("convert walk.json --binarize -o binary.dis")
    assert read("binary.dis").tree == binarize(walk.tree) != walk.tree
    run("convert walk.json --labels coarse -o coarse.rsd")
    assert relations_of([read("coarse.rsd")]) == {"context", "joint"}


def test_a_class_does_not_get_the_confidence_of_its_fine_label(run, walk):
    sure = {(0, 4): Confidence(1.0, 0.5)}
    write(replace(walk, confidence=sure), "fine.json")
    assert "dropped the confidence" in run("convert fine.json --labels coarse -o coarse.json").err
    assert read("coarse.json").confidence == {}
    write(replace(read("coarse.json"), confidence=sure), "sure.json")
    assert run("convert sure.json --labels coarse -o again.json") == (0, "", "")
    assert read("again.json").confidence == sure


def test_relations_that_have_no_classes_are_not_passed_off_as_coarse(run, walk):
    write(rename_relations(walk, lambda name: "my-" + name), "own.json")
    run("convert own.json --labels coarse --to rsd").refused("own.json: its relations are neither")


def test_a_binarized_forest_is_binary_where_it_is_joined(run, walk):
    write(replace(walk, forest=tuple(map(leaf, range(4)))), "forest.json")
    assert "4 roots were joined" in run("convert forest.json --binarize -o joined.dis").err
    assert len(read("joined.dis").tree.inner_nodes()) == 3
    run("convert forest.json --binarize -o kept.json")
    assert len(read("kept.json").forest) == 4


def test_what_is_dropped_is_one_warning_under_the_path(run, walk):
    write(replace(walk, confidence={(0, 4): Confidence(1.0, 0.5)}), "in/walk.json")
    source = Path("in/walk.json")
    assert run("convert", source, "--to dep").err.startswith(f"warning: {source}: writing dep dropped ")


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_file_is_reported_and_the_others_are_done(run, walk, jobs):
    for name in ("a.json", "c.RS3"):
        write(walk, Path("in", name))
    for name in ("b.dis", "README.txt", ".DS_Store"):
        Path("in", name).write_text("( Root (span 1")
    run(f"convert in walk.json --to rsd -o out --jobs {jobs}").refused("b.dis: ")
    assert names("out") == ["a.rsd", "c.rsd", "walk.rsd"]
    assert read("out/c.rsd").tree == walk.tree


def test_a_shared_stem_is_refused_before_anything_is_written(run, walk):
    for name in ("a.json", "b.json", "b.dis"):
        write(walk, Path("in", name))
    run("convert in --to rsd -o out").refused("share a stem; --from")
    assert not Path("out").exists()
    assert run("convert in --from json --to rsd -o out").status == 0
    assert names("out") == ["a.rsd", "b.rsd"]


def test_one_input_may_go_into_a_folder(run, walk):
    run("convert walk.json --to dis -o out/")
    run("convert walk.json --to rsd -o out")
    assert names("out") == ["walk.dis", "walk.rsd"]


@pytest.mark.parametrize("output", ["walk.json", "./walk.json", ".", "link.json"])
def test_an_input_is_overwritten_only_on_request(run, walk, output):
    os.link("walk.json", "link.json")
    run(f"convert walk.json --binarize --to json -o {output}").refused("--overwrite")
    assert read("walk.json") == walk
    assert run("convert walk.json --binarize -o walk.json --overwrite").status == 0
    assert read("walk.json").tree == binarize(walk.tree)


def test_a_failure_leaves_the_earlier_result(run):
    Path("bad.rs3").write_text("<rst><body><segment")
    Path("out.dis").write_text("earlier")
    run("convert bad.rs3 -o out.dis").refused("bad.rs3: ")
    assert Path("out.dis").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "cause", "status"),
    [
        ("walk.json", "Missing option '--to'", 2),
        ("walk.json --to conllu", "is not one of", 2),
        ("walk.json -o tree.svg", "use the draw command", 2),
        ("walk.json --to dis -o out.rs3", "end the name in .dis", 2),
        ("walk.json --to json -o out.json.gz", "the result is not .gz", 2),
        ("walk.json other.json --to dis", "-o FOLDER", 2),
        ("walk.json - --to dis -o out", "the only INPUT", 2),
        ("walk.json --to dis --jobs 0", "--jobs", 2),
        ("absent.rs3 --to dis", "absent.rs3: cannot read", 1),
        ("empty --to dis -o out", "empty: no files", 1),
        ("a.dis b.dis --to json -o walk.json", "-o names a folder", 1),
        ("walk.json -o walk.json/inside.dis", "cannot write", 1),
    ],
)
def test_mistakes_get_one_line(run, walk, arguments, cause, status):
    os.mkdir("empty")
    run("convert", arguments).refused(cause, status)


def test_flatten_undoes_binarize(run, walk):
    run("convert walk.json --binarize -o binary.json")
    run("convert binary.json --flatten -o flat.json")
    assert read("flat.json") == walk != read("binary.json")
    run("convert walk.json --binarize --flatten --to dis").refused("undo each other", status=2)


def test_a_tilde_that_the_shell_left_is_the_home_folder(run, walk, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    run("convert ~/walk.json --binarize --output=~/walk.json").refused("--overwrite")
    assert run("convert ~ --to dis --output=~/out").status == 0
    assert names(".") == ["out", "walk.json"]


def test_a_file_that_is_named_twice_has_its_rows_once(run, walk):
    assert run("convert . ./walk.json --to csv").out == run("convert walk.json --to csv").out


def test_one_edu_without_a_tree_is_written_as_rs3(run):
    assert run("convert - --from edus -o title.rs3", stdin=b"Snow\n") == (0, "", "")
    assert [edu.text for edu in read("title.rs3").edus] == ["Snow"]


def test_inputs_of_one_stem_and_one_format_must_be_renamed(run, walk):
    write(walk, "other/walk.json")
    run("convert walk.json other --to dis -o out").refused("share a stem; rename one")
