"""Where a training run starts: from a preset with random weights, or from a trained model."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from rst_from_scratch.errors import RSTError
from rst_from_scratch.models import KINDS, Model, english, load_model
from rst_from_scratch.nn.embeddings import Lexicon
from rst_from_scratch.nn.parameters import flatten
from rst_from_scratch.nn.vectors import read_vectors
from rst_from_scratch.training.settings import Recipe, as_flat, override
from rst_from_scratch.trees.document import Document


def configure(
    kind: str,
    preset: str = "default",
    settings: dict[str, Any] | None = None,
    vectors: Path | None = None,
    init: str | os.PathLike[str] | None = None,
) -> Model:
    """A model with its settings decided. Unless it comes from `init`, it has no words or weights yet."""
    if kind not in KINDS:
        raise RSTError(f"there is no kind of model '{kind}': choose from {', '.join(KINDS)}")
    network_class, module = KINDS[kind]
    if preset not in module.PRESETS:
        raise RSTError(f"the {kind} model has no preset '{preset}': choose from {', '.join(module.PRESETS)}")
    known = as_flat(module.Settings()) | as_flat(Recipe())
    if unknown := set(settings or ()) - set(known):
        raise RSTError(f"the {kind} model has no setting '{min(unknown)}': choose from {', '.join(known)}")

    if init is None:
        preprocessor, shipped_vectors = english()
        lexicon = Lexicon(vectors=read_vectors(vectors) if vectors else shipped_vectors)
        model = Model(kind, network_class(module.Settings(), lexicon, (), {}), preprocessor)
        values = module.PRESETS[preset] | (settings or {})
    else:
        if preset != "default" or vectors:
            raise RSTError(
                "--init keeps its model's network and vectors, so it takes no --preset or --vectors"
            )
        model, values = load_model(init), settings or {}
        if model.kind != kind:
            raise RSTError(f"{init}: is a {model.kind} model, not a {kind} model")
    network = replace(model.network, settings=override(model.network.settings, values))
    if network.settings.words.pretrained == "none":
        if vectors:
            raise RSTError(
                "this preset reads no word vectors: add --set pretrained=frozen, or drop --vectors"
            )
        network = replace(network, lexicon=replace(network.lexicon, vectors=None))
    return replace(model, network=network, recipe=override(model.recipe, values))


def start_network(model: Model, documents: Sequence[Document], rng: np.random.Generator) -> Any:
    """The model's network, with the words and labels of `documents` (prepared), and weights to start from.

    A trained network keeps its weights, and gains rows for new words. If the documents use relations that
    it does not know, it forgets its own, and the weights that stood for them.
    """
    old = model.network
    labels = sorted({tuple(label) for document in documents for label in old.labels_in(document)})
    if model.kind != "segmenter" and all(len(document.edus) == 1 for document in documents):
        raise RSTError("every training document has a single EDU, so there is no tree to learn from")
    same_relations = {label[1] for label in labels} <= {label[1] for label in old.labels}
    tokens = (token for document in documents for edu in document.edus for token in edu.tokens)
    network = replace(
        old,
        lexicon=old.lexicon.grown(old.settings.words, tokens),
        labels=tuple(dict.fromkeys([*old.labels, *labels] if same_relations else labels)),
    )
    params = network.initial_params(rng, documents)
    if old.params:
        trained, fresh = flatten(old.params), flatten(old.initial_params(rng, documents[:1]))
        if {name: a.shape for name, a in trained.items()} != {name: a.shape for name, a in fresh.items()}:
            raise RSTError("--set changes the shape of the network, so the weights of --init do not fit it")
        for name, array in flatten(params).items():
            if same_relations or not name.startswith(old.LABEL_PARAMS):
                array[tuple(map(slice, trained[name].shape))] = trained[name]
    return replace(network, params=params)
