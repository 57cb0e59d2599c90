"""How far several analyses of the same texts agree. None of them is gold. See docs/metrics.md."""

import os
from collections import Counter
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean
from typing import Any

from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.evaluation.counting import count_prediction, labels_at, unordered
from rst_from_scratch.evaluation.differences import differences
from rst_from_scratch.evaluation.labels import Naming
from rst_from_scratch.evaluation.mapping import Map
from rst_from_scratch.evaluation.pairing import (
    Pair,
    Side,
    Sources,
    Text,
    could_differ,
    gather,
    open_sides,
    pairs_of,
)
from rst_from_scratch.evaluation.report import Agreement
from rst_from_scratch.evaluation.scoring import percentages, rename_alike, warn_of_repairs

KAPPAS = {"nuclearity": "nuclearity", "relation": "parseval", "arc_relation": "dependency"}


def cohens_kappa(choices: Sequence[tuple[str, str]]) -> float | None:
    """(observed - chance) / (1 - chance), for the two labels that two people gave to each item.

    Chance is how often they would agree if each drew labels at random, as often as they use them.
    None if they could not have disagreed.
    """
    n = len(choices)
    ours = Counter(a for a, _ in choices)
    theirs = Counter(b for _, b in choices)
    if len(ours | theirs) < 2:
        return None
    observed = sum(a == b for a, b in choices) / n
    chance = sum(ours[label] * theirs[label] for label in ours) / n**2
    return (observed - chance) / (1 - chance)


def agree(
    *analyses: Sources,
    labels: str = "coarse",
    map: Map | None = None,
    format: str | None = None,
    skip_bad: bool = False,
) -> Agreement:
    """How far analyses of the same texts agree. `labels`, `map` and `skip_bad` are as for `evaluate`."""
    sides = _named_sides(analyses, format)
    texts, left_out = gather(sides, 2, skip_bad)
    for name in _without_trees(texts, list(sides)):
        left_out.append(f"{name}: left out, because it has no trees")
        warn(left_out[-1])
        del sides[name]
        for text in texts:
            text.pop(name, None)
    texts = [text for text in texts if len(text) > 1]
    naming = rename_alike(texts, list(sides), labels, map)
    documents = [document for text in texts for document in text.values()]
    warn_of_repairs([document for document in documents if document.parsed])
    if not documents[0].parsed:
        kind = "boundary"
    elif any(unordered(document) for document in documents):
        kind = "arc"
    else:
        kind = "node"

    rows = []
    for a, b in combinations(sides, 2):
        pairs = pairs_of(texts, a, b)
        if not left_out or any(could_differ([pair.gold, pair.predicted]) for pair in pairs):
            rows.append({"analyses": [a, b], **_scores(pairs, naming)})
    if not rows:
        raise RSTError("no two analyses have a tree for the same text of more than one EDU")
    result = Agreement(analyses=list(sides), documents=len(texts), left_out=left_out, **naming.announce())
    result["same_edus"] = all(row["same_edus"] for row in rows)
    result.update(compared=kind, pairs=rows, mean=_mean(rows))
    result["differences"] = [place for text in texts for place in differences(text, kind)]
    return result


def _without_trees(texts: list[Text], analyses: list[str]) -> list[str]:
    """Those to leave out, so that the others' trees are compared. If none has trees, their EDUs are."""
    bare = [name for name in analyses if any(name in text and not text[name].parsed for text in texts)]
    most_trees = max(sum(document.parsed for document in text.values()) for text in texts)
    if most_trees == 0:
        return []
    if most_trees == 1:
        raise RSTError(f"{', '.join(bare)}: no trees yet; to compare the EDUs alone, use evaluate")
    return bare


def _named_sides(analyses: Sequence[Sources], format: str | None) -> dict[str, Side]:
    named: list[tuple[str, Side]] = []
    for number, source in enumerate(analyses, 1):
        name = os.fspath(source) if isinstance(source, str | os.PathLike) else f"analysis {number}"
        named += open_sides(name, source, format).items()
    if len(named) < 2:
        raise RSTError("agreement takes two analyses or more: a file or a folder for each")
    uses = Counter(name for name, _ in named)
    return {name if uses[name] == 1 else f"{name} ({k})": side for k, (name, side) in enumerate(named, 1)}


def _scores(pairs: Sequence[Pair], naming: Naming) -> dict[str, Any]:
    """F1 stays the same when the two sides change places, and so does kappa."""
    scores: dict[str, Any] = {"documents": len(pairs), "same_edus": all(pair.same_edus for pair in pairs)}
    scores |= percentages([count_prediction(pair) for pair in pairs], "micro", naming)
    scores["segmentation"] = {"F1": scores["segmentation"]["F1"]}
    if "parseval" not in scores:
        return scores
    scores.update(kappa={}, kappa_items={})
    for name, metric in KAPPAS.items():
        choices = []
        for ours, theirs, marks in pairs:
            a = labels_at(ours, marks.gold, metric)
            b = labels_at(theirs, marks.predicted, metric)
            choices += [(a[place], b[place]) for place in a if place in b]
        is_scored = name == "nuclearity" or not naming.incomparable
        scores["kappa"][name] = cohens_kappa(choices) if is_scored else None
        scores["kappa_items"][name] = len(choices)
    return scores


def _mean(rows: Sequence[dict[str, Any]]) -> dict[str, dict[str, float | None]]:
    def mean(metric: str, column: str) -> float | None:
        values = [row[metric][column] for row in rows if row[metric][column] is not None]
        return fmean(values) if values else None

    metrics = [name for name, value in rows[0].items() if isinstance(value, dict) and name != "kappa_items"]
    return {metric: {column: mean(metric, column) for column in rows[0][metric]} for metric in metrics}
