"""The checker explains itself, gives points, and outlives an answer that exits or hangs."""

import json
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

TUTORIALS = Path(__file__).parents[2] / "tutorials"
RIGHT = (TUTORIALS / "solutions" / "01_reading_a_tree.py").read_text(encoding="utf-8")

pytestmark = pytest.mark.course


@pytest.fixture
def check(tmp_path):
    def run(answers, *options, which="01"):
        (tmp_path / "mine.py").write_text(answers)
        command = [sys.executable, TUTORIALS / "check.py", which, tmp_path / "mine.py", *options]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    return run


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (
            "def summary(tree, detail):\n    return detail / 0",
            r"(?s)has no function called storm_tree.*On summary\("
            r"\(NS:joint 0 \(NS:joint 1 \(NS:joint 2 \(NS:joint 3 \(NS:joint 4 5\)\)\)\)\), 4\):"
            r"\s+ZeroDivisionError.*at line 2",
        ),
        ("def summary(", r"Line 1 of mine.py does not run.\s+SyntaxError"),
        ("import sys; sys.exit(0)", r"mine.py does not run.\s+SystemExit"),
        ("import os; os._exit(0)", "ended the program"),
        (
            "import os, sys\ndef storm_tree(): os._exit(0)\ndef summary(tree, detail): sys.exit(0)",
            r"(?s)FAIL  storm_tree.*ended the program.*FAIL  summary.*SystemExit.*at line 3",
        ),
    ],
    ids=["error", "syntax", "exit", "hard exit", "exits in answers"],
)
def test_broken_answers_are_explained_without_a_traceback(check, answers, expected):
    result = check(answers)
    assert result.returncode == 1 and re.search(expected, result.stdout) and not result.stderr
    assert result.stdout.endswith("0 of 2 done.\nPoints: 0 of 2.\n")


def test_a_loop_is_stopped_at_its_line(check):
    result = check("def storm_tree():\n    while True: pass", "--seconds", "1", "--only", "storm_tree")
    assert result.returncode == 1 and re.search(r"not finished after 1 seconds.*\s+at line 2", result.stdout)


def test_a_loop_that_ignores_the_limit_is_ended_and_the_next_part_is_checked(check):
    deaf = "import time\ndef storm_tree():\n    time.sleep(100)"
    result = check(f"{deaf}\ndef summary(tree, detail): raise NotImplementedError", "--seconds", "3")
    assert re.search(r"FAIL  storm_tree\s+OutOfTime.*\ntodo  summary", result.stdout)


def test_json_has_the_points_and_nothing_that_an_answer_prints(check):
    solution = (TUTORIALS / "solutions" / "03_dependencies.py").read_text(encoding="utf-8")
    result = check(f"{solution}\ndef smallest_pair(): print('ok')", "--json", which="3")
    report = json.loads(result.stdout)
    assert (result.returncode, report["points"], report["worth"]) == (1, 2, 3)
    parts = [(part["part"], part["verdict"], part["points"]) for part in report["parts"]]
    assert parts == [("smallest_pair", "FAIL", 0), ("count_trees", "ok", 2)]


@pytest.mark.parametrize(
    ("which", "options", "expected"),
    [("99", [], "there is no lesson 99"), ("01", ["--only", "x"], "the parts are storm_tree, summary")],
)
def test_a_wrong_command_names_the_cause(check, which, options, expected):
    result = check("", *options, which=which)
    assert result.returncode == 2 and expected in result.stderr


def test_a_script_loses_nothing_by_the_code_around_its_answers(check):
    future = "from __future__ import annotations\n"
    answers = RIGHT.replace("detail: int", "detail: NotImported")
    result = check(f"{future}1 / 0\nimport os\nos._exit(1)\n{answers}\nprint('mine')\nraise SystemExit")
    assert re.findall(r"Line (\d+) of mine.py does not run", result.stdout)[:2] == ["2", "4"]
    assert result.returncode == 0 and "mine\n" in result.stdout

    exported = f"# In[1]:\nnot python\n!\n# In[2]:\nget_ipython().run_cell_magic('time', '', {RIGHT!r})"
    assert check(exported).returncode == 0


def test_a_syntax_error_costs_only_its_own_statement(check):
    whole = "@print\ndef f(\n): pass\ntry: import nothing\n# none\nexcept ImportError: text = '''\na b\n'''\n"
    result = check(f"!pip install numpy\ndef empty():\n{whole}%%time\n{RIGHT}print(summary(\n")
    lines = re.findall(r"Line (\d+) of mine.py does not run", result.stdout)
    assert lines == ["1", "2", "11", str(12 + RIGHT.count("\n"))]
    assert result.stdout.endswith("Points: 2 of 2.\n")


def test_a_missing_file_is_an_error_and_not_a_mark(tmp_path):
    for path, cause in (tmp_path / "mine.py", "no such file"), (tmp_path, "has no .py or .ipynb"):
        command = [sys.executable, TUTORIALS / "check.py", "01", path, "--csv"]
        result = subprocess.run(command, capture_output=True, text=True)
        assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
        assert str(path) in result.stderr and cause in result.stderr


def test_a_notebook_checks_its_globals_and_is_left_as_it_was(checker, capsys):
    names, before = {}, (settings.default.max_examples, signal.getsignal(signal.SIGABRT))
    exec(RIGHT, names)
    assert checker["check_answers"](1, names)
    exec("def storm_tree():\n    while True: pass", names)
    assert not checker["check_answers"](1, names, only="storm_tree", seconds=0.2)
    assert re.search(r"(?s)Points: 2 of 2.*OutOfTime.*Points: 0 of 1", capsys.readouterr().out)
    assert (settings.default.max_examples, signal.getsignal(signal.SIGABRT)) == before
