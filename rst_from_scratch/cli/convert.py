"""The convert command."""

from dataclasses import replace
from functools import partial

import click

from rst_from_scratch.cli import batch, files, options
from rst_from_scratch.errors import warn
from rst_from_scratch.trees.constituency import UNATTACHED, binarize
from rst_from_scratch.trees.dependency import nonprojective
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import coarsen, recognize_inventory, relations_of


@click.command()
@options.inputs
@options.to
@options.file_or_folder
@options.read_as
@click.option("--binarize", "binary", is_flag=True, help="Give each node two children, branching right.")
@options.labels("fine", "coarse turns GUM's or RST-DT's relations into their classes.")
@options.jobs
@options.overwrite
def convert(
    inputs: tuple[str, ...],
    to: str | None,
    output: str | None,
    source_format: str | None,
    binary: bool,
    labels: str,
    workers: int,
    overwrite: bool,
) -> int:
    """Write files in another format."""
    if (to := files.output_format(inputs, to, output)) is None:
        raise click.UsageError("Missing option '--to'.")
    if inputs == (files.STANDARD,) and source_format is None:
        raise click.UsageError("Standard input has no extension: add --from FORMAT.")
    jobs = files.plan(inputs, source_format, to, output, overwrite, skip_text=True)
    return batch.run(batch.Recipe(source_format, partial(_converted, to, binary, labels), to), jobs, workers)


def _converted(to: str, binary: bool, labels: str, document: Document) -> Document:
    if labels == "coarse":
        inventory = recognize_inventory(relations_of([document]))
        if inventory is None:
            warn("the relations are neither GUM's nor RST-DT's, so they stay as written")
        document = coarsen(document, inventory)
    if binary and document.parsed:
        roots = document.roots
        if nonprojective(document.arcs):
            warn("crossing arcs were lifted to make a tree")
        if len(roots) > 1 and to not in ("rs3", "json"):  # the writer would join them in a wider node
            warn(f"the {len(roots)} roots were joined as '{UNATTACHED}'")
            roots = (document.tree,)
        document = replace(document, forest=tuple(map(binarize, roots)), arcs=())
    return document
