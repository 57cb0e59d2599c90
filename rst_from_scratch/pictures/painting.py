"""Hand a finished layout to matplotlib."""

from math import sqrt

from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.figure import Figure

from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.pictures.files import NotebookFigure, house_style, to_bytes
from rst_from_scratch.pictures.fonts import FAMILY, fonts_for
from rst_from_scratch.pictures.shapes import Picture

MARGIN, BASELINE = 10, 3.2  # points around the picture, and from the bottom of a line up to its letters
PNG_SIDE, PNG_PIXELS = 32_000, 85_000_000  # beyond these, viewers refuse a file or memory runs short
PDF_SIDE = 14_400  # points: the largest page that the format allows
SMALLEST = {"png": 0.8, "pdf": 0.125}  # the scales below which labels cannot be read or set


def paint(picture: Picture, scale: float = 1, families: list[str] | None = None) -> Figure:
    left, bottom, right, top = picture.bounds()
    width, height = right - left + 2 * MARGIN, top - bottom + 2 * MARGIN
    families = families or fonts_for(_text(picture))[0]
    with house_style():
        figure = NotebookFigure(figsize=(width * scale / 72, height * scale / 72))
        axes = figure.add_axes((0, 0, 1, 1), xlim=(left - MARGIN, right + MARGIN))
        axes.set(ylim=(bottom - MARGIN, top + MARGIN))
        axes.set_axis_off()
        for pen in dict.fromkeys(pen for _, pen in picture.lines):
            lines = [points for points, own in picture.lines if own == pen]
            dashes = (0, (3, 2)) if pen.dashed else "solid"
            axes.add_collection(
                LineCollection(lines, colors=pen.color, linewidths=pen.width * scale, linestyles=[dashes])
            )
        polygons, colors = zip(*picture.fills)
        axes.add_collection(PolyCollection(polygons, facecolors=colors, linewidths=0))
        for label in picture.labels:
            axes.text(
                label.x,
                label.y + BASELINE,
                label.text,
                color=label.color,
                size=label.size * scale,
                family=families,
                ha="center" if label.centred else "left",
            )
    return figure


def export(picture: Picture, format: str, name: str) -> bytes:
    """An "svg", "png" or "pdf" file, scaled down if the format needs that."""
    if format == "svg":
        return to_bytes(paint(picture, families=[FAMILY, "sans-serif"]), format)

    left, bottom, right, top = picture.bounds()
    width, height = right - left + 2 * MARGIN, top - bottom + 2 * MARGIN
    if format == "png":
        sharp = 2 if width * height < PNG_PIXELS / 16 else 1.25  # pixels for each point
        scale = min(sharp, PNG_SIDE / max(width, height), sqrt(PNG_PIXELS / (width * height)))
    else:
        scale = min(1, PDF_SIDE / max(width, height))
    if scale < SMALLEST[format]:
        hint = "choose a part, such as EDUs 1-40, or write .svg or .html"
        raise RSTError(f"{name}: too large for a {format.upper()}: {hint}")

    families, missing = fonts_for(_text(picture))
    if missing:
        examples = " ".join(sorted(missing)[:5])
        warn(f"{name}: found no font for {examples}: the {format.upper()} has boxes; .svg and .html do not")
    if format == "png":
        return to_bytes(paint(picture, 1, families), format, dpi=72 * scale)
    return to_bytes(paint(picture, scale, families), format, truetype=families == [FAMILY])


def _text(picture: Picture) -> str:
    return "".join(label.text for label in picture.labels)
