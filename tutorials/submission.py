"""Run one student's script or notebook, and check its answers. mark.py starts this in a process of its own.

The work is a series of steps: each runs a cell, or checks a part. Before a step, its name goes into a log. If
the process dies or hangs, mark.py starts another, which leaves that step out.
"""

import __future__

import ast
import importlib
import json
import linecache
import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from check import Checks, Result, describe, time_limit

DEFINITIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
STATEMENT_START = re.compile(r"(?m)^(?![\s#)\]}]|(?:else|elif|except|finally)\b)(?=.)")
JOB = Path(__file__).resolve().parents[1] / "marking-job.json"
LOG = JOB.with_name("marking-log.jsonl")

Run = Callable[[str], None]  # runs code among the student's names, and raises what it raises


class Job(NamedTuple):
    which: str  # the lesson or the capstone
    parts: list[str]  # those that have no result yet
    seconds: float  # the limit for each step
    name: str = ""  # of the student's file
    script: str | None = None  # a script's text
    cells: Sequence[str] = ()  # or a notebook's code cells
    only_define: Sequence[str] = ()  # the cells of which only the imports and definitions are run
    left_out: Sequence[str] = ()  # the steps that ended an earlier process


def log(**event: Any) -> None:
    with open(LOG, "a", encoding="utf-8") as file:
        print(json.dumps(event), file=file)


def definitions(code: str) -> list[tuple[int, str]]:
    """The first line's number and the text of each top-level import or definition."""
    lines = code.split("\n")
    found = []
    for node in ast.parse(code).body:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        if isinstance(node, DEFINITIONS):
            found.append((first, "\n".join(lines[first - 1 : node.end_lineno])))
    return found


def is_python(code: str) -> bool:
    try:
        ast.parse(code)
    except (SyntaxError, ValueError):
        return False
    return True


def script_steps(script: str) -> list[tuple[str, str]]:
    """Each statement is a step, so that one which fails, or is not Python, does not stop the others.

    A statement is the fewest pieces that are Python together. If there are none, it is the next piece alone.
    """
    pieces = [piece for piece in STATEMENT_START.split(script) if piece]
    steps = []
    line = 1
    while pieces:
        lines_before = "\n" * (line - 1)
        counts = range(1, len(pieces) + 1)
        count = next((n for n in counts if is_python(lines_before + "".join(pieces[:n]))), 1)
        code = "".join(pieces[:count])
        steps.append((f"Line {line}", lines_before + code))
        line += code.count("\n")
        del pieces[:count]
    return steps


def notebook_steps(job: Job) -> list[tuple[str, str]]:
    steps = []
    for number, cell in enumerate(job.cells, 1):
        if cell in job.only_define:
            for line, code in definitions(cell):
                steps.append((f"Line {line} of code cell {number}", code))
        else:
            steps.append((f"Code cell {number}", cell))
    return steps


def in_python(name: str, script: str) -> tuple[Run, dict[str, Any]]:
    """The script is imported, so `if __name__ == "__main__":` hides what stands under it."""
    module = sys.modules["answers"] = ModuleType("answers")
    module.__file__ = name
    linecache.cache[name] = (len(script), None, [f"{line}\n" for line in script.split("\n")], name)

    def run(code: str) -> None:
        lazy = vars(module).get("annotations") is __future__.annotations  # by an earlier statement's import
        flags = __future__.annotations.compiler_flag if lazy else 0
        exec(compile(code, name, "exec", flags), vars(module))

    return run, vars(module)


def in_ipython() -> tuple[Run, dict[str, Any]]:
    """IPython is what runs a notebook's cells, so `%%time` and the like mean here what they meant there."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    def nothing(*_: Any, **__: Any) -> None:
        pass

    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}), ipython_dir=".")
    shell.system = nothing  # `!pip install` and `%pip install` would change every later student's packages
    shell.enable_gui = nothing  # for `%matplotlib inline`
    shell.showtraceback = nothing

    def run(code: str) -> None:
        shell.run_cell(code).raise_error()

    return run, shell.user_ns


def record_checks(asked: list[str | None]) -> None:
    """The student's code gets a second copy of check.py, whose `check_answers` only notes its part."""

    def check_answers(which: Any, answers: Any, only: str | None = None, seconds: Any = None) -> bool:
        asked.append(only)
        return True

    del sys.modules["check"]
    importlib.import_module("check").check_answers = check_answers


def work(job: Job) -> None:
    """A part is checked wherever the file checks it, and after the last cell if it has not passed by then."""
    checks = Checks(job.which)
    waiting = list(job.parts)
    asked: list[str | None] = []
    record_checks(asked)
    if job.script is None or "get_ipython()" in job.script:
        run, answers = in_ipython()
    else:
        run, answers = in_python(job.name, job.script)

    def attempt(part: str) -> Result:
        try:
            return checks.attempt(part, answers, job.seconds)
        except BaseException as error:  # an answer may raise even KeyboardInterrupt
            return Result(part, "FAIL", describe(error, answers), checks.worth[part])

    for step, code in notebook_steps(job) if job.script is None else script_steps(job.script):
        if step in job.left_out:
            continue
        log(step=step)
        try:
            with time_limit(job.seconds):
                run(code)
        except BaseException as error:
            log(note=f"{step} of {job.name} does not run.\n{describe(error, answers)}")
        for part in [part for part in waiting if part in asked or None in asked]:
            if f"{part} after {step}" not in job.left_out:
                log(step=f"{part} after {step}")
                result = attempt(part)
                if result.verdict == "ok":
                    log(result=result)
                    waiting.remove(part)
                elif "is not defined" in result.message:  # mark.py may then run more of the lesson
                    log(note=f"The check of {part} after {step.lower()} lacks a name.\n{result.message}")
        asked.clear()

    for part in waiting:
        log(step=part)
        log(result=attempt(part))


if __name__ == "__main__":
    work(Job(*json.loads(JOB.read_bytes())))
    os._exit(0)  # do not wait for threads that the student's code has started
