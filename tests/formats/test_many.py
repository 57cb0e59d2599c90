import csv
import json
import os
import re
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.formats import decoding, files_in, loads, read, read_many
from rst_from_scratch.formats.many import holds_many

TEXTS = [("a1", "Zoë left, sadly; we stayed."), ("b2", 'He said "no".\n\nThen he went.')]


@pytest.fixture
def rows(tmp_path):
    """What `read_many` makes of this content: (name, text) for a document, the message for an error."""

    def call(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return [
            str(each).partition(f"{name}: ")[2] if isinstance(each, RSTError) else (each.name, each.text)
            for each in read_many(tmp_path / name, **options)
        ]

    return call


def conllu(heading, *sentences):
    """A word is "form" or "form/misc"."""
    out = [heading]
    for sentence in sentences:
        for number, word in enumerate(sentence.split(), 1):
            form, _, misc = word.partition("/")
            out.append("\t".join([str(number), form, *"_" * 7, misc or "_"]))
        out.append("")
    return "\n".join(out) + "\n"


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("above", ["", "sep=,\r\n", "The text of our reviews\r\n\r\n"])
def test_csv_as_spreadsheets_save_it(rows, tmp_path, delimiter, encoding, above):
    with open(tmp_path / "saved", "w", encoding=encoding, newline="") as file:
        file.write(above)
        table = [(" ID", "Text ", "stars"), (*TEXTS[0], 3), ("", "", ""), (), (*TEXTS[1], 5)]
        csv.writer(file, delimiter=delimiter).writerows(table)
    assert rows((tmp_path / "saved").read_bytes()) == TEXTS


def test_an_accent_far_into_the_file_still_decides_the_encoding(rows):
    content = "text\n" + "The river rose, and so we left the town.\n" * 1000 + "The café didn’t open.\n"
    with pytest.warns(RSTWarning, match="t.csv: line 1002 is not UTF-8: read as Windows-1252"):
        assert rows(content.encode("cp1252"))[-1] == ("t-1001", "The café didn’t open.")


def test_a_stray_byte_refuses_the_table_before_its_first_row(tmp_path, monkeypatch):
    (path := tmp_path / "t.csv").write_bytes(b"text\n" + "Zoë ran.\n".encode() * 9 + b"Caf\xe9.\n")
    for examined in (2**20, 30):  # in the part that gives the encoding, and after it
        monkeypatch.setattr(decoding, "MAX_BYTES", examined)
        with pytest.raises(RSTError, match="t.csv: line 11: .*save it as UTF-8"):
            next(read_many(path))


READINGS = {
    "quotes between tabs": (
        'id\ttext\n1\t"Go, he said.\n2\tNo.\n3\tIt is 9"\n',
        ['"Go, he said.', "No.", 'It is 9"'],
    ),
    "speech between tabs": ('id\ttext\n1\t"Go," he said.\n2\t"No."\n', ['"Go," he said.', '"No."']),
    "quoted, with an indent": ('id\ttext\n1\t"One.\n\tTwo."\n', ["One.\n\tTwo."]),
    "quoted, a comma after the break": ('id,text\n1,"One\nor two, or more."\n', ["One\nor two, or more."]),
    "quoted, a number after the break": ('id,text\n1,"Many.\n1,000 came."\n', ["Many.\n1,000 came."]),
    "quoted, a year after the break": ('id,text\n1,"In\n2019, we left."\n', ["In\n2019, we left."]),
    "commas in a name": ("id;kind, text, or tag;text\n1;x, y;Yes, sir.\n", ["Yes, sir."]),
    "the rows decide": ("key;kind, text, or tag;text\n1;x;Yes.\n", ["Yes."]),
    "a title that is the word": ("TEXT,,\nkey,text,n\n1,One.,3\n2,Two.,4\n", ["One.", "Two."]),
    "the same, not padded": ("Text\nid,text\n1,One.\n", ["One."]),
    "pairs above": ("By,Ann\nOn,Friday\n,\nkey,text\nk,One.\n", ["One."]),
    "a break in a name": ('id,"Why\nnot?",text\n1,so,One.\n', ["One."]),
    "a text that is the word": (",text\n0,One.\n1,text\n2,Two.\n", ["One.", "text", "Two."]),
    "a delimiter after each row": ("id,text\n1,One.,\n", ["One."]),
}


@pytest.mark.parametrize(("content", "texts"), READINGS.values(), ids=READINGS)
def test_the_reading_that_header_and_rows_agree_on(rows, content, texts):
    assert [row[1] for row in rows(content)] == texts


@given(st.lists(st.text('ab ,;"\n', min_size=1).map("T{}.".format), min_size=1), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_comes_back(tmp_path_factory, texts, delimiter):
    path = tmp_path_factory.getbasetemp() / "written.csv"
    with open(path, "w", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([("id", "text"), *enumerate(texts)])
    assert [document.text for document in read_many(path)] == texts


@pytest.mark.parametrize(
    ("content", "causes"),
    [
        ("id,text,n\n1,We ran\nhome.,4\n", ["line 2: 2 cells do not fit", "line 3: 2 cells do not fit"]),
        ("id,text,n\n1,We ran, then sat.,\n", ["line 2: 4 cells do not fit"]),
        ("id,text,\n1,We ran, then sat.\n", ["line 2: 3 cells do not fit"]),
        ('id,text\n1,"A \\"fine\\" day."\n', ["line 2: .*backslash"]),
        ('id,text\n1,"Go, he said.\n2,No.\n3,It is 9"\n', ["line 2: .*seems to hold the next rows"]),
        ('id;n;text;by\r\nr1;5;"Go.;Al\r\nr2;4;Now.";Bo\r\n', ["line 2: .*seems to hold the next rows"]),
        ("id,text\n1,Cold.<br>Wet.\n", [r"line 2 \(id '1'\): it is HTML.*<br>"]),
    ],
)
def test_a_row_that_contradicts_the_reading_is_an_error(rows, content, causes):
    assert all(re.match(cause, row) for cause, row in zip(causes, rows(content), strict=True))


def test_two_readings_that_fit_equally_are_refused(rows):
    with pytest.raises(RSTError, match="line 1: the columns may end at any of .',', ';'."):
        rows("key;kind, text, or tag;text\n1;x, y;Yes, sir.\n")


def test_a_cell_that_is_too_large_is_one_error(rows, monkeypatch):
    monkeypatch.setattr(decoding, "MAX_BYTES", 2**20)
    large, small = rows('id,text\n1,"' + 'He said ""no"".\n' * 80_000 + '"\n2,Fine.\n')
    assert "larger than 1 MB" in large and small == ("2", "Fine.")


@pytest.mark.parametrize("empty", ['""', ""])
def test_an_empty_row_keeps_its_number(rows, empty):
    assert rows(f"text\nOne.\n{empty}\nThree.\n") == [("t-1", "One."), ("t-3", "Three.")]


def test_half_a_character_matters_only_in_the_fields_that_are_used(rows):
    kept, bad = rows('{"text": "Late.", "by": "\\ud83d"}\n{"text": "Late \\ud83d"}\n', "t.jsonl")
    assert kept == ("t-1", "Late.") and "half a character" in bad


def test_a_single_column_is_never_cut_at_a_comma(rows):
    assert rows('text\nWell, yes.\n"No, never."\n') == [("t-1", "Well, yes."), ("t-2", "No, never.")]


def test_a_row_that_holds_the_word_text_is_not_taken_for_the_header(rows):
    with pytest.raises(RSTError, match="no column is called 'text'.*begins 'key,kind,body'"):
        rows("key,kind,body\n1,text,Hello.\n2,photo,A dog.\n")


def test_an_unnamed_first_column_and_a_repeated_header(rows):
    assert rows("\ttext\n0\tOne.\n\ttext\n0\tTwo.\n", "t.tsv") == [("t-1", "One."), ("t-3", "Two.")]


def test_a_bad_row_is_named_and_the_rest_go_on(rows):
    found = rows(b'id,text\na,"One\nmore."\nb, \na,Again.\nc,Yes, sir.\nd,"Hi" she said\n,Nameless.\nf,End.')
    assert [each for each in found if isinstance(each, tuple)] == [
        ("a", "One\nmore."),
        ("t-6", "Nameless."),
        ("f", "End."),
    ]
    assert found[1:4] == [
        "line 4 (id 'b'): it is empty",
        "line 5 (id 'a'): line 2 has the same id",
        "line 6: 3 cells do not fit the header: put each text in quotes",
    ]
    assert found[4].startswith("line 7: a quotation mark")


def test_a_quote_that_never_closes_names_the_lines_that_it_took(rows):
    assert "line 2: a quotation mark is stray or missing, up to line 3" in rows('id,text\na,"One\nb,Two\n')[0]


def test_the_columns_can_be_named(rows):
    content = "key,id,body\nk,1,Hello.\n"
    assert rows(content, text_column="body", id_column="key") == [("k", "Hello.")]
    with pytest.raises(RSTError, match="t.csv: no column is called 'text'.*key,id,body"):
        rows(content)
    with pytest.raises(RSTError, match="no columns are called 'name'"):
        rows(content, text_column="body", id_column="name")
    with pytest.raises(RSTError, match="2 columns are called 'text'"):
        rows("text,text\na,b\n")
    with pytest.raises(RSTError, match="holds no texts"):
        rows("id,text\n")


def test_json_lines(rows):
    good = [json.dumps({"id": id, "text": text}) for id, text in TEXTS]
    bad = ['{"id": 7, "text": null}', '{"text": 3}', "[1]", '{"text": "cut', '{"body": "x"}']
    found = rows("\n".join([good[0], "", *bad, good[1], '{"id": 0, "Text": "a\u2028b"}']), "t.jsonl")
    assert [found[0], *found[-2:]] == [*TEXTS, ("0", "a\u2028b")]
    causes = ["(id '7'): it is empty", "should be str", "one JSON object", "not valid JSON", "'text'"]
    for line, (message, cause) in enumerate(zip(found[1:-2], causes, strict=True), 3):
        assert message.startswith(f"line {line}") and cause in message


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_table_may_come_through_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_text, args=["text\nOne.\nTwo.\n"], daemon=True).start()
    assert [document.text for document in read_many(pipe, "csv")] == ["One.", "Two."]


@pytest.mark.parametrize("mark", ["BeginSeg=Yes", "Seg=B-seg", "Seg=B-Seg|X=1"])
@pytest.mark.parametrize("heading", ["# newdoc id = ", "# newdoc_id = "])
def test_disrpt_files_hold_several_documents(tmp_path, mark, heading):
    first = conllu(heading + "tide", f"Run/{mark} if/{mark} wet/Seg=O")
    second = conllu(heading + "mill", f"Stop/{mark}", f"Go/{mark}", f"Now/NewPar=Yes|{mark}")
    (path := tmp_path / "two.conllu").write_text("# global.columns = ID FORM\n" + first + second)
    tide, mill = read_many(path)
    assert (tide.name, [edu.text for edu in tide.edus], tide.parsed) == ("tide", ["Run", "if wet"], False)
    assert (mill.name, [(e.sentence, e.paragraph) for e in mill.edus]) == ("mill", [(0, 0), (1, 0), (2, 1)])
    assert holds_many(path)
    with pytest.raises(RSTError, match="several documents"):
        read(path)


def test_each_conllu_document_has_its_own_tree_and_its_own_faults(tmp_path):
    good = "Run/Discourse=ROOT:1:0 if/Discourse=condition:2->1:0"
    content = (
        conllu("", good) + conllu("# newdoc id = b", good.replace(">1", ">5")) + conllu("# newdoc", good)
    )
    (path := tmp_path / "t.conllu").write_text(content)
    first, error, last = read_many(path)
    assert (first.name, last.name, repr(last.tree)) == ("t-1", "t-3", "(NS:condition 0 1)")
    assert "line 5 (id 'b'): line 7: the head 5" in str(error)
    assert [len(document.edus) for document in read_many(path, tree=False)] == [2, 2, 2]


def test_any_other_file_gives_its_one_document(rows, tmp_path):
    assert rows("It rained.", "a.txt") == [("a", "It rained.")]
    assert rows(conllu("# newdoc id = x", "Hi"), "b.conllu") == [("b", "Hi")]
    assert not holds_many(tmp_path / "b.conllu") and not holds_many(tmp_path / "absent.conllu")
    with pytest.raises(RSTError, match="absent.csv: cannot read"):
        next(read_many(tmp_path / "absent.csv"))


def test_a_table_is_never_read_as_one_document_nor_picked_out_of_a_folder(tmp_path):
    with pytest.raises(RSTError, match="several documents: use read_many"):
        loads("text\nOne.\nTwo.\n", "csv")
    for name in ("a.txt", "b.csv"):
        (tmp_path / name).touch()
    assert (files_in(tmp_path), files_in(tmp_path, "csv")) == ([tmp_path / "a.txt"], [tmp_path / "b.csv"])
