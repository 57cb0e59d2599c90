"""Check the answers in a script or a notebook, or mark a folder of them. This runs the code in those files.

Run it as `python tutorials/check.py`. ../docs/marking.md is its manual.
"""

import argparse
import csv
import json
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from importlib.util import decode_source, find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, TextIO

from check import HERE, SECONDS, Checks, Result, summary
from submission import JOB, LOG, Job

GRACE = 5  # further seconds, after which a process that has ignored its time limit is ended
START = 120  # seconds for a process to start
COURSE = [  # what the checks and the lessons read
    "tutorials/*.py",
    "tutorials/checks/*.py",
    "tutorials/capstones/*.py",
    "tutorials/capstones/checks/*.py",
    "docs/*.md",
    "benchmarks/*.json*",
]
CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
UNDEFINED = re.compile(r"name '(\w+)' is not defined")

Course = dict[Path, bytes]


class CannotMark(Exception):
    """The file gets no points at all, which is not the same as 0."""


class Report(NamedTuple):
    name: str  # as it stands in the table
    path: Path
    results: list[Result]
    notes: list[str]  # on the code that does not run
    error: str = ""  # why there are no results

    @property
    def points(self) -> int | None:
        return None if self.error else sum(result.points for result in self.results)


# Reading what was handed in


def files_in(folder: Path) -> list[Path]:
    """Scripts and notebooks at any depth, without the hidden copies that Jupyter and macOS make."""
    files = []
    for path in sorted(folder.rglob("*")):
        names = path.relative_to(folder).parts
        if path.is_dir() or any(name.startswith(".") or name == "__pycache__" for name in names):
            continue
        if path.suffix.lower() in (".py", ".ipynb"):
            files.append(path)
        else:
            warn(f"{path} is not marked: it is neither .py nor .ipynb")
    return files


def code_cells(notebook: bytes) -> list[str]:
    try:
        cells = json.loads(notebook)["cells"]
        return ["".join(cell["source"]).strip("\n") for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError) as error:
        raise CannotMark(f"it is not a whole Jupyter notebook ({type(error).__name__}: {error})") from None


def read(path: Path) -> str | list[str]:
    """A script's text, or a notebook's code cells."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise CannotMark(error.strerror) from None
    if path.suffix.lower() == ".ipynb" or data.lstrip().startswith(b"{"):
        return code_cells(data)
    try:
        return decode_source(data)
    except (SyntaxError, ValueError):
        raise CannotMark("Python cannot read it as text. Save it as UTF-8") from None


# Running it


def events(job: Job, course: Course, aloud: bool) -> Iterator[dict[str, Any]]:
    """Run submission.py in a new copy of the course, and yield its log. The last event says how it ended."""
    with TemporaryDirectory(prefix="rst-marking-", ignore_cleanup_errors=True) as folder:
        for path, data in course.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(data)
        tutorials = Path(folder, "tutorials")
        Path(folder, JOB.name).write_text(json.dumps(job), encoding="utf-8")
        Path(folder, LOG.name).touch()
        stream = None if aloud else subprocess.DEVNULL
        with Path(folder, LOG.name).open(encoding="utf-8") as log:
            command = [sys.executable, "-u", "submission.py"]
            process = subprocess.Popen(
                command, cwd=tutorials, env=environment(), stdin=stream, stdout=stream, stderr=stream
            )
            try:
                yield from follow(process, log, job.seconds)
            finally:
                process.kill()
                process.wait()


def environment() -> dict[str, str]:
    """The process runs in another folder, and must find the same packages. It opens no window."""
    return os.environ | {"PYTHONPATH": os.pathsep.join(sys.path[1:]), "MPLBACKEND": "Agg", "PYTHONUTF8": "1"}


def follow(process: subprocess.Popen[bytes], log: TextIO, seconds: float) -> Iterator[dict[str, Any]]:
    unfinished_line = ""
    end = time.monotonic() + START
    while True:
        running = process.poll() is None
        *lines, unfinished_line = (unfinished_line + log.read()).split("\n")
        for line in lines:
            yield json.loads(line)
            end = time.monotonic() + seconds + GRACE
        if not running:
            yield {"ended": "Your code ended the program. An answer must return."}
            return
        if time.monotonic() > end:
            yield {"ended": f"OutOfTime: not finished after {seconds:g} seconds."}
            return
        time.sleep(0.05)


def outcomes(job: Job, worth: dict[str, int], course: Course, aloud: bool) -> Iterator[Result | str]:
    """A Result for each part, and a note for each cell that fails. A crash costs only its own step."""
    while job.parts:
        step = None
        for event in events(job, course, aloud):
            outcome = event.get("note")
            if "step" in event:
                step = event["step"]
            elif "result" in event:
                outcome = Result(*event["result"])
            elif "ended" in event and step in job.parts:
                outcome = Result(step, "FAIL", event["ended"], worth[step])
            elif "ended" in event and job.parts:
                if step is None or step in job.left_out:
                    raise CannotMark("the process that checks it ended before it could do so")
                job = job._replace(left_out=[*job.left_out, step])
                outcome = f"{step} of {job.name} does not run.\n{event['ended']}"
            if isinstance(outcome, Result):
                job = job._replace(parts=[part for part in job.parts if part != outcome.part])
            if outcome:
                yield outcome


def lesson_cells(checks: Checks, course: Course) -> set[str]:
    lesson = decode_source(course.get(Path("tutorials", checks.path.name), b""))
    return {cell.strip() for cell in re.split(r"(?m)^# %%.*", lesson)}


def notebook_outcomes(job: Job, checks: Checks, course: Course) -> list[Result | str]:
    """A lesson may train for minutes. So its unchanged cells first give only their imports and definitions,
    and run whole if the student's code then lacks one of their other names. If every part passes without
    them, such a lack is not reported, since the notebook itself has the name."""
    unchanged = lesson_cells(checks, course).intersection(job.cells)
    found = list(outcomes(job._replace(only_define=list(unchanged)), checks.worth, course, aloud=False))
    lesson_words = set(re.findall(r"\w+", "\n".join(unchanged)))
    lacking = [outcome for outcome in found if lesson_words.intersection(UNDEFINED.findall(str(outcome)))]
    passed = all(outcome.verdict == "ok" for outcome in found if isinstance(outcome, Result))
    if passed or not lacking:
        return [outcome for outcome in found if isinstance(outcome, Result) or outcome not in lacking]
    return list(outcomes(job, checks.worth, course, aloud=False))


# Reporting


def printable(text: Any) -> str:
    """A student's text cannot move the cursor or change the terminal."""
    return CONTROL.sub(lambda match: ascii(match[0])[1:-1], str(text))


def warn(text: str) -> None:
    print(printable(text).replace("\n", "\\n"), file=sys.stderr, flush=True)


def table(reports: list[Report], parts: list[str]) -> list[list[Any]]:
    rows: list[list[Any]] = [["file", "points", *parts]]
    for report in reports:
        name = printable(report.name).replace("\n", "\\n")
        points = [result.points for result in report.results]
        rows.append([name, *[""] * (1 + len(parts))] if report.error else [name, report.points, *points])
    return rows


def write_csv(rows: list[list[Any]], file: TextIO) -> None:
    """An apostrophe keeps a name from being run as a formula, also where cells are split at semicolons."""
    writer = csv.writer(file, lineterminator="\n")
    for name, *points in rows:
        writer.writerow([re.sub(r'(^|;)(?=[\s"]*[-+=@])', r"\1'", name), *points])


def print_columns(rows: list[list[Any]]) -> None:
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    for name, *points in rows:
        numbers = [f"{number:>{width}}" for number, width in zip(points, widths[1:])]
        print(name.ljust(widths[0]), *numbers, sep="  ")


def as_json(report: Report, checks: Checks, parts: list[str]) -> dict[str, Any]:
    return {
        "checks": checks.path.stem,
        "file": str(report.path.resolve()),
        "points": report.points,
        "worth": sum(checks.worth[part] for part in parts),
        "parts": [result._asdict() | {"points": result.points} for result in report.results],
        "notes": report.notes,
        "error": report.error or None,
    }


# The command


def command_line() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("which", metavar="NN|li|jia", help="the lesson's number, or the capstone")
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="FILE|FOLDER",
        help="a .py or .ipynb file, or a folder of them (default: tutorials/exercises/NN_*)",
    )
    parser.add_argument("--only", metavar="PART", help="one part by its name, or one stage by its number")
    parser.add_argument(
        "--seconds", type=int, help=f"the limit for each part or cell (a lesson's: {SECONDS})"
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--csv", action="store_true", help="print a table: file, points, then each part")
    form.add_argument("--json", action="store_true", help="print the points and the messages as JSON")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write to this .csv or .json file")
    parser.add_argument("--overwrite", action="store_true", help="replace what that file holds already")
    return parser


def settle_output(parser: argparse.ArgumentParser, options: argparse.Namespace) -> None:
    """The file's suffix chooses the form. A file that cannot be written is refused before any marking."""
    options.output = options.output.expanduser()
    suffix = options.output.suffix.lower()
    if suffix not in (".csv", ".json"):
        parser.error("-o must name a .csv or a .json file")
    options.csv |= suffix == ".csv"
    options.json |= suffix == ".json"
    if options.csv and options.json:
        parser.error(f"-o {options.output} does not fit the form that --csv or --json asks for")
    holds_work = options.output.is_file() and options.output.stat().st_size > 0
    if holds_work and not options.overwrite:
        parser.exit(2, f"error: {options.output}: it exists: choose another -o, or add --overwrite\n")
    try:
        options.output.open("a").close()
    except OSError as error:
        parser.exit(2, f"error: {options.output}: {error.strerror}\n")


def open_output(path: Path | None) -> AbstractContextManager[TextIO]:
    """A CSV file begins with a byte order mark, without which Excel does not read it as UTF-8."""
    if path is None:
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
        return nullcontext(sys.stdout)
    encoding = "utf-8-sig" if path.suffix.lower() == ".csv" else "utf-8"
    return path.open("w", encoding=encoding, errors="backslashreplace", newline="")


def reports_on(files: dict[str, Path], checks: Checks, job: Job, aloud: bool) -> Iterator[Report]:
    """Everything is read before any student's code runs, so that code cannot change what is marked."""
    course = {}
    for pattern in COURSE:
        for path in HERE.parent.glob(pattern):
            course[path.relative_to(HERE.parent)] = path.read_bytes()
    code: dict[str, str | list[str] | CannotMark] = {}
    for name, path in files.items():
        try:
            code[name] = read(path)
        except CannotMark as error:
            code[name] = error

    for name, path in files.items():
        try:
            found = outcomes_of(code[name], job._replace(name=path.name), checks, course, aloud)
        except CannotMark as error:
            warn(f"error: {path}: {error}")
            yield Report(name, path, [], [], str(error))
            continue
        results = {outcome.part: outcome for outcome in found if isinstance(outcome, Result)}
        notes = [outcome for outcome in found if isinstance(outcome, str)]
        yield Report(name, path, [results[part] for part in job.parts], notes)


def outcomes_of(
    code: str | list[str] | CannotMark, job: Job, checks: Checks, course: Course, aloud: bool
) -> list[Result | str]:
    """`aloud` prints each outcome, and lets a script use the terminal for `print` and `breakpoint`."""
    if isinstance(code, CannotMark):
        raise code
    if (isinstance(code, list) or "get_ipython()" in code) and not find_spec("IPython"):
        raise CannotMark("a notebook's code needs IPython. Run `python -m pip install ipython`")
    if isinstance(code, list):
        coming = notebook_outcomes(job._replace(cells=code), checks, course)
    else:
        coming = outcomes(job._replace(script=code), checks.worth, course, aloud)
    found = []
    for outcome in coming:
        if outcome in found:  # a new process repeats the notes of the one before
            continue
        found.append(outcome)
        if aloud:
            print(printable(outcome), flush=True)
    return found


def main() -> int:
    parser = command_line()
    options = parser.parse_intermixed_args()
    try:
        checks = Checks(options.which)
        parts = checks.parts(options.only)
    except LookupError as error:
        parser.error(str(error))
    if options.seconds is not None and options.seconds < 1:
        parser.error("--seconds must be at least 1")
    if checks.names.get("IN_STAGES") and not options.path:
        parser.error(f"name your file: python tutorials/check.py {options.which} my_parser.py")
    path = (options.path or HERE / "exercises" / checks.path.name).expanduser()
    if not path.exists():
        parser.exit(2, f"error: {path}: there is no such file or folder\n")
    files = {path.name: path}
    if path.is_dir():
        files = {file.relative_to(path).as_posix(): file for file in files_in(path)}
    if not files:
        parser.exit(2, f"error: {path}: this folder has no .py or .ipynb file\n")
    if options.output:
        settle_output(parser, options)

    sys.stdout.reconfigure(errors="backslashreplace")
    aloud = not (path.is_dir() or options.csv or options.json)
    job = Job(options.which, parts, options.seconds or checks.seconds)
    reports = []
    for report in reports_on(files, checks, job, aloud):
        reports.append(report)
        if path.is_dir() and sys.stderr.isatty():
            warn(f"{len(reports)} of {len(files)}: {report.name}")

    if options.json:
        objects = [as_json(report, checks, parts) for report in reports]
        with open_output(options.output) as file:
            print(json.dumps(objects if path.is_dir() else objects[0], indent=2), file=file)
    elif options.csv:
        with open_output(options.output) as file:
            write_csv(table(reports, parts), file)
    elif path.is_dir():
        print_columns(table(reports, parts))
    elif not reports[0].error:
        print(summary(reports[0].results))

    if any(report.error for report in reports):
        return 2
    if path.is_dir():
        return 0
    return int(any(result.verdict != "ok" for result in reports[0].results))
