"""Where sentences end: word lists that NLTK's Punkt has learned, and a few rules.

The rules read tokens, so they serve raw text and text that is already tokenised alike.
`attached[i]` says that there is no space before token i.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

from rst_from_scratch.text.tokens import TITLES

# The characters beyond . ? and ! that have Unicode's property Sentence_Terminal, such as 。 and ।
TERMINALS = (
    "\u0589\u061d-\u061f\u06d4\u0700-\u0702\u07f9\u0837\u0839\u083d\u083e\u0964\u0965\u104a\u104b\u1362"
    "\u1367\u1368\u166e\u1735\u1736\u17d4\u17d5\u1803\u1809\u1944\u1945\u1aa8-\u1aab\u1b4e\u1b4f"
    "\u1b5a\u1b5b\u1b5e\u1b5f\u1b7d-\u1b7f\u1c3b\u1c3c\u1c7e\u1c7f\u2024\u203c\u203d\u2047-\u2049"
    "\u2cf9-\u2cfb\u2e2e\u2e3c\u2e53\u2e54\u2e60\u2e61\u3002\ua4ff\ua60e\ua60f\ua6f3\ua6f7\ua876\ua877"
    "\ua8ce\ua8cf\ua92f\ua9c8\ua9c9\uaa5d-\uaa5f\uaaf0\uaaf1\uabeb\ufe12\ufe15\ufe16\ufe52\ufe56\ufe57"
    "\uff01\uff0e\uff1f\uff61\U00010a56\U00010a57\U00010f55-\U00010f59\U00010f86-\U00010f89"
    "\U00011047\U00011048\U000110be-\U000110c1\U00011141-\U00011143\U000111c5\U000111c6\U000111cd"
    "\U000111de\U000111df\U00011238\U00011239\U0001123b\U0001123c\U000112a9\U000113d4\U000113d5"
    "\U0001144b\U0001144c\U000115c2\U000115c3\U000115c9-\U000115d7\U00011641\U00011642\U0001173c-\U0001173e"
    "\U00011944\U00011946\U00011a42\U00011a43\U00011a9b\U00011a9c\U00011c41\U00011c42\U00011ef7\U00011ef8"
    "\U00011f43\U00011f44\U00016a6e\U00016a6f\U00016af5\U00016b37\U00016b38\U00016b44\U00016d6e\U00016d6f"
    "\U00016e98\U0001bc9f\U0001da88"
)
_STOP = re.compile(f"[?!]+|[.{TERMINALS}]")
_EMOJI = re.compile("[\u2600-\u27bf\u2b50\U0001f000-\U0001faff].*|[:;]-?[()DP]")
_CLOSERS = tuple(")]}」』）》")
_QUOTES = ('"', "'", "*", "**", "***", "_", "__", "`")
_RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_NOTE = rf"(?:\d{{1,3}}|[{_RAISED_DIGITS}](?: ?[{_RAISED_DIGITS}]){{0,2}}|[†‡])"
_NOTES = rf"{_NOTE}(?: ?(?:[,˒⁻]|--?) ?{_NOTE})*"  # 12 or 3,4 or 3-5, with a space between tokens
_IN_BRACKETS = re.compile(rf"\[ (?:(?:\^ |note )?(?:{_NOTES}|[a-z])|\w+ needed) \]")
_BARE = re.compile(rf"{_NOTES}(?!\S)|\( {_NOTES} \)")
_LONGEST_NOTE = 15  # tokens
_LONGEST_ASIDE = 40  # tokens. A bracket that stays open for longer may be a slip, or hold real sentences.

_LIST_NUMBER = re.compile(r"(?:\d+\.)+")
_NEVER_LAST = re.compile(rf"(?:{TITLES}|e\.g|i\.e|vs?|cf|viz)\.|{_LIST_NUMBER.pattern}")
_BEFORE_NUMBER = ("no", "nos", "art", "fig", "sec", "ch", "para")
_SPEECH = re.compile(r"said|says?|ask(?:s|ed)?|(?:cr|repl)ie[sd]|(?:call|shout|whisper|exclaim)(?:s|ed)")
_NEVER_FIRST = (",", ";", ":", "&", "%", "=", "/")
_SHORTENED = re.compile(  # abbreviations whose full stop is a token of its own; and any word with no vowel
    r"(?i:supp?l?|sect|chap|refs?|eqn|assoc|acad|chem|phys|sci|inst|est|temp|avg|excl|incl|misc|resp|yrs?|oz)"
    r"|(?![Hh]m|[Mm][hm]|[Ss]hh)[B-DF-HJ-NP-TV-Zb-df-hj-np-tv-z][b-df-hj-np-tv-xz]{2,4}"
)

# Punkt's flags: was a word seen with a capital or in lower case, and first in a sentence or inside one?
_CAPITAL_FIRST = 0b0000010
_CAPITAL_INSIDE = 0b0000100
_LOWER_CASE_INSIDE = 0b0100000
_LOWER_CASE_ANYWHERE = 0b1110000


@dataclass(frozen=True)
class SentenceSplitter:
    abbreviations: list[str]
    starters: list[str]  # words whose capital shows that a sentence begins
    cases: dict[str, int]  # Punkt's flags for each word

    def starts(self, words: Sequence[str], attached: Sequence[bool]) -> list[int]:
        """The first token of each sentence of a paragraph."""
        starts = [0]
        openings = _aside_openings(words)
        closing = _closing_marks(words, attached)
        lettered = [i for i, word in enumerate(words) if has_letters(word)]
        for stop, word in enumerate(words):
            if stop < starts[-1] or not _may_end(word):
                continue
            previous = words[stop - 1] if stop else ""
            start = stop + 1
            while start in closing:
                start += 1
            closed = start > stop + 1
            start = _skip_emoji(words, attached, start)
            start = _skip_notes(words, attached, start, previous)
            if not lettered or start > lettered[-1]:  # marks alone are no sentence
                break
            first = lettered[bisect_left(lettered, starts[-1])]
            if first > stop:
                continue
            if openings.get(start, 0) > starts[-1]:
                continue  # inside brackets that opened in the middle of this sentence
            if attached[start] and word.isascii() and not self._lacks_space(words, stop, start):
                continue  # main.py, threading.Thread
            is_cased = words[first][0].isupper()
            if self._is_end(previous, word, closed, words[start : start + 4], is_cased):
                starts.append(start)
        return starts

    def ends_between(self, before: Sequence[str], after: Sequence[str]) -> bool:
        """Does a sentence with the words `before` end where an EDU with the words `after` begins?"""
        if _skip_footnotes(after, 0) == len(after):
            return False
        tail = list(before[-20:])
        while len(tail) > 3 and _skip_footnotes(tail, len(tail) - 3) == len(tail):
            del tail[-3:]
        while len(tail) > 1 and _EMOJI.fullmatch(tail[-1]):
            tail.pop()
        closed = tail[-1] in _CLOSERS + _QUOTES
        while len(tail) > 1 and tail[-1] in _CLOSERS + _QUOTES:
            tail.pop()
        if _may_end(tail[-1]):
            return self._is_end("".join(tail[-2:-1]), tail[-1], closed, after[:4], before[0][0].isupper())
        return self._ends_without_stop(before, after)

    def _lacks_space(self, words: Sequence[str], stop: int, start: int) -> bool:
        """Did the writer leave out the space between two sentences, as in "It rose.Then we left"?"""
        following = words[start]
        after = words[start + 1] if start + 1 < len(words) else ""
        if not following.istitle() or words[stop] == "..." or after in (".", "("):
            return False
        if following.lower() in self.starters:
            return True
        if stop < 2 or words[stop - 2] == ".":  # System.Console.Write
            return False
        previous = words[stop - 1]
        return (previous.islower() and self._is_common(previous)) or self._was_seen(following, _CAPITAL_FIRST)

    def _is_end(self, previous: str, stop: str, closed: bool, after: Sequence[str], is_cased: bool) -> bool:
        """The words around a possible end: `previous`, `stop`, quotes or brackets if `closed`, `after`.

        `is_cased`: this sentence began with a capital, so the next one should too.
        """
        following = first_word(after)
        if after[0] in _NEVER_FIRST or _STOP.fullmatch(after[0]) or _NEVER_LAST.fullmatch(stop):
            return False
        if stop.endswith(".."):
            return following != "I" and following[0].isupper() and self._is_common(following)
        if not _STOP.fullmatch(stop):  # an abbreviation that the tokeniser knows
            return not following.endswith(".") and self._opens_sentence(following)
        if closed and after[0] in _QUOTES:  # one quotation follows another
            return True
        if closed:
            is_quoted = stop != "." and any(map(_SPEECH.fullmatch, after[:3]))
            return not (following.islower() or is_quoted)  # "Stop!" Anna said.
        if stop != ".":
            return not (stop == "．" and previous[-1:].isdigit())  # ３．５
        if following[0].isdigit() and previous.lower() in _BEFORE_NUMBER:
            return False
        if self._is_unknown_abbreviation(previous, after, is_cased):
            return False
        if previous.lower() in self.abbreviations:
            return len(previous) > 1 and self._opens_sentence(following)
        return not (previous.isdigit() and following.islower())  # the 3. edition

    def _is_unknown_abbreviation(self, word: str, after: Sequence[str], is_cased: bool) -> bool:
        """Do the word's shape and the tokens after its full stop show that the sentence goes on?"""
        following = first_word(after)
        is_rare = word.isalpha() and not (self._is_common(word) or word.lower() in self.starters)
        if after[0].islower() and after[0].isalpha():
            return (is_rare and word.istitle()) or (is_cased and word.isalpha() and len(word) <= 6)
        if _SHORTENED.fullmatch(word) and not (word.islower() and following.istitle()):
            return following.lower() not in self.starters or following == "Figure"  # Suppl. Table 2
        if not (is_rare and word.istitle() and len(word) <= 7):
            return False
        if len(after) > 2 and after[0].istitle() and after[1] == ".":  # Lang. Resour. 12
            return not (after[2].istitle() and after[2].lower() in self.starters)
        return len(word) <= 4 and after[0][0].isdigit()  # Tab. 3

    def _ends_without_stop(self, before: Sequence[str], after: Sequence[str]) -> bool:
        """After a heading, a caption or a list item, only the next EDU's capital gives a sign."""
        last, following = before[-1], first_word(after)
        if _LIST_NUMBER.fullmatch(after[0]):
            return True
        if not following[0].isupper() or last in (",", ";", "，") or after[0] in ("(", "[", "--", "-"):
            return False
        if following == "I":
            return last.istitle() and len(before) > 1
        if last == ":":
            return following.lower() in self.starters
        if last.islower():
            return after[0] not in _QUOTES and (self._is_common(following) or not _SPEECH.fullmatch(last))
        return not (last.isupper() and following.isupper())

    def _opens_sentence(self, word: str) -> bool:
        """Punkt's test of the word after a doubtful full stop: is it written so only at a start?"""
        if not word[0].isupper():
            return False
        if word.lower() in self.starters:
            return True
        return self._was_seen(word, _LOWER_CASE_ANYWHERE) and not self._was_seen(word, _CAPITAL_INSIDE)

    def _is_common(self, word: str) -> bool:
        """Is it an ordinary word, and not a name?"""
        return self._was_seen(word, _LOWER_CASE_INSIDE)

    def _was_seen(self, word: str, flags: int) -> bool:
        return bool(self.cases.get(word.lower(), 0) & flags)


def is_caseless_title(first_edu: Sequence[str]) -> bool:
    """Chinese has no capitals to show where a title ends, so take a first EDU with no final mark for one."""
    last = first_edu[-1][-1]
    return last.isalpha() and last.lower() == last.upper()


def looks_shortened(word: str) -> bool:
    """Could a full stop after this word, inside a sentence, be that of an abbreviation such as Suppl.?"""
    return bool(_SHORTENED.fullmatch(word)) or (word.istitle() and len(word) <= 7)


def _may_end(word: str) -> bool:
    return word.endswith(".") or bool(_STOP.fullmatch(word))


def first_word(words: Sequence[str]) -> str:
    return next((word for word in words[:4] if word[0].isalnum()), words[0])


def _skip_notes(words: Sequence[str], attached: Sequence[bool], i: int, previous: str) -> int:
    """Past the footnotes at i, after a stop. A bare number is one if no space precedes it and one follows."""
    if i == len(words) or previous.lower() in _BEFORE_NUMBER:  # No.5
        return _skip_footnotes(words, i)
    end = _skip_footnotes(words, i, bare=attached[i] or words[i][0] in _RAISED_DIGITS)
    if end < len(words) and (attached[end] or words[end].islower()):  # file.1 is
        return _skip_footnotes(words, i)
    return end


def _skip_footnotes(words: Sequence[str], i: int, bare: bool = False) -> int:
    """The first position from i on that is past any marks such as [3][12]; if `bare`, also 12 or ¹²."""
    while i < len(words):
        ahead = " ".join(words[i : i + _LONGEST_NOTE])
        note = _IN_BRACKETS.match(ahead) or (bare and _BARE.match(ahead))
        if not note:
            break
        i, bare = i + len(note.group().split()), False
    return i


def _closing_marks(words: Sequence[str], attached: Sequence[bool]) -> set[int]:
    """The positions of the closing brackets and quotes."""
    closing = set()
    in_quotation = False
    for i, word in enumerate(words):
        closes = word in _CLOSERS or (word in _QUOTES and attached[i])
        if word == '"':
            if i + 1 < len(words) and attached[i] == attached[i + 1]:  # the spaces around it give no sign
                closes = in_quotation
            in_quotation = not closes
        if closes:
            closing.add(i)
    return closing


def _skip_emoji(words: Sequence[str], attached: Sequence[bool], i: int) -> int:
    """The first position from i on that is past any emoji. One that touches only the next word opens it."""
    end = i
    while end < len(words) and _EMOJI.fullmatch(words[end]):
        end += 1
    if end < len(words) and attached[end] and not attached[i]:
        return i
    return end


def _aside_openings(words: Sequence[str]) -> dict[int, int]:
    """For each token that is inside a short pair of brackets, the position of the opening bracket."""
    openings: dict[int, int] = {}
    still_open = []
    for i, word in enumerate(words):
        if word in ("(", "["):
            still_open.append(i)
        elif word in (")", "]") and still_open:
            opening = still_open.pop()
            if i - opening <= _LONGEST_ASIDE:
                for inside in range(opening + 1, i):
                    openings.setdefault(inside, opening)
    return openings


def has_letters(word: str) -> bool:
    """Is it more than marks? Digits count as letters."""
    return any(map(str.isalnum, word))
