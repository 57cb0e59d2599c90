"""Find the paragraphs of a plain text. A heading and a list item are paragraphs too.

A blank line always ends one. The work is in telling what a single line break means.
"""

import re
from statistics import median

_ITEM = re.compile(r"\s*(?:[-*+•◦▪‣·]|#{1,6}|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_MARKED_HEADING = re.compile(r"#{1,6}\s|[-=*_~]{3,}$")
_UNDERLINE = re.compile(r"[-=~]{3,}$")
_LINKS = ("a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with", "and", "or", "that")
_WIDEST = 200  # nobody wraps lines at a greater width


def _is_finished(line: str) -> bool:
    return line.rstrip("\"')]*_ ").endswith(tuple(".?!:…。？！"))


def _runs_on(line: str, following: str) -> bool:
    """Do the words alone show that a sentence goes on in the following line?"""
    if _is_finished(line) or _ITEM.match(following) or _MARKED_HEADING.match(line):
        return False
    words = line.split()
    if words[-1] in _LINKS or (line.endswith(",") and len(words) > 4):  # but not "Dear Ms. Lee,"
        return True
    return len(words) > 1 and following.lstrip(" \t\"'(")[:1].islower()


def _wrapping_width(lines: list[str]) -> float | None:
    """The usual length of a full line, if the text is hard-wrapped."""
    pairs = [(line, following) for line, following in zip(lines, lines[1:]) if line and following]
    longest = max(map(len, lines))
    full = [
        len(line)
        for line, following in pairs
        if len(line) <= _WIDEST
        and (_runs_on(line, following) or (len(line) >= max(45, 0.9 * longest) and not _is_finished(line)))
    ]
    return median(full) if full and len(full) >= 0.2 * len(pairs) else None


def _ends_paragraph(line: str, following: str, width: float | None, spaced: bool) -> bool:
    if _UNDERLINE.match(following):
        return False
    if _ITEM.match(following) or _MARKED_HEADING.match(line):
        return True
    if _runs_on(line, following):
        return False
    if width is None:  # one paragraph a line, or one sentence a line if blank lines part the paragraphs
        return not (spaced and _is_finished(line) and len(line) <= _WIDEST)
    indented = following[0].isspace() and not line[0].isspace() and not _ITEM.match(line)
    had_room = len(line) + 1 + len(following.split()[0]) < 0.85 * width
    if _is_finished(line):
        return indented or (had_room and not spaced)
    return had_room


def paragraph_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each paragraph of a `PlainText.text`."""
    written = text.split("\n")
    lines = [line.rstrip() for line in written]
    width = _wrapping_width(lines)
    blocks = sum(bool(line) and not following for line, following in zip(lines, [*lines[1:], ""]))
    spaced = blocks > 2  # not just a title set apart
    spans: list[tuple[int, int]] = []
    offset, before = 0, ""
    for line, whole in zip(lines, written):
        if line and before and not _ends_paragraph(before, line, width, spaced):
            spans[-1] = (spans[-1][0], offset + len(line))
        elif line:
            spans.append((offset + len(line) - len(line.lstrip()), offset + len(line)))
        offset, before = offset + len(whole) + 1, line
    return spans
