"""From pairs of documents to one set of figures."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.evaluation.counting import Counts, count_relations, count_systems, unordered
from rst_from_scratch.evaluation.labels import Naming, settle_names
from rst_from_scratch.evaluation.mapping import Map
from rst_from_scratch.evaluation.pairing import Pair, Side, Sources, Text, gather, open_sides, pairs_of
from rst_from_scratch.evaluation.report import Evaluation
from rst_from_scratch.formats.names import some
from rst_from_scratch.trees.dependency import nonprojective
from rst_from_scratch.trees.document import Document
from rst_from_scratch.trees.metrics import Count, total
from rst_from_scratch.trees.relations import rename_relations

NEED_RELATIONS = ("R", "Full", "LAS")


def evaluate(
    gold: Sources,
    predicted: Sources,
    *,
    labels: str = "coarse",
    average: str = "micro",
    map: Map | None = None,
    skip_bad: bool = False,
    gold_format: str | None = None,
    predicted_format: str | None = None,
) -> Evaluation:
    """Score two documents, two files, two lists of either (in order) or two folders (by stem).

    The result prints as a table, and is a dict of percentages: `result["parseval"]["Full"]`.
    `map` renames relations first: "classic", a file of two columns, or a dict.
    `skip_bad` leaves out what has no partner or cannot be read.
    """
    predictions = {"the prediction": predicted}
    return evaluate_each(gold, predictions, labels, average, map, skip_bad, gold_format, predicted_format)[0]


def evaluate_each(
    gold: Sources,
    predictions: dict[str, Sources],
    labels: str,
    average: str,
    map: Map | None,
    skip_bad: bool,
    gold_format: str | None,
    predicted_format: str | None,
) -> list[Evaluation]:
    """Score all on the same documents, with the same names for relations. See docs/metrics.md."""
    if average not in ("micro", "macro"):
        raise RSTError(f"average must be 'micro' or 'macro', not {average!r}")
    sides: dict[str, Side] = {}
    for name, source in {"gold": gold, **predictions}.items():
        found = open_sides(name, source, gold_format if name == "gold" else predicted_format)
        if list(found) != [name]:
            raise RSTError(f"{source}: it holds the work of {', '.join(found)}: keep one, or use agree")
        sides |= found
    texts, left_out = gather(sides, len(sides), skip_bad)
    naming = rename_alike(texts, list(sides), labels, map)
    return [_score(pairs_of(texts, "gold", name), naming, average, left_out) for name in predictions]


def rename_alike(texts: list[Text], sides: list[str], labels: str, map: Map | None) -> Naming:
    """Give the relations of all documents in `texts` the names by which they are compared."""
    by_side = {side: [text[side] for text in texts if side in text] for side in sides}
    naming = settle_names(by_side, labels, map)
    for text in texts:
        for side, document in text.items():
            text[side] = rename_relations(document, naming.rename)
    return naming


def _score(pairs: Sequence[Pair], naming: Naming, average: str, left_out: list[str]) -> Evaluation:
    gold = [pair.gold for pair in pairs]
    predicted = [pair.predicted for pair in pairs]
    result = Evaluation(
        documents=len(pairs),
        left_out=left_out,
        edus={"gold": sum(len(d.edus) for d in gold), "predicted": sum(len(d.edus) for d in predicted)},
        same_edus=all(pair.same_edus for pair in pairs),
        average=average,
    )
    relation = ""
    gold_is_arcs = any(map(unordered, gold))
    if all(document.parsed for document in gold + predicted):
        warn_of_repairs(gold, "gold ")
        warn_of_repairs(predicted, "predicted ")
        relation = _commonest_satellite(gold)
        metric = "dependency" if gold_is_arcs else "parseval"
        result.update(naming.announce(), baseline_relation=relation, relations_metric=metric)
        result["relations"] = {} if naming.incomparable else _by_relation(pairs, metric)

    ceiling = any(map(unordered, predicted)) and not gold_is_arcs
    counted = [count_systems(pair, relation, ceiling) for pair in pairs]
    systems = {}
    for system in counted[0]:
        if all(system in document for document in counted):
            systems[system] = percentages([document[system] for document in counted], average, naming)
    result.counts = [document["predicted"] for document in counted]
    result.update(systems.pop("predicted"))
    if "ceiling" in systems:
        result["ceiling"] = systems.pop("ceiling")
    result["baselines"] = systems
    return result


def percentages(documents: Sequence[Counts], average: str, naming: Naming) -> dict[str, Any]:
    """Metric -> column -> percentage, or None where it depends on names that cannot be compared."""
    scores: dict[str, Any] = {}
    for metric, columns in documents[0].items():
        scores[metric] = {}
        for column in columns:
            counts = [document[metric][column] for document in documents]
            figures = _figures(counts if average == "macro" else [sum(counts, Count())])
            if metric == "segmentation":
                scores[metric] = figures
            elif naming.incomparable and column in NEED_RELATIONS:
                scores[metric][column] = None
            else:
                scores[metric][column] = figures["F1"]
    return scores


def _figures(counts: Sequence[Count]) -> dict[str, float]:
    """The mean over these counts. A document with nothing to find, such as one EDU, earns no free 100."""
    counts = [count for count in counts if count != Count()] or counts
    return {
        "P": fmean(count.precision for count in counts),
        "R": fmean(count.recall for count in counts),
        "F1": fmean(count.f1 for count in counts),
    }


def _by_relation(pairs: Sequence[Pair], metric: str) -> dict[str, dict[str, float]]:
    counts = total(count_relations(pair, metric) for pair in pairs)
    rows = {}
    for name in sorted(counts, key=lambda name: (-counts[name].gold, name)):
        count = counts[name]
        rows[name] = _figures([count]) | {"gold": count.gold, "predicted": count.predicted}
    return rows


def warn_of_repairs(documents: Sequence[Document], side: str = "") -> None:
    forests = [document.name for document in documents if len(document.roots) > 1]
    if forests:
        warn(f"{some(forests)}: several {side}roots were joined where one tree is needed")
    crossing = [document.name for document in documents if nonprojective(document.arcs)]
    if crossing:
        warn(f"{some(crossing)}: crossing {side}arcs were lifted for Parseval, but not for UAS and LAS")


def _commonest_satellite(documents: Sequence[Document]) -> str:
    """The best single guess for a satellite that follows its nucleus."""
    seen: Counter[str] = Counter()
    for document in documents:
        for edu, arc in enumerate(document.dependencies):
            if arc.head is not None and arc.head < edu and not arc.multinuclear:
                seen[arc.relation] += 1
    return max(sorted(seen), key=seen.__getitem__, default="elaboration")
