"""A file of many texts stands for a folder of them, and --to csv gathers all results in one table."""

import csv
import io
import itertools
import json
import os
from pathlib import Path
from unittest.mock import Mock

import pytest

import rst_from_scratch as rst
from rst_from_scratch.cli import files

TEXTS = {"bus": "We walked because the bus was late.", "tea": "If you are cold, drink some tea. It helps."}
TWO_DOCUMENTS = "".join(
    f"# newdoc id = {id}\n1\t{word}\t_\t_\t_\t_\t0\troot\t_\tBeginSeg=Yes\n\n"
    for id, word in [("first", "Hello"), ("second", "Goodbye")]
)


def save(rows, header=("id", "text"), name="texts.csv"):
    with open(name, "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def table(text):
    return list(csv.DictReader(io.StringIO(text, newline="")))


def files_under(folder):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_row_gets_a_file_and_a_bad_row_is_named(run, jobs):
    save([("bus", TEXTS["bus"]), ("blank", " "), ("tea", TEXTS["tea"])])
    run(f"parse texts.csv -o trees --jobs {jobs}").refused("texts.csv: line 3 (id 'blank'): it is empty")
    assert files_under("trees") == ["bus.json", "tea.json"]
    assert rst.read("trees/tea.json") == rst.parse(TEXTS["tea"])


def test_columns_can_be_named_in_json_lines_too(run):
    lines = "".join(json.dumps({"key": id, "body": text}) + "\n" for id, text in TEXTS.items()) + "oops\n"
    Path("texts.jsonl").write_text(lines)
    run("segment texts.jsonl --text-column body --id-column key -o edus").refused("texts.jsonl: line 3")
    assert files_under("edus") == ["bus.edus", "tea.edus"]
    save(TEXTS.items(), ("key", "body"))
    run("segment texts.csv -o none").refused("no column is called 'text'")


def test_no_id_writes_outside_the_folder_or_over_another_result(run, tmp_path):
    ids = ["../up", str(tmp_path / "absolute"), "a\\b", "..", ".hidden", "NUL", "10.1/x", "Zoë", "x" * 300]
    clashes = ["zoë", "Zoe\u0308", "10.1%2Fx", "Zoë"]
    save((id, f"Text number {number}.") for number, id in enumerate(ids + clashes))
    result = run("convert texts.csv --to json -o deep/out")
    assert result.status == 1 and result.err.count("error: ") == len(clashes) + 1
    written = [name for name in files_under(".") if name != "texts.csv"]
    assert {os.path.dirname(name) for name in written} == {"deep/out"}
    assert {"%2E.%2Fup.json", "10.1%2Fx.json", "%4EUL.json"} < set(os.listdir("deep/out"))
    assert {document.text for document in rst.read_many("deep/out")} == {
        f"Text number {number}." for number in range(len(ids) - 1)
    }


def test_a_row_replaces_neither_an_input_nor_another_inputs_result(run, walk):
    save([("walk", "Another text."), ("other", "Yet another.")])
    run("convert texts.csv walk.json --to json -o out").refused("(id 'walk'): a document of walk.json")
    assert rst.read("out/walk.json") == walk
    os.rename("texts.csv", "other.json")
    run("convert other.json --from csv --to json -o .").refused("--overwrite")


def test_conllu_stands_for_a_folder_only_if_it_holds_several_documents(run):
    Path("two.conllu").write_text(TWO_DOCUMENTS)
    Path("one.conllu").write_text(TWO_DOCUMENTS.split("\n\n")[0] + "\n")
    assert (
        run("convert two.conllu --to edus -o out").status == run("convert one.conllu -o one.edus").status == 0
    )
    assert files_under("out") == ["first.edus", "second.edus"] and "Hello" in Path("one.edus").read_text()


def test_the_terminal_names_each_tree(run):
    save(TEXTS.items())
    assert "\ntexts.csv (id 'tea')\n" in run("parse texts.csv").out


def test_one_table_holds_what_python_gives(run):
    save([("word", "Hello."), *TEXTS.items()])
    printed = run("parse texts.csv --to csv --labels fine")
    confident = rst.load_model("chart").has_confidence
    parsed = (rst.parse(text, labels="fine", confidence=confident) for text in rst.read_many("texts.csv"))
    with pytest.warns(rst.RSTWarning, match="1 of 3 texts had no relation"):
        rows = rst.relation_table(parsed)
    expected = [{k: "" if v is None else str(v) for k, v in row.items()} for row in rows]
    assert table(printed.out) == expected and {row["document"] for row in expected} == set(TEXTS)
    assert printed.err.startswith("warning: 1 of 3 texts had no relation") and printed.err.count("\n") == 1
    assert run("parse texts.csv -o all.csv --labels fine --jobs 2") == (0, "", printed.err)
    assert Path("all.csv").read_bytes() == printed.out.encode("utf-8-sig")


def test_a_folder_of_trees_makes_one_table(run, walk):
    for name in ("in/a.json", "in/b.dis"):
        rst.write(walk, name)
    assert run("convert in -o all.csv") == (0, "", "")
    rows = table(Path("all.csv").read_text("utf-8-sig"))
    assert [(row["document"], row["confidence"]) for row in rows] == [("a", "")] * 3 + [("b", "")] * 3


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_document_with_no_tree_is_named_and_the_others_make_the_table(run, walk, jobs):
    rst.write(walk.with_structure(None), "bare.json")
    run(f"convert bare.json walk.json -o all.csv --jobs {jobs}").refused("bare.json has no tree")
    assert [row["document"] for row in table(Path("all.csv").read_text("utf-8-sig"))] == ["walk"] * 3


def test_a_run_with_no_result_leaves_the_earlier_table(run):
    Path("all.csv").write_text("earlier")
    run("parse absent.csv -o all.csv").refused("absent.csv: cannot read")
    assert Path("all.csv").read_text() == "earlier"


def test_a_table_in_a_folder_is_read_only_on_request(run):
    os.mkdir("in")
    save(TEXTS.items(), name="in/texts.csv")
    Path("in/note.txt").write_text("Read me.")
    assert "passed over 'texts.csv'" in run("segment in -o plain").err
    run("segment in --from csv -o rows")
    assert (files_under("plain"), files_under("rows")) == (["note.edus"], ["bus.edus", "tea.edus"])


@pytest.mark.parametrize(
    ("arguments", "cause", "status"),
    [
        ("parse texts.csv --to rs3", "-o FOLDER is needed", 2),
        ("parse texts.csv -o trees.rs3", "must name a folder", 2),
        ("parse texts.csv --to csv -o out/", "must name a file", 2),
        ("parse texts.csv -o texts.csv", "--overwrite", 1),
        ("parse texts.csv -o out.xlsx", "the result is not .xlsx", 2),
        ("parse texts.csv -o out.tsv", "the result is not .tsv", 2),
        ("parse texts.csv --to csv -o out.tsv", "end the name in .csv", 2),
        ("parse texts.csv --to csv -o out.parquet", "end the name in .csv", 2),
        ("parse texts.csv -o out.numbers", "must name a folder, such as out.numbers/", 2),
        ("segment texts.csv --to csv", "is not one of", 2),
        ("segment texts.csv -o edus.csv", "the result is not .csv", 2),
    ],
)
def test_mistakes_get_one_line(run, arguments, cause, status):
    save(TEXTS.items())
    run(arguments).refused(cause, status)
    assert os.listdir() == ["texts.csv"]


@pytest.mark.parametrize("jobs", [1, 2])
def test_rows_are_read_only_as_they_are_needed(run, jobs, monkeypatch):
    def endless(*_, **__):
        for number in itertools.count():
            yield rst.Document("A text.", name=str(number))

    monkeypatch.setattr(files, "documents_in", endless)
    save([])
    monkeypatch.setattr("rst_from_scratch.cli.batch.open_atomically", Mock(side_effect=KeyboardInterrupt))
    assert run(f"convert texts.csv --to json -o new --jobs {jobs}").status == 130
