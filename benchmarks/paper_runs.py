"""Train the rows of both papers' tables on GUM, and add each finished run to paper_runs.jsonl.

    python data_tools/get_gum.py
    python benchmarks/paper_runs.py --jobs 2                               # whatever the record lacks
    python benchmarks/paper_runs.py att-te --rounds 1 --record mine.jsonl  # repeat one run

A row has four rounds: seed 0 with each of two step sizes, then seeds 1 and 2 with the one that did better on
dev. A run ends when three epochs in a row have not beaten its best on dev, and that best is scored once on
test. Stop at any time: run again, it goes on from the last finished epoch. paper_tables.py makes the tables.
"""

import json
import os
import warnings
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import click
import numpy as np

from rst_from_scratch import Document, RSTWarning, formats
from rst_from_scratch.models import english
from rst_from_scratch.models.settings import as_flat, override
from rst_from_scratch.training.checkpoint import load_checkpoint, save_checkpoint
from rst_from_scratch.training.loop import Run, fit
from rst_from_scratch.training.new_model import configure, start_network
from rst_from_scratch.trees.constituency import binarize
from rst_from_scratch.trees.metrics import Count, attachment, brackets, match, parseval, rst_parseval
from rst_from_scratch.trees.relations import coarsen
from rst_from_scratch.tuned.chart.batched import encode_document, span_vectors
from rst_from_scratch.tuned.chart.parser import ChartParser

RECORD = Path(__file__).with_suffix(".jsonl")
PATIENCE = 3
RATES = {"chart": (3.0, 1.5), "transition": (0.004, 0.002), "perceptron": (1.0,)}  # its step size is moot
LENGTHS = {"2-4 EDUs": range(2, 5), "5-16 EDUs": range(5, 17), "17 or more EDUs": range(17, 10**6)}

# A line of the record: row, rate, seed, history (epoch, loss, dev), best_epoch; and dev and test, which hold
# for each metric each document's [correct, gold + predicted].
Record = dict[str, Any]


class Row(NamedTuple):
    kind: str
    preset: str
    settings: dict[str, Any] = {}
    seeds: int = 3
    rate_of: str = ""  # a row whose choice of step size it takes


ROWS = {
    **{name: Row("chart", name) for name in ("att-te", "att-te-hf")},
    **{name: Row("transition", name) for name in ("standard", "wme")},
    "perceptron": Row("perceptron", "default"),
    **{name: Row("chart", name) for name in ("basic", "att")},
    **{name: Row("transition", name) for name in ("wpe", "wme-e", "wpe-e", "wme-e-large")},
    "wme-e-stack": Row("transition", "wme-e", {"pair_with": "stack"}),
    "att-te-counts": Row("chart", "att-te", {"shallow_features": True}),
    "att-te-relations": Row("chart", "att-te", {"subtree_relations": True}),
    "att-te-words": Row("chart", "att-te", {"word_features_size": 32}),
    **{name: Row("transition", name, seeds=1) for name in ("eduvec", "eduvec-fw", "eduvec-fp")},
    **{name: Row("transition", name, seeds=1) for name in ("fw-fp", "eduvec-fw-fp", "fw-fp-lw")},
    "basic-every-span": Row("chart", "basic", {"search": "full"}, seeds=1, rate_of="basic"),
    "att-te-every-span": Row("chart", "att-te", {"search": "full"}, seeds=2, rate_of="att-te"),
    "att-te-hf-every-span": Row("chart", "att-te-hf", {"search": "full"}, seeds=2, rate_of="att-te-hf"),
}


def read_record(path: Path = RECORD) -> list[Record]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()] if path.exists() else []


def chosen_rate(records: list[Record], name: str) -> float | None:
    """Of the step sizes tried so far with seed 0, the one with the best dev scores."""
    tried = [run for run in records if (run["row"], run["seed"]) == (name, 0)]
    best = max(
        tried, key=lambda run: sum(run["history"][run["best_epoch"] - 1]["dev"].values()), default=None
    )
    return best["rate"] if best else None


def planned(records: list[Record], name: str) -> list[tuple[float | None, int]]:
    """The step size and the seed of each of a row's runs, in order."""
    row = ROWS[name]
    if row.rate_of:
        return [(chosen_rate(records, row.rate_of), seed) for seed in range(row.seeds)]
    later = [(chosen_rate(records, name), seed) for seed in range(1, row.seeds)]
    return [*((rate, 0) for rate in RATES[row.kind]), *later]


def missing(records: list[Record], name: str) -> list[tuple[float | None, int]]:
    done = {(run["rate"], run["seed"]) for run in records if run["row"] == name}
    return [run for run in planned(records, name) if run not in done]


@cache
def corpus(folder: Path) -> list[Document]:
    return [english()[0].annotate(coarsen(formats.read(path), "gum")) for path in formats.files_in(folder)]


def usual_counts(gold: Document, parsed: Document) -> dict[str, Count]:
    """S, N and R are RST-Parseval, as in the papers. Full is original Parseval."""
    counts = rst_parseval(gold.tree, parsed.tree) | {"Full": parseval(gold.tree, parsed.tree)["Full"]}
    return counts | attachment(gold.dependencies, parsed.dependencies)


def closer_look(parser: ChartParser, gold: Document, parsed: Document) -> dict[str, Count]:
    """Full where a part of Li et al.'s network could help, and where its attention goes."""
    inputs, counts = parser.inputs(gold), {}
    for name, lengths in LENGTHS.items():
        sides = ([b for b in brackets(d.tree) if b.span[1] - b.span[0] in lengths] for d in (gold, parsed))
        counts[name] = match(*sides)["Full"]

    unseen = np.add.reduceat(inputs.words.ids == 0, inputs.first_word[:-1]) > 0
    sides = (
        [
            bracket
            for bracket, node in zip(brackets(d.tree), binarize(d.tree).inner_nodes())
            if any(not child.children and unseen[child.start] for child in node.children)
        ]
        for d in (gold, parsed)
    )
    counts["unseen words"] = match(*sides)["Full"]

    if "attention" in parser.params:
        nodes = binarize(gold.tree).inner_nodes()
        starts, ends = np.array([node.span for node in nodes]).T
        encoded = encode_document(parser.params, inputs, starts, ends)
        weights = np.split(span_vectors(parser.params, encoded, starts, ends)[1], np.cumsum(ends - starts))
        for nuclearity in ("NS", "SN"):  # apart, or a liking for the first EDU would pass for one for nuclei
            wins = []
            for node, alpha in zip(nodes, weights):
                left, right = np.split(alpha, [node.children[0].end - node.start])
                if node.nuclearity == nuclearity:
                    wins.append((left.mean() > right.mean()) == (nuclearity == "NS"))
            counts[f"nucleus favoured, {nuclearity}"] = Count(int(sum(wins)), len(wins), len(wins))
    return counts


def as_columns(documents: list[dict[str, Count]]) -> dict[str, list[list[int]]]:
    return {
        name: [[d[name].correct, d[name].gold + d[name].predicted] for d in documents]
        for name in documents[0]
    }


def scored(network: Any, data: Path) -> Record:
    results = {}
    for split in ("dev", "test"):
        documents = []
        for gold in corpus(data / split):
            parsed = network.parse(gold.with_structure(None))
            counts = usual_counts(gold, parsed)
            if split == "test" and isinstance(network, ChartParser):
                counts |= closer_look(network, gold, parsed)
            documents.append(counts)
        results[split] = as_columns(documents)
    return results


def first_best(run: Run) -> int:
    """The epoch that first reached the best dev scores. A tie with it is no improvement."""
    return max(run.history, key=lambda epoch: sum(epoch["dev"].values()))["epoch"]


def train_run(name: str, rate: float, seed: int, data: Path, checkpoint: Path) -> list[Record]:
    warnings.simplefilter("ignore", RSTWarning)
    row, train, dev = ROWS[name], corpus(data / "train"), corpus(data / "dev")
    model = configure(row.kind, row.preset, row.settings | {"rate": rate, "epochs": 1000})
    network = start_network(model, train, np.random.default_rng(seed))
    conditions = as_flat(network.settings) | as_flat(model.recipe)
    run = Run.starting_from(network.params)
    if checkpoint.exists():
        run, _ = load_checkpoint(checkpoint, conditions)
    examples = [example for document in train for example in network.examples(document)]

    def score(params: Any) -> dict[str, float]:
        return network.task.score(dev, replace(network, params=params).parse)

    epochs = fit(run, examples, network.gradient, score, model.recipe, seed)
    while not run.history or run.epochs_done < first_best(run) + PATIENCE:
        next(epochs)
        save_checkpoint(checkpoint, run, conditions)

    history = [
        {
            "epoch": e["epoch"],
            "loss": round(e["loss"], 3),
            "dev": {k: round(v, 2) for k, v in e["dev"].items()},
        }
        for e in run.history
    ]
    about = {
        "row": name,
        "rate": rate,
        "seed": seed,
        "best_epoch": run.best_epoch["epoch"],
        "history": history,
    }
    network = replace(network, params=run.best)
    records = [about | scored(network, data)]
    if name == "att-te-hf":  # eq. 29's map is fitted after training, so the row without it shares the weights
        unmapped = replace(network, settings=override(network.settings, {"pretrained": "tuned"}))
        records.append(about | {"row": "no-oov-map"} | scored(unmapped, data))
    return records


@click.command(help=__doc__)
@click.argument("rows", nargs=-1, type=click.Choice(list(ROWS)), metavar="[ROW]...")
@click.option("--data", type=click.Path(exists=True, path_type=Path), default="data/gum", show_default=True)
@click.option("--record", type=Path, default=RECORD, help="Default: the project's own.")
@click.option("--checkpoints", type=Path, default="runs/papers", show_default=True)
@click.option("--rounds", type=click.IntRange(1, 4), default=4, show_default=True)
@click.option("--jobs", type=click.IntRange(1), default=1, show_default=True)
def main(rows: tuple[str, ...], data: Path, record: Path, checkpoints: Path, rounds: int, jobs: int) -> None:
    for turn in range(rounds):
        records, todo = read_record(record), []
        for name in rows or ROWS:
            runs = planned(records, name)
            if not ROWS[name].rate_of:
                runs = runs[turn : turn + 1]
            elif turn < 2:  # that other row has not chosen yet
                continue
            for rate, seed in runs:
                if rate and (rate, seed) in missing(records, name):
                    todo.append((name, rate, seed, data, checkpoints / f"{name}-{rate}-{seed}.checkpoint"))
        with ProcessPoolExecutor(jobs) as pool:
            for future in as_completed([pool.submit(train_run, *job) for job in todo]):
                finished = future.result()
                with record.open("a", encoding="utf-8") as file:
                    file.writelines(json.dumps(run, separators=(",", ":")) + "\n" for run in finished)
                click.echo("{row}, step {rate}, seed {seed}: best epoch {best_epoch}".format(**finished[0]))


if __name__ == "__main__":
    main()
