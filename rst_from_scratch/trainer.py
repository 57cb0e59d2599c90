"""Training from start to finish: documents in; a model file, a checkpoint and a learning curve out."""

import hashlib
import json
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.models import Model
from rst_from_scratch.new_model import configure, start_network
from rst_from_scratch.nn.parameters import Params, value_and_gradient
from rst_from_scratch.text.segmenter import whole_sentences
from rst_from_scratch.training.checkpoint import load_checkpoint, save_checkpoint
from rst_from_scratch.training.loop import Run, fit
from rst_from_scratch.training.settings import as_flat
from rst_from_scratch.trees.baselines import attach_to_previous, by_layout
from rst_from_scratch.trees.constituency import UNATTACHED
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.metrics import attachment, overlap, parseval, total
from rst_from_scratch.trees.relations import coarsen, recognize_inventory, relations_of

HELD_OUT = 0.1


def train(
    kind: str,
    train: Sequence[Document],
    dev: Sequence[Document] | None,
    output: str | os.PathLike[str],
    *,
    preset: str = "default",
    epochs: int | None = None,
    seed: int = 0,
    vectors: Path | None = None,
    init: str | os.PathLike[str] | None = None,
    resume: bool = False,
    labels: str = "coarse",
    settings: dict[str, Any] | None = None,
    quiet: bool = False,
) -> Model:
    """Returns the model of the best epoch, which is also in `output`. See docs/training.md."""

    def say(message: str) -> None:
        if not quiet:
            print(message, file=sys.stderr, flush=True)

    output = Path(output)
    checkpoint, curve = (output.with_name(output.name + end) for end in (".checkpoint", ".png"))
    if seed < 0 or labels not in ("coarse", "fine"):
        raise RSTError("the seed must not be negative, and labels must be coarse or fine")
    model = configure(
        kind, preset, (settings or {}) | ({} if epochs is None else {"epochs": epochs}), vectors, init
    )
    _check_documents(kind, train, dev)
    _check_writable(output)
    if dev is None:
        train, dev = _hold_out(train, seed)
        say(f"No dev set was given: holding out {len(dev)} of the {len(train) + len(dev)} documents.")
    if forests := sum(
        len(d.forest) > 1 or sum(arc.head is None for arc in d.arcs) > 1 for d in [*train, *dev]
    ):
        say(f"{forests} documents have several roots, which a parser learns to join as '{UNATTACHED}'.")
    inventory = recognize_inventory(relations_of(train)) if labels == "coarse" else None
    train = [with_roles(model.prepare(coarsen(document, inventory)), document) for document in train]
    dev = [model.prepare(coarsen(document, inventory)) for document in dev]

    network = start_network(model, train, np.random.default_rng(seed))
    examples = [example for document in train for example in network.examples(document)]
    conditions = as_flat(network.settings) | as_flat(model.recipe) | {"kind": kind, "seed": seed}
    conditions |= {
        "data": _fingerprint([*train, *dev], network),
        "init": init and Path(init).name,
        "vectors": vectors and Path(vectors).name,
    }
    del conditions["epochs"]  # a finished run may be given more
    run = Run.starting_from(network.params)
    if resume and checkpoint.exists():
        run = load_checkpoint(checkpoint, conditions)
        say(f"Resuming after epoch {len(run.history)}.")
    elif resume:
        say(f"There is no {checkpoint} yet: starting from the beginning.")

    def score(params: Params) -> dict[str, float]:
        trained = replace(network, params=params)
        return dev_scores(kind, dev, trained.segment if kind == "segmenter" else trained.parse)

    def best_model() -> Model:
        about = {"documents": len(train), "seed": seed} | {k: run.best_epoch[k] for k in ("epoch", "dev")}
        return replace(model, network=replace(network, params=run.best), about=about)

    metric, name, baseline = _BASELINES[kind]
    say(f"Training on {len(train)} documents ({sum(len(document.edus) for document in train):,} EDUs).")
    say(f"Dev scores are {metric}. The baseline, {name}: {_format(dev_scores(kind, dev, baseline))}")
    gradient = network.gradient if kind == "perceptron" else value_and_gradient(network.loss)
    for _ in fit(run, examples, gradient, score, model.recipe, seed, progress=not quiet):
        last = run.history[-1]
        if last is run.best_epoch:
            best_model().save(output)
        save_checkpoint(checkpoint, run, conditions)
        say(
            f"epoch {last['epoch']:>2}  loss {last['loss']:.3f}  {last['seconds']:3.0f} s  "
            f"dev {_format(last['dev'])}{'  (best)' * (last is run.best_epoch)}"
        )
    best_model().save(output)

    from rst_from_scratch.pictures.curves import learning_curve

    learning_curve(run.history, curve)
    say(f"Kept epoch {run.best_epoch['epoch']} in {output}. The learning curve is in {curve}.")
    say(f"{checkpoint} lets --resume add more epochs, and may be deleted.")
    return best_model()


def dev_scores(
    kind: str, gold: Sequence[Document], predict: Callable[[Document], Document]
) -> dict[str, float]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", RSTWarning)
        pairs = [(document, predict(document.with_structure(None))) for document in gold]
    if kind == "segmenter":
        counts = [{"F1": overlap((e.start for e in g.edus), (e.start for e in p.edus))} for g, p in pairs]
    elif kind == "chart":
        counts = [parseval(g.tree, p.tree) for g, p in pairs]
    else:
        counts = [attachment(g.dependencies, p.dependencies) for g, p in pairs]
    return {name: count.f1 for name, count in total(counts).items()}


_ATTACH = "attachment scores", "attach to the previous EDU", lambda d: d.with_structure(attach_to_previous(d))
_BASELINES: dict[str, tuple[str, str, Callable[[Document], Document]]] = {
    "chart": ("original Parseval, micro", "layout alone", lambda d: d.with_structure(by_layout(d))),
    "transition": _ATTACH,
    "perceptron": _ATTACH,
    "segmenter": ("over EDU starts, given the sentences", "one EDU a sentence", whole_sentences),
}


def with_roles(prepared: Document, source: Document) -> Document:
    """The model's own tokens, each with the syntactic role that the source file gives its place, if any."""
    roles = {token.start: token.role for edu in source.edus for token in edu.tokens}
    edus = [
        replace(edu, tokens=tuple(token._replace(role=roles.get(token.start, "")) for token in edu.tokens))
        for edu in prepared.edus
    ]
    return replace(prepared, edus=tuple(edus))


def _format(scores: dict[str, float]) -> str:
    return "  ".join(f"{name} {score:.1f}" for name, score in scores.items())


def _check_documents(kind: str, train: Sequence[Document], dev: Sequence[Document] | None) -> None:
    if not train or (dev is not None and not dev):
        raise RSTError(f"there are no {'dev' if train else 'training'} documents")
    for document in [*train, *(dev or ())]:
        if not (document.edus if kind == "segmenter" else document.parsed):
            raise RSTError(
                f"{document.name or 'a document'}: has no {'tree' if document.edus else 'EDUs'} to learn from"
            )


def _check_writable(output: Path) -> None:
    """Now, not after the first epoch."""
    existing = next(folder for folder in output.absolute().parents if folder.exists())
    if output.is_dir() or not existing.is_dir() or not os.access(existing, os.W_OK):
        raise RSTError(f"{output}: cannot write a model file there")


def _hold_out(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """By text, so that two annotations of one text fall on the same side."""
    keys = ["".join(document.text.split()) for document in documents]
    texts = list(dict.fromkeys(keys))
    if len(texts) < 2:
        raise RSTError("one text is too few to hold some out: add more, or give --dev")
    order = np.random.default_rng(seed).permutation(len(texts))
    held = {texts[k] for k in order[: max(1, round(HELD_OUT * len(texts)))]}
    train, dev = ([d for d, key in zip(documents, keys) if (key in held) == side] for side in (False, True))
    return train, dev


def _fingerprint(documents: Sequence[Document], network: Any) -> str:
    """Of plain values only, so that it stays the same in later releases."""
    contents = [
        [[(edu.text, edu.sentence, edu.paragraph) for edu in document.edus]]
        + [(arc.head, arc.relation, arc.depth) for arc in (document.dependencies if document.parsed else ())]
        for document in documents
    ]
    return hashlib.sha256(json.dumps([contents, network.lexicon.words, network.labels]).encode()).hexdigest()[
        :12
    ]
