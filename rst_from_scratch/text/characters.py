"""A plain view of a text, in which it no longer matters how the text was typed or saved.

The rules for paragraphs, sentences and tokens read this view. The text itself is never changed.
"""

import re
import unicodedata
from collections.abc import Sequence

_PLAIN = str.maketrans(
    dict.fromkeys("‘’‚‛′ʼ", "'")
    | dict.fromkeys("“”„‟«»″", '"')
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("‒–―", "—")
    | dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n")
)
_UNUSUAL = re.compile("[^ -~]")
_MOST_MARKS = 30  # on one letter. Composing takes quadratic time, and no script needs more.


def _is_invisible(character: str) -> bool:
    """A byte order mark, a soft hyphen, a zero-width space and the like."""
    return unicodedata.category(character) in ("Cf", "Cc") and not character.isspace()


def _is_mark(character: str) -> bool:
    """An accent, a skin tone, or the later part of a decomposed Korean syllable."""
    is_modifier = "\U0001f3fb" <= character <= "\U0001f3ff" or "\u1160" <= character <= "\u11ff"
    return is_modifier or unicodedata.category(character).startswith("M")


class PlainText:
    """`letters[i]` is what a reader sees as one character, and it begins at `starts[i]` in the text.

    `text[i]` is its first code point, so that regular expressions can count in letters.
    """

    def __init__(self, text: str) -> None:
        present = set(_UNUSUAL.findall(text))
        invisible, marks = set(filter(_is_invisible, present)), set(filter(_is_mark, present))
        self.original = text
        self.letters: Sequence[str]
        self.starts: Sequence[int]
        if invisible or marks or "\r\n" in text or not unicodedata.is_normalized("NFC", text):
            self.letters, self.starts = _group(text, invisible, marks)
            self.text = "".join(letter[0] for letter in self.letters)
        else:
            self.text = self.letters = text.translate(_PLAIN)
            self.starts = range(len(text) + 1)

    def offsets(self, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
        """Where spans that cover all visible letters stand in the text. They take in the invisible ones."""
        starts = [self.starts[start] for start, _ in spans]
        for k in range(1, len(spans)):
            gap = self.original[self.starts[spans[k - 1][1]] : starts[k]]
            if gap and not gap[-1].isspace():
                starts[k] -= len(gap.rsplit(None, 1)[-1])
        if spans:
            starts[0] = len(self.original) - len(self.original.lstrip())
        limits = [*starts[1:], len(self.original)]
        return [(a, a + len(self.original[a:b].rstrip())) for a, b in zip(starts, limits)]


def _group(text: str, invisible: set[str], marks: set[str]) -> tuple[list[str], list[int]]:
    letters: list[str] = []
    starts = []
    for position, character in enumerate(text):
        before = text[position - 1] if position else " "
        after_letter = bool(letters) and not letters[-1].isspace()
        joined_emoji = before == "\u200d" and unicodedata.category(character) == "So"
        if character in invisible or before + character == "\r\n":
            continue
        if after_letter and (character in marks or joined_emoji):
            letters[-1] = (letters[-1] + character)[:_MOST_MARKS]
        else:
            letters.append(character)
            starts.append(position)
    composed = [unicodedata.normalize("NFC", letter).translate(_PLAIN) for letter in letters]
    return composed, [*starts, len(text)]
