"""The dev set: choosing one when none is given, and scoring a model on it after each epoch."""

import warnings
from collections.abc import Callable, Sequence

import numpy as np

from rst_from_scratch.errors import RSTError, RSTWarning
from rst_from_scratch.text.segmenter import whole_sentences
from rst_from_scratch.trees.baselines import attach_to_previous, by_layout
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.metrics import attachment, overlap, parseval, total

HELD_OUT = 0.1


def hold_out(documents: Sequence[Document], seed: int) -> tuple[list[Document], list[Document]]:
    """Train and dev. They are divided by text, so that two annotations of one text fall on the same side."""
    keys = ["".join(document.text.split()) for document in documents]
    texts = list(dict.fromkeys(keys))
    if len(texts) < 2:
        raise RSTError("one text is too few to hold some out: add more, or give --dev")
    order = np.random.default_rng(seed).permutation(len(texts))
    held = {texts[k] for k in order[: max(1, round(HELD_OUT * len(texts)))]}
    train = [document for document, key in zip(documents, keys) if key not in held]
    return train, [document for document, key in zip(documents, keys) if key in held]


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


def format_scores(scores: dict[str, float]) -> str:
    return "  ".join(f"{name} {score:.1f}" for name, score in scores.items())


def describe_baseline(kind: str, gold: Sequence[Document]) -> str:
    """Name the metric, and give the score to beat."""
    if kind == "segmenter":
        metric, name = "over EDU starts, given the sentences", "one EDU a sentence"
        scores = dev_scores(kind, gold, whole_sentences)
    elif kind == "chart":
        metric, name = "original Parseval, micro", "layout alone"
        scores = dev_scores(kind, gold, lambda document: document.with_structure(by_layout(document)))
    else:
        metric, name = "attachment scores, root counted", "attach to the previous EDU"
        scores = dev_scores(
            kind, gold, lambda document: document.with_structure(attach_to_previous(document))
        )
    first = dict([next(iter(scores.items()))])  # a baseline's labels mean nothing
    return f"Dev scores are {metric}. The baseline, {name}: {format_scores(first)}"
