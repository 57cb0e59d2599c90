"""The public functions that join several parts of the package. NumPy is imported only when one needs it."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from rst_from_scratch import arguments, formats
from rst_from_scratch.arguments import as_document
from rst_from_scratch.errors import RSTError, about, warn
from rst_from_scratch.formats import names, table
from rst_from_scratch.formats.names import File, as_path
from rst_from_scratch.trees.document import Document

if TYPE_CHECKING:
    from rst_from_scratch.models import Model

Corpus = Document | File | Iterable[Document | File]  # a file may also be a folder
Parser = Callable[[Document], Document]
LONG_PARAGRAPH = 30  # EDUs; 98% of the paragraphs in GUM's dev set have no more


def parse(
    text_or_edus: str | Iterable[str] | Document | os.PathLike[str],
    model: File | Model | Parser = "chart",
    *,
    segmenter: File | Model | None = None,
    explain: bool = False,
    search: str | None = None,
    labels: str = "coarse",
    confidence: bool = False,
    flatten: bool = False,
    any_language: bool = False,
) -> Document:
    """Find the tree of raw text, a list of EDUs, a `Document`, or the file at a `Path`.

    EDUs that are given are kept, and a tree that is given is ignored. `model` is a shipped parser's name, a
    model file, a loaded model, or your own function from a `Document` with EDUs to a parsed one.
    `explain` records the parser's reasons for an HTML page. `search` tells the chart parser what to keep
    whole: "paragraphs", "sentences", or nothing ("full"). `labels="fine"` gives GUM's 32 relations,
    `confidence` fills `Document.confidence`, and `flatten` makes each list one node. `any_language` accepts
    a text that is not in the model's language.
    """
    document = as_document(text_or_edus)
    segmenter = None if segmenter is None else model_for("segment", segmenter)
    choices: dict[str, Any]
    choices = {"explain": explain, "search": search, "labels": labels, "confidence": confidence}
    if callable(model):
        for name, value in choices.items():
            if value not in (None, False, "coarse"):
                raise RSTError(f"{name}={value!r} needs a model: a function is given only the document")
        parser = partial(_parse_with_function, model)
    else:
        parser = partial(model_for("parse", model).parse, **choices)
    with about(document.name):
        parsed = parser(document, segmenter=segmenter, any_language=any_language)
    if len(parsed.edus) > LONG_PARAGRAPH and parsed.edus[-1].paragraph == 0:
        warn(
            f"{document.name or 'the text'}: all {len(parsed.edus):,} EDUs are in one paragraph; if it has "
            "paragraphs, mark them (with blank lines, in .txt or .edus), since the parsers rely on them"
        )
    return parsed.flattened() if flatten else parsed


def _parse_with_function(
    function: Parser, document: Document, segmenter: Model | None, any_language: bool
) -> Document:
    """The function gets EDUs with tagged tokens and no tree. It must give one tree over the same EDUs."""
    segmenter = segmenter or load_model("segmenter")
    if not document.edus:
        document = segmenter.segment(document, any_language=any_language)
    tagged = segmenter.preprocessor.annotate(document.with_structure(None))
    parsed = function(tagged)

    advice = "return document.with_structure(tree_or_arcs)"
    if not isinstance(parsed, Document):
        raise RSTError(f"the parser returned {type(parsed).__name__}, not a Document: {advice}")
    same_edus = [edu.text for edu in parsed.edus] == [edu.text for edu in tagged.edus]
    if parsed.text != tagged.text or not same_edus:
        raise RSTError(f"the parser changed the text or its EDUs: {advice}")
    if not parsed.parsed:
        raise RSTError(f"the parser returned a Document with no tree: {advice}")
    if len(parsed.roots) > 1:
        raise RSTError(f"the parser returned {len(parsed.roots)} separate trees, not one over all the EDUs")
    return parsed


def segment(
    text: str | Document | os.PathLike[str], model: File | Model = "segmenter", *, any_language: bool = False
) -> Document:
    """Split raw text into paragraphs, sentences and EDUs. Each EDU is a slice of the text."""
    if isinstance(text, Iterable) and not isinstance(text, str | bytes) and not hasattr(text, "read"):
        raise RSTError(f"segment takes one text, not a {type(text).__name__}: call it for each")
    document = as_document(text)
    segmenter = model_for("segment", model)
    with about(document.name):
        return segmenter.segment(document, any_language=any_language)


def read_many(
    path: File,
    format: str | None = None,
    *,
    text_column: str = "text",
    id_column: str = "id",
    skip_bad: bool = False,
) -> Iterator[Document]:
    """The documents of a CSV, JSON Lines or CoNLL-U file, or of a folder, one at a time.

    Each is named by its id, or by its file's stem. A bad row, or a folder's bad file, is an error.
    With `skip_bad` it is named in a warning and left out.
    """
    path = as_path(path)
    columns: dict[str, Any] = {"text_column": str(text_column), "id_column": str(id_column)}
    found: Iterable[Document | RSTError]
    if os.path.isdir(path):
        files = names.files_in(path, format, mention_others=True)
        found = chain.from_iterable(arguments.documents_in(file, format, **columns) for file in files)
    else:
        found = formats.read_many(path, format, **columns)
    for document in found:
        if isinstance(document, Document):
            yield document
        elif skip_bad:
            warn(str(document))
        else:
            raise RSTError(f"{document}; skip_bad=True leaves it out")


def relation_table(documents: Document | Iterable[Document] | Mapping[Any, Document]) -> list[dict[str, Any]]:
    """A row for each relation of one parsed document or of many, for `pandas.DataFrame(rows)`."""
    named = arguments.named_documents(documents)
    rows: list[dict[str, Any]] = []
    for document in table.noting_those_without_relations(named):
        rows += table.rows_of(document, longest=len(document.text))
    return rows


def train(
    kind: str,
    train: Corpus,
    output: File,
    *,
    dev: Corpus | None = None,
    format: str | None = None,
    **choices: Any,
) -> Model:
    """Train a "chart", "transition" or "perceptron" parser, or a "segmenter", and save it as `output`.

    `train` and `dev` are folders, files or documents. Returns the model of the epoch that is best on `dev`.
    The choices are the train command's options: `preset`, `epochs`, `seed`, `vectors`, `encoder`, `init`,
    `resume`, `overwrite`, `with_segmenter`, `labels`, and `settings` for its --set; and `quiet`.
    """
    from rst_from_scratch.models import KINDS
    from rst_from_scratch.training import trainer

    if not isinstance(kind, str) or kind not in KINDS:
        raise RSTError(f"the kind of model must be one of {', '.join(KINDS)}, not {kind!r}")
    output = as_path(output)
    for name in ("vectors", "encoder", "init"):
        if choices.get(name) is not None:
            choices[name] = as_path(choices[name])
            arguments.refuse_to_replace(choices[name], output)
    choices["seed"] = int(choices.get("seed", 0))  # it may be NumPy's
    need_trees = KINDS[kind].task.job == "parse"
    train_set = arguments.training_documents(train, format, need_trees, output)
    dev_set = None if dev is None else arguments.training_documents(dev, format, need_trees, output)
    return trainer.train(kind, train_set, dev_set, output, **choices)


def load_model(path: File) -> Model:
    """A model file, or a shipped model such as "chart" or "segmenter". Load once, parse often."""
    from rst_from_scratch import models

    return models.load_model(as_path(path))


def model_for(job: str, model: File | Model) -> Model:
    """The loaded model, if it is one that can "parse" or "segment"."""
    from rst_from_scratch.models import Model

    if isinstance(model, Model):
        return model.for_job(job)
    loaded = load_model(model)
    with about(os.fspath(model)):
        loaded = loaded.for_job(job)
    if encoder := loaded.network.lexicon.encoder:
        encoder.load()  # now, so that a batch says only once what is wrong with it
    return loaded
