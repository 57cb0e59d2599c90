"""The commands that turn documents into documents: parse, segment and convert. And demo."""

from dataclasses import replace
from functools import partial
from typing import Any

import click

from rst_from_scratch import api, examples
from rst_from_scratch.cli import batch, console, files, options
from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.formats.names import WRITABLE
from rst_from_scratch.pictures.terminal import tree_text
from rst_from_scratch.trees.constituency import UNATTACHED, binarize
from rst_from_scratch.trees.dependency import nonprojective
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import coarsen, recognize_inventory, relations_of


@click.command(cls=options.Command)
def demo() -> None:
    """Parse a short bundled text and show its tree."""
    console.show(tree_text(api.parse(examples.STORY), color=console.wants_color()))
    console.note("")
    console.note("N is a nucleus. S is a satellite: it supports the nucleus that its arrow points to.")
    console.note("Next: rst-from-scratch parse YOURS.txt, or rst-from-scratch draw YOURS.txt -o tree.html")


@click.command(cls=options.Command)
@options.model
@options.many_documents()
@options.labels("coarse", "GUM's 15 classes of relations, or its 32 relations.")
@options.flatten
@click.option(
    "--confidence", is_flag=True, help="How likely each node is to be right, from the chart parser."
)
@options.segmenter
@options.search
@click.option("--trace", is_flag=True, help="Show each step of the transition parser before the tree.")
@options.any_language
def parse(model: str | None, segmenter: str | None, trace: bool, **choices: Any) -> int:
    """Find the tree of raw text or of given EDUs.

    Without --to or -o the tree is drawn in the terminal. A tree that the input holds is ignored.
    A .csv or .jsonl INPUT holds a text in each row; --to csv writes one table with a relation in each row.
    """
    plan = files.Plan.take_from(choices)
    if plan.folder:
        plan.to = plan.to or "json"
    if plan.output and plan.to is None:
        raise click.UsageError(f"The extension of {plan.output} gives no format to write: add --to.")
    if trace and (plan.to or choices["flatten"]):
        raise click.UsageError("--trace shows steps in the terminal, so it takes no --to, -o or --flatten.")

    parser = api.model_for("parse", model or ("transition" if trace else "chart"))
    if trace and parser.kind not in ("transition", "jia2016"):
        raise click.UsageError(f"--trace needs a transition model, not a {parser.kind} model.")
    if plan.to == "csv" and parser.has_confidence:
        choices["confidence"] = True
    parser.check_options(choices["search"], choices["labels"], choices["confidence"])
    if segmenter:
        given = api.model_for("segment", segmenter)
        choices["segmenter"] = parser.choose_segmenter(given, choices["any_language"])
    elif plan.jobs > 1:  # sent together, the two still share their tagger and word vectors
        choices["segmenter"] = parser.own_segmenter or api.load_model(parser.segmenter)
    return batch.run(plan, partial(api.parse, model=parser, explain=trace, **choices))


@click.command(cls=options.Command)
@options.many_documents(WRITABLE)
@click.option("--model", "--segmenter", default="segmenter", metavar="NAME|PATH", help=options.SEGMENTERS)
@options.any_language
def segment(model: str, **choices: Any) -> int:
    """Split raw text into EDUs.

    The result is .edus: one EDU a line, <S> after each sentence, and a blank line after each paragraph.
    """
    plan = files.Plan.take_from(choices, writable=WRITABLE)
    plan.to = plan.to or "edus"
    return batch.run(plan, partial(api.segment, model=api.model_for("segment", model), **choices))


@click.command(cls=options.Command)
@options.many_documents()
@click.option("--binarize", "binary", is_flag=True, help="Give each node two children, branching right.")
@options.flatten
@options.labels("fine", "coarse turns GUM's or RST-DT's relations into their classes.")
def convert(binary: bool, flatten: bool, labels: str, **shared: Any) -> int:
    """Write files in another format, or all their relations as one table (--to csv)."""
    if binary and flatten:
        raise click.UsageError("--binarize and --flatten undo each other: give one.")
    plan = files.Plan(**shared, skip_raw_text=True)
    if plan.to is None:
        raise click.UsageError("Missing option '--to'.")
    plan.tree = plan.to != "edus"
    return batch.run(plan, partial(_converted, plan.to, binary, flatten, labels))


def _converted(to: str, binary: bool, flatten: bool, labels: str, document: Document) -> Document:
    if flatten and document.parsed:  # first, while a list and a sequence still have different names
        document = document.flattened()
    if labels == "coarse":
        inventory = recognize_inventory(relations_of([document]))
        if inventory is None:
            raise RSTError(
                f"{document.name}: its relations are neither GUM's nor RST-DT's, so they have no classes: "
                "leave out --labels coarse"
            )
        fine = document
        document = coarsen(fine, inventory)
        if document.confidence and relations_of([document]) != relations_of([fine]):
            warn(f"{document.name}: dropped the confidence, which was that of the fine labels")
            document = replace(document, confidence={})
    if binary and document.parsed:
        roots = document.roots
        if nonprojective(document.arcs):
            warn(f"{document.name}: crossing arcs were lifted to make a tree")
        if len(roots) > 1 and to not in ("rs3", "json"):  # the writer would join them in a wider node
            warn(f"{document.name}: the {len(roots)} roots were joined as '{UNATTACHED}'")
            roots = (document.tree,)
        document = replace(document, forest=tuple(map(binarize, roots)), arcs=())
    return document
