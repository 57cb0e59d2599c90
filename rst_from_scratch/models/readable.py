"""Models that run the papers' own code, li2016/ and jia2016/, with whatever edits it has.

Weights mean something only to the arithmetic that they were trained with. So a file keeps the scores of a
probe, a small made-up document, and is refused if the installed code gives other scores.
"""

from dataclasses import asdict, dataclass, replace
from importlib import import_module
from math import isqrt
from pathlib import Path
from typing import Any

import numpy as np

from rst_from_scratch.errors import RSTError
from rst_from_scratch.jia2016.features import CONJUNCTIONS
from rst_from_scratch.models.archive import write_archive
from rst_from_scratch.nn.gradients import flatten
from rst_from_scratch.nn.vocabulary import make_vocabulary
from rst_from_scratch.nn.weights import Params, map_arrays
from rst_from_scratch.text.preprocessor import Preprocessor
from rst_from_scratch.trees.document import Document, Token
from rst_from_scratch.trees.tasks import ARCS, TREES, Task

PAPERS = {"li2016": TREES, "jia2016": ARCS}
MOST_EDUS = {"li2016": 500, "jia2016": 20_000}
ODD_WORDS = ["1,999.5", "-3", "Zyxxy", "10:30", "well-known", "?", "'s", ",", "2nd", ".", "Éire", '"', "1/2"]
ROUNDING = 1e-5  # the probe is computed in float64, where machines differ by far less


@dataclass(frozen=True, eq=False, repr=False)
class ReadableNetwork:
    """What `Model` asks of a network in order to parse and to save. `parser` is a paper's `Parser`."""

    parser: Any
    task: Task
    limits: dict[str, int]
    lexicon: Any
    settings: Any
    labels: tuple[Any, ...]
    params: Params

    @property
    def inventory(self) -> set[tuple[str, bool]]:
        return self.parser.relations()

    def parse(self, document: Document, explain: bool = False) -> Document:
        parsed = self.parser(document)
        return replace(parsed, explanation=self.parser.explain(document)) if explain else parsed


def code_of(kind: str) -> Any:
    """The paper's `trained.py`, which has its `Parser` and its `Settings`."""
    return import_module(f"rst_from_scratch.{kind}.trained")


def save(path: Path, kind: str, parser: Any, preprocessor: Preprocessor, about: dict[str, Any]) -> None:
    edus = probe_edus(list(parser.words))
    header = {
        "kind": kind,
        "settings": asdict(parser.settings),
        "labels": parser.labels,
        "words": list(parser.words),
        "tags": list(parser.tags),
        "roles": [""],
        "about": about | {"probe": {"edus": edus, "scores": probe_scores(parser, edus)}},
    }
    arrays = {"params": parser.params, "preprocessor": preprocessor.to_arrays()}
    write_archive(path, "model", header, flatten(arrays))


def network_of(header: dict[str, Any], params: Params, lexicon: Any) -> ReadableNetwork:
    """A setting that the file lacks takes its default. The probe tells whether that was right."""
    kind = header["kind"]
    code = code_of(kind)
    labels = tuple(tuple(label) for label in header["labels"])
    probe = header["about"]["probe"]
    words = make_vocabulary(lexicon.words)
    tags = make_vocabulary(lexicon.tags)
    known = {name: value for name, value in header["settings"].items() if hasattr(code.Settings, name)}
    try:
        parser = code.Parser(code.Settings(**known), words, tags, labels, params)
        scores = probe_scores(parser, probe["edus"])
        if not np.allclose(scores, probe["scores"], rtol=0, atol=ROUNDING):
            raise ValueError("a stored probe gets other scores")
    except Exception as error:  # edited code that wants other weights can fail in any way
        sign = " ".join(f"{type(error).__name__}: {error}".split())[:100]
        raise RSTError(
            f"it was trained with other arithmetic than the installed code has ({sign}): "
            f"undo the edits to {kind}/, nn/ or trees/, or train again with python -m rst_from_scratch.{kind}"
        ) from error
    limits = {"characters": 2_000_000, "EDUs": MOST_EDUS[kind]}
    return ReadableNetwork(parser, PAPERS[kind], limits, lexicon, parser.settings, labels, params)


def probe_edus(vocabulary: list[str]) -> list[str]:
    """An EDU for each conjunction, with words that the model knows, capitals, numbers and marks."""
    known = [word for word in vocabulary[:2000] if word.isalpha()] or ["word"]
    edus = []
    for k, conjunction in enumerate(CONJUNCTIONS):
        word = known[k * len(known) // len(CONJUNCTIONS)]
        words = [
            conjunction.title(),
            word,
            ODD_WORDS[k % len(ODD_WORDS)],
            word.upper(),
            known[k % len(known)],
        ]
        edus.append(" ".join(words[: 1 + k % 5]))
    edus.append(" ".join(["because", *known[:30], "although", *ODD_WORDS]))
    return edus


def probe_scores(parser: Any, texts: list[str]) -> list[float]:
    """Stored files depend on every line here, so none may change. The tags and lemmas are arbitrary."""
    sentences = [3 * k // 7 for k in range(len(texts))]  # of two or three EDUs
    paragraphs = [isqrt(sentence) for sentence in sentences]  # of 1, 3, 5, ... sentences
    document = Document.from_edus(texts, sentences, paragraphs)
    tags = list(parser.tags)
    edus = []
    for k, edu in enumerate(document.edus):
        words = edu.text.split()
        tokens = []
        for place, word in enumerate(words):
            lemma = word if k % 2 else words[place - 1]
            tokens.append(Token(word, tags[(k + place) % len(tags)], lemma, edu.start, edu.end))
        edus.append(replace(edu, tokens=tuple(tokens)))
    exact = replace(parser, params=map_arrays(lambda array: array.astype(np.float64), parser.params))
    numbers = np.array(exact.numbers(replace(document, edus=tuple(edus))), np.float64)
    weighted = numbers * np.cos(np.arange(len(numbers)))  # so that two changes do not cancel out
    return [float(part.sum()) for part in np.array_split(weighted, 32)]
