"""Saving a model, and opening one: a file, or a shipped one by its name. docs/training.md has the format."""

import os
from dataclasses import asdict, replace
from functools import cache
from pathlib import Path, PureWindowsPath
from typing import Any, cast

import numpy as np

from rst_from_scratch import pretrained
from rst_from_scratch.errors import RSTError
from rst_from_scratch.models import readable
from rst_from_scratch.models.archive import read_archive, write_archive
from rst_from_scratch.models.language import english, languages_of
from rst_from_scratch.models.model import Model
from rst_from_scratch.models.network import KINDS, Network
from rst_from_scratch.models.settings import Recipe, as_flat, override
from rst_from_scratch.nn.gradients import flatten, unflatten
from rst_from_scratch.nn.weights import Params, map_arrays
from rst_from_scratch.text.any_language import AnyLanguage
from rst_from_scratch.text.preprocessor import Preprocessor
from rst_from_scratch.text.vectors import Vectors
from rst_from_scratch.tuned.embeddings import Lexicon
from rst_from_scratch.tuned.encoder import Encoder

Header = dict[str, Any]


def save_model(model: Model, path: str) -> None:
    header, arrays = contents(model, Path(os.path.realpath(path)).parent)
    write_archive(path, "model", header, flatten(arrays))


def contents(model: Model, folder: Path) -> tuple[Header, Params]:
    """What the model's file in `folder` holds. It says the lowest version that has all of that."""
    network = model.network
    lexicon = network.lexicon
    header: Header = {"kind": model.kind, "labels": network.labels, "about": model.about}
    header["settings"] = as_flat(model.recipe) | as_flat(network.settings)
    header["languages"] = model.languages
    for name in ("words", "tags", "roles", "fine"):
        header[name] = getattr(lexicon, name)
    arrays = {"params": network.params}
    if lexicon.vectors is not None:
        arrays["vectors"] = lexicon.vectors.to_arrays()
    if lexicon.encoder is not None:
        header |= {"version": 2, "encoder": asdict(lexicon.encoder.seen_from(folder))}
        arrays["encoder"] = {"scaling": lexicon.encoder_scaling}
    if isinstance(model.preprocessor, AnyLanguage):
        header |= {"version": 3, "tokens": "unicode"}
    else:
        arrays["preprocessor"] = model.preprocessor.to_arrays()
    if model.own_segmenter is not None:
        header["version"] = 3
        header["segmenter"], arrays["segmenter"] = contents(model.own_segmenter, folder)
        arrays["segmenter"].pop("preprocessor", None)  # it is the parser's
    return header, arrays


def load_model(name: str | os.PathLike[str]) -> Model:
    """A shipped model (see `pretrained.NAMES`), or the model file at a path."""
    if isinstance(name, str) and name in pretrained.NAMES:
        return _shipped(name)
    path = Path(name)
    if not os.path.exists(path):
        raise RSTError(f"{name}: no such model file; the shipped models are {', '.join(pretrained.NAMES)}")
    return _load(path)


@cache
def _shipped(name: str) -> Model:
    return _load(pretrained.FOLDER / f"{name}.npz")


def _load(path: Path) -> Model:
    header, flat = read_archive(path, "model")
    try:
        if header["kind"] not in [*KINDS, *readable.PAPERS]:
            raise RSTError(f"holds no parser or segmenter, but '{header['kind']}'")
        arrays = unflatten(flat)
        return _model(header, arrays, _preprocessor(header, arrays), path.resolve().parent)
    except RSTError as error:
        raise RSTError(f"{path}: {error}") from error
    except (KeyError, TypeError, ValueError, AttributeError, MemoryError) as error:
        raise RSTError(f"{path}: the model file is damaged ({type(error).__name__}: {error})") from error


def _migrated(header: Header) -> Header:
    """The header with all that an earlier release did not yet write."""
    header = {"fine": [""]} | header
    if header["kind"] in KINDS:
        header["settings"] = KINDS[header["kind"]].older_values | header["settings"]
    if "languages" not in header:
        # The commonest words come first, and those that fine-tuning added come last.
        words = [word for word in header["words"] if not word.startswith("<")]
        samples = [words[:500], words[-500:]]
        if header["kind"] == "li2016":  # its list ends with the English pre-trained words
            samples.pop()
        header["languages"] = languages_of([" ".join(sample) for sample in samples])
    return header


def _preprocessor(header: Header, arrays: Params) -> Preprocessor | AnyLanguage:
    if header.get("tokens") == "unicode":
        return AnyLanguage()
    if "preprocessor" in arrays:
        return Preprocessor.from_arrays(arrays["preprocessor"])
    if header["about"].get("english") != pretrained.english_checksum():
        raise RSTError("it was shipped with other word vectors than this release has, and holds none")
    return english()[0]


def _model(header: Header, arrays: Params, preprocessor: Preprocessor | AnyLanguage, folder: Path) -> Model:
    header = _migrated(header)
    lexicon = _lexicon(header, arrays, folder)
    params = map_arrays(lambda array: array.astype(np.float32), arrays.get("params", {}))
    network = _network(header, params, lexicon)
    recipe = override(Recipe(), header["settings"]) if header["kind"] in KINDS else Recipe()
    segmenter = None
    if "segmenter" in header:
        segmenter = _model(header["segmenter"], arrays["segmenter"], preprocessor, folder)
    languages = tuple(header["languages"])
    return Model(header["kind"], network, preprocessor, recipe, header["about"], languages, segmenter)


def _lexicon(header: Header, arrays: Params, folder: Path) -> Lexicon:
    lexicon = Lexicon(**{name: tuple(header[name]) for name in ("words", "tags", "roles", "fine")})  # type: ignore[arg-type]
    if "vectors" in arrays:
        lexicon = replace(lexicon, vectors=Vectors.from_arrays(arrays["vectors"]))
    elif "english" in header["about"]:
        lexicon = replace(lexicon, vectors=english()[1])
    if "encoder" not in header:
        return lexicon
    encoder = Encoder(**header["encoder"])
    if not encoder.revision:  # a folder: where the file says, or else beside the file
        named = folder / encoder.name
        beside = folder / PureWindowsPath(encoder.name).name  # which takes both kinds of slash
        found = beside if beside.is_dir() and not named.is_dir() else named
        encoder = replace(encoder, name=str(found.resolve()))
    scaling = arrays["encoder"]["scaling"]
    if scaling.shape != (2, encoder.size) or not np.isfinite(scaling).all():
        raise ValueError("its scaling does not match its encoder")
    return replace(lexicon, encoder=encoder, encoder_scaling=scaling)


def _network(header: Header, params: Params, lexicon: Lexicon) -> Network:
    if header["kind"] in readable.PAPERS:
        return cast(Network, readable.network_of(header, params, lexicon))  # it parses, and is not trained
    blank = KINDS[header["kind"]]()
    settings = override(blank.settings, header["settings"])
    # No default may stand in for a missing setting: defaults follow the shipped models, and change.
    if odd := set(header["settings"]) ^ set(as_flat(settings) | as_flat(Recipe())):
        raise RSTError(f"its setting '{min(odd)}' is missing, or unknown to this release")
    labels = tuple(map(tuple, header["labels"]))
    network = replace(blank, settings=settings, lexicon=lexicon, labels=labels, params=params)
    stored = flatten(params)
    for name, fresh in flatten(network.initial_params(np.random.default_rng(0))).items():
        if name not in stored or stored[name].shape != fresh.shape or not np.isfinite(stored[name]).all():
            raise ValueError(f"its weights '{name}' are missing, not finite or of the wrong shape")
    return network
