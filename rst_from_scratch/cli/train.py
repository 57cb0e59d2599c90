"""The train command. Its options are the keywords of `api.train`."""

from typing import Any

import click

from rst_from_scratch import api
from rst_from_scratch.cli import options


@click.command(cls=options.Command)
@click.argument("kind")
@options.folders("--train", required=True, help="Files with trees. Can be repeated.")
@options.folders("--dev", help="Can be repeated. Default: a seeded share of --train.")
@options.output("MODEL", "The model file to write.", required=True)
@click.option("--with-segmenter", is_flag=True, help="Train a segmenter too, and store it in the same file.")
@click.option("--preset", default="default", metavar="NAME", help="A named group of settings.")
@click.option("--epochs", type=click.IntRange(min=1), metavar="N", help="Default: the preset's.")
@click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Default: 0.")
@click.option("--vectors", type=options.path, help="Word vectors in GloVe's text format, plain or gzipped.")
@click.option(
    "--encoder",
    metavar="NAME|FOLDER",
    help="Add a frozen transformer's vectors, as from FacebookAI/roberta-base. Needs the extra 'encoder'.",
)
@click.option("--init", metavar="MODEL", help="Fine-tune this model: a file, or a shipped one's name.")
@click.option("--resume", is_flag=True, help="Go on from the checkpoint of an interrupted run.")
@click.option("--overwrite", is_flag=True, help="Replace an existing file, or an unfinished run.")
@options.labels("coarse", "Learn GUM's or RST-DT's relations by class, or as written.")
@options.set_one
@options.read_as
def train(dev: tuple[str, ...], source_format: str | None, **keywords: Any) -> None:
    """Train a parser or a segmenter on your own files.

    KIND is chart, transition, perceptron or segmenter. The first two are the fast twins in tuned/: the
    readable code is trained by python -m rst_from_scratch.li2016 and .jia2016.
    """
    api.train(dev=dev or None, format=source_format, **keywords)
