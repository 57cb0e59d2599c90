import pytest

from rst_from_scratch.errors import RSTError
from rst_from_scratch.formats import loads, read

PROSE = {
    "headings": ("# The mill\nIt shut.\n\nWhy\n---\nRain.", ["The mill", "It shut.", "Why", "Rain."]),
    "items": (
        "We need:\n- oars\n  1. long\n- [x] rope\n## Cost",
        ["We need:", "oars", "long", "rope", "Cost"],
    ),
    "quotations": ("He said:\n> [!NOTE]\n> Row\n> hard.\n>\n> Now.", ["He said:", "Row hard.", "Now."]),
    "wrapped lines": ("It rained,\r\nso we  \r\nleft.<br>Sadly.", ["It rained, so we left. Sadly."]),
    "inline marks": (
        "*Do* **see** [the `map`](a.html) &amp; ![pier](p.png) <b>us</b>.",
        ["Do see the map & us."],
    ),
    "signs that are text": ("2 * 3 is \\#1, in snake_case_words.", ["2 * 3 is #1, in snake_case_words."]),
    "no-break spaces": ("#\xa0Mill\n\n-\xa0oars\n\n\xa0\xa0\xa0\xa0Row.", ["Mill", "oars", "Row."]),
    "code": ("One.\n\n```\nx = 1\n\ny = 2\n```\n\n    z = 3\n\nTwo.", ["One.", "Two."]),
    "a table": ("One.\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\nTwo.", ["One.", "Two."]),
    "YAML above": ("---\ntitle: Mill\n\ntags:\n  - a\n---\nOne.\n\n---\n\nTwo.", ["One.", "Two."]),
    "TOML above": ('+++\r\ntitle = "Mill"\r\n+++\r\nOne.', ["One."]),
    "rules, and no front matter": ("---\nOne thing.\n\n---\nTwo.", ["One thing.", "Two."]),
    "HTML": (
        "<!-- draft -->\n<div><p>One <i>b</i>.</p><p>Two.</p></div>\n\n<style>p{}</style>",
        ["One b.", "Two."],
    ),
    "footnotes": ("One.[^a]\n\n[^a]: Or two.\n\n[map]: a.html", ["One.", "Or two."]),
    "a footnote that is an address": ("One.[^1] Two.\n\n[^1]: https://example.org/a", ["One. Two."]),
    "formulas and templates": (
        "# One {#a}\n\n$$\nx^2\n$$\n\n{% include b.html %}\n\n$5 or $6.",
        ["One", "$5 or $6."],
    ),
}


@pytest.mark.parametrize(("source", "paragraphs"), PROSE.values(), ids=PROSE)
def test_only_the_prose_is_read(source, paragraphs):
    assert loads(source, "md").text.split("\n\n") == paragraphs


@pytest.mark.parametrize("name", ["post.md", "post.MARKDOWN"])
def test_a_markdown_file_is_raw_text(tmp_path, name):
    (tmp_path / name).write_text("# Mill\nIt *shut*.\n")
    document = read(tmp_path / name)
    assert (document.name, document.text, document.edus) == ("post", "Mill\n\nIt shut.", ())


def test_a_file_without_prose_is_refused():
    with pytest.raises(RSTError, match="no prose"):
        loads("```\nx = 1\n```\n", "md")
