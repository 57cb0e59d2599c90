"""Every lesson runs and has a fresh page, and every check tells right answers from wrong ones."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

TUTORIALS = Path(__file__).parents[2] / "tutorials"
LESSONS = sorted(TUTORIALS.glob("[0-9][0-9]_*.py"))

pytestmark = pytest.mark.course
each_lesson = pytest.mark.parametrize("lesson", LESSONS, ids=lambda path: path.stem)


def python(*arguments, **options):
    return subprocess.run([sys.executable, *arguments], capture_output=True, text=True, **options)


def assert_every_part(verdict, lesson, answers):
    stub = ast.parse((TUTORIALS / "exercises" / lesson.name).read_text(encoding="utf-8"))
    functions = [node for node in stub.body if isinstance(node, ast.FunctionDef)]
    parts = [node.name for node in functions if "raise NotImplementedError" in ast.unparse(node)]
    result = python(TUTORIALS / "check.py", lesson.name[:2], *answers)
    verdicts = re.findall(r"(?m)^(ok|todo|FAIL) +(\w+)$", result.stdout)
    assert parts and verdicts == [(verdict, part) for part in parts], result.stdout + result.stderr
    assert result.returncode == (verdict != "ok")
    return result.stdout


@each_lesson
def test_the_page_is_fresh(lesson, tmp_path):
    result = python(TUTORIALS / "build.py", "--check", lesson.name[:2], cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr
    assert not list(tmp_path.iterdir())


@each_lesson
def test_the_solution_passes(lesson):
    assert_every_part("ok", lesson, [TUTORIALS / "solutions" / lesson.name])


@each_lesson
def test_the_stub_fails(lesson):
    assert_every_part("todo", lesson, [])


@each_lesson
def test_a_stub_that_returns_nothing_fails(lesson, tmp_path):
    stub = (TUTORIALS / "exercises" / lesson.name).read_text(encoding="utf-8")
    (tmp_path / lesson.name).write_text(stub.replace("raise NotImplementedError", "pass"), encoding="utf-8")
    assert_every_part("FAIL", lesson, [tmp_path / lesson.name])


@each_lesson
def test_a_typical_wrong_answer_fails_with_a_reason(lesson):
    report = assert_every_part("FAIL", lesson, [Path(__file__).parent / "wrong" / lesson.name])
    assert not re.search(r"Error: |has no function", report), "it should be wrong, not broken"
    assert len(re.findall(r"(?m)^FAIL.*\n +\S", report)) == report.count("FAIL  ")


def test_a_lesson_runs_as_a_script_and_saves_its_figures_elsewhere(tmp_path):
    work, temporary = tmp_path / "work", tmp_path / "temporary"
    work.mkdir()
    temporary.mkdir()
    result = python(LESSONS[0], cwd=work, env=os.environ | {"TMPDIR": str(temporary)})
    figures = list(temporary.glob("*/*.png"))
    assert result.returncode == 0 and "def binarize(" in result.stdout
    assert figures and all(str(figure) in result.stdout for figure in figures)
    assert not list(work.iterdir())
