import codecs
import gzip

import pytest

from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.formats import dumps, loads
from rst_from_scratch.formats.names import WRITABLE
from rst_from_scratch.trees.baselines import right_branching
from rst_from_scratch.trees.document import Document

ENGLISH = (
    "The café on the corner didn’t open that morning, because the river had risen in the night. "
    "“We will have to take the ferry,” said the owner, and then he went to look for his boots. "
    "It was the third time in that year, and the people of the town were tired of the water."
)
GERMAN = (
    "Die Mühle stand still, weil der Fluss über die Ufer getreten war. Der Müller hörte die Nachricht "
    "und fuhr mit der Fähre in die Stadt, obwohl die Straße auf der anderen Seite schon gesperrt war."
)
RUSSIAN = "Мельница стояла, потому что река вышла из берегов. Её хозяин поехал в город на пароме."


@pytest.mark.parametrize("format", WRITABLE)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_every_format_reads_the_same_however_it_was_saved(flood, quietly, format, encoding, newline):
    text = quietly(dumps, flood, format)
    assert loads((text + "\n\n").replace("\n", newline).encode(encoding), format) == loads(text, format)


@pytest.mark.parametrize("format", WRITABLE)
def test_every_format_reads_as_windows_saves_it(quietly, format):
    document = Document.from_edus(ENGLISH.split(", ") * 5)
    text = quietly(dumps, document.with_structure(right_branching(document)), format)
    with pytest.warns(RSTWarning, match=r"^f: line \d+ is not UTF-8: read as Windows-1252"):
        assert loads(text.encode("cp1252"), format, "f") == loads(text, format)


@pytest.mark.parametrize(
    ("text", "encoding", "name"),
    [
        (ENGLISH, "cp1252", "Windows-1252"),
        (GERMAN, "cp1252", "Windows-1252"),
        ("Я устала, и мы пошли домой, потому что было поздно.", "cp1251", "Windows-1251"),
        (RUSSIAN, "cp1251", "Windows-1251"),
        (RUSSIAN, "koi8-r", "KOI8-R"),
    ],
    ids=range(5),
)
def test_an_older_encoding_is_read_and_named(text, encoding, name):
    with pytest.warns(RSTWarning, match=f"read as {name}"):
        assert loads(text.encode(encoding), "txt").text == text


@pytest.mark.parametrize("text", ["Hi", "café", "£5", "a – b", "„Spaß“ für alle", "½ × ¾", "Ça va ?\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_short_text_reads_in_unicode(text, encoding):
    assert loads(text.encode(encoding), "txt").text == text


@pytest.mark.parametrize(
    "text", [" One.\r\n\r\nTwo\x1b[0m.\r\n", "The mill shut. " * 50 + "\x1a"], ids=range(2)
)
def test_raw_text_is_kept_as_it_is(text):
    for mark in (b"", codecs.BOM_UTF8):
        document = loads(mark + text.encode(), "txt")
        assert (document.text, document.edus) == (text, ())


@pytest.mark.parametrize(
    "data",
    [
        "Zoë’s gone.".encode("mac-roman"),
        "Dvořák".encode("cp1250"),
        ENGLISH.encode() * 20 + b" Caf\xe9.",
        b"The river rose, and we left the town. " * 99 + "Zoë".encode() + b" ran to the caf\xe9.",
        ENGLISH.encode() + "’".encode()[:2],
        "cut".encode("utf-16")[:-1],
    ],
    ids=["short Mac", "short Windows", "a stray byte", "as many as good ones", "cut UTF-8", "cut UTF-16"],
)
def test_what_is_ambiguous_is_refused(data):
    with pytest.raises(RSTError, match="^f: .*save it as UTF-8$"):
        loads(data, "txt", "f")


@pytest.mark.parametrize(
    "text",
    [
        "It’s late, so we left.",
        "and then — at last — we left",
        "We met at the café.",
        "She said “no” and went home.",
        "The visitors came from Mérida in the spring.",
        "It was naïve of them to think that the river would not rise again.",
        "Die Straße war gesperrt.",
        "Überall stand das Wasser in der Stadt.",
        "Die Änderung kam erst im Mai.",
        ENGLISH,
        GERMAN,
    ],
    ids=range(11),
)
def test_a_short_text_is_read_from_windows_and_refused_from_an_old_mac(text):
    with pytest.warns(RSTWarning, match="is not UTF-8: read as"):
        assert loads(text.encode("cp1252"), "txt").text == text
    with pytest.raises(RSTError, match="not clear: save it as UTF-8"):
        loads(text.encode("mac-roman"), "txt")


@pytest.mark.parametrize("text", ["The café shut,\nand we went home.\n", "Go home.\n", "Hi\n"])
def test_a_stray_zero_byte_anywhere_is_refused(text):
    data = text.encode()
    for at in range(len(data) + 1):
        with pytest.raises(RSTError, match="binary"):
            loads(data[:at] + b"\0" + data[at:], "edus")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (codecs.BOM_UTF8 + b" \r\n", "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "png"),
        (bytes(range(256)), "binary"),
        (bytes(range(1, 256)), "binary"),
        (b"%PDF-1.4\n", "pdf"),
        (b"PK\3\4", "zip"),
        (gzip.compress(ENGLISH.encode(), mtime=0), "gzip"),
    ],
    ids=range(8),
)
def test_what_is_not_text_is_refused(data, cause):
    with pytest.raises(RSTError, match=f"^f: .*{cause}"):
        loads(data, "txt", "f")
