"""How honest the chart parsers' confidence is, and how good every parser's fine relations are, on GUM."""

import os
import warnings
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click
import numpy as np

import rst_from_scratch as rst
from rst_from_scratch import Document, formats
from rst_from_scratch.models import load_model
from rst_from_scratch.trees.metrics import brackets
from rst_from_scratch.trees.relations import coarsen


def calibration_error(confidences: np.ndarray, right: np.ndarray) -> float:
    """Over ten equal bins: how far the mean confidence is from the share that is right, on average."""
    bins = np.minimum(confidences * 10, 9).astype(int)
    return np.abs(np.bincount(bins, confidences - right)).sum() / len(bins)


def summary(rows: list[tuple[float, bool]]) -> str:
    confidences, right = np.array(sorted(rows, key=lambda row: row[0])).T
    less_sure, surer = (100 * half.mean() for half in np.array_split(right, 2))
    return f"{calibration_error(confidences, right):.3f} | {surer:.0f}% | {less_sure:.0f}%"


def calibration(gold: list[Document], parsed: list[Document]) -> str:
    spans, labels = [], []
    for reference, document in zip(gold, parsed):
        right = {bracket.span: bracket for bracket in brackets(reference.tree)}
        for bracket in brackets(document.tree):
            sure = document.confidence[bracket.span]
            spans.append((sure.span, bracket.span in right))
            if bracket.span in right:
                labels.append((sure.label, bracket == right[bracket.span]))
    return f"{summary(spans)} | {summary(labels)}"


@click.command(help=__doc__)
@click.argument("split", type=click.Choice(["dev", "test"]))
@click.argument("names", nargs=-1, required=True)
@click.option("--data", type=click.Path(exists=True, path_type=Path), default="data/gum", show_default=True)
@click.option("--fit", is_flag=True, help="Print the first model's calibration weights, fitted on dev.")
def main(split: str, names: tuple[str, ...], data: Path, fit: bool) -> None:
    warnings.simplefilter("ignore", rst.RSTWarning)
    fine = [rst.read(path) for path in formats.files_in(data / ("dev" if fit else split))]
    gold = [coarsen(document, "gum") for document in fine]
    for name in names:
        model = load_model(name)
        if fit and hasattr(model.network, "calibrated"):
            weights = model.network.calibrated([model.prepare(document) for document in gold]).params
            click.echo(weights["calibration"].astype(float).round(2).tolist())
            return
        if model.has_confidence:
            parsed = [model.parse(document, confidence=True) for document in gold]
            click.echo(f"confidence: | {name} | {calibration(gold, parsed)} |")
        result = rst.evaluate(
            fine, [model.parse(document, labels="fine") for document in gold], labels="fine"
        )
        for row, scores in (name, result), *result["baselines"].items():
            cells = [scores.get(part, {}).get(key) for part, key in FINE_COLUMNS]
            click.echo(f"fine: | {row} | {' | '.join('' if c is None else f'{c:.1f}' for c in cells)} |")


FINE_COLUMNS = [("parseval", "R"), ("parseval", "Full"), ("dependency", "LAS")]

if __name__ == "__main__":
    main()
