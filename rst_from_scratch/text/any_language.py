"""Tokens and sentences for a text in any language, from Unicode's properties of its characters alone.

There is no list of abbreviations. The segmenter is given whole paragraphs, and decides at each full stop,
as at any other place, whether an EDU ends there. The sentences are then read off the EDUs.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from rst_from_scratch.text.characters import PlainText
from rst_from_scratch.text.paragraphs import paragraph_spans
from rst_from_scratch.text.tokens import words_at
from rst_from_scratch.trees.document import EDU, Document, Token

# Unicode allows a line break between any two of these characters: their scripts put no space between words.
_UNSPACED = r"\p{Line_Break=ID}\p{Line_Break=CJ}"
_LETTER = rf"[^\W{_UNSPACED}\p{{Line_Break=SA}}]"

# A token's tag is the first of these that matches. They stand in for parts of speech.
_TAGS = {
    "NUMBER": r"\d+(?:[.,:]\d+)*",
    "WORD": rf"{_LETTER}+(?:'{_LETTER}+)*|\p{{Line_Break=SA}}",  # SA: Thai and the like, a letter at a time
    "CHARACTER": rf"(?=\w)[{_UNSPACED}]",
    "STOP": r"\p{Sentence_Terminal}+|…",
    "PAUSE": r"\p{Terminal_Punctuation}",  # a comma, a colon
    "QUOTE": r"\p{Quotation_Mark}",
    "OPEN": r"\p{Open_Punctuation}|-L[RSC]B-",  # a treebank may write "(" as -LRB-
    "CLOSE": r"\p{Close_Punctuation}|-R[RSC]B-",
    "MARK": r"\p{Dash}+|\S",
}


@cache
def _pattern() -> Any:
    import regex  # late: the English models do without it. Python's own `re` does not know these properties.

    return regex.compile("|".join(f"(?P<{tag}>{pattern})" for tag, pattern in _TAGS.items()))


@dataclass(frozen=True)
class AnyLanguage:
    """It does the work of `preprocessor.Preprocessor`, and has learned nothing."""

    def sentences(self, text: str) -> Document:
        """Raw text as the segmenter takes it: one EDU for each paragraph, whose sentences are not known."""
        plain = PlainText(text)
        spans = paragraph_spans(plain.text)
        edus = []
        for number, (start, end) in enumerate(plain.offsets(spans)):
            tokens = tuple(_tokens(text, start, end))
            edus.append(EDU(text[start:end], start, end, number, number, tokens))
        return Document(text, tuple(edus), sentences_known=False)

    def annotate(self, document: Document) -> Document:
        """The same EDUs with tokens, and with their sentences predicted if those are not known."""
        edus = [
            replace(edu, tokens=tuple(_tokens(document.text, edu.start, edu.end))) for edu in document.edus
        ]
        return with_sentences(replace(document, edus=tuple(edus)))


def _tokens(text: str, start: int, end: int) -> Iterator[Token]:
    plain = PlainText(text[start:end])
    matches = list(_pattern().finditer(plain.text))
    if not matches:  # the EDU holds only invisible characters
        yield Token("_", "MARK", "_", start, end)
    spans = [match.span() for match in matches]
    for match, word, (first, last) in zip(matches, words_at(plain, spans), plain.offsets(spans)):
        tag = match.lastgroup
        if tag == "QUOTE":
            tag = _side_of_quote(text, start + first, start + last)
        yield Token(word, tag, word, start + first, start + last)


def _side_of_quote(text: str, start: int, end: int) -> str:
    """One language opens with the mark that another closes with, so the spaces around it count first."""
    before = text[start - 1 : start].strip()
    after = text[end : end + 1].strip()
    if after and not before:
        return "OPEN"
    if before and not after.isalnum():
        return "CLOSE"
    sides = {"Ps": "OPEN", "Pi": "OPEN", "Pe": "CLOSE", "Pf": "CLOSE"}
    return sides.get(unicodedata.category(text[start]), "QUOTE")


def with_sentences(document: Document) -> Document:
    """The same EDUs, which have their tokens, numbered by sentence."""
    if document.sentences_known:
        return document
    edus = []
    number = 0
    has_paragraphs = any(edu.paragraph for edu in document.edus)
    so_far: list[Token] = []
    for before, edu in zip(document.edus[:1] + document.edus, document.edus):
        if so_far and (edu.sentence != before.sentence or _ends_between(so_far, edu.tokens, has_paragraphs)):
            number += 1
            so_far = []
        so_far += edu.tokens
        edus.append(replace(edu, sentence=number))
    return replace(document, edus=tuple(edus), sentences_known=True)


def _ends_between(before: Sequence[Token], after: Sequence[Token], has_paragraphs: bool) -> bool:
    """Does a sentence with the tokens `before` end where an EDU with the tokens `after` begins?"""
    following = _first_letter(after)
    if not following:  # a footnote's number stays with its sentence
        return False
    last = next((token for token in reversed(before) if token.tag not in ("CLOSE", "QUOTE")), before[-1])
    if last.tag == "STOP":
        # Where sentences begin with capitals, a small letter shows an abbreviation or the end of a quotation.
        return not (following.islower() and _first_letter(before).isupper())
    # A treebank may not mark its paragraphs. Then only a capital shows that a heading has ended.
    return not has_paragraphs and last.tag != "PAUSE" and after[0].word[0].isupper()


def _first_letter(tokens: Sequence[Token]) -> str:
    return next((token.word[0] for token in tokens if token.word[0].isalpha()), "")
