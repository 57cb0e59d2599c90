"""What `python -m rst_from_scratch.li2016` and `.jia2016` share: options, files, tokens and reports.

Nothing here loads the fast twins in tuned/.
"""

import math
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import numpy as np
from tqdm import tqdm

from rst_from_scratch import cli, examples
from rst_from_scratch.arguments import training_documents
from rst_from_scratch.cli import console, options
from rst_from_scratch.errors import RSTError
from rst_from_scratch.models import readable
from rst_from_scratch.models.archive import claim
from rst_from_scratch.models.language import english
from rst_from_scratch.models.settings import as_flat, override
from rst_from_scratch.nn.operations import Array
from rst_from_scratch.pictures.terminal import arcs_text, tree_text
from rst_from_scratch.training.dev_set import format_scores, hold_out
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.pieces import in_pieces
from rst_from_scratch.trees.relations import coarsen, recognize_inventory, relations_of


@dataclass(frozen=True)
class WithTagger:
    """A paper's `Parser`, for documents whose EDUs may have no tokens yet."""

    parser: Any

    def __call__(self, document: Document) -> Document:
        return self.parser(tagged(document))


Epochs = Iterator[tuple[float, WithTagger]]  # the mean loss and the parser after each


def run(kind: str, train_parser: Callable[[list[Document], int, Any, int], Epochs]) -> None:
    """The command of the paper `kind`. It calls `train_parser(documents, epochs, settings, seed)`."""
    task = readable.PAPERS[kind]
    defaults = readable.code_of(kind).Settings()
    listed = " ".join(f"{name}={value}" for name, value in as_flat(defaults).items())

    @click.command(cls=options.Command, epilog=f"The settings, from {kind}/settings.py: {listed}")
    @options.folders("--train", help="Files with trees. Can be repeated. Default: the bundled ones.")
    @options.folders("--dev", help="Likewise. Default: a tenth of --train, or the bundled ones.")
    @options.output("MODEL", "Save the best epoch in this file.")
    @click.option("--epochs", type=click.IntRange(min=1), default=6, metavar="N", show_default=True)
    @click.option("--seed", type=click.IntRange(min=0), default=0, metavar="N", show_default=True)
    @options.set_one
    @options.overwrite
    def command(
        train: Any, dev: Any, output: str | None, epochs: int, seed: int, settings: dict, overwrite: bool
    ) -> None:
        """Train the paper's own code, score it on dev beside a trivial baseline, and parse a short story."""
        for name in settings:
            if name not in as_flat(defaults):
                raise RSTError(f"{kind} has no setting '{name}'; it has {listed}")
        chosen = override(defaults, settings)
        with claim(output, overwrite) if output else nullcontext():
            train_set, dev_set = _corpus(train, dev, output or "")
            pieces = len(in_pieces(train_set, chosen.longest_piece))
            console.show(
                f"Training on {len(train_set)} documents in {pieces} pieces; dev has {len(dev_set)}."
            )
            if not train:
                console.show("The bundled texts are few and model-labelled: they show no accuracy.")
            console.show(f"Scores on dev: {task.metric}.")
            baseline = format_scores(task.score(dev_set, task.baseline))
            console.show(f"{'baseline':<19}  {baseline}  ({task.baseline_name})")
            about = {"documents": len(train_set), "seed": seed}
            best = _keep_best(kind, train_parser(train_set, epochs, chosen, seed), dev_set, output, about)
        story = best(examples.running_example().with_structure(None))
        as_text = tree_text if story.forest else arcs_text
        console.show("\n" + as_text(story, color=console.wants_color()))

    # Autograd's slope of tanh is 1 / cosh(x)^2. For a large x that overflows, and rightly gives 0.
    with np.errstate(over="ignore"):
        sys.exit(cli.run(command, name=f"python -m rst_from_scratch.{kind}"))


def _keep_best(kind: str, epochs: Epochs, dev: list[Document], output: str | None, about: dict) -> WithTagger:
    """The epoch with the highest sum of dev scores. Each new best is saved at once."""
    highest = -math.inf
    for epoch, (loss, parse) in enumerate(epochs, 1):
        if not math.isfinite(loss):
            raise RSTError(f"the loss in epoch {epoch} is {loss}: check your edits, or lower --set rate=...")
        scores = readable.PAPERS[kind].score(tqdm(dev, "dev", leave=False, disable=None), parse)
        seconds = time.process_time()
        console.show(f"epoch {epoch:<2} loss {loss:5.2f}  {format_scores(scores)}  (after {seconds:.0f} s)")
        if sum(scores.values()) >= highest:
            highest = sum(scores.values())
            best = parse
            about = about | {"epoch": epoch, "dev": scores}
            if output:
                readable.save(Path(output), kind, best.parser, english()[0], about)
    where = f"It is saved in {output}." if output else "Add -o MODEL to save it."
    console.show(f"The best was epoch {about['epoch']}. {where}")
    return best


def _corpus(train: Any, dev: Any, output: str = "") -> tuple[list[Document], list[Document]]:
    """With coarse relations and tagged tokens. Every seed gets the same dev set, so that runs compare."""
    train_set = training_documents(train or examples.TREEBANK / "train", None, True, output)
    if train and not dev:
        train_set, dev_set = hold_out(train_set, seed=0)
    else:
        dev_set = training_documents(dev or examples.TREEBANK / "dev", None, True, output)
    inventory = recognize_inventory(relations_of(train_set))

    def prepare(document: Document) -> Document:
        return english()[0].annotate(coarsen(document, inventory))

    return list(map(prepare, train_set)), list(map(prepare, dev_set))


def tagged(document: Document) -> Document:
    """The document with tokens in its EDUs: its own, or else those of the package's tagger."""
    if all(edu.tokens for edu in document.edus):
        return document
    return english()[0].annotate(document)


def pretrained_vectors(size: int) -> dict[str, Array]:
    """The first dimensions of the shipped word vectors, which stand in for GloVe's."""
    _, vectors = english()
    return dict(zip(vectors.words, vectors.look_up(vectors.words)[:, :size]))


def with_progress(steps: Iterable[int]) -> Iterable[int]:
    return tqdm(steps, "training", leave=False, disable=None)
