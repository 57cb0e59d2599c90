"""How wide a text is, and which fonts can draw it."""

import os
import unicodedata
from functools import cache

from matplotlib import get_data_path
from matplotlib.font_manager import fontManager
from matplotlib.ft2font import FT2Font

# matplotlib brings this font along, so a layout is the same on every machine. It is also wider than
# the fonts that a browser may put in its place.
FAMILY = "DejaVu Sans"
FALLBACKS = (
    "Noto Sans CJK SC", "Noto Sans CJK JP", "PingFang SC", "Hiragino Sans", "Microsoft YaHei",
    "Malgun Gothic", "WenQuanYi Zen Hei", "Arial Unicode MS", "Nirmala UI", "Noto Sans Devanagari",
    "Noto Sans Thai", "Segoe UI Symbol", "Noto Emoji", "Symbola",
)  # fmt: skip
UNKNOWN_WIDTH = 1.3  # room for an ideograph, an emoji or an empty box


@cache
def _font() -> FT2Font:
    font = FT2Font(os.path.join(get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"))
    font.set_size(100, 72)
    return font


@cache
def _advance(character: str) -> float:
    if unicodedata.category(character) in ("Mn", "Me"):
        return 0
    if not _font().get_char_index(ord(character)):
        return UNKNOWN_WIDTH
    return _font().load_char(ord(character)).linearHoriAdvance / 65536 / 100


def measure(text: str) -> float:
    """The width at size 1, without kerning."""
    return sum(map(_advance, text))


def fonts_for(text: str) -> tuple[list[str], set[str]]:
    """The installed families that the text needs, and the characters that none of them has."""

    def lacking(font: FT2Font, characters: set[str]) -> set[str]:
        return {character for character in characters if not font.get_char_index(ord(character))}

    families, missing = [FAMILY], lacking(_font(), set(text))
    installed = {entry.name: entry.fname for entry in fontManager.ttflist if entry.name in FALLBACKS}
    for family in FALLBACKS:
        if missing and os.path.isfile(installed.get(family, "")):
            if (left := lacking(FT2Font(installed[family]), missing)) != missing:
                families.append(family)
            missing = left
    return families, missing
