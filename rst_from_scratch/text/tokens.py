"""Cut text into words as the GUM corpus does: do n't, U.S., well - known, non-profit.

Each stretch between spaces is cut by itself, so a text that is already tokenised keeps its words.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from rst_from_scratch.text.characters import PlainText

TITLES = "Mr|Mrs|Ms|Mx|Mme|Mlle|Messrs|Dr|Drs|Prof|Rev|Fr|Hon|Gen|Col|Capt|Lt|Sgt|Gov|Sen|Rep|Pres|St|Mt|Ft"
TITLES += "|MR|MRS|DR|GEN|ST"
_ABBREVIATIONS = (
    "Jr|Sr|Esq|Inc|Corp|Co|Ltd|Bros|Dept|Univ|Ave|Blvd|Rd|Calif|Fla|Conn|"
    "Jan|Feb|Mar|Apr|Jun|Jul|Aug|Sept?|Oct|Nov|Dec|Mon|Tues?|Thurs?|Fri|"
    "etc|al|vs|viz|cf|ca|pp|approx|ibid|[Vv]ols?|Figs?|Eqs?|eds|Ph\\.D|[BM]\\.Sc"
)
_PREFIXES = "anti|bi|co|counter|cross|de|e|ex|inter|intra|macro|micro|mid|mini|multi|neo|non|pan|post|pre|pro"
_PREFIXES += "|proto|pseudo|quasi|re|semi|socio|sub|super|trans|tri|ultra|un"
_CLITIC = r"(?i:n't|' ?(?:s|re|m|ve|ll|d))\b"

# The first alternative that matches wins. One that can fail late is bounded, which keeps the time linear.
PATTERN = "|".join(
    [
        r"""(?:https?://|ftp://|www\.|doi:)[^\s<>"]{0,2000}[\w/]""",
        r"\w[\w.+-]{0,63}@\w[\w-]{0,63}(?:\.[\w-]{1,63}){1,8}",  # an e-mail address
        r"(?:\w[\w-]{0,63}\.){1,8}(?:com|org|net|edu|gov|io)\b(?:/[\w/.-]{0,200}\w)?",
        r"-[LR][RSC]B-",  # a treebank's brackets
        rf"(?:{TITLES}|{_ABBREVIATIONS})\.(?!\.)",
        r"(?:[A-Za-z]\.){1,8}[A-Za-z](?:\.(?!\.)|\b)",  # U.S., e.g.
        r"[A-HJ-Zbcdpv]\.(?!\.)",  # an initial; p. 7
        _CLITIC,
        r"(?i:can(?=not\b)|(?:gon|wan)(?=na\b)|got(?=ta\b))",
        r"(?i:'(?:em|cause|cuz|til|\d\ds?)\b(?!'))",
        r"(?:\d{3}-)?\d{3}-\d{4}\b",  # a telephone number
        r"\d+(?:[.,:/]\d+)+(?:st|nd|rd|th)?",
        r"\d+(?=(?:[ap]m|[kcm]?m|[km]?g|ml|ft|lbs?|mph)\b)",
        r"[^\W\d]{1,20}-$",  # a word that the speaker broke off
        rf"[#@]?(?i:(?:{_PREFIXES})-(?=\w))?\w+?(?={_CLITIC}|\b)(?:(?!{_CLITIC})'\w+?(?={_CLITIC}|\b))?"
        r"(?:(?<=[A-Z])&[A-Z]{1,2}\b)?",  # a word, up to its clitic: non-stop, O'Neill, R&D
        r"\.{2,}|[?!]+|-+|—+|``|^''$|\*+|=+|#+|^[:;]-?[()DP]$",
        "[\U0001f1e6-\U0001f1ff]{2}",  # a flag
        r"\S",
    ]
)
_NUMBERED = re.compile(r"(?:\d{1,2}\.){1,4}(?=\s+\S)")  # "2.1." at the head of a list item or a section
_SPELLINGS = {"``": '"', "''": '"', "…": "...", "—": "--", "——": "--", "---": "--"}
_SPELLINGS |= {f"' {clitic}": f"'{clitic}" for clitic in ("s", "re", "m", "ve", "ll", "d")}
_SPELLINGS |= {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_STRETCH = re.compile(r"(?<!\S)' (?:s|re|m|ve|ll|d)(?!\S)|\S{1,2000}")  # the bound keeps the time linear
_TOKEN = re.compile(PATTERN)


@lru_cache(maxsize=20_000)
def _cut(stretch: str) -> tuple[tuple[int, int], ...]:
    if stretch.isalpha() and not stretch.lower().startswith(("can", "gon", "wan", "got")):
        return ((0, len(stretch)),)
    if not stretch.isascii():  # to `re`, ² and ½ are letters: put a mark in their place
        stretch = "".join("§" if unicodedata.category(letter) == "No" else letter for letter in stretch)
    return tuple(token.span() for token in _TOKEN.finditer(stretch))


def token_spans(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The tokens of one paragraph or EDU of a `PlainText.text`. Every non-space letter is in one."""
    number = _NUMBERED.match(text, start, end)
    if number:
        yield number.span()
        start = number.end()
    for stretch in _STRETCH.finditer(text, start, end):
        offset = stretch.start()
        for first, last in _cut(stretch.group()):
            yield offset + first, offset + last


def words_at(plain: PlainText, spans: list[tuple[int, int]]) -> list[str]:
    """The tokens as the models see them: accents composed, and one spelling for quotes and dashes."""
    words = []
    for start, end in spans:
        word = "".join(plain.letters[start:end])
        words.append(_SPELLINGS.get(word, word))
    return words
