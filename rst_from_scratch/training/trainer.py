"""Training from start to finish: documents in; a model file, a checkpoint and a learning curve out."""

import os
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from rst_from_scratch.errors import RSTError, RSTWarning, about, option, warn
from rst_from_scratch.models import Model
from rst_from_scratch.models.archive import claim
from rst_from_scratch.models.language import languages_of, names
from rst_from_scratch.nn.weights import Params
from rst_from_scratch.text.any_language import AnyLanguage, with_sentences
from rst_from_scratch.training.checkpoint import conditions_of, load_checkpoint, save_checkpoint
from rst_from_scratch.training.dev_set import format_scores, hold_out
from rst_from_scratch.training.loop import Run, fit
from rst_from_scratch.training.new_model import configure, describe_vectors, segmenter_for, start_network
from rst_from_scratch.trees.constituency import UNATTACHED
from rst_from_scratch.trees.dependency import ROOT
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.relations import coarsen, recognize_inventory, relations_of, rename_relations
from rst_from_scratch.tuned.embeddings import TrainingEDU

READABLE = {"chart": "li2016", "transition": "jia2016"}


def train(
    kind: str,
    train: Sequence[Document],
    dev: Sequence[Document] | None,
    output: str | Path,
    *,
    preset: str = "default",
    epochs: int | None = None,
    seed: int = 0,
    vectors: str | os.PathLike[str] | None = None,
    encoder: str | os.PathLike[str] | None = None,
    init: str | os.PathLike[str] | None = None,
    resume: bool = False,
    overwrite: bool = False,
    with_segmenter: bool = False,
    labels: str = "coarse",
    settings: dict[str, Any] | None = None,
    quiet: bool = False,
) -> Model:
    """Returns the model of the best epoch, which is also in `output`. See docs/training.md."""
    if seed < 0 or labels not in ("coarse", "fine"):
        raise RSTError("the seed must not be negative, and labels must be coarse or fine")
    checkpoint = Path(f"{output}.checkpoint")
    segmenter_checkpoint = Path(f"{output}.segmenter.checkpoint")
    for path in checkpoint, segmenter_checkpoint:
        if path.exists() and not (resume or overwrite):
            ways = f"add {option('resume')} to go on, or {option('overwrite')} to replace it"
            raise RSTError(f"{path}: holds an earlier run: {ways}")
    resumed = load_checkpoint(checkpoint, {"kind": kind})[1] if resume and checkpoint.exists() else {}
    with_segmenter = with_segmenter or (resume and segmenter_checkpoint.exists())
    given_epochs = {} if epochs is None else {"epochs": epochs}
    settings = (settings or {}) | given_epochs

    with claim(output, overwrite or bool(resumed)):
        languages = languages_of([document.text for document in train])
        model = configure(kind, preset, settings, vectors, init, encoder, resumed, languages)
        _check_documents(model, train, dev)
        segmenter = segmenter_for(model, given_epochs) if with_segmenter else None
        if not resume:
            segmenter_checkpoint.unlink(missing_ok=True)  # an earlier run's must not be resumed with this one
        trainer = _Trainer(train, dev, Path(f"{output}.vectors"), preset, seed, labels, resume, quiet)
        if kind in READABLE:
            trainer.say(
                "This trains the fast twins in tuned/. To train the readable code, with your edits: "
                f"python -m rst_from_scratch.{READABLE[kind]}"
            )
        if segmenter is not None:
            segmenter, _ = trainer.run(segmenter, segmenter_checkpoint, lambda best: None)
            model = replace(model, own_segmenter=segmenter)
        model, run = trainer.run(model, checkpoint, lambda best: best.save(output))
    if run.best_epoch["epoch"] == 0:
        warn("every epoch scored below the model that it started from: lower --set rate=..., or add data")
    trainer.say(f"Kept epoch {run.best_epoch['epoch']} in {output}.")
    if find_spec("matplotlib"):  # a browser has none
        from rst_from_scratch.pictures.curves import learning_curve

        learning_curve(run.history, Path(f"{output}.png"))
        trainer.say(f"The learning curve is in {output}.png.")
    trainer.say(f"{checkpoint} lets {option('resume')} add more epochs, and may be deleted.")
    return model


def _check_documents(model: Model, train: Sequence[Document], dev: Sequence[Document] | None) -> None:
    if not train or (dev is not None and not dev):
        raise RSTError(f"there are no {'dev' if train else 'training'} documents")
    for document in [*train, *(dev or ())]:
        with about(document.name or "a document"):
            if not (document.edus if model.job == "segment" else document.parsed):
                raise RSTError(f"has no {'tree' if document.edus else 'EDUs'} to learn from")
            model.check_length(document)


@dataclass(frozen=True)
class _Trainer:
    """What the runs of a parser and of its segmenter share."""

    train: Sequence[Document]
    dev: Sequence[Document] | None
    stored: Path  # the folder for an encoder's vectors
    preset: str
    seed: int
    labels: str
    resume: bool
    quiet: bool

    def say(self, message: str) -> None:
        if not self.quiet:
            print(message, file=sys.stderr, flush=True)

    def run(self, model: Model, checkpoint: Path, save: Callable[[Model], None]) -> tuple[Model, Run]:
        train, dev = self.prepare(model)
        network = start_network(model, train, np.random.default_rng(self.seed))
        task = network.task
        edus = sum(len(document.edus) for document in train)
        self.say(f"Training on {len(train)} documents ({edus:,} EDUs): the {model.kind} model.")
        if network.lexicon.vectors is not None:
            self.say(describe_vectors(network, train))
        conditions = {"preset": self.preset, "seed": self.seed} | conditions_of(model, network, train + dev)
        if self.resume and checkpoint.exists():
            run, _ = load_checkpoint(checkpoint, conditions)
            self.say(f"Resuming after epoch {run.epochs_done}.")
        else:
            run = Run.starting_from(network.params)

        def score(params: Params) -> dict[str, float]:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore", RSTWarning)
                return task.score(dev, replace(network, params=params).parse)

        def best_model() -> Model:
            best = run.best_epoch
            facts = {"documents": len(train), "seed": self.seed, "epoch": best["epoch"], "dev": best["dev"]}
            return replace(model, network=replace(network, params=run.best), about=facts)

        baseline = task.score(map(with_sentences, dev), task.baseline)
        name, figure = next(iter(baseline.items()))  # the first alone, since a baseline's labels mean nothing
        self.say(f"Dev scores are {task.metric}. The baseline, {task.baseline_name}: {name} {figure:.1f}")
        if model.network.params and not run.history:  # fine-tuning
            run.history.append({"epoch": 0, "loss": None, "seconds": 0, "dev": score(run.best)})
            self.say(f"epoch  0  before training  dev {format_scores(run.history[0]['dev'])}")
        examples = [example for document in train for example in network.examples(document)]
        for _ in fit(run, examples, network.gradient, score, model.recipe, self.seed, not self.quiet):
            last = run.history[-1]
            save_checkpoint(checkpoint, run, conditions)
            if last is run.best_epoch or last["epoch"] == 1:
                save(best_model())
            figures = f"loss {last['loss']:.3f}  {last['seconds']:3.0f} s  dev {format_scores(last['dev'])}"
            self.say(f"epoch {last['epoch']:>2}  {figures}{'  (best)' if last is run.best_epoch else ''}")
        best = best_model()
        if hasattr(best.network, "calibrated"):
            best = replace(best, network=best.network.calibrated(dev))
        save(best)
        return best, run

    def prepare(self, model: Model) -> tuple[list[Document], list[Document]]:
        """The training and the dev documents, as the network takes them."""
        train, dev = self.train, self.dev
        if dev is None:
            train, dev = hold_out(train, self.seed)
            self.say(f"No dev set was given: holding out {len(dev)} of the {len(self.train)} documents.")
        if model.languages not in ((), ("en",)):
            self.say(f"The model will take texts in {names(model.languages)}.")
        if model.job == "parse" and (forests := sum(map(_is_forest, [*train, *dev]))):
            self.say(f"{forests} documents have several roots, which it learns to join as '{UNATTACHED}'.")
        has_encoder = model.network.lexicon.encoder is not None
        if has_encoder:
            self.say(f"The encoder reads each document once. {self.stored} keeps its vectors until deleted.")
        inventory = recognize_inventory(relations_of(train)) if self.labels == "coarse" else None
        shown = has_encoder and not self.quiet
        documents = []
        for document in tqdm([*train, *dev], "vectors", leave=False, disable=None if shown else True):
            with about(document.name or "a document"):
                documents.append(_prepare(model, document, inventory, self.stored))
        return documents[: len(train)], documents[len(train) :]


def _prepare(model: Model, source: Document, inventory: str | None, stored: Path) -> Document:
    """With the model's own tokens. What the side tasks learn is kept: syntactic roles, and fine labels."""
    document = rename_relations(source, lambda name: UNATTACHED if name in ("", ROOT) else name)
    if model.job == "segment" and isinstance(model.preprocessor, AnyLanguage):  # it learns where they end
        unnumbered = tuple(replace(edu, sentence=edu.paragraph) for edu in document.edus)
        document = replace(document, edus=unnumbered, sentences_known=False)
    prepared = model.prepare(coarsen(document, inventory), stored)
    roles = {token.start: token.role for edu in source.edus for token in edu.tokens}
    edus = []
    for position, edu in enumerate(prepared.edus):
        tokens = tuple(token._replace(role=roles.get(token.start, "")) for token in edu.tokens)
        fine = source.dependencies[position].relation if model.job == "parse" else ""
        edus.append(TrainingEDU(edu.text, edu.start, edu.end, edu.sentence, edu.paragraph, tokens, fine))
    return replace(prepared, edus=tuple(edus))


def _is_forest(document: Document) -> bool:
    return len(document.forest) > 1 or sum(arc.head is None for arc in document.arcs) > 1
