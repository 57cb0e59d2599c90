"""Lay out dependencies: an arrow from each head to its dependent, with longer ones above shorter ones."""

from collections.abc import Mapping

from rst_from_scratch.pictures.excerpt import Span
from rst_from_scratch.pictures.shapes import GREEN, INK, INSET, LINE, RED, Pen, Picture, arch, text_row
from rst_from_scratch.pictures.wrapping import Measure
from rst_from_scratch.trees.document import Document

CORNER = 8


def arcs_picture(
    document: Document,
    shown: range,
    measure: Measure,
    narrowest: float,
    pens: Mapping[Span, Pen] | None = None,
) -> Picture:
    """`pens` marks arcs by the span of their dependent, in place of the usual colours."""
    picture, arcs = Picture(measure), document.dependencies
    edges = text_row(picture, document, [(edu, edu + 1) for edu in shown], shown, narrowest)
    xs = {edu: (left + right) / 2 for edu, left, right in zip(shown, edges, edges[1:])}

    def pen_for(edu: int) -> Pen:
        usual = INK if arcs[edu].head is None else GREEN if arcs[edu].multinuclear else RED
        return (pens or {}).get((edu, edu + 1), Pen(usual))

    heads = {edu: head for edu in shown if (head := arcs[edu].head) is not None and head in shown}
    skyline = [12.0] * len(arcs)  # how high the arcs so far reach between each EDU and the next
    for edu in sorted(heads, key=lambda edu: abs(edu - heads[edu])):
        (left, right), side = sorted([edu, heads[edu]]), 1 if edu < heads[edu] else -1
        lines, pen = picture.wrap(arcs[edu].relation, narrowest - 2 * INSET), pen_for(edu)
        top = max(skyline[left:right]) + 7
        skyline[left:right] = [top + LINE * len(lines)] * (right - left)
        picture.arrow(arch(xs[heads[edu]] - 6 * side, xs[edu], 0, top, (CORNER, CORNER)), pen)
        picture.write((xs[edu] + xs[edu + side]) / 2, top + 1, lines, pen.color)

    for edu in shown:
        if edu not in heads:  # a root, or the head is not in the picture
            head, top = arcs[edu].head, max(skyline[max(edu - 1, 0) : edu + 1]) + 12
            lines = picture.wrap(arcs[edu].relation, narrowest - 2 * INSET)
            picture.arrow([(xs[edu], top), (xs[edu], 0)], pen_for(edu))
            lines += [] if head is None else [f"from {head + 1}"]
            picture.write(xs[edu], top + 2, lines, pen_for(edu).color)
    return picture
