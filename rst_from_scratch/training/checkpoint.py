"""A training run on disk, so that it can go on after being stopped."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import Path
from typing import Any

from rst_from_scratch.errors import RSTError, option
from rst_from_scratch.models import KINDS, Model, Network
from rst_from_scratch.models.archive import read_archive, write_archive
from rst_from_scratch.models.settings import as_flat
from rst_from_scratch.nn.gradients import flatten, unflatten
from rst_from_scratch.text.any_language import AnyLanguage
from rst_from_scratch.training.loop import Run
from rst_from_scratch.trees.document import Document
from rst_from_scratch.tuned.embeddings import fine_relation

_PARTS = ("params", "memory", "average", "best")


def conditions_of(model: Model, network: Network, documents: Sequence[Document]) -> dict[str, Any]:
    """What a resumed run must share with its checkpoint. Plain values, so that releases agree on them."""
    texts = [[(e.text, e.sentence, e.paragraph) for e in document.edus] for document in documents]
    trees = [[astuple(arc) for arc in document.dependencies] for document in documents if document.parsed]
    fine = [list(map(fine_relation, document.edus)) for document in documents if "fine" in network.params]
    data = json.dumps([texts, trees, network.lexicon.words, network.lexicon.roles, network.labels, *fine])
    vectors: list[Any] = [] if network.lexicon.vectors is None else [network.lexicon.vectors.codes]
    start = [array for _, array in sorted(flatten(model.network.params).items())]
    contents = {"data": [data.encode()], "vectors": vectors, "--init model": start}
    digests = {name: hashlib.sha256(b"".join(parts)).hexdigest()[:12] for name, parts in contents.items()}
    encoder = network.lexicon.encoder
    conditions: dict[str, Any] = {"kind": model.kind}
    if encoder:
        conditions["encoder_layers"] = encoder.layers
    conditions["encoder"] = encoder.checksum if encoder else "none"
    conditions["tokens"] = "unicode" if isinstance(model.preprocessor, AnyLanguage) else "english"
    conditions |= as_flat(network.settings) | as_flat(model.recipe) | digests
    del conditions["epochs"]  # a finished run may be given more
    return conditions


def save_checkpoint(path: Path, run: Run, conditions: dict[str, Any]) -> None:
    """`conditions` are what must stay the same for the run to be the same: its settings, seed and data."""
    header = {"conditions": conditions, "steps": run.steps, "history": run.history}
    write_archive(path, "checkpoint", header, flatten({part: getattr(run, part) for part in _PARTS}))


def load_checkpoint(path: Path, conditions: dict[str, Any]) -> tuple[Run, dict[str, Any]]:
    """The run, and all the conditions that it was begun with. It is refused if one of these differs."""
    header, arrays = read_archive(path, "checkpoint")
    try:
        parts = unflatten(arrays)
        run = Run(**{part: parts[part] for part in _PARTS}, steps=header["steps"], history=header["history"])
        stored = header["conditions"]
    except KeyError as error:
        raise RSTError(f"{path}: the checkpoint file is damaged: it lacks {error}") from error
    implied = KINDS[stored["kind"]].older_values if stored.get("kind") in KINDS else {}
    for name, value in ({"encoder": "none", "tokens": "english"} | implied).items():
        stored.setdefault(name, value)  # an older checkpoint does not mention these
    for name, then in stored.items():
        if conditions.get(name, then) != then:
            raise RSTError(
                f"{path}: cannot resume, because this run differs in its {name} "
                f"({conditions[name]}, not {then}): "
                f"repeat the first command, or give {option('overwrite')} in place of {option('resume')}"
            )
    return run, stored
