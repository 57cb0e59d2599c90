"""The draw command."""

from dataclasses import replace
from typing import Any

import click

from rst_from_scratch import api, formats, pictures
from rst_from_scratch.arguments import refuse_to_replace
from rst_from_scratch.cli import console, files, options
from rst_from_scratch.errors import about
from rst_from_scratch.pictures.terminal import arcs_text, tree_text


@click.command(cls=options.Command)
@click.argument("source", metavar="INPUT", type=options.path)
@options.output("PICTURE", "An .svg, .png, .pdf or .html file. Default: the terminal.")
@click.option(
    "--style",
    type=click.Choice(pictures.STYLES),
    default="tree",
    help="The RST diagram, an outline that runs down the page, or dependency arcs.",
)
@click.option(
    "--gold", metavar="FILE", type=options.path, help="Draw this tree too, and mark the differences."
)
@click.option("--edus", metavar="FIRST-LAST", type=options.edu_range, help="Only these EDUs: 10-25.")
@click.option("--depth", metavar="N", type=click.IntRange(0), help="Fold what lies deeper than N levels.")
@options.read_as
@options.model
@options.segmenter
@options.search
@options.labels("coarse", "For a text that is parsed here: GUM's 15 classes, or its 32 relations.")
@options.any_language
def draw(
    source: str,
    output: str | None,
    style: str,
    gold: str | None,
    edus: tuple[int, int] | None,
    depth: int | None,
    source_format: str | None,
    model: str | None,
    **for_parser: Any,
) -> None:
    """Draw a tree, parsing the text first if need be.

    The .html page of a text that is parsed here also shows the parser's reasons and confidence.
    """
    if output == files.STANDARD:
        output = None
    if output is not None:
        refuse_to_replace(source, output)
        refuse_to_replace(gold, output)
    elif gold is not None:
        raise click.UsageError("--gold needs -o PICTURE.")
    reference = None if gold is None else formats.read(gold)

    document = files.load(source, source_format, tree=model is None)
    if model is not None or not document.parsed:
        parser = api.model_for("parse", model or "chart")
        is_page = output is not None and output.lower().endswith(".html")
        for_parser.update(explain=is_page, confidence=is_page and parser.has_confidence)
        parsed = api.parse(replace(document, name=files.label(source)), parser, **for_parser)
        document = replace(parsed, name=document.name)  # messages name the path, but a picture must not

    with about(files.label(source)):
        if output is None:
            as_text = arcs_text if style == "arcs" else tree_text
            console.show(as_text(document, color=console.wants_color(), edus=edus, depth=depth))
        else:
            pictures.draw(document, output, style=style, gold=reference, edus=edus, depth=depth)
