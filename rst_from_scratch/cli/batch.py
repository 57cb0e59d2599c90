"""Do one thing to many files. A bad file is reported, and the others are still done."""

import os
import signal
import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import NamedTuple

from rst_from_scratch import formats
from rst_from_scratch.cli import console
from rst_from_scratch.cli.files import STANDARD, Job, load
from rst_from_scratch.errors import RSTError
from rst_from_scratch.pictures.terminal import printable
from rst_from_scratch.trees.document import Document


class Recipe(NamedTuple):
    """What happens to each file. It is pickled for the workers of --jobs."""

    source_format: str | None
    change: Callable[[Document], Document]
    to: str | None
    display: Callable[[Document], str] | None = None  # for the eye, when there is no `to`


class Outcome(NamedTuple):
    text: str | None  # for standard output
    warnings: list[str]
    error: str | None


def run(recipe: Recipe, jobs: Sequence[Job], workers: int = 1) -> int:
    """Returns the exit status."""
    work = partial(_attempt, recipe)
    outcomes = map(work, jobs) if workers == 1 or len(jobs) == 1 else _in_parallel(work, jobs, workers)
    failures = 0
    for job, outcome in zip(jobs, _with_progress(outcomes, jobs), strict=True):
        for message in dict.fromkeys(outcome.warnings):  # the segmenter and the parser may say the same
            console.warning(about(job.source, message))
        if outcome.error is not None:
            console.error(about(job.source, outcome.error))
            failures += 1
        if outcome.text is not None and recipe.to:
            console.emit(outcome.text)
        elif outcome.text is not None:
            console.show(f"{printable(job.source)}\n{outcome.text}\n" if len(jobs) > 1 else outcome.text)
    return int(failures > 0)


def about(source: str, message: str) -> str:
    """The message under the file's path, in place of the bare stem that a document knows itself by."""
    if source == STANDARD:
        return f"stdin: {message.removeprefix('stdin: ')}"
    for name in (source, formats.stem(source)):
        for spelling in (name, repr(name)[1:-1]):
            if message.startswith(f"{spelling}: "):
                return source + message[len(spelling) :]
    return f"{source}: {message}"


def _attempt(recipe: Recipe, job: Job) -> Outcome:
    messages: list[str] = []
    try:
        with console.warnings_to(messages.append):
            document = recipe.change(load(job.source, recipe.source_format))
            if job.target is not None:
                formats.write(document, job.target, recipe.to)
                return Outcome(None, messages, None)
            if recipe.to is not None:
                return Outcome(formats.dumps(document, recipe.to), messages, None)
            assert recipe.display is not None
            return Outcome(recipe.display(document), messages, None)
    except RSTError as error:
        return Outcome(None, [], str(error))
    except MemoryError:
        return Outcome(None, [], "out of memory")


def _in_parallel(work: Callable[[Job], Outcome], jobs: Sequence[Job], workers: int) -> Iterable[Outcome]:
    from concurrent.futures import BrokenExecutor

    from joblib import Parallel, delayed, effective_n_jobs

    warnings.filterwarnings("ignore", r"\d+ tasks ", module="joblib")  # left undone when a pipe closes
    parallel = Parallel(min(effective_n_jobs(workers), len(jobs)), return_as="generator")
    # The workers inherit this deafness to Ctrl-C, and so print no tracebacks. joblib ends them.
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        outcomes = parallel(delayed(_in_folder)(os.getcwd(), work, job) for job in jobs)
    finally:
        signal.signal(signal.SIGINT, handler)
    try:
        yield from outcomes
    except BrokenExecutor:
        raise RSTError("a worker was killed, perhaps for lack of memory: try fewer --jobs") from None


def _in_folder(folder: str, work: Callable[[Job], Outcome], job: Job) -> Outcome:
    os.chdir(folder)  # joblib keeps its workers, and `main` may be called again from somewhere else
    return work(job)


def _with_progress(outcomes: Iterable[Outcome], jobs: Sequence[Job]) -> Iterable[Outcome]:
    if len(jobs) == 1 or jobs[0].target is None or not (sys.stderr and sys.stderr.isatty()):
        return outcomes
    from tqdm import tqdm

    return tqdm(outcomes, total=len(jobs), unit="file")
