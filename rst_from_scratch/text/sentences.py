"""Where sentences end: NLTK's Punkt judges abbreviations, and a few rules do the rest.

The rules read tokens, so they serve raw text and text that is already tokenised alike.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from rst_from_scratch.text.tokens import TITLES

_STOP = re.compile(r"[?!]+|[.。？！।؟]")
_TRAILING_OFF = re.compile(r"\.{2,}")
_NEVER_LAST = re.compile(rf"(?:{TITLES}|e\.g|i\.e|vs?|cf|viz)\.|(?:\d+\.)+")
_BEFORE_NUMBER = ("no", "nos", "art", "fig", "sec", "ch", "p", "para")
_CLOSERS = tuple(")]}”」』）》")
_QUOTES = ('"', "'", "*", "**", "_")


@dataclass(frozen=True)
class SentenceSplitter:
    abbreviations: list[str]
    starters: list[str]  # words that often begin a sentence
    cases: dict[str, int]  # Punkt's flags: was the word seen with a capital or without, and where?

    @classmethod
    def train(cls, text: str) -> SentenceSplitter:
        """Punkt needs no labels: it learns from running text."""
        from nltk.tokenize.punkt import PunktTrainer

        learned = PunktTrainer(text).get_params()
        cases = {word: flags for word, flags in sorted(learned.ortho_context.items()) if flags}
        return cls(sorted(learned.abbrev_types), sorted(learned.sent_starters), cases)

    @cached_property
    def _punkt(self) -> Any:
        from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

        learned = PunktParameters()
        learned.abbrev_types, learned.sent_starters = set(self.abbreviations), set(self.starters)
        learned.ortho_context = defaultdict(int, self.cases)
        return PunktSentenceTokenizer(learned)

    def starts(self, words: Sequence[str], attached: Sequence[bool]) -> list[int]:
        """The first token of each sentence of a paragraph. `attached[i]`: no space before token i."""
        starts = [0]
        for stop, word in enumerate(words):
            if stop < starts[-1] or not (word.endswith(".") or _STOP.fullmatch(word)):
                continue
            start = stop + 1
            while start < len(words) and _closes(words, attached, start):
                start += 1
            start += _citation_length(words, start)
            if start == len(words):
                break
            if attached[start] and word.isascii() and not words[start].istitle():
                continue  # main.py
            if self._is_end(
                words[stop - 1] if stop else "", word, words[start : start + 4], start > stop + 1
            ):
                starts.append(start)
        return starts

    def ends_between(self, before: Sequence[str], after: Sequence[str]) -> bool:
        """Does the sentence with the words `before` end where an EDU with the words `after` begins?"""
        if _citation_length(after, 0) == len(after):
            return False
        stop = len(before) - 1
        while stop > max(0, len(before) - 9) and (before[stop] in _CLOSERS + _QUOTES or _cites(before, stop)):
            stop -= 1
        word = before[stop]
        if word.endswith(".") or _STOP.fullmatch(word):
            return self._is_end(before[stop - 1] if stop else "", word, after, stop < len(before) - 1)
        following = _first_word(after)
        if not following[:1].isupper() or word in (",", ";", "，") or after[0] in ("(", "["):
            return False
        return (
            not word.islower() or after[0] not in _QUOTES and (len(before) > 3 or self._is_common(following))
        )

    def _is_common(self, word: str) -> bool:
        return bool(self.cases.get(word.lower(), 0) & 32) and word != "I"

    def _is_end(self, previous: str, stop: str, after: Sequence[str], closed: bool) -> bool:
        following = _first_word(after)
        if after[0] in (",", ";", ":") or _STOP.fullmatch(after[0]) or _NEVER_LAST.fullmatch(stop):
            return False
        if _TRAILING_OFF.fullmatch(stop):
            return following[:1].isupper() and self._is_common(following)
        if not _STOP.fullmatch(stop):  # an abbreviation
            self._punkt._params.abbrev_types.add(stop[:-1].lower())
            return self._punkt.text_contains_sentbreak(f"{stop} {following[:50]} x")
        if following[:1].islower() and (closed or stop != "."):
            return False
        if stop != "." or closed:
            return True
        if following[:1].isdigit() and previous.lower() in _BEFORE_NUMBER:
            return False
        return not previous.isalnum() or self._punkt.text_contains_sentbreak(
            f"{previous[-50:]}. {following[:50]} x"
        )


def _first_word(words: Sequence[str]) -> str:
    return next((word for word in words[:4] if word[0].isalnum()), words[0])


def _closes(words: Sequence[str], attached: Sequence[bool], i: int) -> bool:
    return words[i] in _CLOSERS or (attached[i] and words[i] in _QUOTES)


def _cites(words: Sequence[str], i: int) -> bool:
    return words[i] == "[" or (i > 0 and words[i - 1] == "[" and words[i].isdigit())


def _citation_length(words: Sequence[str], start: int) -> int:
    """How many tokens from `start` on are footnote marks, such as [3][12]."""
    end = start
    while end + 2 < len(words) and words[end] == "[" and words[end + 1].isdigit() and words[end + 2] == "]":
        end += 3
    return end - start
