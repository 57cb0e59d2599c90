import pytest

from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.formats import dumps, files_in, loads, read, write
from rst_from_scratch.formats.decoding import MAX_BYTES, MAX_EDUS
from rst_from_scratch.formats.names import WRITABLE, format_of, stem


def test_the_limits():
    with pytest.raises(RSTError, match="larger than 32 MB"):
        loads(b"a" * (MAX_BYTES + 1), "txt")
    for format, unit in [("edus", "a\n"), ("rs3", "<segment/>"), ("dis", "(Nucleus ")]:
        with pytest.raises(RSTError, match="more than 50,000 EDUs"):
            loads("(Root " * (format == "dis") + unit * (MAX_EDUS + 2), format)


@pytest.mark.parametrize("actual", ["dis", "rs3", "rsd", "dep", "json"])
def test_a_wrong_format_is_named(flood, quietly, actual):
    text = quietly(dumps, flood, actual)
    for claimed in {*WRITABLE, "conllu"} - {actual}:
        with pytest.raises(RSTError, match=f"looks like {actual}, not {claimed}"):
            loads(text, claimed)
    with pytest.raises(RSTError, match=f"looks like {actual}: add format='{actual}', or insist"):
        loads(text, None)
    assert loads(text, "txt").text == text


@pytest.mark.parametrize(
    ("text", "way_out"),
    [
        ("key\treview\r\n7\tThe soup was cold.\r\n", "format='tsv'"),
        ('"How was it?"\ttext\r\nfine\tThe soup was cold.\r\n', "format='tsv'"),
        ("text;stars\nThe soup was cold.;2\n", "format='csv'"),
        ('{"text": "One."}\n{"text": "Two."}\n', "format='jsonl'"),
        ("We left\nas it rained. <S>\n", "format='edus'"),
        ("Too cold.<BR/>Never again.", "html: save it as plain text"),
        ('Read <a href="x">this</a>.', "html: save it as plain text"),
        ("{\\rtf1 Hello}", "rtf: save it as plain text"),
    ],
)
def test_another_format_in_a_txt_file_is_refused_unless_insisted_on(tmp_path, text, way_out):
    (path := tmp_path / "saved.txt").write_bytes(text.encode("utf-16"))
    with pytest.raises(RSTError, match=f"saved.txt: it looks like .*{way_out}"):
        read(path)
    assert read(path, "txt").text == text


@pytest.mark.parametrize(
    "text",
    [
        "# 1 on the list\n\nIt costs 2 * 3 pounds, *not* more.\n- Really?",
        "\tThe mill shut.\n\tWe left.\n",
        "Notes\tMonday\n\tThe mill shut.\n",
        "Ann:\tHello.\nBo:\tHi.\n",
        "1.\tFirst.\n2.\tSecond.\n",
        "Sound, text, and video\nall work, they say.\n",
        "If a < b and c > d, write to <ann@example.org>.",
    ],
)
def test_plain_text_with_some_signs_is_plain_text(text):
    assert loads(text, None).text == text


@pytest.mark.parametrize(
    ("path", "name", "format"),
    [
        ("a/wsj_0600.out.dis", "wsj_0600", "dis"),
        ("wsj_0600.out.edus", "wsj_0600", "edus"),
        ("wsj_0600.out", "wsj_0600", None),
        ("P14-1071_anno1.edu.txt.dep", "P14-1071_anno1", "dep"),
        ("D14-1051.edu", "D14-1051", "edus"),
        ("my.story.v2.txt", "my.story.v2", "txt"),
        ("story.txt.rs3", "story", "rs3"),
        ("STORY.RS3", "STORY", "rs3"),
        ("notes.md", "notes", "md"),
        ("out.dis", "out", "dis"),
    ],
)
def test_names_and_formats(path, name, format):
    assert (stem(path), format_of(path)) == (name, format)


def test_a_folder_gives_only_its_documents(tmp_path):
    for name in [".DS_Store", "._b.rs3", "b.rs3", "A.DIS", "a.edus", "README.md", "Thumbs.db"]:
        (tmp_path / name).touch()
    (tmp_path / "old.rs3").mkdir()
    assert {path.name for path in files_in(tmp_path)} == {"A.DIS", "README.md", "a.edus", "b.rs3"}
    assert [path.name for path in files_in(tmp_path, need_trees=True)] == ["A.DIS", "b.rs3"]
    assert files_in(tmp_path, "rs3") == [tmp_path / "b.rs3"]


def test_a_wrong_folder_says_what_it_holds(tmp_path):
    with pytest.raises(RSTError, match="it is empty"):
        files_in(tmp_path)
    (tmp_path / "TRAINING").mkdir()
    (tmp_path / "a.xml").touch()
    with pytest.raises(RSTError, match="holds 1 .xml, the sub-folders TRAINING/"):
        files_in(tmp_path)
    assert files_in(tmp_path, "rs3") == [tmp_path / "a.xml"]
    with pytest.raises(RSTError, match="absent: cannot list"):
        files_in(tmp_path / "absent")


def test_one_line_names_the_files_that_a_folder_passes_over(tmp_path):
    for name in ["a.txt", "b.odt", "c.docx", ".hidden"]:
        (tmp_path / name).touch()
    with pytest.warns(RSTWarning, match="passed over 'b.odt', 'c.docx'; convert it first: pandoc .*b.odt"):
        assert files_in(tmp_path, mention_others=True) == [tmp_path / "a.txt"]


@pytest.mark.parametrize(
    ("suffix", "command"),
    [("HTML", "pandoc"), ("docx", "pandoc"), ("pdf", "pdftotext"), ("xlsx", "soffice")],
)
def test_the_message_gives_a_command_that_converts_the_file(tmp_path, suffix, command):
    (path := tmp_path / f"my notes.{suffix}").write_text("Hello.")
    with pytest.raises(RSTError, match=f"convert it first: {command} .*'.*my notes.{suffix}'"):
        read(path)
    assert read(path, "txt").text == "Hello."


@pytest.mark.parametrize(
    ("format", "text", "cause"),
    [
        ("dis", "(Joint[N][N] _!Rain fell!_ _!and wind blew!_)", "not dis"),
        ("dis", "((1, 1), 'Nucleus', 'list')\n", "not dis"),
        ("conllu", "0\t1\tRain\train\tNN\tnsubj\t2\tO\t(NP)\t1\n", "does not count the words"),
        ("conllu", "3\t1\tRain\train\tNN\tnsubj\t2\tO\t(NP)\t1\n" * 2, "does not count the words"),
    ],
)
def test_the_files_of_other_parsers_are_refused_as_such(format, text, cause):
    with pytest.raises(RSTError, match=cause):
        loads(text, format)


@pytest.mark.parametrize(
    ("format", "good", "broken"),
    [
        ("rs3", 'id="1" parent="2"', 'id="1" parent="4"'),
        ("dis", "Nucleus", "Satellite"),
        ("rsd", "0\tROOT", "_\t_"),
        ("dep", '"parent": 0', '"parent": 99'),
        ("json", '"SNS"', '"SSS"'),
    ],
)
def test_the_edus_of_a_broken_tree_can_still_be_read(flood, quietly, format, good, broken):
    text = quietly(dumps, flood, format).replace(good, broken)
    with pytest.raises(RSTError):
        loads(text, format)
    document = loads(text, format, tree=False)
    assert [edu.text for edu in document.edus] == [edu.text for edu in flood.edus] and not document.parsed


def test_files_are_written_whole_or_not_at_all(tmp_path, flood):
    path = tmp_path / "new" / "story.RSD"
    write(flood, path)
    with pytest.raises(RSTError):
        write(flood.with_structure(None), path)
    assert (read(path).tree, read(path).name) == (flood.tree, "story")
    assert list(path.parent.iterdir()) == [path]
    with pytest.raises(RSTError, match="absent.dis: cannot read"):
        read(tmp_path / "absent.dis")
    with pytest.raises(RSTError, match="extension does not give the format"):
        write(flood, tmp_path / "story.xml")
