"""Break text into lines. `textwrap` counts characters; a font or a terminal gives each its own width."""

import re
from collections.abc import Callable

Measure = Callable[[str], float]


def wrap(text: str, width: float, measure: Measure, indent: float = 0) -> list[str]:
    """Break at a space, else after a hyphen or slash, else anywhere. The first line is `indent` shorter."""
    lines, used = [""], indent
    for word in text.split():
        gap = " " if lines[-1] else ""
        for piece in _pieces(word, width, measure):
            if used and used + measure(gap + piece) > width:
                lines.append("")
                used, gap = 0, ""
            lines[-1] += gap + piece
            used += measure(gap + piece)
            gap = ""
    return lines


def _pieces(word: str, width: float, measure: Measure) -> list[str]:
    if measure(word) <= width:
        return [word]
    parts = re.findall(r"[^-/]+[-/]*|[-/]+", word)
    return [piece for part in parts for piece in ([part] if measure(part) <= width else part)]
