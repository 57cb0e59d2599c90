"""Do one thing to many documents. A bad one is reported, and the others are still done."""

import os
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import click

from rst_from_scratch import errors, formats
from rst_from_scratch.cli import console
from rst_from_scratch.cli.files import Job, Plan, label, load
from rst_from_scratch.errors import RSTError, warn
from rst_from_scratch.formats import table
from rst_from_scratch.formats.atomic import open_atomically
from rst_from_scratch.pictures.letters import printable
from rst_from_scratch.pictures.terminal import trace_text, tree_text
from rst_from_scratch.trees.document import Document

Change = Callable[[Document], Document]


class Outcome(NamedTuple):
    job: Job
    result: Any  # a text, an RSTError, or a Document for the table of relations
    warnings: list[str]


def run(plan: Plan, change: Change) -> int:
    """Returns the exit status."""
    if plan.several and plan.to not in (None, "csv") and plan.folder is None:
        raise click.UsageError("There are several documents, so -o FOLDER is needed.")
    has_pipe = any(path == "/dev/stdin" or not os.path.isfile(path) for path in plan.tables)
    jobs = list(plan) if has_pipe else plan  # a pipe can be read only once
    attempt = partial(_attempt, plan, change)
    failed: list[str] = []
    with closing(_mapped(attempt, _earlier_files_first(jobs, plan), plan)) as outcomes:
        successes = _reported(_with_progress(outcomes, jobs, plan), failed)
        if plan.to == "csv":
            _write_table((outcome.result for outcome in successes), plan)
        for job, text, _ in successes:
            if plan.to is None:
                console.show(f"{printable(job.source)}\n{text}\n" if plan.several else text)
            else:
                _write([text], job.target, plan)
    return 1 if failed else 0


def _earlier_files_first(jobs: Iterable[Job], plan: Plan) -> Iterator[Job]:
    """In this order, a file that would change is found before anything is written."""
    earlier = set()
    if plan.folder and os.path.isdir(plan.folder):
        for job in jobs:
            if plan.must_keep(job.target):
                earlier.add(job.target)
                yield job
    for job in jobs:
        if job.target not in earlier:
            yield job


def _attempt(plan: Plan, change: Change, job: Job) -> Outcome:
    if isinstance(job.row, RSTError):
        return Outcome(job, job.row, [])
    messages: list[str] = []
    try:
        with console.warnings_to(messages.append):
            document = job.row or load(job.source, plan.source_format, plan.tree)
            changed = change(replace(document, name=label(job.source)))  # so that messages name its file
            if plan.to == "csv":
                if not changed.parsed:
                    raise RSTError(f"{changed.name} has no tree: parse it first")
                return Outcome(job, replace(changed, name=document.name), messages)
            if plan.to is not None:
                return Outcome(job, formats.dumps(changed, plan.to), messages)
            text = tree_text(changed, color=console.wants_color())
            if changed.explanation is not None:  # which only --trace asks for
                text = f"{console.harmless(trace_text(changed))}\n\n{text}"
            return Outcome(job, text, messages)
    except RSTError as error:
        return Outcome(job, error, [])
    except MemoryError:
        return Outcome(job, RSTError(f"{label(job.source)}: out of memory"), [])


def _reported(outcomes: Iterable[Outcome], failed: list[str]) -> Iterator[Outcome]:
    for outcome in outcomes:
        if isinstance(outcome.result, RSTError):
            console.error(str(outcome.result))
            failed.append(outcome.job.source)
        else:
            yield outcome
        for message in outcome.warnings:
            warn(message)


def _write_table(documents: Iterator[Document], plan: Plan) -> None:
    """One table for all the documents, a row at a time. If there is no document, nothing is written."""
    first = next(documents, None)
    if first is not None:
        documents = table.noting_those_without_relations(chain([first], documents))
        rows = chain.from_iterable(map(table.csv_lines, documents))
        header = table.BOM + table.HEADER if plan.output else table.HEADER
        _write(chain([header], rows), plan.output, plan)


def _write(parts: Iterable[str], path: str | None, plan: Plan) -> None:
    """Every result goes through here. A file that must be kept is no conflict if it has these very bytes."""
    if path is None:
        for part in parts:
            console.emit(part)
    elif plan.must_keep(path):
        with open(path, "rb") as earlier:
            begins_alike = all(earlier.read(len(part)) == part for part in map(str.encode, parts))
            if not begins_alike or earlier.read(1):
                raise RSTError(f"{path}: it exists and would change: choose another -o, or add --overwrite")
    else:
        with open_atomically(path) as file:
            file.writelines(map(str.encode, parts))


def _with_progress(outcomes: Iterable[Outcome], jobs: Iterable[Job], plan: Plan) -> Iterable[Outcome]:
    on_the_screen = plan.output is None and (plan.to is None or console.is_terminal())
    if on_the_screen or not (plan.several and sys.stderr and sys.stderr.isatty()):
        return outcomes
    from tqdm import tqdm

    return tqdm(outcomes, total=sum(1 for _ in jobs), unit="text")


# The workers of --jobs only compute. The main process reads the tables, and writes every result.
_workers_attempt: Callable[[Job], Outcome]


def _mapped(
    attempt: Callable[[Job], Outcome], jobs: Iterator[Job], plan: Plan
) -> Generator[Outcome, None, None]:
    """`map`, in as many processes as the plan has. Closing the generator ends them."""
    count = plan.jobs if plan.tables else min(plan.jobs, len(plan.sources))
    if count == 1:
        yield from map(attempt, jobs)
        return
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed

    warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")  # left undone after a refusal
    parallel = Parallel(count, return_as="generator", initializer=_start, initargs=(attempt, os.getpid()))
    # Workers that start now ignore Ctrl-C for good, and so print no tracebacks. joblib ends them.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        outcomes = parallel(delayed(_work)(job) for job in jobs)
    finally:
        signal.signal(signal.SIGINT, handler)
    try:
        yield from outcomes
    except BrokenExecutor:
        raise RSTError("a worker was killed, perhaps for lack of memory: try fewer --jobs") from None


def _start(attempt: Callable[[Job], Outcome], parent: int) -> None:
    """A worker gets the models once. It watches the main process, which SIGKILL ends without a word."""
    global _workers_attempt
    _workers_attempt = attempt
    errors.on_command_line = True

    def end_with_the_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    if os.name == "posix":
        threading.Thread(target=end_with_the_parent, daemon=True).start()


def _work(job: Job) -> Outcome:
    return _workers_attempt(job)
