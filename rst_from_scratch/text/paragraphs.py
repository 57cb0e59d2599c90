"""Find the paragraphs of a plain text. A heading and a list item are paragraphs too.

A blank line ends one, unless the whole text is double-spaced. The work is in telling what a single
line break means.
"""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from statistics import median

from rst_from_scratch.errors import RSTError
from rst_from_scratch.text.sentences import TERMINALS

_ITEM = re.compile(r"\s*(?:[-*+•◦▪‣·]|#{1,6}|\(?\d{1,2}[.)]|\(?[a-z]\))\s")
_MARKED_HEADING = re.compile(r"#{1,6}\s|[-=*_~]{3,}$")
_UNDERLINE = re.compile(r"[-=~]{3,}$")
_FINAL_MARK = re.compile(f"[.?!:：…{TERMINALS}]")
_LINKS = ("a", "an", "the", "of", "to", "in", "on", "at", "by", "for", "from", "with", "and", "or", "that")
_NARROWEST = 25  # nobody wraps lines at a smaller width
_WIDEST = 200  # or at a greater one
_SLACK = 0.85  # letters differ in width, so a full line may have only this share of the usual number


def _is_finished(line: str) -> bool:
    return bool(_FINAL_MARK.match(line.rstrip("\"')]」』）*_ ")[-1:]))


def _is_caseless(character: str) -> bool:
    """A letter of a script that has no capitals, such as Arabic or Chinese."""
    return unicodedata.category(character) == "Lo"


def _runs_on(line: str, following: str) -> bool:
    """Do the words alone show that a sentence goes on in the following line?"""
    if _is_finished(line) or _ITEM.match(following) or _MARKED_HEADING.match(line):
        return False
    words = line.split()
    if words[-1] in _LINKS or (line.endswith(",") and len(words) > 4):  # but not "Dear Ms. Lee,"
        return True
    return len(words) > 1 and following.lstrip(" \t\"'(")[:1].islower()


def _needed_width(line: str, following: str) -> int:
    """The length that the line would have with the following line's first word on it."""
    word = following.split()[0]
    may_be_cut = unicodedata.east_asian_width(word[0]) == "W"  # as in Chinese, after any character
    return len(line) + 1 + (1 if may_be_cut else len(word))


def _pairs(lines: Sequence[str], distance: int) -> list[tuple[str, str]]:
    """Each line with the one that stands `distance` lines below it, if neither is blank."""
    return [(line, following) for line, following in zip(lines, lines[distance:]) if line and following]


def _is_double_spaced(lines: list[str]) -> bool:
    """Is it wrapped prose with a blank line after each line, as text copied from a PDF often is?

    Wrapping makes lines of nearly one length, and breaks most of them between two plain words.
    Short paragraphs, lists and verse do not do both.
    """
    filled = [line for line in lines if line]
    if len(_pairs(lines, 1)) > 0.1 * len(filled) or not any(map(_is_finished, filled)):
        return False
    pairs = _pairs(lines, 2)
    broken = []
    for line, following in pairs:
        first = following.lstrip()[0]
        if line[-1].isalpha() and (first.islower() or _is_caseless(first)):
            broken.append((line, following))
    if not broken:
        return False
    usual = median(len(line) for line, _ in broken)
    full = {pair for pair in pairs if _needed_width(*pair) >= _SLACK * usual}
    regular = [pair for pair in broken if pair in full and _SLACK * len(pair[0]) <= usual]
    return _NARROWEST <= usual <= _WIDEST and len(regular) >= max(0.8 * len(broken), 0.4 * len(full))


def _wrapping_width(lines: Sequence[str]) -> float | None:
    """If the text is hard-wrapped, a length that surely fits on a line."""
    pairs = _pairs(lines, 1)
    longest = max(map(len, lines))
    full = []
    for line, following in pairs:
        shortest = 20 if _is_caseless(line[-1]) else 45  # without capitals, `_runs_on` finds nothing
        is_long = len(line) >= max(shortest, 0.9 * longest) and not _is_finished(line)
        if len(line) <= _WIDEST and (is_long or _runs_on(line, following)):
            full.append((line, following))
    if not full or len(full) < 0.2 * len(pairs):
        return None
    if len(full) >= 5 and all(_needed_width(*pair) > longest for pair in full):  # wrapped by counting letters
        return longest
    return _SLACK * median(len(line) for line, _ in full)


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
    had_room = _needed_width(line, following) <= width
    if _is_finished(line):
        return indented or (had_room and not spaced)
    return had_room


def _lines(text: str) -> list[tuple[int, str]]:
    """Where each line starts, and the line without its final spaces. Double spacing is taken out."""
    lines = [(match.start(), match.group().rstrip()) for match in re.finditer("(?m)^.*", text)]
    if not _is_double_spaced([line for _, line in lines]):
        return lines
    single_spaced = lines[:1]
    for (_, before), (start, line) in pairwise(lines):
        if line or not before:
            single_spaced.append((start, line))
    return single_spaced


def paragraph_spans(text: str) -> list[tuple[int, int]]:
    """The start and end of each paragraph of a `PlainText.text`."""
    if not text.strip():
        raise RSTError("the text is empty")
    starts, lines = zip(*_lines(text))
    width = _wrapping_width(lines)
    blocks = sum(bool(line) and not following for line, following in pairwise([*lines, ""]))
    spaced = blocks > 2  # not just a title set apart
    spans: list[tuple[int, int]] = []
    before = ""
    for start, line in zip(starts, lines):
        end = start + len(line)
        if line and before and not _ends_paragraph(before, line, width, spaced):
            spans[-1] = (spans[-1][0], end)
        elif line:
            spans.append((end - len(line.lstrip()), end))
        before = line
    return spans
