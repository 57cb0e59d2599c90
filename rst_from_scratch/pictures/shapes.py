"""A picture as plain geometry. Lengths are in points, and y grows upwards."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from math import cos, pi, sin, sqrt
from typing import NamedTuple

from rst_from_scratch.pictures.excerpt import Span, numbers
from rst_from_scratch.pictures.terminal import printable
from rst_from_scratch.pictures.wrapping import Measure, wrap
from rst_from_scratch.trees.document import Document

Point = tuple[float, float]

INK, GREY, FAINT, PAPER = "#1f2933", "#66727f", "#c3cad2", "#f3f5f7"
RED, GREEN, BLUE = "#b3361f", "#1c7358", "#1565c0"
TEXT_SIZE, LABEL_SIZE = 9, 8
LINE = 12  # the height of a line of either size
INSET = 10  # how far text stays from the edges of its column


class Label(NamedTuple):
    x: float
    y: float  # the bottom of the line
    text: str
    color: str = INK
    size: float = LABEL_SIZE
    centred: bool = True  # if not, x is the left edge


class Pen(NamedTuple):
    color: str = GREY
    width: float = 0.9
    dashed: bool = False


@dataclass
class Picture:
    """`measure` gives the width of a text at size 1."""

    measure: Measure
    labels: list[Label] = field(default_factory=list)
    lines: list[tuple[list[Point], Pen]] = field(default_factory=list)
    fills: list[tuple[list[Point], str]] = field(default_factory=list)

    def wrap(self, text: str, width: float, size: float = LABEL_SIZE) -> list[str]:
        return wrap(printable(text), width / size, self.measure)

    def write(self, x: float, bottom: float, lines: Sequence[str], color: str) -> None:
        self.labels += [Label(x, bottom + k * LINE, line, color) for k, line in enumerate(reversed(lines))]

    def arrow(self, points: list[Point], pen: Pen) -> None:
        """A line that ends by pointing straight down."""
        x, y = points[-1]
        self.lines.append(([*points[:-1], (x, y + 5)], pen))
        self.fills.append(([(x, y), (x - 2.6, y + 6), (x + 2.6, y + 6)], pen.color))

    def extent(self, label: Label) -> tuple[float, float]:
        width = self.measure(label.text) * label.size
        left = label.x - width / 2 if label.centred else label.x
        return left, left + width

    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right, top."""
        points = [point for shape, _ in [*self.lines, *self.fills] for point in shape]
        for label in self.labels:
            left, right = self.extent(label)
            points += [(left, label.y), (right, label.y + LINE)]
        xs, ys = zip(*points)
        return min(xs), min(ys), max(xs), max(ys)

    def put_above(self, other: "Picture", gap: float) -> None:
        dy = self.bounds()[3] + gap - other.bounds()[1]
        self.labels += [label._replace(y=label.y + dy) for label in other.labels]
        self.lines += [([(x, y + dy) for x, y in points], pen) for points, pen in other.lines]
        self.fills += [([(x, y + dy) for x, y in points], color) for points, color in other.fills]


def arch(start: float, end: float, base: float, top: float, corner: Point) -> list[Point]:
    """Up from (start, base), along `top`, and down to (end, base). `corner` holds the two radii."""
    rx = min(corner[0], abs(end - start) / 2) * (1 if start < end else -1)
    quarter = [(rx * (1 - cos(k * pi / 24)), top - corner[1] * (1 - sin(k * pi / 24))) for k in range(13)]
    up, down = [(start + dx, y) for dx, y in quarter], [(end - dx, y) for dx, y in reversed(quarter)]
    return [(start, base), *up, *down, (end, base)]


def column_width(relations: set[str], measure: Measure) -> float:
    """The narrowest column: the label of an arrow between neighbours fits on one line, within reason."""
    longest = max((measure(printable(relation)) * LABEL_SIZE for relation in relations), default=0)
    return min(max(longest, 76), 124) + 2 * INSET + 1


def text_row(
    picture: Picture, document: Document, columns: Sequence[Span], shown: range, narrowest: float
) -> list[float]:
    """Hang each column's text below y = 0 and return their edges. The first chosen EDU is at x = 0."""
    edges = [-narrowest * sum(end <= shown.start for _, end in columns)]
    texts = []
    for start, _ in columns:
        text = printable(document.edus[start].text) if start in shown else "…"
        square = sqrt(picture.measure(text) * TEXT_SIZE * LINE)  # the side of a square that it would fill
        width = max(narrowest, min(1.3 * square + 2 * INSET, 400))
        texts.append(picture.wrap(text, width - 2 * INSET, TEXT_SIZE))
        edges.append(edges[-1] + width)

    for span, lines, left, right in zip(columns, texts, edges, edges[1:]):
        middle, bottom = (left + right) / 2, -(len(lines) + 1) * LINE - 9
        picture.labels.append(Label(middle, -LINE - 2, numbers(*span), GREY))
        for k, line in enumerate(lines):
            picture.labels.append(Label(middle, -(k + 2) * LINE - 3, line, INK, TEXT_SIZE))
        if span[0] in shown:
            picture.fills.append(
                ([(left + 4, 0), (right - 4, 0), (right - 4, bottom), (left + 4, bottom)], PAPER)
            )
    return edges
