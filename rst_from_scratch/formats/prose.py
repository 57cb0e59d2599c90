"""Raw text, which has no EDUs yet: plain, or as the prose of a Markdown file."""

import html
import re
from typing import Any

from rst_from_scratch.errors import RSTError
from rst_from_scratch.formats.decoding import Warn, lines
from rst_from_scratch.trees.document import Document

# What sites and editors add to CommonMark, which is all that markdown-it knows.
_FRONT_MATTER = re.compile(r"\A\s*(---|\+\+\+) *\n(#[^\n]*\n)*[\w-]+ *[:=].*?\n(\1|\.\.\.) *$", re.S | re.M)
_EXTENSIONS = re.compile(
    r"""\[\^[\w-]+\]:?                     # a footnote's mark
      | ^\[([ xX]|![A-Z]+)\]               # a task's box, or [!NOTE]
      | ^\$\$.*\$\$$                       # a formula on lines of its own
      | \{\{[<%].{0,300}?[>%]\}\} | \{%.{0,300}?%\} | \{[#:][^{}]*\}$    # templates and attributes
    """,
    re.VERBOSE,
)
_HTML_WITHOUT_PROSE = re.compile(r"<!--.*?(-->|\Z)|<(script|style|pre|table)\b.*?(</\2>|\Z)", re.S | re.I)
_HTML_BREAK = re.compile(r"</?(?:p|div|li|h\d|summary|blockquote|figcaption)\b[^<>]*>", re.I)


def read_plain(text: str, warn: Warn, tree: bool = True) -> Document:
    """Character for character, so that offsets point into the file."""
    return Document(text, sentences_known=False)


def read_markdown(text: str, warn: Warn, tree: bool = True) -> Document:
    """Each heading, paragraph, item and quotation is a paragraph. Code, tables and images are left out."""
    from markdown_it import MarkdownIt

    body = _FRONT_MATTER.sub("", "\n".join(lines(text)))
    body = re.sub(r"(?<=[-#*+.>])\xa0", " ", body)  # some keyboards put a no-break space after these signs
    body = re.sub(r"\[\^[\w-]+\](?!:)", "", body)  # a note that is only an address makes its mark a link
    blocks = []
    tokens = MarkdownIt("js-default", {"html": True}).parse(body)
    for k, token in enumerate(tokens):
        if token.type == "html_block":
            blocks += _html_blocks(token.content)
        elif token.type == "inline" and tokens[k - 1].type in ("paragraph_open", "heading_open"):
            blocks.append("".join(map(_inline_text, token.children or [])))
    paragraphs = []
    for block in blocks:
        words = _EXTENSIONS.sub("", " ".join(block.split())).split()
        if words:
            paragraphs.append(" ".join(words))
    if not paragraphs:
        raise RSTError("it holds no prose, only code, tables or images")
    return read_plain("\n\n".join(paragraphs), warn)


def _inline_text(token: Any) -> str:
    if token.type in ("text", "code_inline"):
        return str(token.content)
    is_break = token.type in ("softbreak", "hardbreak") or token.content.lower().startswith("<br")
    return " " if is_break else ""


def _html_blocks(source: str) -> list[str]:
    source = _HTML_WITHOUT_PROSE.sub("", source)
    source = re.sub(r"(?i)<br\b", " <br", source)
    return [html.unescape(re.sub("<[^<>]*>", "", block)) for block in _HTML_BREAK.split(source)]
